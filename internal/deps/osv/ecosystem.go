// Package osv keeps a local index of OSV's advisories for each ecosystem, and
// evaluates them as the OSV schema says. It fetches whole ecosystems, so no
// package's name ever leaves the machine.
package osv

import (
	"slices"
	"strings"
)

const (
	npm       = "npm"
	pypi      = "PyPI"
	golang    = "Go"
	crates    = "crates.io"
	maven     = "Maven"
	rubyGems  = "RubyGems"
	packagist = "Packagist"
	nuget     = "NuGet"
)

// Ecosystems returns those that can be indexed, spelled as OSV does.
func Ecosystems() []string {
	return []string{npm, pypi, golang, crates, maven, rubyGems, packagist, nuget}
}

// Supports reports whether an ecosystem can be indexed.
func Supports(ecosystem string) bool { return slices.Contains(Ecosystems(), ecosystem) }

// Normalize gives the same text for all the names that a registry takes for one package.
func Normalize(ecosystem, name string) string {
	switch ecosystem {
	case pypi:
		isSeparator := func(c rune) bool { return c == '-' || c == '_' || c == '.' }
		return strings.Join(strings.FieldsFunc(strings.ToLower(name), isSeparator), "-")
	case crates:
		return strings.ReplaceAll(strings.ToLower(name), "_", "-")
	case nuget, packagist:
		return strings.ToLower(name)
	default:
		return name
	}
}
