package config

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"stile/internal/finding"

	"golang.org/x/text/encoding/unicode"
)

func mustParse(t interface{ Fatal(...any) }, text string) *Project {
	p, err := ParseProject(ProjectFile, []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestErrorsNameThePlace(t *testing.T) {
	for text, want := range map[string]string{
		"exclud: [a]":                           `:1: unknown key "exclud"; did you mean "exclude"?`,
		"hook:\n  max_blocks: 2":                `:2: hook: unknown key "max_blocks"; did you mean "maxBlocks"?`,
		"hook:\n  mdoe: blocking":               `:2: hook: unknown key "mdoe"; did you mean "mode"?`,
		"hook:\n  colour: red":                  `:2: hook: unknown key "colour"; the keys here are mode, threshold, maxBlocks, timeout`,
		"hook: blocking":                        `:1: hook: expected keys with values, not "blocking"`,
		"hook: {mode: [a]}":                     `:1: hook.mode: expected a single value, not a list`,
		"hook: {mode: off}":                     `:1: hook.mode: expected blocking or monitoring, not "off"`,
		"hook: {threshold: never}":              `:1: hook.threshold: expected critical, high, medium or low, not "never"`,
		"hook: {maxBlocks: many}":               `:1: hook.maxBlocks: expected a whole number, not "many"`,
		"hook: {maxBlocks: 2.5}":                `:1: hook.maxBlocks: expected a whole number, not "2.5"`,
		"hook: {maxBlocks: 0}":                  `:1: hook.maxBlocks: expected a number from 1 to 100, not 0; to never block, set hook.mode to monitoring`,
		"hook: {timeout: 20}":                   `:1: hook.timeout: expected a time with its unit, such as 20s, of at most 10m, not "20"`,
		"failOn: low\nfailOn: high":             `:2: failOn: already set on line 1`,
		"include: [tests, docs]":                `:1: include: expected tests, vendored or generated, not "docs"`,
		"version: 2\nnewKey: 1":                 `:1: version: this build of Stile reads version 1, not 2`,
		"- a":                                   `:1: expected keys with values, not a list`,
		"exclude: ['[a']":                       `:1: exclude: "[a" is not a valid pattern; write \[ and \{ for those characters`,
		"exclude: ['!keep.py']":                 `:1: exclude: a pattern cannot be negated`,
		"exclude: [../x]":                       `:1: exclude: "../x" leaves the project`,
		"exclude: [./]":                         `:1: exclude: "./" names no file; ** is every file`,
		`exclude: ['old\code']`:                 `:1: exclude: separate folders with /, not \, in old\code`,
		"exclude:\n  - !keep.py":                `:2: exclude: YAML reads !keep.py as a tag; a value that starts with ! needs quotes`,
		"suppressions:\n  - id: a1":             `:2: suppressions: an entry needs a reason`,
		"suppressions:\n  - reason: fine":       `:2: suppressions: an entry needs an id, a rule or an advisory`,
		"failOn: low\n---\nfailOn: high":        `:2: a second YAML document starts here; remove the ---`,
		"exclude:\n  - *.py":                    `:2: not valid YAML: did not find expected alphabetic or numeric character (quote a value that starts with *)`,
		"hook:\n\tmode: blocking":               ":2: not valid YAML: found character that cannot start any token (indent with spaces, not tabs, and quote a value that starts with @ or `)",
		strings.Repeat("#", MaxFileSize) + "\n": `: larger than 1 MiB`,
	} {
		if _, err := ParseProject(ProjectFile, []byte(text)); err == nil || err.Error() != ProjectFile+want {
			t.Errorf("%.40q:\n got %v\nwant %s", text, err, ProjectFile+want)
		}
	}
}

func TestSavedForms(t *testing.T) {
	const clean = "failOn: low\nexclude: [old]\nsuppressions:\n  - id: 0012345678901e23\n    reason: fine\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	if err != nil {
		t.Fatal(err)
	}
	want := &Project{
		Layer:        Layer{FailOn: "low"},
		Exclude:      []Glob{"old"},
		Suppressions: []Suppression{{ID: "0012345678901e23", Reason: "fine"}},
		ThreatModel:  Section{file: ProjectFile, key: "threatModel"},
	}
	for _, text := range []string{
		clean, utf16, byteOrderMark + strings.ReplaceAll(clean, "\n", "\r\n"), "---\n" + clean + "---\n", clean + "hook:\n",
		strings.Replace(clean, "low", "LOW", 1), strings.Replace(clean, "[old]", "old", 1), strings.Replace(clean, "[old]", "\n- old\n-", 1),
	} {
		if got := mustParse(t, text); !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %+v", text, got)
		}
	}
}

type row struct {
	API []string `yaml:"api"`
	CWE []int    `yaml:"cwe"`
}

type rows struct {
	Sinks []row `yaml:"sinks"`
}

func TestSectionDecodesLaterWithItsLines(t *testing.T) {
	var got rows
	err := mustParse(t, "threatModel:\n  sinks:\n    - {api: &both [a, b], cwe: 89}\n    - {api: [*both, c]}\n").ThreatModel.Decode(&got)
	if want := (rows{[]row{{[]string{"a", "b"}, []int{89}}, {API: []string{"a", "b", "c"}}}}); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
	err = mustParse(t, "# note\nthreatModel:\n  sinks:\n    - apis: a\n").ThreatModel.Decode(&got)
	if want := `.stile.yaml:4: threatModel.sinks: unknown key "apis"; did you mean "api"?`; err == nil || err.Error() != want {
		t.Errorf("got %v", err)
	}
}

