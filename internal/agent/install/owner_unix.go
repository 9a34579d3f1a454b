//go:build unix

package install

import (
	"io/fs"
	"os"
	"syscall"
)

// keepOwner does what the user's rights allow.
func keepOwner(file *os.File, old fs.FileInfo) {
	if stat, ok := old.Sys().(*syscall.Stat_t); ok {
		_ = file.Chown(int(stat.Uid), int(stat.Gid))
	}
}
