package deps

import (
	"fmt"
	"slices"

	"stile/internal/deps/osv"
	"stile/internal/finding"
)

// rating is a severity, and what it rests on.
type rating struct {
	severity finding.Severity
	cvss     *float64
	// basis says so in a few words.
	basis string
}

const unrated = "unrated, so counted as high"

// rate prefers the records that apply to the flaw's others, and takes the highest of each kind of rating.
func (e exposure) rate() rating {
	r := highestRating(e.covering)
	if r.cvss == nil {
		if others := highestRating(e.records); others.cvss != nil || r.severity == "" {
			r = others
		}
	}
	isInformational := func(a *osv.Advisory) bool { return a.Informational != "" }
	informational := slices.IndexFunc(e.covering, isInformational)
	// A record that calls the same flaw a vulnerability, and rates it, outweighs a notice.
	isRatedVulnerability := func(a *osv.Advisory) bool { return !isInformational(a) && (a.CVSS != nil || a.Rating != "") }
	switch {
	case e.isMalicious():
		return rating{finding.Critical, r.cvss, "malicious code"}
	case informational >= 0 && !slices.ContainsFunc(e.covering, isRatedVulnerability):
		return rating{finding.Low, r.cvss, "informational: " + e.covering[informational].Informational}
	case r.severity == "":
		return rating{finding.High, nil, unrated}
	default:
		return r
	}
}

// highestRating is zero if no record has a rating.
func highestRating(records []*osv.Advisory) rating {
	var r rating
	for _, a := range records {
		switch {
		case a.CVSS != nil && (r.cvss == nil || *a.CVSS > *r.cvss):
			r = rating{severityOf(*a.CVSS), a.CVSS, fmt.Sprintf("CVSS %.1f", *a.CVSS)}
		case r.cvss == nil && a.Rating.Rank() > r.severity.Rank():
			r = rating{a.Rating, nil, fmt.Sprintf("rated %s by its database", a.Rating)}
		}
	}
	return r
}

// severityOf follows the qualitative scale of CVSS.
func severityOf(score float64) finding.Severity {
	switch {
	case score >= 9:
		return finding.Critical
	case score >= 7:
		return finding.High
	case score >= 4:
		return finding.Medium
	default:
		return finding.Low
	}
}