func TestAliasesCannotExplode(t *testing.T) {
	bomb := fmt.Sprintf("threatModel:\n  sinks: [&row {api: [%s]}, %s]", strings.Repeat("a,", 2000), strings.Repeat("*row,", 2000))
	for _, text := range []string{bomb, "threatModel:\n  sinks: &self [{api: [*self]}]"} {
		if err := mustParse(t, text).ThreatModel.Decode(new(rows)); err == nil {
			t.Errorf("%.50q was accepted", text)
		}
	}
}

func TestGlob(t *testing.T) {
	for _, c := range []struct {
		glob    Glob
		yes, no string
	}{
		{"legacy", "legacy/a.py src/legacy/b/c.py legacy", "legacy2/a.py"},
		{"legacy/", "legacy/a.py src/legacy/a.py", "legacy"},
		{"/legacy", "legacy/a.py", "src/legacy/a.py"},
		{"./legacy/", "legacy/a.py", "src/legacy/a.py"},
		{"*.gen.py", "a.gen.py x/y/a.gen.py", "a.py"},
		{"src/*.py", "src/a.py", "src/x/a.py x/src/a.py"},
		{"src/**", "src/a.py src/x/a.py", "srcs/a.py"},
		{"**/*.{js,ts}", "a.js x/a.ts", "a.tsx"},
		{`app/\[id\]`, "app/[id]/route.ts", "app/i/route.ts"},
		{"app/[id]", "app/[id]/route.ts app/i/route.ts", "app/x/route.ts"},
	} {
		for path := range strings.FieldsSeq(c.yes + " " + c.no) {
			if want := slices.Contains(strings.Fields(c.yes), path); c.glob.Matches(path) != want {
				t.Errorf("%s matches %s: want %v", c.glob, path, want)
			}
		}
	}
}

func TestSuppressionCovers(t *testing.T) {
	p := mustParse(t, `suppressions:
  - {id: AB12, path: "app/[id.ts", reason: one}
  - {rule: xss, path: admin/, reason: folder}
  - {advisory: cve-2020-1, path: web/, reason: unreachable, expires: 2001-2-3}
  - {rule: ssrf, reason: everywhere}`)
	flawed := &finding.Package{Advisory: "GHSA-1", Aliases: []string{"CVE-2020-1"}}
	for _, c := range []struct {
		finding.Finding
		want string
	}{
		{finding.Finding{ID: "ab12", Rule: "xxe", Path: "app/[id.ts"}, "one"},
		{finding.Finding{ID: "ab12", Rule: "xxe", Path: "copy.ts"}, ""},
		{finding.Finding{Rule: "xss", Path: "admin/a.py"}, "folder"},
		{finding.Finding{Rule: "xss", Path: "web/a.py"}, ""},
		{finding.Finding{Rule: "ssrf", Path: "shop/a.py"}, "everywhere"},
		{finding.Finding{Path: "web/yarn.lock", Dependency: flawed}, "unreachable"},
		{finding.Finding{Path: "api/yarn.lock", Dependency: flawed}, ""},
		{finding.Finding{Path: "web/yarn.lock", Dependency: &finding.Package{Advisory: "GHSA-2"}}, ""},
	} {
		got := ""
		for _, s := range p.Suppressions {
			if s.Covers(&c.Finding) {
				got = s.Reason
			}
		}
		if got != c.want {
			t.Errorf("%+v: got %q, want %q", c.Finding, got, c.want)
		}
	}
}

func TestEntryAppliesThroughItsLastDay(t *testing.T) {
	day := func(offset int) Date { return Date(time.Now().AddDate(0, 0, offset).Format(time.DateOnly)) }
	if !day(-1).Passed() || day(1).Passed() || Date("").Passed() {
		t.Error("yesterday must have passed, and neither tomorrow nor no date")
	}
	for _, written := range []string{"2030-01-02", `"2030-01-02"`, "2030-1-2"} {
		if got := mustParse(t, "suppressions: {rule: xss, reason: r, expires: "+written+"}").Suppressions[0].Expires; got != "2030-01-02" {
			t.Errorf("%s: got %q", written, got)
		}
	}
}

func TestChangesIgnoreLayout(t *testing.T) {
	base := mustParse(t, "exclude: [a]\nthreatModel: {language: go, sinks: [{api: f}]}")
	same := mustParse(t, "# why\nthreatModel:\n  sinks:\n    - api: f\n  language: go\nexclude: a\nsuppressions: {rule: xss, reason: r}")
	if got := same.Changes(base); got != nil {
		t.Errorf("got %v", got)
	}
	other := mustParse(t, "failOn: never\nhook: {mode: monitoring}\ninclude: tests")
	if got, want := other.Changes(base), []string{"exclude", "include", "failOn", "hook", "threatModel"}; !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func FuzzParseProject(f *testing.F) {
	f.Add("exclude: [a]\nhook: {timeout: 1s}\nsuppressions:\n- {id: a, reason: b}\nthreatModel: {sinks: &a [{api: x}]}\n")
	f.Add("suppressions: []\n")
	f.Fuzz(func(t *testing.T, text string) {
		p, err := ParseProject(ProjectFile, []byte(text))
		if err == nil {
			_, _ = withEntry(p, text, entry)
			err = p.ThreatModel.Decode(new(rows))
		}
		if err != nil && (!strings.HasPrefix(err.Error(), ProjectFile) || strings.Contains(err.Error(), "config.") && !strings.Contains(text, "config.")) {
			t.Errorf("unclear error: %v", err)
		}
	})
}
