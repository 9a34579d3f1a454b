package secrets

import (
	"bytes"
	"encoding/base64"
	"strings"
)

const (
	// minKeyMaterial is the base64 length of the smallest key, one of Ed25519.
	minKeyMaterial = 64
	// minKeyLine is the least that a line of a key holds, unless it is the last.
	minKeyLine = 16
	// maxKeyGap is the most that may come between two lines, as indentation, quotes and comment signs.
	maxKeyGap = 80
)

var backslashes = newCharset(`\`)

// pemKey looks for the body of a key whose header names it at the given offset.
func (s *scanner) pemKey(at int) {
	header := span{max(at-len("-----BEGIN SSH2 ENCRYPTED "), 0), at}
	if at < s.keyEnd || !strings.Contains(s.str(header), "BEGIN ") {
		return
	}
	i := at + len("PRIVATE KEY")
	if s.has(i, " BLOCK") {
		i += len(" BLOCK")
	}
	if i = s.skip(i, blanks); s.has(i, "----") {
		encrypted := strings.Contains(s.str(header), "ENCRYPTED") || strings.Contains(s.str(span{i, min(i+maxKeyGap, len(s.text))}), "ENCRYPTED")
		s.keyBody(s.skipKeyHeaders(i+len("----")), encrypted)
	}
}

func (s *scanner) puttyKey(at int) {
	if at >= s.keyEnd {
		s.keyBody(s.skip(at+len("Private-Lines: "), digits), false)
	}
}

// skipKeyHeaders steps over lines such as Proc-Type and DEK-Info.
func (s *scanner) skipKeyHeaders(i int) int {
	const headers vocabulary = " Proc-Type DEK-Info Version Comment "
	for range 4 {
		name := s.nextKeyRun(i)
		if name.end = s.skip(name.start, nameChars); s.at(name.end) != ':' || !headers.has(s.str(name)) {
			break
		}
		line := s.text[name.end:min(name.end+maxLookBack, len(s.text))]
		i = name.end + max(bytes.IndexAny(line, "\n\\"), 0)
	}
	return i
}

// nextKeyRun returns the next run of base64 from i, past line ends, escapes and what joins strings.
func (s *scanner) nextKeyRun(i int) span {
	for limit := min(i+maxKeyGap, len(s.text)); i < limit && s.text[i] != '(' && !s.has(i, "--END") && !s.has(i, "- END"); i++ {
		if s.text[i] == '\\' && s.at(i+1) != '/' {
			i = s.skip(i, backslashes)
		} else if n := paddedBase64.span(s.text[i:], len(s.text)); n > 1 && !s.has(i, "// ") || n == 1 && s.has(i+1, `\/`) {
			return span{i, s.pastEscapedSlashes(i + n)}
		}
	}
	return span{}
}

// pastEscapedSlashes extends a run of base64 over `\/`, as some JSON writers put it.
func (s *scanner) pastEscapedSlashes(end int) int {
	for s.has(end, `\/`) {
		end += 1 + paddedBase64.span(s.text[end+1:], len(s.text))
	}
	return end
}

// keyBody reads lines of base64 from i. A short one counts only if the key's footer follows it.
func (s *scanner) keyBody(i int, encrypted bool) {
	var body span
	for run := s.nextKeyRun(i); run.found(); run = s.nextKeyRun(run.end) {
		short := run.end-run.start < minKeyLine
		if short && (!body.found() || !s.footerFollows(run.end)) || !short && isWordy(s.str(run)) {
			break
		}
		if !body.found() {
			body.start = run.start
		}
		body.end = run.end
	}
	s.keyEnd = body.end
	if material := keyMaterial(s.str(body)); len(material) >= minKeyMaterial && !isPatterned(material) {
		s.addKey(body, encrypted || s.has(body.end, "..."))
	}
}

func (s *scanner) footerFollows(i int) bool {
	rest := s.text[i:min(i+maxKeyGap, len(s.text))]
	before, _, found := bytes.Cut(rest, []byte("--END"))
	return found && !bytes.ContainsAny(before, "(){};")
}

// encodedKey looks into base64 that starts with -----BEGIN, as kubeconfigs and Kubernetes secrets hold.
func (s *scanner) encodedKey(at int) {
	const headerLength = 48
	if at < s.keyEnd {
		return
	}
	s.keyEnd = at + paddedBase64.span(s.text[at:], len(s.text))
	if s.keyEnd-at < headerLength+2*minKeyMaterial {
		return
	}
	header, _ := base64.StdEncoding.DecodeString(s.str(span{at, at + headerLength}))
	if bytes.Contains(header, []byte("PRIVATE KEY")) {
		s.addKey(span{at, s.keyEnd}, bytes.Contains(header, []byte("ENCRYPTED")))
	}
}

// addKey is less sure of a key that cannot be used as it stands, or that was probably made for a test.
func (s *scanner) addKey(body span, unusable bool) {
	v := certain
	if unusable || s.throwaway || s.illustrative {
		v = likely
	}
	s.add(hit{start: body.start, end: body.end, rule: privateKey, verdict: v})
}

// keyMaterial returns a key's base64 alone, so that it is the same however it is wrapped or quoted.
func keyMaterial(body string) string {
	var material strings.Builder
	s := scanner{text: []byte(body)}
	for run := s.nextKeyRun(0); run.found(); run = s.nextKeyRun(run.end) {
		material.WriteString(strings.ReplaceAll(s.str(run), `\`, ""))
	}
	return material.String()
}
