//go:build unix

package workspace

import (
	"fmt"
	"testing"

	"golang.org/x/sys/unix"

	"stile/internal/git/gittest"
)

func TestPipesAndLinksAreListedButNeverRead(t *testing.T) {
	outside := gittest.NewFolder(t)
	outside.Write("secret.py", "secret")
	f := gittest.NewRepo(t)
	f.Symlink(outside.Dir, "folder")
	f.Symlink(outside.Path("secret.py"), "link.py")
	f.Symlink(".", "loop")
	f.Must(unix.Mkfifo(f.Path("pipe.py"), 0o600))
	f.Must(unix.Mkfifo(f.Path(".gitignore"), 0o600))
	s := walk(t, open(t, f), Walk{})
	expect(t, paths(s.Files), "folder link.py loop pipe.py")
	for i, kind := range []Kind{Symlink, Symlink, Symlink, Special} {
		expect(t, fmt.Sprint(s.Files[i].Kind), fmt.Sprint(kind))
		if content, err := s.Read(t.Context(), s.Files[i], MaxSourceSize); err == nil {
			t.Errorf("%s was read: %q", s.Files[i].Path, content)
		}
	}
}
