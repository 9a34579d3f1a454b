package manifest

import (
	"os"
	"strings"
)

const maxVersionLength = 256

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isAlphanumeric(c byte) bool { return isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'z' }

// consistsOf reports whether text has only ASCII letters, digits and the given marks, and is not empty.
func consistsOf(text, marks string) bool {
	for i := range len(text) {
		if !isAlphanumeric(text[i]) && strings.IndexByte(marks, text[i]) < 0 {
			return false
		}
	}
	return text != ""
}

// IsVersion reports whether text can be one version in some ecosystem, as opposed to a range,
// a branch or a placeholder.
func IsVersion(text string) bool {
	return consistsOf(text, ".-_+!") && len(text) <= maxVersionLength && isAlphanumeric(text[0]) &&
		isAlphanumeric(text[len(text)-1]) && strings.ContainsAny(text, "0123456789") &&
		!strings.HasPrefix(text, "dev-") && !strings.HasSuffix(text, ".x") && !strings.HasSuffix(text, ".x-dev")
}

// numbered returns text if it is a version that starts with a number, after any "v", or else "".
func numbered(text string) string {
	if bare := strings.TrimPrefix(text, "v"); IsVersion(bare) && isDigit(bare[0]) {
		return text
	}
	return ""
}

// semantic returns text if it is a whole semantic version, or else "".
func semantic(text string) string {
	core := text
	if at := strings.IndexAny(text, "-+"); at >= 0 {
		core = text[:at]
	}
	if strings.Count(core, ".") != 2 || strings.Trim(core, "0123456789.") != "" {
		return ""
	}
	return numbered(text)
}

// bracketed returns the version of a Maven or NuGet requirement, "1.2" or "[1.2]", or "" for a range.
func bracketed(text string) string {
	if inner, found := strings.CutPrefix(text, "["); found {
		text = strings.TrimSpace(strings.TrimSuffix(inner, "]"))
	}
	if !IsVersion(text) {
		return ""
	}
	return text
}

// sameVersion allows for the ways in which a lockfile respells a pin: 1.2 as v1.2.0+cpu.
func sameVersion(a, b string) bool {
	plain := func(version string) string {
		version, _, _ = strings.Cut(strings.ToLower(strings.TrimPrefix(version, "v")), "+")
		for strings.HasSuffix(version, ".0") {
			version = strings.TrimSuffix(version, ".0")
		}
		return version
	}
	return plain(a) == plain(b)
}

// expand replaces each ${name}, also within what it puts in. What is unknown, circular or
// endless becomes "?", which no name or version holds.
func expand(text string, lookup func(name string) string) string {
	const maxRounds = 10
	for range maxRounds {
		if len(text) > maxVersionLength {
			break
		}
		if !strings.Contains(text, "$") {
			return text
		}
		text = os.Expand(text, func(name string) string {
			if value := lookup(name); value != "" && len(value) <= maxVersionLength {
				return value
			}
			return "?"
		})
	}
	return "?"
}
