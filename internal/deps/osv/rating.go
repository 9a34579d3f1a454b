package osv

import (
	"slices"
	"strconv"
	"strings"

	cvss30 "github.com/pandatix/go-cvss/30"
	cvss31 "github.com/pandatix/go-cvss/31"
	cvss40 "github.com/pandatix/go-cvss/40"

	"stile/internal/finding"
)

type score struct{ Score string }

// specific is what GitHub's database, RustSec and those that follow them add to the schema.
type specific struct {
	Severity      string
	CWE           []string `json:"cwe_ids"`
	Informational string
	Categories    []string
}

const (
	// MaliciousCode is the CWE of a package that is made to do harm.
	MaliciousCode = 506
	maxWeaknesses = 10
)

// rate raises the advisory's ratings to those given.
func (a *Advisory) rate(scores []score, specifics ...specific) {
	for _, s := range scores {
		if value, valid := baseScore(strings.TrimSpace(s.Score)); valid && (a.CVSS == nil || value > *a.CVSS) {
			a.CVSS = &value
		}
	}
	for _, s := range specifics {
		if rating := ratingOf(s.Severity); rating.Rank() > a.Rating.Rank() {
			a.Rating = rating
		}
		switch s.Informational {
		case "":
		case "unmaintained", "unsound":
			a.Informational = s.Informational
		default:
			a.Informational = "notice"
		}
		for _, id := range s.CWE {
			cwe, err := strconv.Atoi(strings.TrimPrefix(id, "CWE-"))
			if err == nil && cwe > 0 && len(a.CWE) < maxWeaknesses && !slices.Contains(a.CWE, cwe) {
				a.CWE = append(a.CWE, cwe)
			}
		}
		a.Malicious = a.Malicious || slices.Contains(s.Categories, "malicious") || slices.Contains(a.CWE, MaliciousCode)
	}
}

func baseScore(vector string) (value float64, valid bool) {
	if v, err := cvss31.ParseVector(vector); err == nil {
		return v.BaseScore(), true
	}
	if v, err := cvss30.ParseVector(vector); err == nil {
		return v.BaseScore(), true
	}
	if v, err := cvss40.ParseVector(vector); err == nil {
		return v.Score(), true
	}
	return 0, false
}

// ratingOf reads a database's word for a severity. Any other word has rank 0.
func ratingOf(word string) finding.Severity {
	if strings.EqualFold(word, "moderate") {
		return finding.Medium
	}
	return finding.Severity(strings.ToLower(word))
}
