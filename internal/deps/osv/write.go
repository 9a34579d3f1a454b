package osv

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/zeebo/xxh3"
)

// writer lays out an index file.
type writer struct {
	out *bufio.Writer
	description
	offset uint32
}

// writeIndex encodes records, and returns the description with what it has counted.
func writeIndex(out io.Writer, d description, records map[string]*record, advisories *spool) (description, error) {
	w := &writer{out: bufio.NewWriterSize(out, 1<<16), description: d}
	w.Seed = rand.Uint64()
	packages, err := w.writePackages(records, advisories)
	if err != nil {
		return d, err
	}
	w.writeLedger(records)
	w.writeTable(packages)
	encoded, err := json.Marshal(w.description)
	if err != nil {
		return d, err
	}
	trailer := byteOrder.AppendUint32(nil, w.writeBlock(encoded).Length)
	w.write(append(byteOrder.AppendUint32(trailer, formatVersion), magic...))
	w.Bytes = int64(w.offset)
	return w.description, w.out.Flush()
}

// write leaves an error for Flush to return.
func (w *writer) write(data []byte) {
	_, _ = w.out.Write(data)
	w.offset += uint32(len(data))
}

func (w *writer) writeBlock(content []byte) span {
	start := w.offset
	w.write(content)
	w.write(byteOrder.AppendUint64(nil, xxh3.Hash(content)))
	return span{start, w.offset - start}
}

func (w *writer) writePackages(records map[string]*record, advisories *spool) (packages []slot, err error) {
	type line struct {
		*entry
		*record
	}
	lines := make([]line, 0, len(records))
	for _, r := range records {
		for i := range r.entries {
			lines = append(lines, line{&r.entries[i], r})
		}
	}
	slices.SortFunc(lines, func(a, b line) int { return cmp.Or(strings.Compare(a.name, b.name), strings.Compare(a.id, b.id)) })
	var block []byte
	for len(lines) > 0 {
		name := lines[0].name
		block = fmt.Appendf(block[:0], "%s\n", name)
		for ; len(lines) > 0 && lines[0].name == name; lines = lines[1:] {
			if block, err = advisories.appendTo(fmt.Appendf(block, "%s ", lines[0].id), lines[0].entry); err != nil {
				return nil, err
			}
			block = append(block, '\n')
		}
		packages = append(packages, slot{w.hash(name), w.writeBlock(block)})
	}
	return packages, nil
}

func (w *writer) writeLedger(records map[string]*record) {
	var ledger []byte
	var newest int64
	w.Records = 0
	for _, r := range records {
		ledger = fmt.Appendf(ledger, "%s %d\n", r.id, r.modified)
		newest = max(newest, r.modified)
		if len(r.entries) > 0 {
			w.Records++
		}
	}
	w.Ledger, w.Newest = w.writeBlock(ledger), time.UnixMicro(newest).UTC()
}

func (w *writer) writeTable(packages []slot) {
	// At most half of the slots are taken, which keeps probes short.
	w.Table, w.Slots = w.offset, 2<<bits.Len(uint(len(packages)))
	table := make([]slot, w.Slots)
	for _, p := range packages {
		position := p.hash % w.Slots
		for table[position].Length > 0 {
			position = (position + 1) % w.Slots
		}
		table[position] = p
	}
	for position, s := range table {
		w.write(s.encode(uint32(position)))
	}
}
