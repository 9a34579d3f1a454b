package osv

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"
	"unicode"
)

// document is the part of an OSV record that the index needs.
type document struct {
	ID         string
	Aliases    []string
	Modified   loose[time.Time]
	Published  loose[time.Time]
	Withdrawn  string
	Summary    string
	Details    string
	Severity   loose[[]score]
	References loose[[]reference]
	Affected   []affected
	Specific   loose[specific] `json:"database_specific"`
}

type affected struct {
	Package struct{ Ecosystem, Name string }
	Ranges  []struct {
		Type   string
		Events []Event
	}
	Versions          []string
	Severity          loose[[]score]
	Specific          loose[specific] `json:"database_specific"`
	EcosystemSpecific loose[specific] `json:"ecosystem_specific"`
}

// loose is a field that is not worth losing a record for, or whose type each database chooses. What does not fit stays zero.
type loose[T any] struct{ value T }

func (l *loose[T]) UnmarshalJSON(data []byte) error {
	_ = json.Unmarshal(data, &l.value)
	return nil
}

// record is a document as an update holds it. One that is withdrawn has no entries.
type record struct {
	id string
	// modified is in Unix microseconds.
	modified  int64
	withdrawn bool
	entries   []entry
}

// entry is a package's normalised name, and where the spool has the record's advisory for it.
type entry struct {
	name     string
	advisory span
}

// reading is a record before it is spooled.
type reading struct {
	record
	// advisories are encoded, by normalised name.
	advisories map[string][]byte
}

const byteOrderMark = "\uFEFF"

// isID reports whether text can be an advisory's ID, and so is safe in a URL, a path and a message.
func isID(text string) bool { return len(text) <= 100 && isToken(text, "-_.:") }

// readRecord keeps what a document says about the order's ecosystem.
func readRecord(order *Order, data []byte) (reading, error) {
	var d document
	if err := json.Unmarshal(bytes.TrimPrefix(data, []byte(byteOrderMark)), &d); err != nil {
		return reading{}, err
	}
	if !isID(d.ID) {
		return reading{}, errors.New("it has no valid id")
	}
	r := reading{record{id: d.ID, modified: d.Modified.value.UnixMicro(), withdrawn: d.Withdrawn != ""}, map[string][]byte{}}
	if r.withdrawn {
		return r, nil
	}
	byName := map[string][]affected{}
	for _, a := range d.Affected {
		// A suffix names another registry of the ecosystem.
		ecosystem, _, _ := strings.Cut(a.Package.Ecosystem, ":")
		if ecosystem == order.ecosystem && !strings.ContainsFunc(a.Package.Name, unicode.IsControl) {
			name := Normalize(ecosystem, strings.TrimSpace(a.Package.Name))
			byName[name] = append(byName[name], a)
		}
	}
	common := d.advisory()
	for name, parts := range byName {
		encoded, err := json.Marshal(common.about(order, parts))
		if err != nil {
			return reading{}, err
		}
		r.advisories[name] = encoded
	}
	return r, nil
}

const maxAliases = 100

// advisory returns what holds for all of the document's packages.
func (d *document) advisory() Advisory {
	aliases := slices.DeleteFunc(d.Aliases, func(alias string) bool { return !isID(alias) })
	a := Advisory{
		Aliases:   aliases[:min(len(aliases), maxAliases)],
		Summary:   oneLine(cmp.Or(d.Summary, d.Details), maxSummary),
		Links:     links(d.References.value),
		Malicious: strings.HasPrefix(d.ID, "MAL-"),
	}
	if published := cmp.Or(d.Published.value, d.Modified.value); !published.IsZero() {
		a.Published = published.Unix()
	}
	a.rate(d.Severity.value, d.Specific.value)
	return a
}

// about adds what the document says of one package.
func (a Advisory) about(order *Order, parts []affected) Advisory {
	a.CWE = slices.Clone(a.CWE)
	var listed []string
	for _, part := range parts {
		a.rate(part.Severity.value, part.Specific.value, part.EcosystemSpecific.value)
		for _, r := range part.Ranges {
			if r.Type == "SEMVER" || r.Type == "ECOSYSTEM" {
				a.Ranges = append(a.Ranges, newRange(order, r.Type == "SEMVER", r.Events))
			}
		}
		listed = append(listed, part.Versions...)
	}
	// Most lists only spell out the ranges, in hundreds of versions that each look-up would have to parse.
	a.Versions = slices.DeleteFunc(listed, func(version string) bool { return a.Covers(order, version) })
	return a
}
