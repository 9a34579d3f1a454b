package osv

import (
	"slices"

	"stile/internal/finding"
)

// Advisory is what one record says about one package. The index holds it as JSON, so a change here needs a new formatVersion.
type Advisory struct {
	ID      string   `json:"-"`
	Aliases []string `json:"a,omitempty"`
	// Published is in Unix seconds.
	Published int64 `json:"p,omitempty"`
	// Summary is one short line of untrusted text.
	Summary string `json:"s,omitempty"`
	// Links are https URLs.
	Links []string `json:"l,omitempty"`
	CWE   []int    `json:"w,omitempty"`

	// CVSS is the highest score of version 3 or 4, and Rating is the database's own.
	CVSS   *float64         `json:"c,omitempty"`
	Rating finding.Severity `json:"t,omitempty"`
	// Informational is "unmaintained", "unsound" or "notice", for a record that reports no vulnerability.
	Informational string `json:"i,omitempty"`
	Malicious     bool   `json:"m,omitempty"`

	Ranges []Range `json:"r,omitempty"`
	// Versions are the listed versions that no range covers.
	Versions []string `json:"v,omitempty"`
}

// Range is a timeline of a flaw.
type Range struct {
	// Events are in order, and none is a limit.
	Events []Event `json:"e"`
	// Limit is the version at which the range ends, if there is one.
	Limit string `json:"l,omitempty"`
	// SemVer is set if the order is SemVer's, whatever the ecosystem's may be.
	SemVer bool `json:"s,omitempty"`
}

// Event is a version at which a flaw comes or goes. Exactly one field is set.
type Event struct {
	Introduced   string `json:"introduced,omitempty"`
	Fixed        string `json:"fixed,omitempty"`
	LastAffected string `json:"last_affected,omitempty"`
	Limit        string `json:"limit,omitempty"`
}

// dawn is introduced before every version, prereleases of 0.0.0 included.
const dawn = "0"

func (e Event) version() string { return e.Introduced + e.Fixed + e.LastAffected + e.Limit }

func (e Event) opens() bool { return e.Introduced != "" }

// Covers reports whether a version is affected.
func (a *Advisory) Covers(order *Order, version string) bool {
	return slices.ContainsFunc(a.Ranges, func(r Range) bool { return r.covers(order.of(r), version) }) ||
		slices.ContainsFunc(a.Versions, func(listed string) bool { return order.Compare(listed, version) == 0 })
}

func (r Range) covers(order *Order, version string) bool {
	affected := false
	for _, e := range r.Events {
		if e.Introduced != dawn {
			if since := order.Compare(version, e.version()); since < 0 {
				break
			} else if since == 0 && e.LastAffected != "" {
				continue
			}
		}
		affected = e.opens()
	}
	return affected && (r.Limit == "" || order.Compare(version, r.Limit) < 0)
}

// CoversAll reports whether every version is affected, so that none need be known.
func (a *Advisory) CoversAll() bool {
	return slices.ContainsFunc(a.Ranges, func(r Range) bool {
		// Databases that must write SemVer spell the dawn in these ways.
		return len(r.Events) == 1 && r.Limit == "" && slices.Contains([]string{dawn, "0.0.0", "0.0.0-0"}, r.Events[0].Introduced)
	})
}

// CoversNewest reports whether a range has no end, so that the newest version is affected, whichever that is.
func (a *Advisory) CoversNewest() bool {
	return slices.ContainsFunc(a.Ranges, func(r Range) bool {
		return len(r.Events) > 0 && r.Events[len(r.Events)-1].opens() && r.Limit == ""
	})
}

// Fixes returns the versions that the advisory names as fixed.
func (a *Advisory) Fixes() []string {
	var fixes []string
	for _, r := range a.Ranges {
		for _, e := range r.Events {
			if e.Fixed != "" {
				fixes = append(fixes, e.Fixed)
			}
		}
	}
	return fixes
}
