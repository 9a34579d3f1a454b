package secrets

import (
	"bytes"
	"slices"
)

// revisions searches one version of a file after another. Most of a version is the same as the
// last, so if that was clean, only the surroundings of what differs need searching.
type revisions struct {
	// clean is the last text that held nothing, when read as kind.
	clean []byte
	kind  file

	lastPath string
	lastKind file
}

func (r *revisions) classify(path string) file {
	if path != r.lastPath {
		r.lastPath, r.lastKind = path, classify(path)
	}
	return r.lastKind
}

// contextReach is how far beyond its own line anything bears on a value's verdict.
const contextReach = 512

func (r *revisions) matches(kind file, text []byte) []Match {
	if kind != r.kind || kind.store != noStore || searchChanges(kind, r.clean, text).suspects() {
		if s := search(kind, text); s.suspects() {
			return s.matches()
		}
	}
	r.kind, r.clean = kind, append(r.clean[:0], text...)
	return nil
}

func (s *scanner) suspects() bool {
	return slices.ContainsFunc(s.hits, func(h hit) bool { return h.verdict >= likely })
}

func searchChanges(kind file, old, text []byte) *scanner {
	s := &scanner{file: kind, text: text}
	searched := 0
	eachChange(old, text, 0, func(change span) {
		start, end := max(change.start-contextReach, searched), min(change.end+contextReach, len(text))
		if end <= searched {
			return
		}
		start = searched + bytes.LastIndexByte(text[searched:start], '\n') + 1
		rest, _, _ := bytes.Cut(text[end:], []byte("\n"))
		searched = end + len(rest)
		anchors().search(s, span{start, searched})
	})
	return s
}

// eachChange visits, in order, ranges of text outside which it is the same as old. Text starts at offset.
func eachChange(old, text []byte, offset int, visit func(span)) {
	const (
		block    = 64
		minSplit = 4 * contextReach
		maxDrift = 16 << 10
	)
	if bytes.Equal(old, text) {
		return
	}
	for min(len(old), len(text)) >= block && bytes.Equal(old[:block], text[:block]) {
		old, text, offset = old[block:], text[block:], offset+block
	}
	for min(len(old), len(text)) >= block && bytes.Equal(old[len(old)-block:], text[len(text)-block:]) {
		old, text = old[:len(old)-block], text[:len(text)-block]
	}
	if middle := len(text) / 2; min(len(old), len(text)) >= minSplit {
		drift := min(maxDrift, len(old)/2)
		from := len(old)/2 - drift
		if i := bytes.Index(old[from:from+2*drift], text[middle:middle+2*contextReach]); i >= 0 {
			eachChange(old[:from+i], text[:middle], offset, visit)
			eachChange(old[from+i:], text[middle:], offset+middle, visit)
			return
		}
	}
	visit(span{offset, offset + len(text)})
}
