package scan

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"stile/internal/code"
	"stile/internal/config"
	"stile/internal/finding"
)

// suppressor applies a job's suppression comments and entries.
type suppressor struct {
	*job
	directives map[string]map[int][]directive // by path and line
	added      map[directive]bool             // by the change
	flagged    map[ruleAt]bool
	byID       map[string][]config.Suppression
	byRule     config.Project
	inherited  map[config.Suppression]bool // the governing settings' entries
	used       map[config.Suppression]bool
}

type ruleAt struct {
	rule, path string
	line       int
}

// suppress splits findings into those that stand and those that someone has accepted.
func (j *job) suppress(ctx context.Context, findings []finding.Finding, report *code.Report) (kept []finding.Finding, accepted []finding.Suppressed) {
	s := newSuppressor(j, findings)
	if j.base != nil {
		s.noteAddedComments(ctx)
		s.noteAddedEntries()
	}
	for _, f := range findings {
		entry, byEntry := s.byEntry(f)
		comment, byComment := s.byComment(ctx, f)
		switch {
		case byEntry && (!byComment || comment.AddedByChange):
			accepted = append(accepted, entry)
		case byComment:
			accepted = append(accepted, comment)
		default:
			kept = append(kept, f)
		}
	}
	if j.base == nil && j.Mode != Stdin {
		s.noteUnusedEntries(report)
	}
	return kept, accepted
}

func newSuppressor(j *job, findings []finding.Finding) *suppressor {
	s := &suppressor{
		job: j, directives: map[string]map[int][]directive{}, added: map[directive]bool{}, flagged: map[ruleAt]bool{},
		byID: map[string][]config.Suppression{}, inherited: map[config.Suppression]bool{}, used: map[config.Suppression]bool{},
	}
	for _, f := range findings {
		s.flagged[ruleAt{f.Rule, f.Path, f.Range.Start.Line}] = true
		s.flagged[ruleAt{f.Rule, f.Path, f.Range.End.Line}] = true
	}
	for _, entry := range j.settings.suppressions.Suppressions {
		if id := strings.ToLower(entry.ID); id != "" {
			s.byID[id] = append(s.byID[id], entry)
		} else {
			s.byRule.Suppressions = append(s.byRule.Suppressions, entry)
		}
	}
	for _, entry := range j.settings.Suppressions {
		s.inherited[entry] = true
	}
	return s
}

func (s *suppressor) byEntry(f finding.Finding) (finding.Suppressed, bool) {
	entry, found := s.byRule.Suppression(f.ID, f.Rule, f.Path)
	if found {
		s.used[entry] = true
	}
	for _, candidate := range s.byID[f.ID] {
		// An ID survives a rename. The path keeps it from covering a copy in another file.
		if candidate.Path == "" || candidate.Path == f.Path || !s.exists(candidate.Path) {
			entry, found, s.used[candidate] = candidate, true, true
		}
	}
	return finding.Suppressed{Finding: f, Reason: entry.Reason, AddedByChange: !s.inherited[entry]}, found
}

func (s *suppressor) exists(path string) bool {
	if _, found := s.head.Find(path); found || s.Mode != Stdin || s.isPatch() {
		return found
	}
	_, err := os.Lstat(s.workspace.Abs(path))
	return err == nil
}

func (s *suppressor) byComment(ctx context.Context, f finding.Finding) (finding.Suppressed, bool) {
	byLine, above := s.directivesIn(ctx, f.Path), f.Range.Start.Line-1
	for _, line := range slices.Compact([]int{f.Range.Start.Line, f.Range.End.Line, above}) {
		for _, d := range byLine[line] {
			// A comment after code may be meant for a flaw on its own line, which in a change may be an old one.
			spokenFor := line == above && d.trailing && (s.flagged[ruleAt{f.Rule, f.Path, line}] || s.base != nil && !s.added[d])
			switch {
			case d.rule != f.Rule || spokenFor:
			case d.reason == "":
				s.note("The comment at %s:%d suppresses nothing, because it gives no reason: write `%s %s REASON`.", f.Path, line, marker, f.Rule)
			default:
				return finding.Suppressed{Finding: f, Reason: d.reason, AddedByChange: s.added[d]}, true
			}
		}
	}
	return finding.Suppressed{}, false
}

func (s *suppressor) directivesIn(ctx context.Context, path string) map[int][]directive {
	byLine, known := s.directives[path]
	if f, found := s.head.Find(path); found && !known {
		byLine = directivesOf(path, text(ctx, s.head, f))
		s.directives[path] = byLine
	}
	return byLine
}

func (s *suppressor) note(format string, args ...any) {
	s.notices = append(s.notices, fmt.Sprintf(format, args...))
}

// noteAddedComments finds the directives that the change has more of than its base, wherever they moved.
func (s *suppressor) noteAddedComments(ctx context.Context) {
	surplus := map[directive]int{}
	places := map[directive][]string{}
	var order []directive
	for _, f := range s.subject {
		if !code.IsSource(f.Path) || s.classify(f) == excluded {
			continue
		}
		byLine := s.directivesIn(ctx, f.Path)
		for _, line := range slices.Sorted(maps.Keys(byLine)) {
			for _, d := range byLine[line] {
				if surplus[d]++; surplus[d] == 1 {
					order = append(order, d)
				}
				places[d] = append(places[d], fmt.Sprintf("%s:%d", f.Path, line))
			}
		}
	}
	if len(order) > 0 {
		s.discountBase(ctx, surplus)
	}
	for _, d := range order {
		if s.added[d] = surplus[d] > 0; s.added[d] && d.reason != "" {
			s.note("The change adds a suppression of %s at %s: %q", d.rule, abridge(places[d]), d.reason)
		}
	}
}

func (s *suppressor) discountBase(ctx context.Context, surplus map[directive]int) {
	for _, f := range slices.Concat(s.subject, s.removed) {
		if before, found := s.base.Find(f.Path); found && code.IsSource(f.Path) {
			for _, directives := range directivesOf(f.Path, text(ctx, s.base, before)) {
				for _, d := range directives {
					surplus[d]--
				}
			}
		}
	}
}

func (s *suppressor) noteAddedEntries() {
	for _, entry := range s.settings.suppressions.Suppressions {
		if !s.inherited[entry] {
			s.note("The change adds a suppression of %s to %s: %q", describe(entry), config.ProjectFile, entry.Reason)
		}
	}
}

// noteUnusedEntries reports the entries that match nothing, if this scan saw all that they could match.
func (s *suppressor) noteUnusedEntries(report *code.Report) {
	if !s.named[""] {
		return
	}
	for _, entry := range s.settings.Suppressions {
		if unseen := s.exists(entry.Path) && !inSorted(report.Analysed, entry.Path); !s.used[entry] && !unseen {
			s.note("The suppression of %s in %s matches no finding, and can be removed.", describe(entry), config.ProjectFile)
		}
	}
}

func describe(entry config.Suppression) string {
	what := strings.TrimSpace(entry.Rule + " " + entry.ID)
	return what + " (" + cmp.Or(entry.Path, "anywhere") + ")"
}
