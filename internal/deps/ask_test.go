package deps

import (
	"fmt"
	"strings"
	"testing"

	"stile/internal/deps/manifest"
	"stile/internal/deps/osv"
	"stile/internal/deps/osv/osvtest"
)

func TestAsk(t *testing.T) {
	fixable := []object{record("A-1", "0 fixed:1.1.0"), record("B-1", "0 fixed:1.2.0 2.0.0 fixed:2.1.0")}
	hijacked := []object{record("MAL-1", "", listed("1.0.1"))}
	lately := []object{record("MAL-1", "2.0.0")}
	for _, test := range []struct {
		records []object
		version string
		// want is the verdict, the recommended version, the findings' confidences and the number of gaps.
		want, says string
	}{
		{fixable, "1.0.0", "vulnerable 1.2.0 [high high] 0", "`p@1.0.0` has 2 known flaws. The lowest fixed version"},
		{fixable, "1.2.0", "clean  [] 0", "No advisory covers `p@1.2.0`."},
		{fixable, "", "depends-on-version 2.1.0 [] 1", "an exact version is needed to rule out 2 known flaws"},
		{fixable, "1.0", "depends-on-version 2.1.0 [] 1", "2.1.0, the highest version"},
		{fixable, "^1.0.0", "depends-on-version 2.1.0 [] 1", "For `p`"},
		{append(fixable, record("C-1", "0")), "", "vulnerable 2.1.0 [high] 1", "1 known flaw in every version"},
		{[]object{record("A-1", "0")}, "1.0.0", "vulnerable  [high] 0", "No fix is known."},
		{[]object{record("MAL-1", "0")}, "^1", "malicious  [high] 0", "malicious in every version"},
		{hijacked, "1.0.1", "malicious  [high] 0", "do not install it"},
		{hijacked, "1.0.2", "clean  [] 0", "No advisory covers"},
		{hijacked, "", "depends-on-version  [medium] 1", "Some versions are malicious"},
		{lately, "latest", "malicious  [high] 0", "in its newest version"},
		{lately, "^1", "depends-on-version  [medium] 1", "Some versions are malicious"},
		{[]object{osvtest.Record("A-1", manifest.NPM, "other", "0")}, "", "clean  [] 0", "does not show that it exists"},
	} {
		a, err := Ask(t.Context(), storeOf(t, test.records...), manifest.Package{Ecosystem: manifest.NPM, Name: "p", Version: test.version})
		var confidences []string
		for _, f := range a.Findings {
			confidences = append(confidences, string(f.Confidence))
		}
		got := fmt.Sprintf("%s %s %v %d", a.Verdict, a.Recommended, confidences, len(a.Gaps))
		if err != nil || got != test.want || !strings.Contains(a.Summary, test.says) {
			t.Errorf("%v at %q: got %s, want %s: %s (%v)", test.records, test.version, got, test.want, a.Summary, err)
		}
	}
}

func TestAskWithoutData(t *testing.T) {
	a, _ := Ask(t.Context(), osv.Store{Dir: t.TempDir(), Offline: true}, manifest.Package{Ecosystem: manifest.NPM, Name: "p"})
	if a.Verdict != Unchecked || len(a.Gaps) != 1 || !a.Gaps[0].Failed || a.Gaps[0].Path != "pkg:npm/p" {
		t.Errorf("%+v", a)
	}
}

func TestAskAboutAPackageInsideAGoModule(t *testing.T) {
	mirror := osvtest.NewMirror(t)
	mirror.Publish(manifest.Go, osvtest.Record("GO-1", manifest.Go, "example.com/net", "0 fixed:1.2.0"))
	store := osv.Store{Dir: t.TempDir(), URL: mirror.URL()}
	store.Ensure(t.Context(), []string{manifest.Go})
	for name, want := range map[string]Verdict{
		"example.com/net": Vulnerable, "example.com/net/http2/hpack": Unchecked, "example.com/net/v2/http2": Clean, "example.com/network": Clean,
	} {
		a, _ := Ask(t.Context(), store, manifest.Package{Ecosystem: manifest.Go, Name: name, Version: "1.0.0"})
		if a.Verdict != want || (len(a.Gaps) == 1) != (want == Unchecked) {
			t.Errorf("%s: %+v", name, a)
		}
	}
}

func TestAMaliciousFixIsCalledSo(t *testing.T) {
	store := storeOf(t, record("A-1", "0 fixed:1.1.0"), record("MAL-1", "1.1.0 fixed:1.1.1"))
	a, _ := Ask(t.Context(), store, manifest.Package{Ecosystem: manifest.NPM, Name: "p", Version: "1.0.0"})
	if f := a.Findings[0]; !strings.Contains(f.Fix.Guidance, "Fixed in 1.1.0. Do not use that version") || a.Recommended != "1.1.1" {
		t.Errorf("%+v", a)
	}
}
