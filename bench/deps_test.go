package main

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"stile/internal/finding"
)

func TestDependencyFindingsAreComparedByAnyAlias(t *testing.T) {
	peer, err := osvScannerFlaws([]byte(`{"results": [{"source": {"path": "/app/api/uv.lock"}, "packages": [
		{"package": {"ecosystem": "PyPI", "name": "A_b", "version": "1.0"}, "groups": [
			{"ids": ["G-1", "P-1"], "max_severity": "7.5"}, {"ids": ["G-2"], "max_severity": "5.0"}, {"ids": ["G-3"], "max_severity": ""}]},
		{"package": {"ecosystem": "PyPI", "name": "a-b", "version": "1.0"}, "groups": [{"ids": ["G-3"]}]}]}]}`), "/app")
	if err != nil {
		t.Fatal(err)
	}
	own := func(version, advisory string, aliases ...string) finding.Finding {
		return finding.Finding{Path: "api/uv.lock", Dependency: &finding.Package{
			Ecosystem: "PyPI", Name: "a-b", Version: &version, Advisory: advisory, Aliases: aliases, CVSS: new(7.5),
		}}
	}
	c := compareFlaws(stileFlaws(finding.Result{Findings: []finding.Finding{own("1.0", "P-1", "G-1"), own("1.0", "G-2"), own("2.0", "G-3")}}), peer)
	var got []string
	for _, d := range c.differences {
		got = append(got, fmt.Sprint(d.kind, " ", d.version, " ", d.ids[0]))
	}
	if want := []string{"CVSS score 1.0 G-2", "only osv-scanner 1.0 G-3", "only Stile 2.0 G-3"}; c.both != 2 || !slices.Equal(got, want) {
		t.Errorf("%d in both, and %q", c.both, got)
	}
}

func TestDepsNeedsAMirror(t *testing.T) {
	command := depsCommand()
	command.Flags().String("stile", "go", "")
	command.SetArgs([]string{t.TempDir()})
	command.SetOut(io.Discard)
	command.SetErr(io.Discard)
	if err := command.Execute(); err == nil || !strings.Contains(err.Error(), "--mirror") {
		t.Errorf("got %v", err)
	}
}
