package scan

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"stile/internal/secrets"
)

const marker = "stile:ignore"

// directive is a `stile:ignore RULE reason` comment.
type directive struct {
	rule, reason string
	// target is the code that it stands by, without white space: what identifies it when lines move.
	target string
	// trailing is set if code precedes it on its line.
	trailing bool
}

// hasMarker spares a scan the reading of files that have no directive. Its answer for those is "".
func hasMarker() question {
	return question{"directives", func(text []byte) string {
		if bytes.Contains(text, []byte(marker)) {
			return marker
		}
		return ""
	}}
}

// directivesOf returns a file's directives by line. It masks content.
func directivesOf(file string, content []byte, isRule func(string) bool) map[int][]directive {
	if !bytes.Contains(content, []byte(marker)) {
		return nil
	}
	secrets.Mask(file, content)
	source, found := string(content), map[int][]directive{}
	line, counted := 1, 0
	eachComment(file, source, func(start, end int) {
		for at := start; at < end; {
			text, _, _ := strings.Cut(source[at:end], "\n")
			if _, arguments, has := strings.Cut(text, marker); has {
				line, counted = line+strings.Count(source[counted:at], "\n"), at
				if found[line] == nil {
					found[line] = parseDirective(source, at, arguments, isRule)
				}
			}
			at += len(text) + 1
		}
	})
	return found
}

// parseDirective reads what follows the marker in the comment text at an offset: one directive for each rule that it lists.
func parseDirective(source string, at int, arguments string, isRule func(string) bool) []directive {
	before := source[strings.LastIndexByte(source[:at], '\n')+1 : at]
	d := directive{target: strings.TrimRight(squeeze(before), "#/*{<!-;")}
	if d.trailing = d.target != ""; !d.trailing {
		_, rest, _ := strings.Cut(source[at:], "\n")
		next, _, _ := strings.Cut(rest, "\n")
		d.target = squeeze(next)
	}
	words := strings.Fields(arguments)
	if len(words) == 0 || strings.IndexFunc(arguments, unicode.IsSpace) != 0 {
		return []directive{}
	}
	// After a comma and a space comes either another rule or the reason.
	for len(words) > 1 && strings.HasSuffix(words[0], ",") && isRule(strings.TrimRight(strings.ToLower(words[1]), ":,")) {
		words = slices.Replace(words, 0, 2, words[0]+words[1])
	}
	if reason := strings.Join(words[1:], " "); strings.ContainsFunc(reason, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
		d.reason = strings.TrimLeft(reason, "-–—: ")
	}
	var directives []directive
	for rule := range strings.SplitSeq(strings.TrimRight(strings.ToLower(words[0]), ":,"), ",") {
		d.rule = rule
		directives = append(directives, d)
	}
	return directives
}

func squeeze(code string) string { return strings.Join(strings.Fields(code), "") }
