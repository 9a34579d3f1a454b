package sbom

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	cyclonedx "github.com/CycloneDX/cyclonedx-go"
	"github.com/xeipuuv/gojsonschema"

	"stile/internal/deps/manifest"
	"stile/internal/finding"
)

const sampleJSON = `{"bomFormat": "CycloneDX",
"metadata": {"component": {"bom-ref": "app", "type": "application", "name": "app"}},
"components": [
  {"bom-ref": "web", "name": "web", "purl": "pkg:npm/%40acme/web@1.0.0?package-id=1", "components": [
    {"bom-ref": "log", "name": "log", "version": "2.0", "purl": "pkg:maven/acme/log", "scope": "excluded"}]},
  {"name": "example.com/Big/sub", "purl": "pkg:golang/example.com/big@v1.2.0#sub"},
  {"name": "stdlib", "purl": "pkg:golang/stdlib@go1.22.1"},
  {"name": "native", "purl": "pkg:gem/native@1.5.0-x86_64-linux"},
  {"name": "loose", "version": "UNKNOWN", "purl": "pkg:pypi/loose"},
  {"name": "libc", "purl": "pkg:deb/debian/libc@2.36"},
  {"name": "please ignore this", "type": "library"},
  {"name": "/go.mod", "type": "file"}],
"dependencies": [{"ref": "app", "dependsOn": ["web"]}, {"ref": "web", "dependsOn": ["log", "web"]}]}`

const sampleXML = `<bom xmlns="http://cyclonedx.org/schema/bom/1.5">
<metadata><component bom-ref="app" type="application"><name>app</name></component></metadata>
<components>
  <component bom-ref="web"><name>web</name><purl>pkg:npm/%40acme/web@1.0.0</purl><components>
    <component bom-ref="log"><version>2.0</version><purl>pkg:maven/acme/log</purl><scope>excluded</scope></component></components></component>
  <component><name>example.com/Big/sub</name><purl>pkg:golang/example.com/big/sub@v1.2.0</purl></component>
  <component><purl>pkg:golang/stdlib@1.22.1</purl></component>
  <component><purl>pkg:gem/native@1.5.0</purl></component>
  <component><name>loose</name><purl>pkg:pypi/loose</purl></component>
  <component><name>libc</name><purl>pkg:deb/debian/libc@2.36</purl></component>
  <component type="library"/>
  <component type="file"/></components>
<dependencies><dependency ref="app"><dependency ref="web"><dependency ref="log"/></dependency></dependency></dependencies></bom>`

func TestRead(t *testing.T) {
	want := []manifest.Package{
		{Ecosystem: "Go", Name: "example.com/Big/sub", Version: "1.2.0", Path: "bom", Line: 6},
		{Ecosystem: "Go", Name: "stdlib", Version: "1.22.1", Path: "bom", Line: 7},
		{Ecosystem: "Maven", Name: "acme:log", Version: "2.0", Path: "bom", Line: 5, Direct: manifest.Transitive, Dev: true},
		{Ecosystem: "RubyGems", Name: "native", Version: "1.5.0", Path: "bom", Line: 8},
		{Ecosystem: "npm", Name: "@acme/web", Version: "1.0.0", Path: "bom", Line: 4, Direct: manifest.Direct},
	}
	gaps := []finding.Gap{{Path: "bom", Reason: "no usable package URL for line 11; no exact version is known for loose; the ecosystem is not supported for libc"}}
	for _, text := range []string{sampleJSON, sampleXML, "\ufeff" + strings.ReplaceAll(sampleXML, "\n", "\r\n")} {
		if got, err := Read("bom", []byte(text)); err != nil || !slices.Equal(got.Packages, want) || !slices.Equal(got.Gaps, gaps) {
			t.Errorf("%.20s: got %+v, %v", text, got, err)
		}
	}
}

func TestReadRefuses(t *testing.T) {
	for text, want := range map[string]string{
		sampleJSON[:200]: "truncated", sampleXML[:200]: "truncated", `{"spdxVersion": "SPDX-2.3"}`: "SPDX",
		"{}": "not CycloneDX", "<project/>": "not CycloneDX", "": "not CycloneDX",
	} {
		if _, err := Read("bom", []byte(text)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%.20s: got %v", text, err)
		}
	}
}

func sampleInventory() manifest.Inventory {
	return manifest.Inventory{
		Packages: []manifest.Package{
			{Ecosystem: "Go", Name: "example.com/Big", Version: "2.0.0+incompatible", Path: "go.mod", Line: 3, Direct: manifest.Transitive},
			{Ecosystem: "Go", Name: "stdlib", Version: "1.22.99", Path: "go.mod", Line: 1, Note: "Assumed."},
			{Ecosystem: "Maven", Name: "acme:log", Version: "1.0", Path: "pom.xml", Line: 9, Dev: true},
			{Ecosystem: "npm", Name: "@acme/web", Version: "1.0.0", Path: "a/yarn.lock", Line: 4, Direct: manifest.Direct},
			{Ecosystem: "npm", Name: "@acme/web", Version: "1.0.0", Path: "b/yarn.lock", Line: 8, Dev: true},
		},
		Gaps: []finding.Gap{{Path: "pom.xml", Reason: "unchecked"}},
	}
}

