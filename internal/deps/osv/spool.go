package osv

import (
	"bufio"
	"fmt"
	"os"
	"sync"
)

// spool keeps the advisories of an update on disk, so that its memory does not grow with their text.
type spool struct {
	file *os.File

	mutex sync.Mutex
	out   *bufio.Writer
	end   uint32
	// indexSize is about what the advisories will take in the index.
	indexSize int
}

func newSpool(path string) (*spool, error) {
	file, err := os.Create(path)
	return &spool{file: file, out: bufio.NewWriterSize(file, 1<<16)}, err
}

func (s *spool) remove() {
	s.file.Close()
	os.Remove(s.file.Name())
}

// add gives a record an entry. It is safe for concurrent use on different records.
func (s *spool) add(r *record, name string, advisory []byte) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.indexSize += len(r.id) + len(name) + len(advisory) + checksumSize + 4*slotSize; s.indexSize > maxIndexSize {
		return fmt.Errorf("as an index, %w", tooLarge(maxIndexSize))
	}
	r.entries = append(r.entries, entry{name, span{s.end, uint32(len(advisory))}})
	s.end += uint32(len(advisory))
	_, err := s.out.Write(advisory)
	return err
}

// keep stores what was read from a document.
func (s *spool) keep(read reading) (*record, error) {
	r := new(read.record)
	for name, advisory := range read.advisories {
		if err := s.add(r, name, advisory); err != nil {
			return nil, err
		}
	}
	return r, nil
}

// appendTo appends an entry's advisory to a block.
func (s *spool) appendTo(block []byte, e *entry) ([]byte, error) {
	if err := s.out.Flush(); err != nil {
		return nil, err
	}
	start := len(block)
	block = append(block, make([]byte, e.advisory.Length)...)
	_, err := s.file.ReadAt(block[start:], int64(e.advisory.Offset))
	return block, err
}
