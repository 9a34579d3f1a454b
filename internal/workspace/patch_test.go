package workspace

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"stile/internal/git/gittest"
)

func patched(t *testing.T, f gittest.Folder, dir, patch string) (base, head *Snapshot) {
	t.Helper()
	base, head, err := open(t, f).Patch(t.Context(), []byte(patch), dir, Walk{})
	f.Must(err)
	return base, head
}

func TestPatchFitsEitherWayRound(t *testing.T) {
	f := gittest.NewRepo(t)
	random := rand.New(rand.NewPCG(3, 4))
	var lines []string
	for i := range 30 {
		lines = append(lines, fmt.Sprintf("line %d\n", i))
	}
	before := strings.Join(lines, "")
	f.Commit("a.py", before, "other.py", "other")
	for round := range 25 {
		edited := slices.Clone(lines)
		for i := range 1 + random.IntN(3) {
			at := []int{0, len(edited) - 1, random.IntN(len(edited))}[random.IntN(3)]
			edited[at] = []string{"", fmt.Sprintf("new %d\n", i), fmt.Sprintf("%snew %d\n", edited[at], i)}[random.IntN(3)]
		}
		after := strings.Join(edited, "")
		f.Write("a.py", after)
		patch := f.Git("diff") + "\n"
		if round%2 == 0 {
			patch = "\uFEFF" + strings.ReplaceAll(patch, "\n", "\r\n")
		}
		for _, onDisk := range []string{before, after} {
			f.Write("a.py", onDisk)
			base, head := patched(t, f, "", patch)
			expect(t, read(t, base, "a.py"), before)
			expect(t, read(t, head, "a.py"), after)
			expect(t, read(t, head, "other.py"), "other")
		}
	}
}

func TestPatchFitsAFileWhoseLinesHaveShifted(t *testing.T) {
	const patch = "--- a.py\n+++ a.py\n@@ -1,2 +1,2 @@\n a\n-b\n+B\n@@ -8,2 +8,2 @@\n y\n-z\n+Z\n"
	f := gittest.NewFolder(t)
	for _, onDisk := range []string{"top\na\nb\ny\nz\n", "top\na\nB\ny\nZ\n"} {
		f.Write("a.py", onDisk)
		base, head := patched(t, f, "", patch)
		expect(t, read(t, base, "a.py")+read(t, head, "a.py"), "top\na\nb\ny\nz\ntop\na\nB\ny\nZ\n")
	}
	f.Write("a.py", "top\na\nb\na\nb\ny\nz\n")
	if _, head := patched(t, f, "", patch); !head.Files[0].Partial {
		t.Error("an ambiguous place was guessed")
	}
}

func TestPatchAddsRemovesAndRenames(t *testing.T) {
	f := gittest.NewRepo(t)
	f.Commit("gone.py", "gone\n", "old.py", "1\n2\n3\n4\n")
	f.Remove("gone.py")
	f.Remove("old.py")
	f.Commit("new.py", "new\n", "moved.py", "1\n2\n3\n4\n5\n", "README.md", "text\n")
	f.Commit("moved.py", "0\n1\n2\n3\n4\n5\n")
	for _, patch := range []string{f.Git("diff", "HEAD~2"), f.Git("format-patch", "--stdout", "HEAD~2")} {
		for _, checkedOut := range []string{"main~2", "main"} {
			f.Git("checkout", checkedOut)
			base, head := patched(t, f, "", patch+"\n")
			expect(t, paths(base.Files)+"|"+paths(head.Files), "gone.py old.py|moved.py new.py")
			expect(t, read(t, base, "old.py")+read(t, head, "moved.py"), "1\n2\n3\n4\n0\n1\n2\n3\n4\n5\n")
		}
	}
}

func TestPatchPathsAreFoundOnDisk(t *testing.T) {
	f := gittest.NewFolder(t)
	f.Write("app/a.py", "1\n2\n")
	for _, name := range []string{"app/a.py", "b/app/a.py", "./app/a.py", "new/app/a.py", "a.py"} {
		_, head := patched(t, f, "app", "--- "+name+"\n+++ "+name+"\n@@ -2 +2,2 @@\n-2\n+3\n+4\n")
		expect(t, paths(head.Files)+":"+read(t, head, "app/a.py"), "app/a.py:1\n3\n4\n")
	}
}

func TestPatchThatFitsNothingKeepsLineNumbers(t *testing.T) {
	f := gittest.NewFolder(t)
	f.Write("a.py", "unrelated\n", "other.py", "")
	base, head := patched(t, f, "", "--- a/a.py\n+++ b/a.py\n@@ -4,2 +4,2 @@ def f(x):\n   kept\n-  old\n+  new\n")
	expect(t, read(t, base, "a.py"), "\n\ndef f(x):\n  kept\n  old\n")
	expect(t, read(t, head, "a.py"), "\n\ndef f(x):\n  kept\n  new\n")
	if len(head.Files) != 1 || !head.Files[0].Partial {
		t.Errorf("got %+v", head.Files)
	}
	_, head = patched(t, f, "", "--- a/a.py\n+++ b/a.py\n@@ -9000000000000000000 +9000000000000000000 @@\n-old\n+new\n")
	expect(t, read(t, head, "a.py"), "[larger than 2 MiB]")
}

func TestBadPatchesAreRefused(t *testing.T) {
	w := open(t, gittest.NewFolder(t))
	for patch, want := range map[string]string{
		"print(1)\n": "not a unified diff",
		"--- a.py\n+++ a.py\n@@ -1,3 +1,3 @@\n-a\n+b\n":             "not a valid unified diff",
		"--- ../a.py\n+++ ../a.py\n@@ -1 +1 @@\n-a\n+b\n":           `"../a.py", which is outside the tree`,
		"--- /etc/a.py\n+++ /etc/a.py\n@@ -1 +1 @@\n-a\n+b\n":       "outside the tree",
		"--- a/../../a.py\n+++ b/../../a.py\n@@ -1 +1 @@\n-a\n+b\n": "outside the tree",
	} {
		if _, _, err := w.Patch(t.Context(), []byte(patch), "", Walk{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", patch, err, want)
		}
	}
}
