//go:build unix

package workspace

import "golang.org/x/sys/unix"

const openPlainly = unix.O_NOFOLLOW | unix.O_NONBLOCK | unix.O_NOCTTY

// stamper stats paths relative to an open root, which spares the kernel the way there.
type stamper struct{ root int }

func newStamper(root string) (stamper, error) {
	fd, err := unix.Open(root, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	return stamper{fd}, err
}

func (s stamper) close() { _ = unix.Close(s.root) }

// stamp returns the zero stamp for a path that cannot be reached.
func (s stamper) stamp(path string) stamp {
	var st unix.Stat_t
	if unix.Fstatat(s.root, path, &st, unix.AT_SYMLINK_NOFOLLOW) != nil {
		return stamp{}
	}
	return stamp{int64(st.Ino), st.Size, st.Mtim.Nano(), st.Ctim.Nano()}
}
