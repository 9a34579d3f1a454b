package secrets

import (
	"encoding/binary"
	"strings"
	"sync"
)

// anchor is a piece of text near which a secret may be. Nothing else of a file is looked at twice.
type anchor struct {
	text    string
	anyCase bool
	// offset is where the three bytes that the index knows it by start.
	offset int
	found  func(s *scanner, at int)
}

const (
	gramSize  = 3
	indexBits = 15
	// caseBits fold letter case. They merge some other bytes too, which only costs a comparison.
	caseBits = 0x2020202020202020
)

// anchorIndex finds all anchors in one pass, by a hash of every three bytes.
type anchorIndex struct {
	slots   [1 << indexBits]uint8
	buckets [][]anchor
}

var anchors = sync.OnceValue(func() *anchorIndex {
	index := &anchorIndex{buckets: make([][]anchor, 1, 256)}
	for _, f := range formats() {
		if f.names != nil {
			continue
		}
		for _, shape := range f.shapes {
			index.add(anchor{text: shape.anchor(), found: func(s *scanner, at int) { s.token(f, shape, at) }})
		}
	}
	for keyword := range strings.FieldsSeq(keywords) {
		index.add(anchor{text: keyword, anyCase: true, found: (*scanner).assignment})
	}
	for _, c := range calls {
		index.add(anchor{text: c.opening, found: func(s *scanner, at int) { s.call(c, at) }})
	}
	index.add(anchor{text: "://", found: (*scanner).url})
	index.add(anchor{text: "@tcp(", found: (*scanner).dataSourceName})
	index.add(anchor{text: "-u ", found: (*scanner).userOption})
	index.add(anchor{text: "--user ", found: (*scanner).userOption})
	index.add(anchor{text: "Bearer ", found: (*scanner).bearer})
	index.add(anchor{text: "Basic ", found: (*scanner).basic})
	index.add(anchor{text: "identified by ", anyCase: true, found: (*scanner).identifiedBy})
	index.add(anchor{text: "PRIVATE KEY", found: (*scanner).pemKey})
	index.add(anchor{text: "Private-Lines: ", found: (*scanner).puttyKey})
	index.add(anchor{text: "LS0tLS1CRUdJTi", found: (*scanner).encodedKey})
	return index
})

// windowOf returns the first eight bytes, padded if there are fewer.
func windowOf(text []byte) uint64 {
	if len(text) < 8 {
		var padded [8]byte
		copy(padded[:], text)
		text = padded[:]
	}
	return binary.LittleEndian.Uint64(text) | caseBits
}

func slot(window uint64) uint32 { return uint32(window) << 8 * 0x9E3779B1 >> (32 - indexBits) }

// add shares the last bucket among all the anchors for which there is no room.
func (x *anchorIndex) add(a anchor) {
	a.offset = rarestGram(a.text)
	bucket := &x.slots[slot(windowOf([]byte(a.text[a.offset:])))]
	if *bucket == 0 {
		if len(x.buckets) < cap(x.buckets) {
			x.buckets = append(x.buckets, nil)
		}
		*bucket = uint8(len(x.buckets) - 1)
	}
	x.buckets[*bucket] = append(x.buckets[*bucket], a)
}

// rarestGram returns the offset of the three bytes that ordinary text is least likely to hold.
func rarestGram(text string) (offset int) {
	const rareToCommon = "zqjxk-_wv.ybg(hfmupdclsnroiate "
	least := len(rareToCommon) * gramSize
	for i := range len(text) - gramSize + 1 {
		score := 0
		for n := range gramSize {
			score += strings.IndexByte(rareToCommon, toLower(text[i+n]))
		}
		if score < least {
			least, offset = score, i
		}
	}
	return offset
}

// search visits the anchors in a part of the text.
func (x *anchorIndex) search(s *scanner, part span) {
	const stride = 6 // the grams in eight bytes
	text := s.text[:part.end]
	for i := part.start; i < len(text); i += stride {
		i = x.nextCandidate(text, i)
		window := windowOf(text[i:])
		for n := range stride {
			if bucket := x.slots[slot(window>>(8*n))]; bucket != 0 {
				s.try(x.buckets[bucket], i+n)
			}
		}
	}
}

// nextCandidate is the hot loop. It returns the first window from i on that may hold an anchor, or the last one.
func (x *anchorIndex) nextCandidate(text []byte, i int) int {
	slots := &x.slots
	for ; i+8 <= len(text); i += 6 {
		w := binary.LittleEndian.Uint64(text[i:i+8]) | caseBits
		if slots[slot(w)]|slots[slot(w>>8)]|slots[slot(w>>16)]|slots[slot(w>>24)]|slots[slot(w>>32)]|slots[slot(w>>40)] != 0 {
			break
		}
	}
	return i
}

func (s *scanner) try(bucket []anchor, gram int) {
	for i := range bucket {
		a := &bucket[i]
		if at := gram - a.offset; a.anyCase && s.hasFolded(at, a.text) || !a.anyCase && s.has(at, a.text) {
			a.found(s, at)
		}
	}
}
