//go:build !unix

package workspace

import (
	"os"
	"path/filepath"
)

const openPlainly = 0

type stamper struct{ root string }

func newStamper(root string) (stamper, error) { return stamper{root}, nil }

func (stamper) close() {}

// stamp returns the zero stamp for a path that cannot be reached.
func (s stamper) stamp(path string) stamp {
	info, err := os.Lstat(filepath.Join(s.root, path))
	if err != nil {
		return stamp{}
	}
	return stamp{size: info.Size(), modified: info.ModTime().UnixNano()}
}
