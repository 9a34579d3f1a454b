package secrets

import (
	"slices"
	"strings"
)

// charset is a set of bytes.
type charset [256]bool

func newCharset(members string) *charset {
	var set charset
	for i := range len(members) {
		set[members[i]] = true
	}
	return &set
}

const (
	digitChars  = "0123456789"
	upperChars  = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	lowerChars  = "abcdefghijklmnopqrstuvwxyz"
	symbolChars = "!#$%&()*+,-./:;<=>?@[]^_{|}~"
	alnumChars  = digitChars + upperChars + lowerChars
)

var (
	digits       = newCharset(digitChars)
	uppers       = newCharset(upperChars)
	lowers       = newCharset(lowerChars)
	letters      = newCharset(upperChars + lowerChars)
	alnums       = newCharset(alnumChars)
	hexDigits    = newCharset(digitChars + "abcdefABCDEF")
	paddedBase64 = newCharset(alnumChars + "+/=")
	nameChars    = newCharset(alnumChars + "_-.")
	tokenChars   = newCharset(alnumChars + "_-.~+/=")
	blanks       = newCharset(" \t")
	spaces       = newCharset(" \t\r\n")
	quotes       = newCharset("\"'`")
)

// span counts the members that text starts with, up to limit.
func (set *charset) span(text []byte, limit int) int {
	for i, c := range text[:min(limit, len(text))] {
		if !set[c] {
			return i
		}
	}
	return min(limit, len(text))
}

// spanBack counts the members that text ends with, up to limit.
func (set *charset) spanBack(text []byte, limit int) int {
	n := 0
	for n < min(limit, len(text)) && set[text[len(text)-1-n]] {
		n++
	}
	return n
}

func (set *charset) count(text string) (n int) {
	for i := range len(text) {
		if set[text[i]] {
			n++
		}
	}
	return n
}

func (set *charset) covers(text string) bool { return set.count(text) == len(text) }

func toLower(c byte) byte {
	if 'A' <= c && c <= 'Z' {
		return c + 'a' - 'A'
	}
	return c
}

// hasFolded reports whether the text at i is lower, in any letter case.
func (s *scanner) hasFolded(i int, lower string) bool {
	for n := range len(lower) {
		if toLower(s.at(i+n)) != lower[n] {
			return false
		}
	}
	return true
}

func (s *scanner) has(i int, exact string) bool {
	return i >= 0 && i+len(exact) <= len(s.text) && string(s.text[i:i+len(exact)]) == exact
}

// maxGap bounds every run of spaces or name characters that is stepped over.
const maxGap = 96

func (s *scanner) skip(i int, set *charset) int {
	return i + set.span(s.text[min(i, len(s.text)):], maxGap)
}

func (s *scanner) skipBack(i int, set *charset) int {
	return i - set.spanBack(s.text[:max(i, 0)], maxGap)
}

// words splits a name in any case convention into its lower-case words, without digits.
func words(name string) []string {
	list := make([]string, 0, 4)
	for i := 0; i < len(name); {
		start := i
		for i < len(name) && uppers[name[i]] {
			i++
		}
		if i-start > 1 && i < len(name) && lowers[name[i]] {
			i-- // the last capital starts the next word
		} else {
			for i < len(name) && lowers[name[i]] {
				i++
			}
		}
		if i == start {
			i++
			continue
		}
		list = append(list, strings.ToLower(name[start:i]))
	}
	return list
}

// vocabulary is a list of words with a space on each side of each. It costs nothing at start-up.
type vocabulary string

func (v vocabulary) has(word string) bool {
	for rest := string(v); word != ""; {
		i := strings.Index(rest, word)
		if i < 0 || i+len(word) == len(rest) {
			break
		}
		if i > 0 && rest[i-1] == ' ' && rest[i+len(word)] == ' ' {
			return true
		}
		rest = rest[i+len(word):]
	}
	return false
}

func (v vocabulary) hasAny(words []string) bool { return slices.ContainsFunc(words, v.has) }

// within reports whether text contains one of the words.
func (v vocabulary) within(text string) bool {
	for word := range strings.SplitSeq(string(v[1:len(v)-1]), " ") {
		if strings.Contains(text, word) {
			return true
		}
	}
	return false
}
