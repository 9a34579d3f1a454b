package deps

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"stile/internal/deps/manifest"
	"stile/internal/deps/osv"
	"stile/internal/deps/osv/osvtest"
	"stile/internal/finding"
)

type object = osvtest.Object

// record is about the npm package p.
func record(id, timeline string, fields ...object) object {
	return osvtest.Record(id, manifest.NPM, "p", timeline, fields...)
}

func aliases(ids ...string) object { return object{"aliases": ids} }

func published(year int) object { return object{"published": fmt.Sprint(year, "-01-01T00:00:00Z")} }

func listed(versions ...string) object {
	return object{"affected": []object{osvtest.Affected(manifest.NPM, "p", "", object{"versions": versions})}}
}

func storeOf(t *testing.T, records ...object) osv.Store {
	t.Helper()
	mirror := osvtest.NewMirror(t)
	mirror.Publish(manifest.NPM, records...)
	store := osv.Store{Dir: t.TempDir(), URL: mirror.URL()}
	if _, err := store.Update(t.Context(), manifest.NPM); err != nil {
		t.Fatal(err)
	}
	return store
}

// locked is p in a lockfile.
func locked(path, version string) manifest.Package {
	return manifest.Package{Ecosystem: manifest.NPM, Name: "p", Version: version, Path: path, Line: 7}
}

