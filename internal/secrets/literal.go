package secrets

import (
	"bytes"
	"strings"
)

const (
	// maxValue is the longest value that is judged by its name.
	maxValue = 2048
	// maxLookBack is how much of a line is read to learn a value's context.
	maxLookBack = 256
)

// span is a range of the text. The zero span is none.
type span struct{ start, end int }

func (v span) found() bool { return v.end > v.start }

func (s *scanner) str(v span) string { return string(s.text[v.start:v.end]) }

// linePrefix returns what precedes i on its line, as far as it is read.
func (s *scanner) linePrefix(i int) string {
	before := s.text[max(i-maxLookBack, 0):i]
	return string(before[bytes.LastIndexByte(before, '\n')+1:])
}

// around returns the text on both sides of i, in lower case.
func (s *scanner) around(i, reach int) string {
	return strings.ToLower(string(s.text[max(i-reach, 0):min(i+reach, len(s.text))]))
}

// quoteAt returns the length of the quote at i, which is escaped inside a notebook or another string, or 0.
func (s *scanner) quoteAt(i int) int {
	switch {
	case quotes[s.at(i)]:
		return 1
	case s.at(i) == '\\' && quotes[s.at(i+1)]:
		return 2
	default:
		return 0
	}
}

// quoted returns the content of the one-line string that opens at i.
func (s *scanner) quoted(i int) span {
	width := s.quoteAt(i)
	if width == 0 {
		return span{}
	}
	quote, start := s.text[i+width-1], i+width
	for end := start; end < min(start+maxValue, len(s.text)); end++ {
		switch c := s.text[end]; {
		case s.quoteAt(end) == width && s.text[end+width-1] == quote:
			return span{start, end}
		case c == '\n' || c == quote:
			return span{}
		case c == '\\':
			end++
		}
	}
	return span{}
}

// literal returns the string at i, looking through a prefix or a conversion such as b"", []byte("") or SecretStr("").
func (s *scanner) literal(i int) span {
	const conversions vocabulary = " []byte Buffer.from SecretStr Secret String String::from bytes str TextEncoder().encode " +
		"Encoding.UTF8.GetBytes Encoding.ASCII.GetBytes Keys.hmacShaKeyFor "
	if strings.IndexByte("brufBRU@", s.at(i)) >= 0 && s.quoteAt(i+1) > 0 {
		i++
	}
	if s.at(i) == '(' && spaces[s.at(i+1)] { // a long string that a formatter has wrapped
		i = s.skip(i+1, spaces)
	}
	if s.has(i, `"""`) || s.has(i, "'''") {
		i += len(`""`)
	}
	if s.has(i, "new ") {
		i += len("new ")
	}
	if end := s.skip(i, calleeChars); end > i && s.at(end-1) == '(' && s.quoteAt(end) > 0 && conversions.has(s.str(span{i, end - 1})) {
		i = end
	}
	return s.quoted(i)
}

var (
	calleeChars = newCharset(alnumChars + "[].:()")
	settingEnds = newCharset(" \t\r\n\"'`\x00")
	shellEnds   = newCharset(" \t\r\n\"'`\x00;&|)<>\\")
	fieldEnds   = newCharset(" \t\r\n\"'`\x00;&<>\\,)")
	elementEnds = newCharset("\r\n<\x00")
	stringEnds  = newCharset("\r\n\"'`\x00")
	braceEnds   = newCharset("\r\n}\"'\x00")
)

// until returns the text from i to the next of ends.
func (s *scanner) until(i int, ends *charset) span {
	for end := i; end < i+maxValue; end++ {
		if ends[s.at(end)] {
			return span{i, end}
		}
	}
	return span{}
}

// bare returns the unquoted value at i, unless it is the first word of a sentence or an expression.
func (s *scanner) bare(i int) span {
	if s.dialect == shell {
		return s.until(i, shellEnds)
	}
	if s.has(i, ">-") || s.has(i, "|-") {
		i = s.skip(i+len(">-"), spaces)
	}
	v := s.until(i, settingEnds)
	if !v.found() || strings.IndexByte("*&!|>[{", s.at(i)) >= 0 && spaces[s.at(i-1)] {
		return span{} // YAML's aliases, tags, blocks and collections
	}
	if last := s.at(v.end - 1); last == '[' || last == '(' {
		return span{}
	}
	next := s.skip(v.end, blanks)
	if strings.IndexByte("\r\n\x00#;\\}\"'`", s.at(next)) < 0 && s.at(s.skip(next, nameChars)) != '=' && !s.has(next, "--") {
		return span{}
	}
	if last := s.at(v.end - 1); last == ',' || last == ';' || last == '}' && s.at(i-2) == ':' {
		v.end--
	}
	return v
}

// openQuote returns the quote of the string that i is in, judging by its line, or 0.
func (s *scanner) openQuote(i int) (open byte) {
	line := s.linePrefix(i)
	for n := 0; n < len(line); n++ {
		switch c := line[n]; {
		case c == '\\':
			n++
		case c == open:
			open = 0
		case open == 0 && quotes[c]:
			open = c
		}
	}
	return open
}

// holdsCode reports whether what was read as a string is really the code between two,
// as in "password='" + input + "'". Masking that would hide a flaw.
func (s *scanner) holdsCode(v span) bool {
	value := s.str(v)
	if !s.needsQuotes() {
		return false
	}
	if first := value[0]; strings.IndexByte(" +,;)", first) >= 0 && !isRandom(value) || quotes[first] {
		return true
	}
	if !strings.ContainsAny(value, "\"'`") {
		return false
	}
	line := s.linePrefix(v.start - 1)
	for _, quote := range []string{`"`, "'", "`"} {
		if n := strings.Count(value, quote); n > 0 && (strings.Contains(line, quote) && quote[0] != s.at(v.end) || len(line) == maxLookBack) ||
			n > 1 && isWordy(value) {
			return true
		}
	}
	return false
}

// inDocComment reports whether i is on a line of a block comment or of a doctest.
func (s *scanner) inDocComment(i int) bool {
	line := strings.TrimSpace(s.linePrefix(i))
	return s.dialect == code && (strings.HasPrefix(line, "* ") || strings.HasPrefix(line, ">>> "))
}
