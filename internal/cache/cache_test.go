package cache

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"testing"
	"time"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestEntriesRoundTrip(t *testing.T) {
	dir := t.TempDir()
	for _, size := range []int{0, 10, 1 << 20} {
		body := bytes.Repeat([]byte{7}, size)
		Open(dir, "repo").Put("../a/b", []byte("head"), body)
		if got := Open(dir, "repo").Get("../a/b"); !bytes.Equal(got, append([]byte("head"), body...)) {
			t.Errorf("size %d: got %d bytes", size, len(got))
		}
	}
	if Open(dir, "other").Get("../a/b") != nil {
		t.Error("another repository's store has the entry")
	}
}

func TestDamagedEntryIsAMiss(t *testing.T) {
	store := Open(t.TempDir(), "repo")
	store.Put("a", []byte("content"))
	whole, err := os.ReadFile(store.path("a"))
	must(t, err)
	for _, damaged := range [][]byte{nil, whole[:len(whole)-1], append([]byte("C"), whole[1:]...)} {
		must(t, os.WriteFile(store.path("a"), damaged, 0o600))
		if got := store.Get("a"); got != nil {
			t.Errorf("%q was read as %q", damaged, got)
		}
	}
}

func TestUnusableFolderIsNotFatal(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	must(t, os.WriteFile(file, nil, 0o600))
	for _, store := range []*Store{Open(file, "repo"), Open("", "repo")} {
		store.Put("a", []byte("content"))
		store.Trim()
		if store.Get("a") != nil {
			t.Error("the entry exists")
		}
	}
}

func TestEntriesArePrivate(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("no permission bits")
	}
	store := Open(t.TempDir(), "repo")
	store.Put("a", nil)
	for _, path := range []string{store.folder, store.path("a")} {
		info, err := os.Stat(path)
		must(t, err)
		if info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
	}
}

func TestReadersNeverSeeAMixOfWrites(t *testing.T) {
	const size = 100 << 10
	store := Open(t.TempDir(), "repo")
	var writers sync.WaitGroup
	for fill := range byte(4) {
		writers.Go(func() {
			for range 10 {
				store.Put("a", bytes.Repeat([]byte{fill}, size))
				if got := store.Get("a"); got != nil && bytes.Count(got, got[:1]) != size {
					t.Error("read a torn entry")
				}
			}
		})
	}
	writers.Wait()
}

func TestEvictionKeepsTheRecentlyUsed(t *testing.T) {
	store := Open(t.TempDir(), "repo")
	for name, hours := range map[string]int{"used": 9, "old": 5, "new": 3} {
		store.Put(name, make([]byte, 1000))
		then := time.Now().Add(-time.Duration(hours) * time.Hour)
		must(t, os.Chtimes(store.path(name), then, then))
	}
	store.Get("used")
	evict(filepath.Dir(store.folder), 2500)
	for name, want := range map[string]bool{"used": true, "old": false, "new": true} {
		if kept := store.Get(name) != nil; kept != want {
			t.Errorf("%s kept = %v", name, kept)
		}
	}
}

func TestTrimRemovesWhatAKilledScanLeft(t *testing.T) {
	store := Open(t.TempDir(), "repo")
	store.Put("a", []byte("content"))
	partial := filepath.Join(store.folder, "1"+partialSuffix)
	must(t, os.WriteFile(partial, nil, 0o600))
	then := time.Now().Add(-2 * trimInterval)
	must(t, os.Chtimes(partial, then, then))
	store.Trim()
	if _, err := os.Stat(partial); err == nil || store.Get("a") == nil {
		t.Errorf("partial file: %v, entry: %q", err, store.Get("a"))
	}
}

func TestMemoKeepsWhatItsLastWriterUsed(t *testing.T) {
	store := Open(t.TempDir(), "key")
	memo := store.Memo("name")
	memo.Put("empty", nil)
	memo.Put("unused", []byte("1"))
	memo.Save()

	memo = store.Memo("name")
	memo.Get("empty")
	memo.Put("new", []byte("2"))
	memo.Save()

	memo = store.Memo("name")
	_, empty := memo.Get("empty")
	_, unused := memo.Get("unused")
	if value, _ := memo.Get("new"); !empty || unused || string(value) != "2" {
		t.Errorf("empty %v, unused %v, new %q", empty, unused, value)
	}
}
