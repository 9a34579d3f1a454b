package main

import (
	"context"
	"io/fs"
	"maps"
	"path"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"stile/internal/finding"
)

// files maps slash-separated paths to content.
type files map[string][]byte

// scanner returns the findings that count in a project, which it may change.
type scanner func(ctx context.Context, project files) ([]finding.Finding, error)

// suite is xAST's cases in one language.
type suite struct {
	// cases holds each case's files, by the path of its file or folder.
	cases map[string]files
	// shared is the code that belongs to no case.
	shared files
}

func readSuite(root fs.FS) (suite, error) {
	s := suite{cases: map[string]files{}, shared: files{}}
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		owner := s.shared
		if c := caseOf(name); c != "" {
			if s.cases[c] == nil {
				s.cases[c] = files{}
			}
			owner = s.cases[c]
		} else if _, isSource := languageOf(name); !isSource {
			return nil
		}
		owner[name], err = fs.ReadFile(root, name)
		return err
	})
	return s, err
}

// caseOf returns the outermost folder or file on the path whose name ends in _T or _F, or else "".
func caseOf(file string) string {
	parts := strings.Split(file, "/")
	for i, part := range parts {
		if isFlawedCase(part) || strings.HasSuffix(withoutExtension(part), "_F") {
			return path.Join(parts[:i+1]...)
		}
	}
	return ""
}

func isFlawedCase(name string) bool { return strings.HasSuffix(withoutExtension(name), "_T") }

func withoutExtension(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

// batches groups the cases that can share a scan. Cases of several files reuse
// each other's module names, so each is scanned alone unless they are packaged.
func (s suite) batches(isolate, packaged bool) [][]string {
	var together []string
	var alone [][]string
	for _, name := range slices.Sorted(maps.Keys(s.cases)) {
		if isolate || !packaged && len(s.cases[name]) > 1 {
			alone = append(alone, []string{name})
		} else {
			together = append(together, name)
		}
	}
	return append([][]string{together}, alone...)
}

func (s suite) reportedCases(ctx context.Context, batches [][]string, scan scanner) ([]string, error) {
	reported := make([][]string, len(batches))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, batch := range batches {
		group.Go(func() (err error) {
			reported[i], err = s.reportedIn(ctx, batch, scan)
			return err
		})
	}
	err := group.Wait()
	return slices.Concat(reported...), err
}

// reportedIn returns the cases of a batch that would be reported if each were scanned alone.
func (s suite) reportedIn(ctx context.Context, batch []string, scan scanner) ([]string, error) {
	if len(batch) == 0 {
		return nil, nil
	}
	findings, err := scan(ctx, s.project(batch))
	if err != nil {
		return nil, err
	}
	a := attribute(findings)
	var again [][]string
	for _, name := range a.entangled {
		again = append(again, []string{name})
	}
	if a.sharedSink {
		again = append(again, slices.DeleteFunc(slices.Clone(batch), func(name string) bool {
			return slices.Contains(a.reported, name) || slices.Contains(a.entangled, name)
		}))
	}
	more, err := s.reportedCases(ctx, again, scan)
	return append(a.reported, more...), err
}

func (s suite) project(batch []string) files {
	project := maps.Clone(s.shared)
	for _, name := range batch {
		maps.Copy(project, s.cases[name])
	}
	return project
}

// attribution is what one scan says about the cases in it.
type attribution struct {
	// reported are the cases that a trace touches, and no other case with them.
	reported []string
	// entangled are the cases that a trace joins to another, as through a shared static field.
	entangled []string
	// sharedSink is set if a case reaches a sink in shared code. A sink has one
	// finding however many cases reach it, so the rest need a scan without that case.
	sharedSink bool
}

func attribute(findings []finding.Finding) (a attribution) {
	for _, f := range findings {
		var cases []string
		for _, file := range touchedFiles(f) {
			if name := caseOf(file); name != "" {
				cases = append(cases, name)
			}
		}
		if cases = distinct(cases); len(cases) > 1 {
			a.entangled = append(a.entangled, cases...)
		} else {
			a.reported = append(a.reported, cases...)
		}
		a.sharedSink = a.sharedSink || len(cases) > 0 && caseOf(f.Path) == ""
	}
	a.reported, a.entangled = distinct(a.reported), distinct(a.entangled)
	return a
}
