package scan

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"stile/internal/finding"
	"stile/internal/git/gittest"
)

// Each route has its sink on its only line.
const (
	prelude = "const app = require('express')(), { exec } = require('child_process');\n"
	flawed  = "app.get('/a', (req, res) => { exec('ls ' + req.query.dir); });\n"
	another = "app.get('/b', (req, res) => { exec('cat ' + req.query.file); });\n"
	safe    = "app.get('/c', (req, res) => { exec('ls'); });\n"

	library = "const { exec } = require('child_process');\nexports.run = function (dir) { exec('ls ' + dir); };\n"
	caller  = prelude + "const lib = require('../lib/run');\napp.get('/d', (req, res) => { lib.run(req.query.dir); });\n"
)

var nullList = regexp.MustCompile(`"(\w+s|cwe|excerpt|trace|suppressed)":null`)

// scanned runs a request without a cache, with an empty one and with a warm one, which must all agree.
func scanned(t *testing.T, f gittest.Folder, r Request) finding.Result {
	t.Helper()
	r.Dir = f.Dir
	cacheDir := t.TempDir()
	var result finding.Result
	var first []byte
	for _, r.CacheDir = range []string{"", cacheDir, cacheDir} {
		var err error
		result, err = Run(t.Context(), r, Supervision{})
		f.Must(err)
		encoded, err := json.Marshal(result)
		f.Must(err)
		if first == nil {
			first = encoded
		}
		expect(t, string(encoded), string(first))
	}
	if nulls := nullList.FindString(strings.ReplaceAll(string(first), `"cvss":null`, "")); nulls != "" {
		t.Errorf("%s is a list: %s", nulls, first)
	}
	return result
}

func refusal(t *testing.T, f gittest.Folder, r Request) *StartError {
	t.Helper()
	r.Dir = f.Dir
	_, err := Run(t.Context(), r, Supervision{})
	refused, ok := errors.AsType[*StartError](err)
	if !ok {
		t.Fatalf("%+v: got %v, want a StartError", r, err)
	}
	return refused
}

func expect(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("\ngot  %s\nwant %s", got, want)
	}
}

func expectMention(t *testing.T, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Errorf("%q does not mention %q", text, want)
		}
	}
}

func list[T any](items []T, show func(T) string) string {
	var shown []string
	for _, item := range items {
		shown = append(shown, show(item))
	}
	return strings.Join(shown, " ")
}

func at(f finding.Finding) string { return fmt.Sprintf("%s:%d", f.Path, f.Range.Start.Line) }

func findings(r finding.Result) string { return list(r.Findings, at) }
func notices(r finding.Result) string  { return strings.Join(r.Notices, " ") }

func gaps(r finding.Result) string {
	return list(r.Coverage.Gaps, func(g finding.Gap) string { return g.Path })
}

// suppressed lists places and reasons, with a + for what the change adds.
func suppressed(r finding.Result) string {
	return list(r.Suppressed, func(s finding.Suppressed) string {
		return map[bool]string{true: "+"}[s.AddedByChange] + at(s.Finding) + "=" + s.Reason
	})
}

func counts(r finding.Result) string {
	return fmt.Sprintf("%d scanned, %+v", r.Coverage.FilesScanned, r.Coverage.LeftOut)
}
