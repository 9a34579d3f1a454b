package scan

import (
	"context"
	"os"
	"path/filepath"

	"stile/internal/code"
	"stile/internal/config"
	"stile/internal/deps/manifest"
	"stile/internal/finding"
	"stile/internal/workspace"
)

// coverage accounts for each file of the subject that was not checked in full, and lists those that count as
// scanned. Source that was only searched for secrets does not, if its code was to be checked too.
func (j *job) coverage(ctx context.Context, sum part) (c finding.Coverage, scanned []string) {
	missed := workspace.NewPathSet(sum.missed...)
	c = finding.Coverage{Gaps: sum.gaps, PackagesScanned: sum.packages, CommitsScanned: sum.commits}
	for _, f := range j.subject {
		if class := j.finalClass(f, sum); class != live {
			if j.judges(f.Path) || j.gapReason(ctx, f) != "" {
				count(&c.LeftOut, class)
			}
			continue
		}
		reason := j.gapReason(ctx, f)
		if reason != "" {
			c.Gaps = append(c.Gaps, finding.Gap{Path: f.Path, Reason: reason})
		}
		if inSorted(sum.scanned, f.Path) && !missed[f.Path] && (reason == "" || code.IsSource(f.Path)) {
			scanned = append(scanned, f.Path)
		}
	}
	for _, f := range j.removed {
		if f.Kind == workspace.Regular && j.classify(f) != excluded && j.Runs(Code) && code.Wants(f.Path) {
			c.FilesDeleted++
		}
	}
	return c, scanned
}

// finalClass is a file's class once the checks have seen its header, and who imports it.
func (j *job) finalClass(f workspace.File, sum part) class {
	switch class := j.classify(f); {
	case inSorted(sum.scanned, f.Path):
		return live
	case class == live && inSorted(sum.generated, f.Path):
		return generated
	default:
		return class
	}
}

func (j *job) classify(f workspace.File) class {
	if f.Kind == workspace.Repository || f.Kind == workspace.Unlistable {
		return j.classifier.classify(f.Path + "/_")
	}
	return j.classifier.classify(f.Path)
}

func count(left *finding.LeftOut, c class) {
	switch c {
	case excluded:
		left.Excluded++
	case test:
		left.Tests++
	case vendored:
		left.Vendored++
	case generated:
		left.Generated++
	}
}

// gapReason says why a file may hold what no check sees, or returns "".
func (j *job) gapReason(ctx context.Context, f workspace.File) string {
	switch {
	case f.Kind == workspace.Repository:
		return "a submodule or nested repository; scan it by name"
	case f.Kind == workspace.Unlistable:
		return "the folder cannot be read"
	case f.Kind == workspace.Symlink:
		return j.symlinkReason(f)
	case f.Kind == workspace.Special && j.standsForMore(f.Path):
		return "a pipe, socket or device"
	case f.Kind == workspace.Special:
		return ""
	case f.Conflicted && j.reads(f.Path):
		return "it has an unresolved merge conflict, so no version of it is staged"
	case f.Partial && j.Runs(Deps) && manifest.Wants(f.Path):
		return "the diff fits no file on disk, so its dependencies were not checked"
	case f.Partial && (f.Path == config.ProjectFile || j.Runs(Code) && code.Wants(f.Path)):
		return "the diff fits no file on disk, so only the lines that it shows were checked"
	case j.Mode == Stdin && !j.isPatch() && !j.SBOM && !j.Runs(Code) && !j.judges(f.Path):
		return "no check that was run reads a file of this name"
	case !j.Runs(Code) || code.Wants(f.Path):
		return ""
	}
	reason := unsupported(f.Path, func(q question) string { return j.ask(ctx, q, f) })
	if reason == "" && j.Mode == Stdin && !j.isPatch() && (!isData(f.Path) && !manifest.Wants(f.Path) || !j.judges(f.Path)) {
		return "its name does not end in the extension of a supported language"
	}
	return reason
}

// standsForMore reports whether a name promises code or dependencies, which are missed if it is no regular file.
func (j *job) standsForMore(file string) bool {
	return j.Runs(Code) && isSourceName(file) || j.Runs(Deps) && manifest.Wants(file)
}

// symlinkReason is "" for a link that hides nothing: its target is not source, or is scanned under its own name.
func (j *job) symlinkReason(f workspace.File) string {
	resolved, err := filepath.EvalSymlinks(j.workspace.Abs(f.Path))
	relative, inside := relativeTo(j.root, resolved)
	if info, statErr := os.Stat(resolved); err == nil && statErr == nil && info.IsDir() {
		if inside && j.named.Holds(relative) {
			return ""
		}
		return "a symlink to a folder outside the scanned tree, which is not followed"
	}
	target, found := j.head.Find(relative)
	if !j.standsForMore(f.Path) || found && j.isNamed(target) && j.standsForMore(relative) && j.classify(target) == live {
		return ""
	}
	return "a symlink, which is not followed"
}
