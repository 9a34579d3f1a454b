package osv

import (
	"encoding/binary"
	"time"

	"github.com/zeebo/xxh3"
)

// An index file holds, in this order:
//
//	a block for each package: its name, then "ID advisory" for each record, a line each
//	the ledger, a block with the line "ID modified" for every record, withdrawn ones too
//	the table, a power of two of slots that are probed linearly from the hash of a name
//	the description, a block of JSON
//	the trailer: the description's length, formatVersion and magic
//
// Each block ends in its checksum and each slot has its own, so a look-up
// verifies all that its answer rests on and reads nothing else.
const (
	magic         = "STILEOSV"
	formatVersion = 1

	checksumSize = 8
	slotSize     = 16
	trailerSize  = 8 + len(magic)

	// maxIndexSize keeps offsets within 32 bits.
	maxIndexSize = 1 << 30
)

var byteOrder = binary.LittleEndian

// span locates a block, with its checksum.
type span struct{ Offset, Length uint32 }

// description is what an index says about itself.
type description struct {
	Status
	// Rebuilt is when the whole archive was last read.
	Rebuilt time.Time
	// Seed is random, because those who publish malicious packages choose the names that are hashed.
	Seed   uint64
	Ledger span
	Table  uint32
	Slots  uint32
}

// slot is a cell of the table. An empty one has no length.
type slot struct {
	hash uint32
	span
}

func (d *description) hash(name string) uint32 { return uint32(xxh3.HashStringSeed(name, d.Seed)) }

// checksumOfSlot covers a slot's position too, so that neither zeroes nor a copy of another pass for an empty one.
func checksumOfSlot(fields []byte, position uint32) uint32 {
	return uint32(xxh3.HashSeed(fields, uint64(position)))
}

func (s slot) encode(position uint32) []byte {
	data := make([]byte, 0, slotSize)
	for _, field := range []uint32{s.hash, s.Offset, s.Length} {
		data = byteOrder.AppendUint32(data, field)
	}
	return byteOrder.AppendUint32(data, checksumOfSlot(data, position))
}

func decodeSlot(data []byte, position uint32) (s slot, intact bool) {
	s = slot{byteOrder.Uint32(data), span{byteOrder.Uint32(data[4:]), byteOrder.Uint32(data[8:])}}
	return s, byteOrder.Uint32(data[12:]) == checksumOfSlot(data[:12], position)
}
