package scan

import (
	"context"
	"fmt"
	"io/fs"
	"slices"

	"stile/internal/cache"
	"stile/internal/deps"
	"stile/internal/deps/manifest"
	"stile/internal/deps/osv"
	"stile/internal/deps/sbom"
	"stile/internal/finding"
	"stile/internal/workspace"
)

// Advisories says where advisory data is. Its zero value has none, and fetches none.
type Advisories struct {
	// Dir holds the local copy, and URL is where it comes from.
	Dir, URL string
	// Offline makes do with the local copy.
	Offline bool
}

// Store opens the data. Status, which may be nil, is told how a download goes.
func (a Advisories) Store(status func(string)) osv.Store {
	store := osv.Store{Dir: a.Dir, URL: a.URL, Offline: a.Offline || a.Dir == ""}
	if status != nil {
		store.Progress = func(p osv.Progress) { status(p.String()) }
	}
	return store
}

func (j *job) needsDeps() bool {
	return j.SBOM || len(j.touched(j.head)) > 0
}

// checkDeps looks up the packages of the projects that the subject touches.
func (j *job) checkDeps(ctx context.Context) (part, error) {
	now, err := j.inventory(ctx)
	if err != nil {
		return part{}, err
	}
	var before manifest.Inventory
	if j.base != nil {
		if before, err = j.takeStock(ctx, j.base, j.touched(j.base)); err != nil {
			return part{}, err
		}
	}
	p := part{scanned: spared(now.Files, now.Gaps)}
	p.gaps = filter(now.Gaps, func(gap finding.Gap) bool { return holds(j.subject, gap.Path) || !slices.Contains(before.Gaps, gap) })
	p.notices = surplus(now.Notices, before.Notices, func(notice string) string { return notice })
	// A change that adds no package needs no advisory data.
	added := addedPackages(before.Packages, now.Packages)
	if len(added) == 0 {
		return p, nil
	}
	store := j.Advisories.Store(j.supervision.Fetching)
	store.Ensure(ctx, deps.Ecosystems(added))
	if j.supervision.Fetching != nil {
		j.supervision.Fetching("")
	}
	report, err := deps.Check(ctx, store, added)
	p.gaps, p.notices = append(p.gaps, report.Gaps...), append(p.notices, report.Notices...)
	p.scanned, p.packages = spared(p.scanned, report.Gaps), countChecked(added, report.Gaps)
	if p.findings = report.Findings; err != nil || len(p.findings) == 0 || j.base == nil && (j.named[""] || j.Mode == Stdin) {
		return p, err
	}
	if p.findings, err = j.amongAll(ctx, store, before, now); len(p.findings) > 0 {
		p.notices = append(p.notices, noticesOfUnreadBase("advisories", filter(before.Gaps, func(g finding.Gap) bool { return g.Failed }))...)
	}
	return p, err
}

// addedPackages returns the packages of now that before has nowhere, or has fewer copies of.
func addedPackages(before, now []manifest.Package) []manifest.Package {
	if len(before) == 0 {
		return now
	}
	inPlace := func(p manifest.Package) [4]string { return [4]string{p.Ecosystem, p.Name, p.Version, p.Path} }
	anywhere := func(p manifest.Package) [3]string { return [3]string{p.Ecosystem, p.Name, p.Version} }
	return surplus(surplus(now, before, inPlace), surplus(before, now, inPlace), anywhere)
}

// amongAll returns the flaws that now has and before lacks. It looks up the
// whole tree, through which the copies of a flaw are numbered for their IDs.
func (j *job) amongAll(ctx context.Context, store osv.Store, before, now manifest.Inventory) ([]finding.Finding, error) {
	all, err := j.takeStock(ctx, j.head, j.manifests(j.head))
	if err != nil {
		return nil, err
	}
	own := workspace.PathSet{}
	for _, p := range now.Packages {
		own[p.Path] = true
	}
	current, err := deps.Check(ctx, store, all.Packages)
	if err != nil {
		return nil, err
	}
	old, err := deps.Check(ctx, store, before.Packages)
	return deps.Added(old.Findings, filter(current.Findings, func(f finding.Finding) bool { return own[f.Path] })), err
}

// countChecked counts the packages of the files that no look-up failed for.
func countChecked(packages []manifest.Package, gaps []finding.Gap) int {
	failed := failedPaths(gaps)
	return len(filter(packages, func(p manifest.Package) bool { return !failed[p.Path] }))
}

func failedPaths(gaps []finding.Gap) workspace.PathSet {
	failed := workspace.PathSet{}
	for _, gap := range gaps {
		if gap.Failed {
			failed[gap.Path] = true
		}
	}
	return failed
}

// spared returns, sorted, the files that have no failed gap.
func spared(files []string, gaps []finding.Gap) []string {
	failed := failedPaths(gaps)
	return union(nil, filter(files, func(path string) bool { return !failed[path] }))
}

// inventory returns the packages that the job is about.
func (j *job) inventory(ctx context.Context) (manifest.Inventory, error) {
	if !j.SBOM {
		return j.takeStock(ctx, j.head, j.touched(j.head))
	}
	file := j.head.Files[0]
	text, err := j.read(ctx, j.head, file)
	var inventory manifest.Inventory
	if err == nil {
		inventory, err = sbom.Read(file.Path, text)
	}
	if err != nil {
		return inventory, cannotStart(ctx, fmt.Errorf("%s: %w", j.Label, err))
	}
	return inventory, nil
}

// manifests lists a snapshot's manifests and lockfiles, apart from those that are left out.
func (j *job) manifests(s *workspace.Snapshot) (paths []string) {
	for _, f := range s.Files {
		if f.Kind == workspace.Regular && !f.Partial && !f.Conflicted && (j.base != nil || !f.Sparse) && manifest.Wants(f.Path) && j.classify(f) == live {
			paths = append(paths, f.Path)
		}
	}
	return paths
}

// touched lists a snapshot's manifests that share a project with the subject.
func (j *job) touched(s *workspace.Snapshot) []string {
	all := j.manifests(s)
	if j.base == nil && j.named[""] || len(all) == 0 {
		return all
	}
	var paths []string
	for _, f := range slices.Concat(j.subject, j.removed) {
		if j.classify(f) == live {
			paths = append(paths, f.Path)
		}
	}
	return manifest.Affected(all, paths)
}

func (j *job) takeStock(ctx context.Context, s *workspace.Snapshot, paths []string) (manifest.Inventory, error) {
	return manifest.Read(ctx, manifest.Tree{
		Paths: paths,
		Cache: parses{j.memo("manifests"), s},
		Read: func(path string) ([]byte, error) {
			if f, found := s.Find(path); found && f.Kind == workspace.Regular {
				return j.read(ctx, s, f)
			}
			return nil, fs.ErrNotExist
		},
	})
}

// parses is a manifest.Cache for one snapshot.
type parses struct {
	memo     *cache.Memo
	snapshot *workspace.Snapshot
}

func (p parses) Get(path string) []byte {
	f, _ := p.snapshot.Find(path)
	data, _ := recall(p.memo, f)
	return data
}

func (p parses) Put(path string, data []byte) {
	f, _ := p.snapshot.Find(path)
	remember(p.memo, f, data)
}
