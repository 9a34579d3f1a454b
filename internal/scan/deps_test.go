package scan

import (
	"fmt"
	"strings"
	"testing"

	"stile/internal/deps/osv/osvtest"
	"stile/internal/finding"
	"stile/internal/git/gittest"
)

const (
	oldFlask = "flask==1.0\n"
	oldYAML  = "pyyaml==3.0\n"
)

// mirrored returns advisory data, yet to be fetched, with a flaw of each of the packages above.
func mirrored(t *testing.T) Advisories {
	mirror := osvtest.NewMirror(t)
	mirror.Publish("PyPI",
		osvtest.Record("PYSEC-1", "PyPI", "flask", "0 fixed:2.0", osvtest.Object{"aliases": []string{"CVE-2000-1"}}),
		osvtest.Record("PYSEC-2", "PyPI", "pyyaml", "0 fixed:5.4"))
	return Advisories{Dir: t.TempDir(), URL: mirror.URL()}
}

func TestDependenciesAnywhereButInLeftOutFolders(t *testing.T) {
	f := gittest.NewRepo(t)
	f.Write(".stile.yaml", "exclude: [legacy/]", "api/requirements.txt", "-r pins.txt\n"+oldFlask, "api/pins.txt", oldYAML,
		"web/requirements.txt", oldFlask, "tests/requirements.txt", oldFlask, "legacy/requirements.txt", oldFlask)
	r := Request{Checks: []Check{Deps}, Advisories: mirrored(t)}
	result := scanned(t, f, r)
	expect(t, findings(result)+gaps(result), "api/pins.txt:1 api/requirements.txt:2 web/requirements.txt:1")
	expect(t, fmt.Sprint(counts(result), " ", result.Coverage.PackagesScanned), "3 scanned, {Excluded:1 Tests:1 Vendored:0 Generated:0} 3")

	r.Paths, r.PathsFrom = []string{"web"}, f.Dir
	expect(t, ids(scanned(t, f, r)), "web/requirements.txt="+result.Findings[2].ID)
}

func TestNamedMemberOfAWorkspaceBringsItsLockfile(t *testing.T) {
	f, mirror := gittest.NewRepo(t), osvtest.NewMirror(t)
	mirror.Publish("npm", osvtest.Record("GHSA-1", "npm", "a", "0 fixed:2.0.0"))
	const member = `{"dependencies": {"a": "^1.0.0"}}`
	f.Write("package.json", `{"workspaces": ["web"]}`, "web/package.json", member, "tool/package.json", member,
		"package-lock.json", `{"lockfileVersion": 3, "packages": {"": {}, "web": `+member+`, "node_modules/a": {"version": "1.0.0"}}}`,
		"tool/package-lock.json", `{"lockfileVersion": 3, "packages": {"": `+member+`, "node_modules/a": {"version": "1.0.0"}}}`)
	for folder, want := range map[string]string{"web": "../package-lock.json:1", "tool": "package-lock.json:1"} {
		result := scanned(t, f, Request{Paths: []string{folder}, Advisories: Advisories{Dir: t.TempDir(), URL: mirror.URL()}})
		expect(t, findings(result)+gaps(result), want)
	}
}

func TestLockfileWithoutAdvisoryDataIsAFailedGap(t *testing.T) {
	f := gittest.NewFolder(t)
	f.Write("requirements.txt", oldFlask)
	advisories := mirrored(t)
	advisories.Offline = true
	c := scanned(t, f, Request{Advisories: advisories}).Coverage
	if len(c.Gaps) != 1 || !c.Gaps[0].Failed || c.FilesScanned+c.PackagesScanned != 0 {
		t.Errorf("got %+v", c)
	}
}

func TestMaliciousPackageNeedsNoVersion(t *testing.T) {
	f, mirror := gittest.NewRepo(t), osvtest.NewMirror(t)
	mirror.Publish("PyPI", osvtest.Record("MAL-1", "PyPI", "flaks", "0"), osvtest.Record("PYSEC-1", "PyPI", "flask", "0 fixed:2.0"))
	mirror.Publish("npm", osvtest.Record("MAL-2", "npm", "lodahs", "0"))
	f.Commit("package.json", "{}", "package-lock.json", `{"lockfileVersion": 3, "packages": {"": {}}}`)
	f.Write("requirements.txt", "flask\nFlaks>=1\n", "package.json", `{"dependencies": {"lodahs": "^1.0.0"}}`)
	for _, mode := range []Mode{Full, Diff} {
		result := scanned(t, f, Request{Mode: mode, Advisories: Advisories{Dir: t.TempDir(), URL: mirror.URL()}})
		expect(t, findings(result)+", "+gaps(result), "package.json:1 requirements.txt:2, package.json requirements.txt")
	}
	if failed := failedPaths(scanned(t, f, diff).Coverage.Gaps); len(failed) > 0 {
		t.Errorf("without advisory data, an unpinned version fails the check of %v", failed)
	}
}

func TestDamagedLockfileCostsOnlyItself(t *testing.T) {
	f := gittest.NewFolder(t)
	f.Write("requirements.txt", oldFlask, "web/package-lock.json", `{"lockfileVersion": 3, "packages": {"node_mod`)
	result := scanned(t, f, Request{Advisories: mirrored(t)})
	expect(t, fmt.Sprint(findings(result), " ", gaps(result), " ", result.Coverage.Gaps[0].Failed), "requirements.txt:1 web/package-lock.json true")
}