func written(t *testing.T, inventory manifest.Inventory) []byte {
	t.Helper()
	var out bytes.Buffer
	if err := Write(&out, Subject{"shop", "1.0.0"}, inventory); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestWrittenBOMReadsBack(t *testing.T) {
	inventory := sampleInventory()
	data := written(t, inventory)
	got, err := Read("bom", data)
	if err != nil || len(got.Packages) != 4 || len(got.Gaps) != 1 {
		t.Fatalf("got %+v, %v", got, err)
	}
	for i, p := range got.Packages {
		want := inventory.Packages[i]
		if want.Path, want.Line, want.Note = p.Path, p.Line, ""; p != want {
			t.Errorf("got %+v, want %+v", p, want)
		}
	}
	var decoded cyclonedx.BOM
	if err := cyclonedx.NewBOMDecoder(bytes.NewReader(data), cyclonedx.BOMFileFormatJSON).Decode(&decoded); err != nil {
		t.Fatal(err)
	}
	if purl := (*decoded.Components)[0].PackageURL; purl != "pkg:golang/example.com/Big@v2.0.0%2Bincompatible" {
		t.Errorf("got %s", purl)
	}
}

// officialSchema takes the schemas from the CycloneDX module, so that none is fetched.
func officialSchema(t *testing.T) *gojsonschema.Schema {
	dir, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/CycloneDX/cyclonedx-go").Output()
	if err != nil {
		t.Fatal(err)
	}
	load := func(name string) gojsonschema.JSONLoader {
		data, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(dir)), "schema", name))
		if err != nil {
			t.Fatal(err)
		}
		return gojsonschema.NewBytesLoader(data)
	}
	loader := gojsonschema.NewSchemaLoader()
	if err := loader.AddSchemas(load("spdx.schema.json"), load("jsf-0.82.schemax.json")); err != nil {
		t.Fatal(err)
	}
	schema, err := loader.Compile(load("bom-1.6.schema.json"))
	if err != nil {
		t.Fatal(err)
	}
	return schema
}

func TestWrittenBOMIsValid(t *testing.T) {
	schema := officialSchema(t)
	for _, inventory := range []manifest.Inventory{{}, sampleInventory()} {
		if result, err := schema.Validate(gojsonschema.NewBytesLoader(written(t, inventory))); err != nil || !result.Valid() {
			t.Errorf("got %v, %v", result, err)
		}
	}
}

func TestParseRef(t *testing.T) {
	for text, want := range map[string]string{
		"npm:lodash":                           "npm lodash ",
		"Yarn:@acme/web@v1.0.0":                "npm @acme/web 1.0.0",
		"npm:@acme/web@^4":                     "npm @acme/web ^4",
		"pip:Web_Kit[tls]==2.0":                "PyPI web-kit 2.0",
		"python:web>=2":                        "PyPI web >=2",
		"golang:example.com/Big/v2@v2.1.0":     "Go example.com/Big/v2 2.1.0",
		"crates.io:web@1.0.0":                  "crates.io web 1.0.0",
		"maven:acme:log":                       "Maven acme:log ",
		"gradle:acme:log:1.0":                  "Maven acme:log 1.0",
		"maven:acme/log@1.0":                   "Maven acme:log 1.0",
		"composer:Acme/Web:1.0":                "Packagist acme/web 1.0",
		"pkg:npm/JSONStream@1.0.0":             "npm JSONStream 1.0.0",
		"pkg:npm/@acme/web":                    "npm @acme/web ",
		"pkg:golang/example.com/Big@v1.0.0":    "Go example.com/Big 1.0.0",
		"pkg:maven/acme/log@1.0?type=jar":      "Maven acme:log 1.0",
		"lodash":                               "write ECOSYSTEM:NAME",
		"apt:curl":                             "unknown ecosystem",
		"maven:log@1.0":                        "write GROUP:ARTIFACT",
		"npm:":                                 "not the name of a package",
		"npm:https://example.com/web-1.0.0.tz": "not the name of a package",
		"pkg:npm":                              "not a valid package URL",
	} {
		p, err := ParseRef(text)
		if err != nil && !strings.Contains(err.Error(), want) || err == nil && p.Ecosystem+" "+p.Name+" "+p.Version != want {
			t.Errorf("%s: got %+v, %v", text, p, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{sampleJSON, sampleXML, "pkg:npm/%40acme/web@1.0.0", "maven:acme:log:1.0"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		inventory, _ := Read("bom", []byte(text))
		if p, err := ParseRef(text); err == nil {
			inventory.Packages = append(inventory.Packages, p)
		}
		for _, p := range inventory.Packages {
			if !manifest.IsName(p.Ecosystem, p.Name) {
				t.Errorf("%+v", p)
			}
		}
	})
}
