// Package secrets finds credentials in text and in git history, and masks them.
// Nothing that it returns holds a secret's value, and it never uses the network.
package secrets

import (
	"cmp"
	"slices"

	"stile/internal/finding"
)

// Match is one secret in a file.
type Match struct {
	Rule       string
	Title      string
	Severity   finding.Severity
	Confidence finding.Confidence
	CWE        []int
	// Start and End are the byte range of the value.
	Start, End  int
	Description string
	Guidance    string
	References  []string
	// Unmistakable marks what is worth reporting even in tests, vendored and generated files.
	Unmistakable bool
	// Preview shows at most the value's fixed prefix.
	Preview string
	// Fingerprint identifies the value wherever it moves, without revealing it.
	Fingerprint string
}

// Scan returns the secrets in a file's text, in order. The path says how to read the text.
func Scan(path string, text []byte) []Match {
	return search(classify(path), text).matches()
}

// Mask overwrites what Scan would report, and what is too doubtful to report, and says
// whether there was any. The text keeps its length and lines, and parses as before.
func Mask(path string, text []byte) bool {
	return search(classify(path), text).mask()
}

// verdict is how likely a value is to be a secret.
type verdict uint8

const (
	harmless verdict = iota // left as it is
	exempt                  // an example, or public by design: masked, and no other rule reports it
	doubtful                // masked, and not reported
	likely                  // reported with medium confidence
	certain                 // reported with high confidence
)

// hit is a value that one rule has judged.
type hit struct {
	start, end int
	rule       *rule
	verdict    verdict
	// prefix counts the leading bytes that every value of the format shares.
	prefix int
	// name is the setting or the account that the value belongs to.
	name string
}

// scanner is the search of one text.
type scanner struct {
	file
	text []byte
	hits []hit
	// nameEnd and keyEnd are how far each kind of search has read, so that none reads twice.
	nameEnd, keyEnd int
}

func search(f file, text []byte) *scanner {
	s := &scanner{file: f, text: text}
	anchors().search(s, span{0, len(text)})
	s.credentialFile()
	return s
}

func (s *scanner) add(h hit) {
	if h.verdict != harmless {
		s.hits = append(s.hits, h)
	}
}

// matches keeps the best of each run of overlapping hits.
func (s *scanner) matches() []Match {
	slices.SortStableFunc(s.hits, func(a, b hit) int { return cmp.Compare(a.start, b.start) })
	var matches []Match
	for rest := s.hits; len(rest) > 0; {
		best, end, n := rest[0], rest[0].end, 1
		for ; n < len(rest) && rest[n].start < end; n++ {
			best, end = better(best, rest[n]), max(end, rest[n].end)
		}
		if best.verdict >= likely {
			matches = append(matches, s.describe(best))
		}
		rest = rest[n:]
	}
	return matches
}

// better prefers the more specific rule. If that one has doubts, the other stands but is not certain.
func better(a, b hit) hit {
	if cmp.Or(cmp.Compare(b.rule.rank, a.rule.rank), cmp.Compare(b.verdict, a.verdict)) > 0 {
		a, b = b, a
	}
	if a.verdict == doubtful && b.verdict >= likely {
		b.verdict = likely
		return b
	}
	return a
}

// at returns the byte at i, or 0 outside the text.
func (s *scanner) at(i int) byte {
	if uint(i) < uint(len(s.text)) {
		return s.text[i]
	}
	return 0
}
