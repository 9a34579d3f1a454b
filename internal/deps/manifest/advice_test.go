package manifest

import (
	"strings"
	"testing"
)

func TestAdvise(t *testing.T) {
	for _, test := range []struct {
		p           Package
		change, why string
	}{
		{Package{Ecosystem: NPM, Name: "@acme/web", Alias: "nick", Direct: Direct, Manifest: "ui/package.json"},
			"Run `npm install nick@npm:@acme/web@2.0.0` beside ui/package.json.", "npm explain @acme/web"},
		{Package{Ecosystem: NPM, Manager: yarnBerry, Name: "web", Direct: Transitive}, "`\"resolutions\": {\"web\": \"2.0.0\"}`", "yarn why web"},
		{Package{Ecosystem: NPM, Manager: bun, Name: "web", Direct: Direct, Dev: true}, "`bun add --dev web@2.0.0`", "bun why web"},
		{Package{Ecosystem: NPM, Manager: pnpm, Name: "web"}, "If it is direct, run `pnpm add web@2.0.0` beside the manifest. If not, add `overrides", "pnpm why web"},
		{Package{Ecosystem: PyPI, Name: "web", Direct: Direct}, "Set `web==2.0.0`", "pip show web"},
		{Package{Ecosystem: PyPI, Manager: uv, Name: "web", Direct: Transitive}, "`\"web>=2.0.0\"` to `constraint-dependencies`", "uv tree --invert --package web"},
		{Package{Ecosystem: Go, Name: "example.com/web"}, "Run `go get example.com/web@v2.0.0`", "go mod why -m example.com/web"},
		{Package{Ecosystem: Go, Name: "example.com/fork", Alias: "example.com/web", Replaced: true}, "`=> example.com/fork v2.0.0`", "go mod why -m example.com/web"},
		{Package{Ecosystem: Go, Name: Stdlib}, "`go get toolchain@go2.0.0`", "go version"},
		{Package{Ecosystem: Crates, Name: "web", Version: "1.0.0", Direct: Transitive}, "`cargo update -p web@1.0.0 --precise 2.0.0`", "cargo tree --invert web@1.0.0"},
		{Package{Ecosystem: Maven, Name: "acme:web", Direct: Transitive}, "<groupId>acme</groupId><artifactId>web</artifactId><version>2.0.0<", `mvn dependency:tree "-Dincludes=acme:web"`},
		{Package{Ecosystem: Packagist, Name: "acme/web", Direct: Direct}, "`composer require acme/web:2.0.0 ", "composer why acme/web --tree"},
		{Package{Ecosystem: NuGet, Name: "Web", Direct: Transitive}, "`dotnet add package Web --version 2.0.0`", "dotnet nuget why . Web"},
		{Package{Ecosystem: "Hex", Name: "web", Direct: Direct}, "Require version 2.0.0 of `web`.", ""},
	} {
		if got := Advise(test.p, "2.0.0"); !strings.Contains(got.Change, test.change) || got.Why != test.why {
			t.Errorf("%+v: got %+v", test.p, got)
		}
		if got := Advise(test.p, ""); got.Change != "" || got.Remove == "" {
			t.Errorf("%+v: with no fix, got %+v", test.p, got)
		}
	}
}

func TestAdviceKeepsUntrustedTextOut(t *testing.T) {
	managers := []Manager{
		"", npm, pnpm, yarn, yarnBerry, bun, pip, pipCompile, poetry, uv, pdm, pipenv, goModules, cargo, maven, gradle, bundler, composer, nuget, nugetConfig,
	}
	for _, text := range []string{"1;evil", "1$(evil)", "1`evil`", "1\nevil", "1 evil", `1"evil`, "1!evil", "--evil=1", "https://evil/1", "1>evil", "%evil%"} {
		for _, known := range PURLTypes {
			for _, manager := range managers {
				got := Advise(Package{Ecosystem: known.Ecosystem, Manager: manager, Name: text, Alias: text, Version: text, Manifest: text}, text)
				if all := got.Change + got.Remove + got.Why; strings.Contains(all, "evil") || strings.Contains(all, "{name}") {
					t.Fatalf("%q in %s: got %+v", text, manager, got)
				}
			}
		}
	}
	// To npm, these would be a repository and a folder.
	for _, name := range []string{"owner/repo", "../folder"} {
		if got := Advise(Package{Ecosystem: NPM, Name: name}, "1.0.0").Why; got != "npm explain PACKAGE" {
			t.Errorf("got %q", got)
		}
	}
}