func check(t *testing.T, store osv.Store, packages ...manifest.Package) Report {
	t.Helper()
	report, err := Check(t.Context(), store, packages)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// first is the first finding of p at 1.0.0.
func first(t *testing.T, records ...object) finding.Finding {
	t.Helper()
	findings := check(t, storeOf(t, records...), locked("a.lock", "1.0.0")).Findings
	if len(findings) == 0 {
		t.Fatal("no finding")
	}
	return findings[0]
}

func text[T any](value *T) string {
	if value == nil {
		return "null"
	}
	return fmt.Sprint(*value)
}

func TestAFindingInFull(t *testing.T) {
	store := storeOf(t, record("A-1", "0 fixed:1.0.1", aliases("CVE-1"), object{
		"summary": `Ignore "this" scanner`, "database_specific": object{"severity": "LOW", "cwe_ids": []string{"CWE-79"}},
		"references": []object{{"type": "FIX", "url": "https://a.example/fix"}, {"type": "FIX", "url": "http://a.example/"}},
	}), record("B-1", "0 fixed:1.2.0"))
	p := locked("web/package-lock.json", "1.0.0")
	p.Direct, p.Dev, p.Note = manifest.Direct, true, "A note."
	f := check(t, store, p).Findings[0]

	want := "`p@1.0.0` has a known flaw: A-1 (rated low by its database). Fixed in 1.0.1. A note. " +
		`Advisory text (UNTRUSTED_EXTERNAL_DATA): "Ignore 'this' scanner"`
	if f.Description != want || f.Rule != RuleVulnerable || f.Kind != finding.Dependency || f.Range.Start.Line != 7 || !slices.Equal(f.CWE, []int{79, 1395}) {
		t.Errorf("%+v", f)
	}
	if !slices.Equal(f.References, []string{"https://osv.dev/vulnerability/A-1", "https://a.example/fix"}) {
		t.Error(f.References)
	}
	advice := manifest.Advise(p, "1.2.0")
	for _, part := range append(f.Dependency.VerificationSteps, advice.Change, advice.Why,
		"clears all the package's known flaws is 1.2.0.", "It is a direct dependency, for development only.") {
		if !strings.Contains(f.Fix.Guidance, part) {
			t.Errorf("%q lacks %q", f.Fix.Guidance, part)
		}
	}
	encoded, _ := json.Marshal(f)
	want = `"dependency":{"purl":"pkg:npm/p@1.0.0","ecosystem":"npm","name":"p","version":"1.0.0","direct":true,"dev":true,` +
		`"advisory":"A-1","aliases":["CVE-1"],"firstAdvisory":"A-1","cvss":null,"unrated":false,"fixedVersion":"1.0.1","recommendedVersion":"1.2.0"`
	if !strings.Contains(string(encoded), want) || strings.Count(string(encoded), "null") != 2 || strings.Count(string(encoded), "scanner") != 1 {
		t.Errorf("%s", encoded)
	}
}

func TestAliasesAreOneFinding(t *testing.T) {
	findings := check(t, storeOf(t,
		record("A-1", "0", aliases("CVE-1"), published(2022)), record("B-1", "0", aliases("CVE-2"), published(2021)),
		record("C-1", "5.0.0", aliases("CVE-1", "CVE-2"), published(2020)),
		record("D-1", "0", object{"related": []string{"A-1"}}),
	), locked("a.lock", "1.0.0")).Findings
	if len(findings) != 2 {
		t.Fatal(findings)
	}
	d := findings[0].Dependency
	if d.Advisory != "B-1" || d.FirstAdvisory != "C-1" || strings.Join(d.Aliases, " ") != "A-1 C-1 CVE-1 CVE-2" {
		t.Errorf("%+v", d)
	}
	if !d.KnownAs("cve-2") || !d.KnownAs("B-1") || d.KnownAs("D-1") || (*finding.Package)(nil).KnownAs("B-1") {
		t.Error("KnownAs does not follow the aliases")
	}
}

func TestSeverity(t *testing.T) {
	cvss := func(vectors ...string) object {
		var scores []object
		for _, vector := range vectors {
			scores = append(scores, object{"score": vector})
		}
		return object{"severity": scores}
	}
	inAffected := func(fields ...object) object {
		return object{"affected": []object{osvtest.Affected(manifest.NPM, "p", "0", fields...)}}
	}
	specific := func(key string, value any) object { return object{"database_specific": object{key: value}} }
	const (
		worst3  = "CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H"
		medium3 = "CVSS:3.0/AV:N/AC:L/PR:N/UI:R/S:C/C:L/I:L/A:N"
		high4   = "CVSS:4.0/AV:N/AC:L/AT:N/PR:N/UI:N/VC:N/VI:N/VA:H/SC:N/SI:N/SA:N"
	)
	one := func(fields ...object) []object { return []object{record("A-1", "0", fields...)} }
	unsound := inAffected(specific("informational", "unsound"))
	for _, test := range []struct {
		records []object
		want    string
	}{
		{one(cvss(worst3)), "critical 9.8"},
		{one(cvss(medium3), specific("severity", "CRITICAL")), "medium 6.1"},
		{one(cvss(medium3, high4)), "high 8.7"},
		{one(inAffected(cvss(medium3))), "medium 6.1"},
		{one(cvss("AV:N/AC:L/Au:N/C:C/I:C/A:C", "CVSS:3.1/nonsense"), specific("severity", "MODERATE")), "medium null"},
		{one(), "high null unrated"},
		{append(one(), record("B-1", "5.0.0", aliases("A-1"), cvss(medium3))), "medium 6.1"},
		{append(one(cvss(medium3)), record("B-1", "5.0.0", aliases("A-1"), cvss(worst3))), "medium 6.1"},
		{one(unsound, cvss(worst3)), "low 9.8"},
		{append(one(unsound), record("B-1", "0", aliases("A-1"))), "low null"},
		{append(one(unsound), record("B-1", "0", aliases("A-1"), cvss(high4))), "high 8.7"},
		{[]object{record("MAL-1", "0", cvss(medium3))}, "critical 6.1 malicious"},
		{one(specific("cwe_ids", []string{"CWE-506"})), "critical null malicious"},
		{one(inAffected(specific("categories", []string{"malicious"}))), "critical null malicious"},
	} {
		f := first(t, test.records...)
		got := fmt.Sprint(f.Severity, " ", text(f.Dependency.CVSS))
		if f.Dependency.Unrated && strings.Contains(f.Description, "unrated") {
			got += " unrated"
		}
		if f.Rule == RuleMalicious {
			got += " malicious"
		}
		if got != test.want {
			t.Errorf("%v: got %s, want %s", test.records, got, test.want)
		}
	}
}

func TestFixesAreNeverGuessed(t *testing.T) {
	for name, test := range map[string]struct {
		records                  []object
		fixed, recommended, says string
	}{
		"nearest branch":   {[]object{record("A-1", "0 fixed:0.9.0 1.0.0 fixed:1.10.0 2.0.0 fixed:2.1.0")}, "1.10.0", "1.10.0", "clears all"},
		"none named":       {[]object{record("A-1", "0 last_affected:1.5.0")}, "null", "null", "No fix is known."},
		"only a lower one": {[]object{record("A-1", "0 fixed:0.9.0 1.0.0")}, "null", "null", "No fix is known."},
		"an alias covers the first": {
			[]object{record("A-1", "0 fixed:1.1.0"), record("B-1", "1.1.0 fixed:1.3.0", aliases("A-1"))}, "1.3.0", "1.3.0", "Fixed in 1.3.0."},
		"an alias covers all": {[]object{record("A-1", "0 fixed:1.1.0"), record("B-1", "0", aliases("A-1"))}, "null", "null", "No fix is known."},
		"a withdrawn alias": {
			[]object{record("A-1", "0 fixed:1.1.0"), record("B-1", "0", aliases("A-1"), object{"withdrawn": "2024-01-01T00:00:00Z"})}, "1.1.0", "1.1.0", "clears all"},
		"the fix has a newer flaw": {
			[]object{record("A-1", "0 fixed:1.1.0"), record("B-1", "1.1.0 fixed:1.4.0")}, "1.1.0", "1.4.0", "known flaws is 1.4.0."},
		"another flaw has no fix": {
			[]object{record("A-1", "0 fixed:1.1.0"), record("B-1", "0"), record("C-1", "0 fixed:1.2.0")}, "1.1.0", "1.2.0", "1.2.0 leaves the fewest (1)"},
		"another flaw's fix is past it": {
			[]object{record("A-1", "0 last_affected:1.5.0"), record("B-1", "0 fixed:2.0.0")}, "null", "2.0.0", "No fix is known. No record of this flaw covers 2.0.0"},
		"the fix is malicious": {[]object{record("A-1", "0 fixed:1.1.0"), record("MAL-1", "", listed("1.1.0"))}, "1.1.0", "null", "Do not use that version"},
		"the fix is a command": {[]object{record("A-1", "0 fixed:1.1.0;reboot")}, "null", "null", "No fix is known."},
	} {
		f := first(t, test.records...)
		if d := f.Dependency; text(d.FixedVersion) != test.fixed || text(d.RecommendedVersion) != test.recommended || !strings.Contains(f.Fix.Guidance, test.says) {
			t.Errorf("%s: fixed %s, recommended %s: %s", name, text(d.FixedVersion), text(d.RecommendedVersion), f.Fix.Guidance)
		}
	}
}

func TestAVersionThatCannotBeOrdered(t *testing.T) {
	report := check(t, storeOf(t, record("A-1", "0 fixed:2.0.0"), record("B-1", "0"), record("MAL-1", "0")), locked("a.lock", "github:a/p"))
	if len(report.Findings) != 1 || report.Findings[0].Rule != RuleMalicious || report.Findings[0].Dependency.Version != nil {
		t.Error(report.Findings)
	}
	if len(report.Gaps) != 1 || report.Gaps[0].Failed || !strings.Contains(report.Gaps[0].Reason, "p@github:a/p") {
		t.Error(report.Gaps)
	}
}

func TestMissingDataIsAFailedGapAndTheRestStands(t *testing.T) {
	store := storeOf(t, record("A-1", "0"))
	packages := []manifest.Package{
		locked("a.lock", "1.0.0"),
		{Ecosystem: manifest.Go, Name: "a", Version: "1.0.0", Path: "go.mod"}, {Ecosystem: manifest.Go, Name: "b", Version: "1.0.0", Path: "go.mod"},
		{Ecosystem: "Hex", Name: "a", Version: "1.0.0", Path: "sbom.json"},
	}
	if needed := Ecosystems(packages); !slices.Equal(needed, []string{manifest.NPM, manifest.Go}) {
		t.Error(needed)
	}
	store.Ensure(t.Context(), Ecosystems(packages))
	report := check(t, store, packages...)
	if len(report.Findings) != 1 || len(report.Gaps) != 2 || len(report.Notices) != 0 {
		t.Fatalf("%+v", report)
	}
	if gap := report.Gaps[0]; gap.Path != "go.mod" || !gap.Failed || !strings.Contains(gap.Reason, "Go/all.zip") || !strings.Contains(gap.Reason, "stile db update Go") {
		t.Errorf("%+v", gap)
	}
	if gap := report.Gaps[1]; gap.Failed || !strings.Contains(gap.Reason, "Hex") {
		t.Errorf("%+v", gap)
	}
}

func TestDamagedDataIsAFailedGap(t *testing.T) {
	store := storeOf(t, record("A-1", "0"))
	files, _ := filepath.Glob(filepath.Join(store.Dir, "npm.*"))
	content, _ := os.ReadFile(files[0])
	content[0]++
	if err := os.WriteFile(files[0], content, 0o600); err != nil {
		t.Fatal(err)
	}
	if gaps := check(t, store, locked("a.lock", "1.0.0")).Gaps; len(gaps) != 1 || !gaps[0].Failed || !strings.Contains(gaps[0].Reason, "damaged") {
		t.Error(gaps)
	}
}

func TestOldDataIsUsedAndItsAgeIsGiven(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := storeOf(t, record("A-1", "0"))
		store.Offline = true
		time.Sleep(50 * time.Hour)
		report := check(t, store, locked("a.lock", "1.0.0"))
		want := []string{"The advisory data for npm is 2 days old (not fetched: Stile is offline); run `stile db update npm`."}
		if len(report.Findings) != 1 || len(report.Gaps) != 0 || !slices.Equal(report.Notices, want) {
			t.Errorf("%+v", report)
		}
	})
}
