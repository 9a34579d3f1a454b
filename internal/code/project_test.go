package code

import (
	"crypto/sha1"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// project is a tree of files by path. Those under tests/ are dormant.
type project map[string]string

func parseProject(archive string) project {
	p := project{}
	for _, file := range txtar.Parse([]byte(archive)).Files {
		p[file.Name] = string(file.Data)
	}
	return p
}

func (p project) with(path, text string) project {
	changed := maps.Clone(p)
	changed[path] = text
	return changed
}

func (p project) replacing(path, old, text string) project {
	if !strings.Contains(p[path], old) {
		panic(path + " has no " + old)
	}
	return p.with(path, strings.Replace(p[path], old, text, 1))
}

func (p project) without(path string) project {
	changed := maps.Clone(p)
	delete(changed, path)
	return changed
}

func (p project) snapshot(name string) Snapshot {
	s := Snapshot{Name: name, Read: func(path string) ([]byte, error) { return []byte(p[path]), nil }}
	for _, path := range slices.Sorted(maps.Keys(p)) {
		if Wants(path) {
			s.Files = append(s.Files, Input{Path: path, ID: sha1.Sum([]byte(p[path])), Dormant: strings.HasPrefix(path, "tests/")})
		}
	}
	return s
}

func (p project) scan(t testing.TB, o Options) *Report {
	t.Helper()
	report, err := Scan(t.Context(), p.snapshot("work"), o)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func (p project) since(t testing.TB, base project, o Options) *Report {
	t.Helper()
	report, err := Compare(t.Context(), base.snapshot("base"), p.snapshot("work"), o)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// brief lists a report's findings as "path:line rule confidence".
func brief(report *Report) []string {
	var lines []string
	for _, f := range report.Findings {
		lines = append(lines, fmt.Sprintf("%s:%d %s %s", f.Path, f.Range.Start.Line, f.Rule, f.Confidence))
	}
	return lines
}

func expect(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}
