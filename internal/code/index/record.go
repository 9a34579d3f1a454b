package index

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"iter"
	"slices"
	"sort"

	"github.com/zeebo/xxh3"

	"stile/internal/code/taint"
	"stile/internal/code/wire"
)

type recordFlags uint8

const (
	lowered   recordFlags = 1 << iota // otherwise it offers only the links of its path
	parsed                            // and that gave IR
	dormant                           // the snapshot leaves it out
	generated                         // its header leaves it out
	unread                            // reading it failed, which may not happen next time
)

// record is all that is known of one file. It never changes once sealed, and
// its blocks are decoded only if something asks for them.
type record struct {
	path  string
	id    [20]byte
	flags recordFlags
	gap   string

	keys    hashSet // of its declarations
	lookups hashSet // keys that its units and imports asked for, found or not
	needs   hashSet // paths of the files whose units its own depend on
	uses    hashSet // see taint.Output.Uses
	pulls   []byte  // dormant files that it imports
	imports []byte
	// decls are where each key's declarations end, in the order of keys, and then the declarations.
	decls []byte
	// sites are those that its summaries and outputs name, and spans where each of them is.
	sites   hashSet
	spans   []byte
	units   []byte
	outputs []byte // a copy of those of its units' outputs that are not empty

	// packed is set on a record that the pack on disk holds.
	packed bool
}

func (rec *record) blocks() [11]*[]byte {
	return [...]*[]byte{
		(*[]byte)(&rec.keys), (*[]byte)(&rec.lookups), (*[]byte)(&rec.needs), (*[]byte)(&rec.uses),
		&rec.pulls, &rec.imports, &rec.decls, (*[]byte)(&rec.sites), &rec.spans, &rec.units, &rec.outputs,
	}
}

func (rec *record) encode(w *wire.Writer) {
	w.Bytes([]byte(rec.path))
	w.Bytes(rec.id[:])
	w.Int(int(rec.flags))
	w.Bytes([]byte(rec.gap))
	for _, block := range rec.blocks() {
		w.Bytes(*block)
	}
}

func (rec *record) decode(r *wire.Reader) {
	rec.path, rec.id, rec.flags, rec.gap = string(r.Bytes()), [20]byte(r.Bytes()), recordFlags(r.Int()), string(r.Bytes())
	for _, block := range rec.blocks() {
		*block = r.Bytes()
	}
}

// reopened returns a copy to fill with a new solution.
func (rec *record) reopened() *record {
	fresh := &record{path: rec.path, id: rec.id, flags: rec.flags, gap: rec.gap}
	from := rec.blocks()
	for i, block := range fresh.blocks() {
		*block = *from[i]
	}
	return fresh
}

func (rec *record) leftOut() bool { return rec.flags&(dormant|generated) != 0 }

func (rec *record) decoder(block []byte) taint.Decoder {
	return taint.Decoder{Reader: &wire.Reader{Data: block}, Path: rec.path}
}

const offsetSize = 4

func (rec *record) setDecls(decls []taint.Decl, e taint.Encoder) {
	hashes, order := make([]uint64, len(decls)), make([]int, len(decls))
	for i := range decls {
		hashes[i], order[i] = hashKey(decls[i].Key), i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(hashes[a], hashes[b]) })
	var ends []byte
	for i, at := range order {
		if e.Decl(decls[at]); i == len(order)-1 || hashes[order[i+1]] != hashes[at] {
			ends = binary.LittleEndian.AppendUint32(ends, uint32(len(e.Data)))
			e.Forget()
		}
	}
	rec.keys, rec.decls = newHashSet(hashes), bytes.Join([][]byte{ends, e.Data}, nil)
}

// encodedDecls returns the file's declarations of the key with that hash, as they are stored.
func (rec *record) encodedDecls(hash uint64) []byte {
	if !rec.keys.has(hash) {
		return nil
	}
	i, start := rec.keys.search(hash), uint32(0)
	if i > 0 {
		start = binary.LittleEndian.Uint32(rec.decls[offsetSize*(i-1):])
	}
	return rec.decls[offsetSize*rec.keys.len():][start:binary.LittleEndian.Uint32(rec.decls[offsetSize*i:])]
}

func (rec *record) appendDecls(decls []taint.Decl, key taint.Key, hash uint64) []taint.Decl {
	for d := rec.decoder(rec.encodedDecls(hash)); len(d.Data) > 0; {
		decls = append(decls, d.Decl(key))
	}
	return decls
}

func encodeStrings(texts []string) []byte {
	if len(texts) == 0 {
		return nil
	}
	var w wire.Writer
	wire.WriteList(&w, texts, w.String)
	return w.Data
}

func decodeStrings(block []byte) []string {
	r := &wire.Reader{Data: block}
	return wire.ReadList(r, r.String)
}

func hashKey(key taint.Key) uint64 {
	return xxh3.HashStringSeed(key.Name, xxh3.HashStringSeed(key.Class, xxh3.HashStringSeed(key.Scope, uint64(key.Kind))))
}

// hashSet is sorted 64-bit hashes, in the form in which they are stored.
type hashSet []byte

func newHashSet(hashes []uint64) hashSet {
	slices.Sort(hashes)
	hashes = slices.Compact(hashes)
	set := make([]byte, 0, 8*len(hashes))
	for _, hash := range hashes {
		set = binary.LittleEndian.AppendUint64(set, hash)
	}
	return set
}

func (s hashSet) len() int        { return len(s) / 8 }
func (s hashSet) at(i int) uint64 { return binary.LittleEndian.Uint64(s[8*i:]) }

func (s hashSet) all(yield func(uint64) bool) {
	for i := range s.len() {
		if !yield(s.at(i)) {
			return
		}
	}
}

func (s hashSet) search(hash uint64) int {
	return sort.Search(s.len(), func(i int) bool { return s.at(i) >= hash })
}

func (s hashSet) has(hash uint64) bool {
	i := s.search(hash)
	return i < s.len() && s.at(i) == hash
}

// common yields the hashes that both sets hold.
func (s hashSet) common(other hashSet) iter.Seq[uint64] {
	if len(s) > len(other) {
		s, other = other, s
	}
	return func(yield func(uint64) bool) {
		for hash := range s.all {
			if other.has(hash) && !yield(hash) {
				return
			}
		}
	}
}

func (s hashSet) intersects(other hashSet) bool {
	for range s.common(other) {
		return true
	}
	return false
}
