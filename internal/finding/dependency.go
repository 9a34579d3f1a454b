package finding

import (
	"slices"
	"strings"
)

// The kinds besides Code.
const (
	// Secret is a credential in a file.
	Secret Kind = "secret"
	// Dependency is a package with a known flaw, or a malicious one.
	Dependency Kind = "dependency"
)

// UntrustedMark stands before text that an advisory's author wrote.
const UntrustedMark = "UNTRUSTED_EXTERNAL_DATA"

// Package is what a finding of kind Dependency adds. What is not known is nil.
type Package struct {
	PURL      string  `json:"purl"`
	Ecosystem string  `json:"ecosystem"`
	Name      string  `json:"name"`
	Version   *string `json:"version"`
	Direct    *bool   `json:"direct"`
	// Dev marks a package that is known to be needed only for development.
	Dev bool `json:"dev"`

	// Advisory is the oldest record that covers Version, and Aliases are the flaw's other names.
	Advisory string   `json:"advisory"`
	Aliases  []string `json:"aliases"`
	// FirstAdvisory is the flaw's oldest record. It is the same for every version of the package.
	FirstAdvisory string   `json:"firstAdvisory"`
	CVSS          *float64 `json:"cvss"`
	// Unrated marks a flaw that is high only because no record rates it.
	Unrated bool `json:"unrated"`

	// FixedVersion is the lowest version above Version that a record of the flaw names as fixed and none covers.
	FixedVersion *string `json:"fixedVersion"`
	// RecommendedVersion is free of this flaw, and of as many of the package's others as can be.
	RecommendedVersion *string `json:"recommendedVersion"`
	// ManifestGuidance and VerificationSteps are also part of the finding's Fix.Guidance.
	ManifestGuidance  string   `json:"manifestGuidance"`
	VerificationSteps []string `json:"verificationSteps"`
}

// KnownAs reports whether the flaw goes by an advisory's ID, in any letter case. It is false for nil.
func (p *Package) KnownAs(advisory string) bool {
	same := func(id string) bool { return strings.EqualFold(id, strings.TrimSpace(advisory)) }
	return p != nil && (same(p.Advisory) || slices.ContainsFunc(p.Aliases, same))
}

// VerificationLead stands before the verification steps in a dependency's guidance.
const VerificationLead = "To verify: "

// FixStatus is the sentence that names a fixed version, which may be nil.
func FixStatus(fixedVersion *string) string {
	if fixedVersion == nil {
		return "No fix is known."
	}
	return "Fixed in " + *fixedVersion + "."
}
