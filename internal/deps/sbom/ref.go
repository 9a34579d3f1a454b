// Package sbom reads and writes CycloneDX, and the names by which people and tools refer to packages.
package sbom

import (
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/package-url/packageurl-go"

	"stile/internal/deps/manifest"
)

// Ecosystem returns OSV's name for an ecosystem that is called by its registry, language or package manager.
func Ecosystem(spelling string) (string, bool) {
	switch strings.ToLower(spelling) {
	case "node", "nodejs", "js", "javascript", "typescript", "yarn", "pnpm", "bun":
		return manifest.NPM, true
	case "pip", "python", "py", "poetry", "uv", "pipenv", "pdm":
		return manifest.PyPI, true
	case "gomod":
		return manifest.Go, true
	case "crates", "crate", "rust":
		return manifest.Crates, true
	case "mvn", "gradle", "java", "kotlin":
		return manifest.Maven, true
	case "gems", "ruby", "bundler":
		return manifest.RubyGems, true
	case "php":
		return manifest.Packagist, true
	case "dotnet", ".net", "csharp":
		return manifest.NuGet, true
	}
	for _, known := range manifest.PURLTypes {
		if strings.EqualFold(spelling, known.Type) || strings.EqualFold(spelling, known.Ecosystem) {
			return known.Ecosystem, true
		}
	}
	return "", false
}

// ParseRef reads ECOSYSTEM:NAME[@VERSION] or a package URL. The version is kept even if it is a
// range or a tag. Python's NAME==VERSION and the NAME:VERSION of Maven and Composer work too.
func ParseRef(text string) (manifest.Package, error) {
	p, err := parseRef(strings.TrimSpace(text))
	if err == nil && !manifest.IsName(p.Ecosystem, p.Name) {
		err = fmt.Errorf("that is not the name of a package in %s%s", p.Ecosystem, nameHint(p.Ecosystem))
	}
	if err != nil {
		return manifest.Package{}, fmt.Errorf("%.200q: %w", text, err)
	}
	return p, nil
}

func nameHint(ecosystem string) string {
	return map[string]string{manifest.Maven: "; write GROUP:ARTIFACT", manifest.Packagist: "; write VENDOR/NAME"}[ecosystem]
}

var errEcosystem = errors.New("unknown ecosystem; use npm, pypi, go, cargo, maven, rubygems, packagist or nuget")

func parseRef(text string) (manifest.Package, error) {
	spelling, rest, found := strings.Cut(text, ":")
	if !found {
		return manifest.Package{}, errors.New("write ECOSYSTEM:NAME[@VERSION], such as npm:lodash@4.17.21, or a package URL")
	}
	if strings.EqualFold(spelling, "pkg") {
		return parsePURL(text, "")
	}
	ecosystem, known := Ecosystem(spelling)
	if !known {
		return manifest.Package{}, errEcosystem
	}
	name, version := splitVersion(ecosystem, strings.TrimSpace(rest))
	return normalised(ecosystem, name, version), nil
}

func splitVersion(ecosystem, text string) (name, version string) {
	if at := strings.LastIndexByte(text, '@'); at > 0 {
		name, version = text[:at], text[at+1:]
	} else if at := strings.IndexAny(text, "=<>~!"); at > 0 && ecosystem == manifest.PyPI {
		name, version = text[:at], text[at:]
	} else if at := strings.LastIndexByte(text, ':'); at > 0 && manifest.IsName(ecosystem, text[:at]) && !strings.Contains(text[at:], "/") {
		name, version = text[:at], text[at+1:]
	} else {
		name = text
	}
	switch ecosystem {
	case manifest.PyPI:
		name, _, _ = strings.Cut(name, "[")
	case manifest.Maven:
		name = strings.Replace(name, "/", ":", 1)
	}
	return strings.TrimSpace(name), strings.TrimLeft(version, "= ")
}

// parsePURL takes the name that goes with the URL, if any, to repair what tools do to Go's module paths.
func parsePURL(text, statedName string) (manifest.Package, error) {
	purl, err := packageurl.FromString(text)
	if err != nil {
		return manifest.Package{}, errors.New("not a valid package URL, such as pkg:npm/lodash@4.17.21")
	}
	ecosystem, known := Ecosystem(purl.Type)
	if !known {
		return manifest.Package{}, errEcosystem
	}
	name := withCaseOf(strings.TrimPrefix(purl.Namespace+"/"+purl.Name, "/"), text)
	if ecosystem == manifest.Maven {
		name = strings.Replace(name, "/", ":", 1)
	} else if strings.EqualFold(statedName, name) || ecosystem == manifest.Go && strings.EqualFold(statedName, name+"/"+purl.Subpath) {
		name = statedName
	}
	return normalised(ecosystem, name, purl.Version), nil
}

// withCaseOf undoes the lower-casing of a URL's name: to Go and npm, case tells packages apart.
func withCaseOf(name, purl string) string {
	_, written, _ := strings.Cut(purl, "/")
	if written, err := url.PathUnescape(written); err == nil && len(written) >= len(name) && strings.EqualFold(written[:len(name)], name) {
		return written[:len(name)]
	}
	return name
}

func normalised(ecosystem, name, version string) manifest.Package {
	switch ecosystem {
	case manifest.PyPI:
		if manifest.IsName(ecosystem, name) {
			name = manifest.PythonName(name)
		}
	case manifest.RubyGems:
		// Tools leave a gem's platform on its version.
		version, _, _ = strings.Cut(version, "-")
	case manifest.Packagist:
		name = strings.ToLower(name)
	case manifest.Go, manifest.NPM, manifest.Crates:
		if bare := strings.TrimPrefix(strings.TrimPrefix(version, "go"), "v"); bare != "" && '0' <= bare[0] && bare[0] <= '9' {
			version = bare
		}
	}
	return manifest.Package{Ecosystem: ecosystem, Name: name, Version: version}
}
