// Package gittest makes real, temporary folders and repositories for tests.
package gittest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Folder is a temporary folder.
type Folder struct {
	Dir string // absolute, with no symlink in it
	t   testing.TB
}

// NewFolder returns an empty folder, and hides the user's git settings from the test.
func NewFolder(t testing.TB) Folder {
	t.Helper()
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	for _, role := range []string{"AUTHOR", "COMMITTER"} {
		t.Setenv("GIT_"+role+"_NAME", "test")
		t.Setenv("GIT_"+role+"_EMAIL", "test@example.com")
	}
	for _, name := range []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"} { // set when a git hook runs the tests
		t.Setenv(name, "")
		_ = os.Unsetenv(name)
	}
	dir, err := filepath.EvalSymlinks(t.TempDir())
	f := Folder{dir, t}
	f.Must(err)
	return f
}

// NewRepo returns a repository with no commits, on the branch main. The options go to git init.
func NewRepo(t testing.TB, options ...string) Folder {
	t.Helper()
	f := NewFolder(t)
	f.Git(append([]string{"init", "--initial-branch=main"}, options...)...)
	return f
}

// Must ends the test if err is not nil.
func (f Folder) Must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

// Path returns the absolute form of a slash-separated name.
func (f Folder) Path(name string) string { return filepath.Join(f.Dir, filepath.FromSlash(name)) }

// Sub returns a folder within this one.
func (f Folder) Sub(name string) Folder { return Folder{f.Path(name), f.t} }

// Write takes pairs of a name and a content, and writes each file.
func (f Folder) Write(pairs ...string) {
	f.t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		f.Must(os.MkdirAll(filepath.Dir(f.Path(pairs[i])), 0o755))
		f.Must(os.WriteFile(f.Path(pairs[i]), []byte(pairs[i+1]), 0o644))
	}
}

// Remove deletes a file or a folder.
func (f Folder) Remove(name string) {
	f.t.Helper()
	f.Must(os.RemoveAll(f.Path(name)))
}

// Symlink makes a link, or skips the test where that is not allowed.
func (f Folder) Symlink(target, name string) {
	f.t.Helper()
	if err := os.Symlink(target, f.Path(name)); err != nil {
		f.t.Skip(err)
	}
}

// Commit writes files as Write does, and commits everything that git does not ignore.
func (f Folder) Commit(pairs ...string) {
	f.t.Helper()
	f.Write(pairs...)
	f.Git("add", "--all")
	f.Git("commit", "--allow-empty", "--message=change")
}

// Git runs git in the folder and returns its output, without the last line end.
func (f Folder) Git(args ...string) string {
	f.t.Helper()
	cmd := f.command(args...)
	var complaint strings.Builder
	cmd.Stderr = &complaint
	out, err := cmd.Output()
	if err != nil {
		f.t.Fatalf("git %s: %v\n%s", strings.Join(args, " "), err, &complaint)
	}
	return strings.TrimSuffix(string(out), "\n")
}

// Conflict leaves the repository in a merge of two versions of a file, which it commits first.
func (f Folder) Conflict(name, ours, theirs string) {
	f.t.Helper()
	f.Git("checkout", "-b", "theirs")
	f.Commit(name, theirs)
	f.Git("checkout", "main")
	f.Commit(name, ours)
	if f.command("merge", "theirs").Run() == nil {
		f.t.Fatal("the merge had no conflict")
	}
}

func (f Folder) command(args ...string) *exec.Cmd {
	cmd := exec.Command("git", append([]string{"-c", "protocol.file.allow=always", "-c", "maintenance.auto=false"}, args...)...)
	cmd.Dir = f.Dir
	return cmd
}
