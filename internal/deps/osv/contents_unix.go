//go:build unix

package osv

import (
	"bytes"
	"syscall"
)

type mapping struct {
	*bytes.Reader
	data []byte
}

// openContents maps a file. An index is replaced by rename and never rewritten, so the mapping cannot change.
func openContents(path string) (contents, int64, error) {
	file, size, err := openRegular(path)
	if err != nil || size == 0 {
		return file, size, err
	}
	defer file.Close()
	data, err := syscall.Mmap(int(file.Fd()), 0, int(size), syscall.PROT_READ, syscall.MAP_SHARED)
	return &mapping{bytes.NewReader(data), data}, size, err
}

func (m *mapping) Close() error {
	m.Reset(nil)
	return syscall.Munmap(m.data)
}
