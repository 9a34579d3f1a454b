package secrets

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"
	"unicode/utf8"

	"stile/internal/finding"
)

// hidden stands for a value of any length.
const hidden = "********"

func (s *scanner) describe(h hit) Match {
	value := string(s.text[h.start:h.end])
	m := Match{
		Rule: h.rule.ID, Title: h.rule.Title, Severity: h.rule.Severity, CWE: h.rule.CWE,
		Guidance: h.rule.Guidance, References: h.rule.References,
		Start: h.start, End: h.end,
		Confidence:   finding.MediumConfidence,
		Unmistakable: h.rule == privateKey || h.rule.rank == byFormat && h.verdict == certain,
		Preview:      value[:h.prefix] + hidden,
		Fingerprint:  fingerprint(h, value),
	}
	if h.verdict == certain {
		m.Confidence = finding.HighConfidence
	}
	m.Description = fmt.Sprintf("%s (`%s`). %s", m.Title, m.Preview, h.rule.risk)
	return m
}

// fingerprint hashes a value that nobody could guess. A full hash of any other would let a
// reader try guesses offline, so those give only their name and one byte of their hash:
// enough to notice 255 changes in 256, while one wrong guess in 256 fits as well.
func fingerprint(h hit, value string) string {
	const minUnguessable = 20
	if h.rule == privateKey {
		value = keyMaterial(value)
	}
	sum := sha256.Sum256([]byte("stile secret\x00" + value))
	if h.rule.rank < byFormat && (len(value) < minUnguessable || !isRandom(value)) {
		sum = sha256.Sum256(append([]byte("stile password\x00"+strings.Join(words(h.name), "")), sum[0]))
	}
	return hex.EncodeToString(sum[:16])
}

// Ranges returns the lines and columns of matches, in the order that Scan gives them, in one pass over their text.
func Ranges(text []byte, matches []Match) []finding.Range {
	offset, position := 0, finding.Position{Line: 1, Col: 1}
	advance := func(to int) finding.Position {
		passed := text[offset:to]
		if last := bytes.LastIndexByte(passed, '\n'); last >= 0 {
			position = finding.Position{Line: position.Line + bytes.Count(passed, []byte("\n")), Col: 1}
			passed = passed[last+1:]
		}
		offset, position.Col = to, position.Col+utf8.RuneCount(passed)
		return position
	}
	ranges := make([]finding.Range, len(matches))
	for i, m := range matches {
		ranges[i] = finding.Range{Start: advance(m.Start), End: advance(m.End)}
	}
	return ranges
}
