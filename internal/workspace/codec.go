package workspace

import (
	"encoding/binary"
	"unsafe"

	"stile/internal/git"
)

// encoder and decoder are the format of cached lists, which a warm scan must
// read in a fraction of a millisecond. The cache's checksum and salt vouch that
// a decoder sees only what this build encoded.
type (
	encoder []byte
	decoder []byte
)

func (e *encoder) number(n int64) { *e = binary.LittleEndian.AppendUint64(*e, uint64(n)) }
func (e *encoder) count(n int)    { *e = binary.AppendUvarint(*e, uint64(n)) }
func (e *encoder) id(id git.ID)   { *e = append(*e, id[:]...) }

func (e *encoder) text(s string) {
	e.count(len(s))
	*e = append(*e, s...)
}

func (e *encoder) flag(set bool) {
	if set {
		e.count(1)
	} else {
		e.count(0)
	}
}

func (e *encoder) stamp(s stamp) {
	for _, n := range [...]int64{s.inode, s.size, s.modified, s.changed} {
		e.number(n)
	}
}

func (d *decoder) take(n int) []byte {
	taken := (*d)[:n]
	*d = (*d)[n:]
	return taken
}

func (d *decoder) number() int64 { return int64(binary.LittleEndian.Uint64(d.take(8))) }
func (d *decoder) id() git.ID    { return git.ID(d.take(len(git.ID{}))) }
func (d *decoder) flag() bool    { return d.count() != 0 }
func (d *decoder) stamp() stamp  { return stamp{d.number(), d.number(), d.number(), d.number()} }

func (d *decoder) count() int {
	n, size := binary.Uvarint(*d)
	d.take(size)
	return int(n)
}

// text shares the entry's memory, which never changes or goes away.
func (d *decoder) text() string {
	taken := d.take(d.count())
	return unsafe.String(unsafe.SliceData(taken), len(taken))
}
