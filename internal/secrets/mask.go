package secrets

import "bytes"

// filler is a letter, so that a name stays a name and no comment opens or closes.
const filler = 'x'

func (s *scanner) mask() bool {
	s.maskCopies()
	for _, h := range s.hits {
		maskValue(s.text[h.start+h.prefix:h.end], h.rule == privateKey)
	}
	return len(s.hits) > 0
}

// maskCopies masks a reported value where it recurs without a telling name: anywhere if it is
// random, inside any string or comment if it mixes letters and digits, else where it is a whole string.
// Each value costs a pass, so their number is limited.
func (s *scanner) maskCopies() {
	const maxValues, minLength = 32, 6
	values := map[string]bool{}
	var copies []hit
	for _, h := range s.hits {
		if h.verdict < likely || h.rule.rank == byFormat && h.prefix > 0 || h.end-h.start < minLength || len(values) == maxValues {
			continue
		}
		if value := string(s.text[h.start:h.end]); !values[value] && !lowers.covers(value) && len(value) <= maxValue {
			values[value] = true
			copies = s.appendCopies(copies, h)
		}
	}
	s.hits = append(s.hits, copies...)
}

func (s *scanner) appendCopies(copies []hit, h hit) []hit {
	value := s.text[h.start:h.end]
	random, chosen := isRandom(string(value)), looksChosen(string(value))
	for from := 0; ; from = h.end {
		i := bytes.Index(s.text[from:], value)
		if i < 0 {
			return copies
		}
		h.start, h.end = from+i, from+i+len(value)
		if random || chosen && s.inProse(h.start) || quotes[s.at(h.start-1)] && s.at(h.start-1) == s.at(h.end) && !s.holdsCode(span{h.start, h.end}) {
			copies = append(copies, h)
		}
	}
}

// inProse reports whether i is outside code, where masking a name such as psycopg2 would hide a flaw.
func (s *scanner) inProse(i int) bool {
	const comments vocabulary = " # // /* "
	return !s.needsQuotes() || s.openQuote(i) != 0 || comments.within(s.linePrefix(i))
}

// maskValue spares whatever a parser reads as structure. A block may span several joined strings.
func maskValue(value []byte, block bool) {
	lastBrace := bytes.LastIndexByte(value, '}')
	for i := 0; i < len(value); i++ {
		switch c := value[i]; {
		case c == '\\' && block && i+2 < len(value) && value[i+1] == '\\': // a line end that is escaped twice
		case c == '\\':
			i += maskEscape(value[i+1:])
		case c == '{' && i < lastBrace: // it may be interpolated code
			inner := value[i+1 : i+bytes.IndexByte(value[i:], '}')]
			if isScrambled(inner) && !bytes.Contains(inner, []byte("{")) {
				maskValue(inner, block)
			}
			i += len(inner) + len("}")
		case block:
			i += maskKeyRun(value[i:])
		case !quotes[c] && c != '\n' && c != '\r' && c != '/': // a slash may end a regular expression
			value[i] = filler
		}
	}
}

// maskEscape keeps what follows a backslash a valid escape, and returns its length.
func maskEscape(rest []byte) int {
	if len(rest) == 0 {
		return 0
	}
	width := 0
	switch rest[0] {
	case 'x':
		width = 2
	case 'u':
		width = 4
	case 'U':
		width = 8
	}
	n := 1
	for ; n <= width && n < len(rest) && hexDigits[rest[n]]; n++ {
		rest[n] = '0'
	}
	return n
}

// maskKeyRun masks the letters and digits that text starts with, and returns the offset of the last.
// A lone b, which opens a string, stays.
func maskKeyRun(text []byte) int {
	n := alnums.span(text, len(text))
	if n > 1 {
		for i := range n {
			text[i] = filler
		}
	}
	return max(n-1, 0)
}

// MaskStrays overwrites long random runs, which may be copies of a secret that another file names.
// It is for text that is only shown, since it takes hashes and IDs too.
func MaskStrays(quoted string) string {
	const minLength = 24
	text := []byte(quoted)
	for _, set := range []*charset{keyChars, alnums} {
		for i := 0; i < len(text); i++ {
			run := text[i : i+set.span(text[i:], len(text))]
			if len(run) >= minLength && isScrambled(run) {
				maskValue(run, false)
			}
			i += len(run)
		}
	}
	return string(text)
}

var keyChars = newCharset(alnumChars + "_-+/")

// isScrambled is isRandom without names that are full of abbreviations, such as those of ciphers:
// they seldom switch between digits, capitals and small letters.
func isScrambled(value []byte) bool {
	switches := 0
	for i := 1; i < len(value); i++ {
		if a, b := value[i-1], value[i]; alnums[a] && alnums[b] && (digits[a] != digits[b] || lowers[a] && uppers[b]) {
			switches++
		}
	}
	return switches*5 > len(value) && isRandom(string(value))
}
