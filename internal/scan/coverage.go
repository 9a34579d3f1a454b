package scan

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"stile/internal/code"
	"stile/internal/config"
	"stile/internal/finding"
	"stile/internal/workspace"
)

// coverage accounts for each file of the subject that was not analysed in full.
func (j *job) coverage(ctx context.Context, report *code.Report) finding.Coverage {
	var c finding.Coverage
	headers := workspace.NewPathSet(report.Generated...)
	for _, f := range j.subject {
		class, reason := j.classify(f), j.gapReason(ctx, f)
		switch {
		case inSorted(report.Analysed, f.Path):
			class = live
		case class == live && headers[f.Path]:
			class = generated
		}
		if class == live && reason != "" {
			c.Gaps = append(c.Gaps, finding.Gap{Path: f.Path, Reason: reason})
		} else if reason != "" || code.IsSource(f.Path) {
			count(&c.LeftOut, class)
		}
	}
	for _, gap := range report.Gaps {
		if f, found := j.head.Find(gap.Path); !found || j.answersFor(f) {
			_, broken := j.broken[f.ID]
			gap.Failed = gap.Failed || broken || gap.Reason == workspace.ErrChanged.Error()
			c.Gaps = append(c.Gaps, gap)
		}
	}
	return c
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

// answersFor reports whether the engine's gap in a file belongs in this result.
func (j *job) answersFor(f workspace.File) bool {
	_, inSubject := slices.BinarySearchFunc(j.subject, f, func(a, b workspace.File) int { return strings.Compare(a.Path, b.Path) })
	if !code.IsSource(f.Path) { // manifests are read wherever they are
		return inSubject && j.classify(f) == live
	}
	return inSubject || j.base == nil
}

// gapReason says why a file may hold source that the engine does not see, or returns "".
func (j *job) gapReason(ctx context.Context, f workspace.File) string {
	switch {
	case f.Kind == workspace.Repository:
		return "a submodule or nested repository; scan it by name"
	case f.Kind == workspace.Unlistable:
		return "the folder cannot be read"
	case f.Kind == workspace.Symlink:
		return j.symlinkReason(f)
	case f.Kind == workspace.Special:
		if isSourceName(f.Path) {
			return "a pipe, socket or device"
		}
		return ""
	case !code.Wants(f.Path) && f.Path != config.ProjectFile:
		reason := unsupported(f.Path, func() []byte { return text(ctx, j.head, f) })
		if reason == "" && j.Mode == Stdin && !j.isPatch() {
			return "its name does not end in the extension of a supported language"
		}
		return reason
	case f.Conflicted:
		return "it has an unresolved merge conflict, so no version of it is staged"
	case f.Partial:
		return "the diff fits no file on disk, so only the lines that it shows were checked"
	}
	return ""
}

func isSourceName(path string) bool {
	return code.IsSource(path) || unsupported(path, func() []byte { return nil }) != ""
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
	if !isSourceName(f.Path) || found && j.isNamed(target) && isSourceName(relative) && j.classify(target) == live {
		return ""
	}
	return "a symlink, which is not followed"
}

// noticesOfAbsence tells of source that the snapshot does not even list as part of the tree.
func (j *job) noticesOfAbsence() (notices []string) {
	unwalked := slices.DeleteFunc(slices.Clone(j.head.Unwalked), func(dir string) bool { return !j.named.Holds(dir) })
	if len(unwalked) > 0 {
		notices = append(notices, fmt.Sprintf("Installed packages in %s were left out; --include vendored scans them.", abridge(unwalked)))
	}
	if j.base == nil && slices.ContainsFunc(j.head.Files, func(f workspace.File) bool { return f.Sparse && j.named.Holds(f.Path) }) {
		notices = append(notices, "This is a sparse checkout, and the files outside it were not scanned.")
	}
	return notices
}

// abridge joins the first few of some names.
func abridge(names []string) string {
	const shown = 5
	if len(names) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
	}
	return strings.Join(names, ", ")
}
