//go:build unix

package cache

import (
	"os"
	"syscall"
)

// smallestMapped is the size below which a copy is cheaper than a mapping.
const smallestMapped = 32 << 10

// load maps a file. Entries are replaced by rename and never rewritten, so the mapping cannot change.
func load(file *os.File, size int) ([]byte, error) {
	if size < smallestMapped {
		return readAll(file, size)
	}
	return syscall.Mmap(int(file.Fd()), 0, size, syscall.PROT_READ, syscall.MAP_SHARED)
}