func TestWhichDependenciesAChangeAdds(t *testing.T) {
	advisories := mirrored(t)
	for name, test := range map[string]struct {
		change func(gittest.Folder)
		want   string
	}{
		"new beside an old one":      {func(f gittest.Folder) { f.Write("api/requirements.txt", oldYAML+oldFlask) }, "api/requirements.txt:1"},
		"moved down":                 {func(f gittest.Folder) { f.Write("api/requirements.txt", "\n"+oldFlask) }, ""},
		"upgraded within its flaw":   {func(f gittest.Folder) { f.Write("api/requirements.txt", "flask==1.1\n") }, ""},
		"renamed folder":             {func(f gittest.Folder) { f.Git("mv", "api", "web") }, ""},
		"copied to another project":  {func(f gittest.Folder) { f.Write("web/requirements.txt", oldFlask) }, "web/requirements.txt:1"},
		"added to a left-out folder": {func(f gittest.Folder) { f.Write("tests/requirements.txt", oldYAML) }, ""},
	} {
		t.Run(name, func(t *testing.T) {
			f := gittest.NewRepo(t)
			f.Commit("api/requirements.txt", oldFlask)
			test.change(f)
			result := scanned(t, f, Request{Mode: Diff, Advisories: advisories})
			expect(t, findings(result)+gaps(result), test.want)
			expectMention(t, ids(scanned(t, f, Request{Advisories: advisories})), ids(result))
			f.Git("add", "--all")
			expect(t, ids(scanned(t, f, Request{Mode: Staged, Advisories: advisories})), ids(result))
			patch := []byte(f.Git("diff", "--cached") + "\n")
			expect(t, ids(scanned(t, f, Request{Mode: Stdin, Label: "x.diff", Content: patch, Advisories: advisories})), ids(result))
		})
	}
}

func TestChangeNeedsAdvisoryDataOnlyForWhatItAdds(t *testing.T) {
	f := gittest.NewRepo(t)
	f.Commit("requirements.txt", oldFlask, "other/requirements.txt", "unpinned\n")
	f.Write("requirements.txt", "# why\n"+oldFlask)
	expect(t, gaps(scanned(t, f, diff)), "")
	f.Write("requirements.txt", oldFlask+oldYAML)
	expect(t, gaps(scanned(t, f, diff)), "requirements.txt")
}

func TestSubmittedDependencies(t *testing.T) {
	f, advisories := gittest.NewFolder(t), mirrored(t)
	submit := func(r Request, content string) finding.Result {
		r.Mode, r.Content, r.Advisories = Stdin, []byte(content), advisories
		return scanned(t, f, r)
	}
	result := submit(Request{Label: "requirements.txt"}, oldFlask)
	expect(t, findings(result)+gaps(result), "requirements.txt:1")

	result = submit(Request{Label: "bom.json", SBOM: true},
		`{"bomFormat": "CycloneDX", "specVersion": "1.6", "components": [{"type": "library", "name": "flask", "version": "1.0", "purl": "pkg:pypi/flask@1.0"}]}`)
	expect(t, findings(result)+gaps(result)+" "+notices(result), "bom.json:1 The code and secrets checks were not run.")

	result = submit(Request{Label: "x.diff"}, "--- a/yarn.lock\n+++ b/yarn.lock\n@@ -40,1 +40,1 @@\n-  version \"1\"\n+  version \"2\"\n")
	expect(t, fmt.Sprint(result.Coverage.Gaps), "[{yarn.lock the diff fits no file on disk, so its dependencies were not checked false}]")
}

func TestAcceptedAdvisory(t *testing.T) {
	f, advisories := gittest.NewRepo(t), mirrored(t)
	accept := func(until string) string {
		return "suppressions:\n  - {advisory: cve-2000-1, reason: unreachable, expires: " + until + "}\n"
	}
	f.Commit()
	f.Write("requirements.txt", oldFlask+oldYAML, ".stile.yaml", accept("2999-01-01"))
	result := scanned(t, f, Request{Mode: Diff, Advisories: advisories})
	expect(t, findings(result)+" "+suppressed(result), "requirements.txt:2 +requirements.txt:1=unreachable")
	expectMention(t, notices(result), "adds a suppression of cve-2000-1 (anywhere) to .stile.yaml, until 2999-01-01")

	f.Commit()
	result = scanned(t, f, Request{Advisories: advisories})
	expect(t, suppressed(result), "requirements.txt:1=unreachable")
	for _, r := range []Request{{Advisories: advisories}, {}, {Checks: []Check{Code}}} {
		if got := notices(scanned(t, f, r)); strings.Contains(got, "matches no finding") {
			t.Errorf("%+v says: %s", r, got)
		}
	}

	f.Write(".stile.yaml", accept("2001-01-01"))
	result = scanned(t, f, Request{Advisories: advisories})
	expect(t, findings(result)+suppressed(result), "requirements.txt:1 requirements.txt:2")
	expectMention(t, notices(result), "The suppression of cve-2000-1 (anywhere) in .stile.yaml expired on 2001-01-01, and no longer applies.")
}
