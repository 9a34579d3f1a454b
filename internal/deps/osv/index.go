package osv

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"

	"github.com/zeebo/xxh3"
)

// Why an index cannot be used.
var (
	ErrMissing = errors.New("no advisory data")
	ErrDamaged = errors.New("damaged advisory data")
)

// Index is an open index of one ecosystem. It is safe for concurrent use, and an update does not change it.
type Index struct {
	description
	path string
	data contents
}

// contents is an open file.
type contents interface {
	io.ReaderAt
	io.Closer
}

func openIndex(path, ecosystem string) (*Index, error) {
	x := &Index{path: path}
	x.Ecosystem = ecosystem
	var err error
	if x.data, x.Bytes, err = openContents(path); errors.Is(err, os.ErrNotExist) {
		return nil, fmt.Errorf("%w for %s", ErrMissing, ecosystem)
	} else if err != nil {
		return nil, fmt.Errorf("%w for %s: %w", ErrDamaged, ecosystem, err)
	}
	if err := x.readDescription(); err != nil {
		x.Close()
		return nil, err
	}
	return x, nil
}

func (x *Index) readDescription() error {
	trailer, end := make([]byte, trailerSize), x.Bytes-int64(trailerSize)
	if _, err := x.data.ReadAt(trailer, end); err != nil || string(trailer[8:]) != magic || byteOrder.Uint32(trailer[4:]) != formatVersion {
		return x.damaged()
	}
	length := byteOrder.Uint32(trailer)
	encoded, err := x.block(span{uint32(end) - length, length})
	if err != nil {
		return err
	}
	var d description
	if json.Unmarshal(encoded, &d) != nil || d.Ecosystem != x.Ecosystem || d.Slots == 0 {
		return x.damaged()
	}
	d.Bytes = x.Bytes
	x.description = d
	return nil
}

// Close releases the file. What Lookup returned stays valid.
func (x *Index) Close() error { return x.data.Close() }

// damaged leaves word for Ensure, which does not read enough of the file to see for itself.
func (x *Index) damaged() error {
	_ = os.WriteFile(x.path+damagedSuffix, nil, 0o600)
	return fmt.Errorf("%w for %s in %s", ErrDamaged, x.Ecosystem, x.path)
}

func (x *Index) block(s span) ([]byte, error) {
	if s.Length < checksumSize || int64(s.Offset)+int64(s.Length) > x.Bytes {
		return nil, x.damaged()
	}
	data, end := make([]byte, s.Length), s.Length-checksumSize
	if _, err := x.data.ReadAt(data, int64(s.Offset)); err != nil || xxh3.Hash(data[:end]) != byteOrder.Uint64(data[end:]) {
		return nil, x.damaged()
	}
	return data[:end], nil
}

func (x *Index) slot(position uint32) (slot, error) {
	data := make([]byte, slotSize)
	_, err := x.data.ReadAt(data, int64(x.Table)+int64(position)*slotSize)
	s, intact := decodeSlot(data, position)
	if err != nil || !intact {
		return s, x.damaged()
	}
	return s, nil
}

// Lookup returns the advisories about any version of a package, in order of ID.
func (x *Index) Lookup(name string) ([]Advisory, error) {
	name = Normalize(x.Ecosystem, name)
	hash := x.hash(name)
	for probe := range x.Slots {
		s, err := x.slot((hash + probe) % x.Slots)
		if err != nil || s.Length == 0 {
			return nil, err
		}
		if s.hash != hash {
			continue
		}
		found, lines, err := x.packageAt(s)
		if err != nil {
			return nil, err
		}
		if found == name {
			return x.decode(lines)
		}
	}
	return nil, x.damaged()
}

func (x *Index) packageAt(s slot) (name string, lines []byte, err error) {
	block, err := x.block(s.span)
	first, lines, _ := bytes.Cut(block, []byte("\n"))
	return string(first), lines, err
}

// cutID splits a line of a block after its ID.
func cutID(line []byte) (id string, rest []byte) {
	first, rest, _ := bytes.Cut(bytes.TrimSuffix(line, []byte("\n")), []byte(" "))
	return string(first), rest
}

func (x *Index) decode(lines []byte) ([]Advisory, error) {
	var advisories []Advisory
	for line := range bytes.Lines(lines) {
		id, encoded := cutID(line)
		a := Advisory{ID: id}
		if json.Unmarshal(encoded, &a) != nil {
			return nil, x.damaged()
		}
		advisories = append(advisories, a)
	}
	return advisories, nil
}

// readLedger returns the records, without their entries.
func (x *Index) readLedger() (map[string]*record, error) {
	ledger, err := x.block(x.Ledger)
	if err != nil {
		return nil, err
	}
	records := make(map[string]*record, bytes.Count(ledger, []byte("\n")))
	for line := range bytes.Lines(ledger) {
		id, number := cutID(line)
		modified, _ := strconv.ParseInt(string(number), 10, 64)
		records[id] = &record{id: id, modified: modified}
	}
	return records, nil
}

// readEntries completes the ledger's records.
func (x *Index) readEntries(records map[string]*record, to *spool) error {
	return x.eachPackage(func(name string, lines []byte) error {
		for line := range bytes.Lines(lines) {
			id, advisory := cutID(line)
			if records[id] == nil {
				return x.damaged()
			}
			if err := to.add(records[id], name, advisory); err != nil {
				return err
			}
		}
		return nil
	})
}

func (x *Index) eachPackage(visit func(name string, lines []byte) error) error {
	for position := range x.Slots {
		s, err := x.slot(position)
		if err != nil {
			return err
		}
		if s.Length == 0 {
			continue
		}
		name, lines, err := x.packageAt(s)
		if err == nil {
			err = visit(name, lines)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (x *Index) verify() error {
	if _, err := x.block(x.Ledger); err != nil {
		return err
	}
	return x.eachPackage(func(string, []byte) error { return nil })
}
