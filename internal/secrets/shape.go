package secrets

import (
	"strconv"
	"strings"
)

// shape is the form of a token, such as `ghp_{alnum:36}`. Matching never backtracks.
type shape []part

// part is a literal, or a run of characters from a set.
type part struct {
	literal  string
	set      *charset
	min, max int
}

var shapeSets = []struct {
	name string
	set  *charset
}{
	{"digit", digits},
	{"hex", hexDigits},
	{"alnum", alnums},
	{"padded", paddedBase64},
	{"uuid", newCharset(digitChars + "abcdef-")},
	{"lower", newCharset(digitChars + lowerChars)},
	{"upper", newCharset(digitChars + upperChars)},
	{"url", newCharset(alnumChars + "_-")},
	{"dotted", nameChars},
	{"tilde", newCharset(alnumChars + "_-.~")},
	{"base64", newCharset(alnumChars + "+/")},
}

// parseShape trusts its input, which is embedded and tested.
func parseShape(text string) shape {
	var parts shape
	for text != "" {
		literal, rest, found := strings.Cut(text, "{")
		if literal != "" {
			parts = append(parts, part{literal: literal})
		}
		var run string
		if run, text, _ = strings.Cut(rest, "}"); found {
			parts = append(parts, parseRun(run))
		}
	}
	return parts
}

func parseRun(text string) (p part) {
	name, lengths, _ := strings.Cut(text, ":")
	for _, known := range shapeSets {
		if known.name == name {
			p.set = known.set
		}
	}
	shortest, longest, ranged := strings.Cut(lengths, "-")
	if !ranged {
		longest = shortest
	}
	p.min, _ = strconv.Atoi(shortest)
	p.max, _ = strconv.Atoi(longest)
	return p
}

// anchor is the first literal. At most one run comes before it.
func (sh shape) anchor() string {
	if sh[0].set != nil {
		return sh[1].literal
	}
	return sh[0].literal
}

// length returns the length of the token that text starts with, or 0.
func (sh shape) length(text []byte) int {
	n := 0
	for _, p := range sh {
		if p.set != nil {
			run := p.set.span(text[n:], p.max)
			if run < p.min {
				return 0
			}
			n += run
			continue
		}
		end := n + len(p.literal)
		if end > len(text) || string(text[n:end]) != p.literal {
			return 0
		}
		n = end
	}
	if last := sh[len(sh)-1].set; n < len(text) && (alnums[text[n]] || last != nil && last[text[n]]) {
		return 0
	}
	return n
}
