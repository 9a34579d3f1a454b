package rules_test

import (
	"crypto/sha1"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"stile/internal/code"
	"stile/internal/code/model"
	"stile/internal/finding"
	"stile/rules"
)

// marker finds `want RULE`, `want RULE medium` and `ok RULE` in a comment. A comment may hold several.
var marker = regexp.MustCompile(`(?://|#|/\*|,) *(want|ok) ([a-z][a-z-]+)( medium)?`)

// scan analyses files as a project. A file named threat-model.yaml is its threat model.
func scan(t *testing.T, files []txtar.File) *code.Report {
	t.Helper()
	texts := map[string][]byte{}
	snapshot := code.Snapshot{Read: func(path string) ([]byte, error) { return texts[path], nil }}
	var options code.Options
	for _, file := range files {
		texts[file.Name] = file.Data
		if file.Name == "threat-model.yaml" {
			var err error
			if options.ThreatModel, err = model.Parse(file.Data); err != nil {
				t.Fatal(err)
			}
		} else if code.Wants(file.Name) {
			snapshot.Files = append(snapshot.Files, code.Input{Path: file.Name, ID: sha1.Sum(file.Data)})
		}
	}
	slices.SortFunc(snapshot.Files, func(a, b code.Input) int { return strings.Compare(a.Path, b.Path) })
	report, err := code.Scan(t.Context(), snapshot, options)
	if err != nil {
		t.Fatal(err)
	}
	for _, gap := range report.Gaps {
		if !strings.HasPrefix(gap.Reason, "syntax error") {
			t.Errorf("%s: %s", gap.Path, gap.Reason)
		}
	}
	return report
}

func TestFixtures(t *testing.T) {
	paths, _ := filepath.Glob("*/*.txtar")
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.ToSlash(path), ".txtar"), func(t *testing.T) {
			t.Parallel()
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			checkFixture(t, archive.Files)
		})
	}
}

func checkFixture(t *testing.T, files []txtar.File) {
	wanted, markers := map[string]string{}, map[string]bool{}
	lines := map[string][]string{}
	for _, file := range files {
		lines[file.Name] = strings.Split(string(file.Data), "\n")
		for i, line := range lines[file.Name] {
			for _, match := range marker.FindAllStringSubmatch(line, -1) {
				if markers[match[1]] = true; match[1] == "want" {
					wanted[fmt.Sprintf("%s:%d: %s%s", file.Name, i+1, match[2], match[3])] = line
				}
			}
		}
	}
	if !markers["want"] || !markers["ok"] {
		t.Error("a fixture needs both a flawed and a safe case")
	}
	found := map[string]bool{}
	for _, f := range scan(t, files).Findings {
		key := fmt.Sprintf("%s:%d: %s", f.Path, f.Range.Start.Line, f.Rule)
		if f.Confidence == finding.MediumConfidence {
			key += " medium"
		}
		if found[key] = true; wanted[key] == "" {
			t.Errorf("unexpected %s\n\t%s\n\t%s %v", key, strings.TrimSpace(lines[f.Path][f.Range.Start.Line-1]), f.Description, f.Trace)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(wanted)) {
		if !found[key] {
			t.Errorf("missing %s\n\t%s", key, strings.TrimSpace(wanted[key]))
		}
	}
}

func TestEveryModelFileHasAFixture(t *testing.T) {
	paths, _ := filepath.Glob("*/*.yaml")
	for _, path := range paths {
		if _, err := os.Stat(strings.TrimSuffix(path, ".yaml") + ".txtar"); err != nil {
			t.Error(err)
		}
	}
}

// Compiling a built-in file as a threat model also compiles its patterns.
func TestModelsAreValid(t *testing.T) {
	paths, _ := filepath.Glob("*/*.yaml")
	for _, path := range paths {
		files, err := model.ParseAll(rules.Files, filepath.ToSlash(path))
		if err == nil {
			_, err = code.Rules(files[0])
		}
		if err != nil {
			t.Errorf("%s: %v", path, err)
		} else if language := filepath.Dir(path); files[0].Language != language {
			t.Errorf("%s does not say that it is about %s", path, language)
		}
	}
}

func TestExamplesOfEveryRule(t *testing.T) {
	all, err := code.Rules(nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, rule := range all {
		if len(rule.Examples) == 0 {
			t.Errorf("%s has no example", rule.ID)
		}
		for _, example := range rule.Examples {
			bad := scan(t, []txtar.File{{Name: example.File, Data: []byte(example.Bad)}}).Findings
			if len(bad) != 1 || bad[0].Rule != rule.ID || bad[0].Confidence != finding.HighConfidence {
				t.Errorf("the bad example of %s gives %v", rule.ID, bad)
			}
			if good := scan(t, []txtar.File{{Name: example.File, Data: []byte(example.Good)}}).Findings; len(good) > 0 {
				t.Errorf("the good example of %s gives %v", rule.ID, good)
			}
		}
	}
}
