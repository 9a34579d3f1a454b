package scan

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"stile/internal/cache"
	"stile/internal/code"
	"stile/internal/config"
	"stile/internal/finding"
	"stile/internal/git"
	"stile/internal/workspace"
)

// job is one attempt at scanning one target. Its paths are relative to the target's root.
type job struct {
	Request
	target
	supervision Supervision
	workspace   *workspace.Workspace
	store       *cache.Store // shared by all worktrees of a repository

	base, head *workspace.Snapshot // base is nil unless a change is scanned
	// subject is what the result is about: the named files of head, or those of them that changed.
	subject []workspace.File
	removed []workspace.File // named files of base that head lacks

	settings   settings
	classifier classifier
	broken     map[git.ID]string
	notices    []string
	// raced is set when a file turned out to have changed since the snapshot.
	raced atomic.Bool
}

func newJob(r Request, s Supervision, t target) *job {
	repo, key := git.At(t.root), t.root
	if repo != nil {
		key = repo.CommonDir
	}
	store := cache.Open(r.CacheDir, key)
	return &job{
		Request: r, target: t, supervision: s, store: store,
		workspace: &workspace.Workspace{Root: t.root, Repo: repo, Store: store, Wants: wanted},
	}
}

func (j *job) close() {
	j.workspace.Close()
	j.store.Trim()
}

// wanted reports whether a file matters to any check, or would be a gap.
func wanted(path string) bool {
	return code.Wants(path) || path == config.ProjectFile || mayBeOtherSource(path)
}

func (j *job) run(ctx context.Context) (outcome, error) {
	if err := j.prepare(ctx); err != nil {
		return outcome{}, err
	}
	report := &code.Report{}
	o := outcome{searched: j.needsEngine()}
	if o.searched {
		var err error
		if report, err = j.analyse(ctx); err != nil {
			return outcome{}, err
		}
		o.matched = slices.DeleteFunc(slices.Concat(j.Untrusted, j.Hints), func(name string) bool { return slices.Contains(report.Unmatched, name) })
	}
	o.Coverage = j.coverage(ctx, report)
	for _, f := range j.subject {
		if inSorted(report.Analysed, f.Path) {
			o.analysed = append(o.analysed, f.Path)
		}
	}
	o.Findings, o.Suppressed = j.suppress(ctx, slices.DeleteFunc(report.Findings, j.isElsewhere), report)
	o.Notices = slices.Concat(j.settings.notices, j.notices, j.noticesOfAbsence())
	return o, ctx.Err()
}

func inSorted(paths []string, path string) bool {
	_, found := slices.BinarySearch(paths, path)
	return found
}

// isElsewhere reports whether neither end of a finding lies in the named paths.
func (j *job) isElsewhere(f finding.Finding) bool {
	return !j.named.Holds(f.Path) && (len(f.Trace) == 0 || !j.named.Holds(f.Trace[0].Path))
}

// prepare takes the snapshots, reads the settings and finds what the scan is about.
func (j *job) prepare(ctx context.Context) error {
	if err := j.takeSnapshots(ctx); err != nil {
		return cannotStart(ctx, err)
	}
	if err := j.readSettings(ctx); err != nil {
		return cannotStart(ctx, err)
	}
	j.classifier = newClassifier(j.named, j.Include, j.settings.Project)
	files := j.head.Files
	if j.base != nil {
		files, j.removed = workspace.Difference(j.base, j.head)
	}
	j.removed = slices.DeleteFunc(j.removed, func(f workspace.File) bool { return !j.named.Holds(f.Path) })
	for _, f := range files {
		if j.isNamed(f) {
			j.subject = append(j.subject, f)
		}
	}
	return nil
}

// isNamed reports whether the user asked for a file. What a sparse checkout leaves out is no part of its tree.
func (j *job) isNamed(f workspace.File) bool {
	return j.named.Holds(f.Path) && (j.base != nil || !f.Sparse)
}

func (j *job) readSettings(ctx context.Context) (err error) {
	base, head := j.base, j.head
	if j.Mode == Stdin && !j.patchEditsSettings() {
		base = nil
		if head, err = j.settingsOnDisk(ctx); err != nil {
			return err
		}
	}
	j.settings, err = loadSettings(ctx, base, head, j.Lenient)
	return err
}

func (j *job) patchEditsSettings() bool {
	file, _ := j.head.Find(config.ProjectFile)
	return j.isPatch() && !file.Partial && !sameSettings(j.base, j.head)
}

func (j *job) takeSnapshots(ctx context.Context) (err error) {
	walk := workspace.Walk{Named: maps.Clone(j.named), OnlyNamed: j.loose, Dependencies: j.Include.Vendored, Submodules: j.Mode == Diff}
	walk.Named[config.ProjectFile] = true
	switch {
	case j.readsGit():
		return j.snapshotChange(ctx, walk)
	case j.isPatch():
		if j.base, j.head, err = j.workspace.Patch(ctx, j.Content, j.dir, walk); err != nil {
			return fmt.Errorf("%s: %w", j.Label, err)
		}
	case j.Mode == Stdin:
		for label := range j.named {
			j.head = j.workspace.Submitted(label, j.Content)
		}
	default:
		if j.head, err = j.workspace.Tree(ctx, walk); err != nil && j.workspace.Repo != nil {
			j.notices = append(j.notices, fmt.Sprintf("Files that git ignores were scanned too, because %v", err))
			walk.IgnoreGit = true
			j.head, err = j.workspace.Tree(ctx, walk)
		}
	}
	return err
}

func (j *job) snapshotChange(ctx context.Context, walk workspace.Walk) error {
	var baseErr error
	var both errgroup.Group
	both.Go(func() (err error) {
		if j.Mode == Staged {
			j.head, err = j.workspace.Index(ctx)
		} else {
			j.head, err = j.workspace.Tree(ctx, walk)
		}
		return err
	})
	j.base, baseErr = j.baseCommit(ctx)
	return cmp.Or(baseErr, both.Wait())
}

func (j *job) baseCommit(ctx context.Context) (*workspace.Snapshot, error) {
	commit, err := j.workspace.Repo.Base(ctx, j.BaseRef)
	if err != nil {
		return nil, err
	}
	return j.workspace.Commit(ctx, commit)
}

// needsEngine reports whether any code may have changed. A removal counts: it may be of a guard.
func (j *job) needsEngine() bool {
	relevant := func(f workspace.File) bool {
		return f.Kind == workspace.Regular && code.Wants(f.Path) && j.classifier.classify(f.Path) != excluded
	}
	return slices.ContainsFunc(j.subject, relevant) || slices.ContainsFunc(j.removed, relevant)
}
