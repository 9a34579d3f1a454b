package deps

import (
	"strings"
	"testing"

	"stile/internal/deps/manifest"
	"stile/internal/finding"
)

func TestIDsSurviveMovesAndNewAliases(t *testing.T) {
	before := first(t, record("PYSEC-1", "0", published(2020)))
	moved := locked("moved/b.lock", "1.0.0")
	moved.Line = 99
	store := storeOf(t, record("PYSEC-1", "0", published(2020), aliases("CVE-1")), record("GHSA-1", "0", published(2021), aliases("CVE-1")))
	if after := check(t, store, moved).Findings; len(after) != 1 || after[0].ID != before.ID || len(before.ID) != 16 {
		t.Errorf("%s became %+v", before.ID, after)
	}
}

func TestIDsAreDistinct(t *testing.T) {
	store := storeOf(t, record("A-1", "0"), record("B-1", "0"))
	ids := map[string]bool{}
	for _, f := range check(t, store, locked("b", "1.0.0"), locked("a", "1.0.0"), locked("a", "2.0.0")).Findings {
		ids[f.ID] = true
	}
	if len(ids) != 6 {
		t.Error(ids)
	}
}

func TestAdded(t *testing.T) {
	// The two records of one flaw cover different versions.
	store := storeOf(t, record("A-1", "0 fixed:1.5.0"), record("A-2", "1.5.0 fixed:2.0.0", aliases("A-1")), record("B-1", "3.0.0"))
	findings := func(places string) []finding.Finding {
		var packages []manifest.Package
		for place := range strings.FieldsSeq(places) {
			path, version, _ := strings.Cut(place, "@")
			packages = append(packages, locked(path, version))
		}
		return check(t, store, packages...).Findings
	}
	for _, test := range []struct{ base, head, want string }{
		{"", "a@1.0.0", "a@1.0.0"},
		{"a@1.0.0", "a@1.6.0", ""},
		{"a@1.0.0", "b@1.0.0", ""},
		{"a@1.0.0", "b@1.1.0", ""},
		{"a@1.0.0", "a@3.0.0", "a@3.0.0"},
		{"a@2.0.0", "a@1.9.0", "a@1.9.0"},
		{"a@1.1.0", "a@1.0.0 a@1.1.0", "a@1.0.0"},
		{"b@1.0.0", "a@1.0.0 b@1.1.0", "a@1.0.0"},
	} {
		var got []string
		for _, f := range Added(findings(test.base), findings(test.head)) {
			got = append(got, f.Path+"@"+versionOf(f))
		}
		if strings.Join(got, " ") != test.want {
			t.Errorf("%+v: got %q", test, got)
		}
	}
}
