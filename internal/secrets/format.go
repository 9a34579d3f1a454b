package secrets

import (
	_ "embed" // for formats.txt
	"slices"
	"strings"
	"sync"

	"stile/internal/finding"
)

//go:embed formats.txt
var formatTable string

// format is one provider's kind of credential.
type format struct {
	rule
	shapes []shape
	// names is set for a shape that says too little alone. A setting's name must contain one of them.
	names []string
	// check names what else decides whether a token of the right shape is a secret.
	check string
}

var formats = sync.OnceValue(func() (all []*format) {
	for line := range strings.Lines(formatTable) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			all = append(all, parseFormat(line))
		}
	}
	return all
})

func parseFormat(line string) *format {
	cells := strings.Split(line, "|")
	for i := range cells {
		cells[i] = strings.TrimSpace(cells[i])
	}
	id, title, severity, shapes, option, revoke, reference := cells[0], cells[1], cells[2], cells[3], cells[4], cells[5], cells[6]
	f := &format{rule: *newRule(byFormat, id, title, finding.Severity(severity), cweCredentials, anyReaderCanUse,
		moveOut+" If it was ever committed or shared, create a new one and revoke this one in "+revoke+".")}
	f.References = append(f.References, "https://"+reference)
	for text := range strings.FieldsSeq(shapes) {
		f.shapes = append(f.shapes, parseShape(text))
	}
	switch key, value, _ := strings.Cut(option, "="); key {
	case "name":
		f.names = strings.Split(value, ",")
	case "check":
		f.check = value
	}
	return f
}

// token looks for a token whose anchor is at the given offset.
func (s *scanner) token(f *format, sh shape, start int) {
	if lead := sh[0]; lead.set != nil {
		if start -= lead.set.spanBack(s.text[:start], lead.max); lead.set[s.at(start-1)] {
			return
		}
	} else if !s.startsWord(start) {
		return
	}
	end := start + sh.length(s.text[start:])
	if end == start {
		return
	}
	h := hit{start: start, end: end, rule: &f.rule, prefix: len(sh[0].literal)}
	switch body := string(s.text[start+h.prefix : end]); {
	case isWordy(body) && !hasMarker(body):
		return // a long name that happens to fit
	case isMadeUp(body):
		h.verdict = exempt
	default:
		h.verdict = s.check(f.check, h)
	}
	s.add(h)
}

// startsWord allows for escapes, as in `\nTOKEN` and `%3DTOKEN`.
func (s *scanner) startsWord(i int) bool {
	before := s.at(i - 1)
	return !alnums[before] && before != '_' || s.at(i-2) == '\\' || s.at(i-3) == '%'
}

// namedFormat returns the rule of the format that a setting's name and value fit together, or nil.
func namedFormat(name []string, value []byte) *rule {
	joined := strings.Join(name, "")
	for _, f := range formats() {
		if slices.ContainsFunc(f.names, func(part string) bool { return strings.Contains(joined, part) }) &&
			slices.ContainsFunc(f.shapes, func(sh shape) bool { return sh.length(value) == len(value) }) {
			return &f.rule
		}
	}
	return nil
}
