//go:build !unix

package cache

import "os"

// load copies a file, because Windows cannot replace one that is mapped.
func load(file *os.File, size int) ([]byte, error) { return readAll(file, size) }
