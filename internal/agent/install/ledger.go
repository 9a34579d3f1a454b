package install

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// ledger is what cannot be told from the files. Without it, an uninstall differs only in empty things and white space.
type ledger struct {
	// Dirs are the folders that Stile made.
	Dirs []string `json:"dirs,omitempty"`
	// CursorRules are the repositories in which the user accepted Cursor's guidance.
	CursorRules []string `json:"cursorRules,omitempty"`
	// Guarded are the agents whose hooks are in the user's home, so that doctor can miss them.
	Guarded []string `json:"guarded,omitempty"`
	// Mends are by file.
	Mends map[string]mend `json:"mends,omitempty"`

	stored file
}

// mend turns a file with Stile's parts removed back into the file before they were added, such as one
// that had an empty list or no last line break. It holds only the bytes that differ, since settings hold secrets.
type mend struct {
	Digest string `json:"digest"`
	Start  int    `json:"start"`
	End    int    `json:"end"`
	Bytes  []byte `json:"bytes"`
}

func digest(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

func newMend(stripped, original string) mend {
	start, end, originalEnd := 0, len(stripped), len(original)
	for start < min(end, originalEnd) && stripped[start] == original[start] {
		start++
	}
	for start < min(end, originalEnd) && stripped[end-1] == original[originalEnd-1] {
		end, originalEnd = end-1, originalEnd-1
	}
	return mend{digest(stripped), start, end, []byte(original[start:originalEnd])}
}

// apply is false if the file has changed since.
func (m mend) apply(stripped string) (string, bool) {
	if m.Digest != digest(stripped) || m.Start < 0 || m.Start > m.End || m.End > len(stripped) {
		return stripped, false
	}
	return stripped[:m.Start] + string(m.Bytes) + stripped[m.End:], true
}

// loadLedger starts afresh if there is no readable one.
func loadLedger(stateDir string) *ledger {
	l := &ledger{}
	l.stored, _ = part{path: filepath.Join(stateDir, "installed.json")}.open()
	_ = json.Unmarshal([]byte(l.stored.text), l)
	if l.Mends == nil {
		l.Mends = map[string]mend{}
	}
	return l
}

func (l *ledger) save() error {
	data, err := json.Marshal(l)
	switch text := string(data); {
	case err != nil || text == l.stored.text || text == "{}" && l.stored.info == nil:
		return err
	case text == "{}":
		return os.Remove(l.stored.path)
	}
	if err := os.MkdirAll(filepath.Dir(l.stored.path), 0o700); err != nil {
		return err
	}
	return l.stored.write(string(data), 0o600)
}

// listed returns a sorted list that has an item, or lacks it.
func listed(list []string, item string, has bool) []string {
	list = slices.DeleteFunc(list, func(other string) bool { return other == item })
	if has {
		list = append(list, item)
	}
	slices.Sort(list)
	return list
}

// removeEmptyDirs removes those of Stile's folders that hold nothing.
func (l *ledger) removeEmptyDirs() {
	slices.Sort(l.Dirs)
	l.Dirs = slices.Compact(l.Dirs)
	for i, dir := range slices.Backward(l.Dirs) {
		if info, err := os.Lstat(dir); err != nil || !info.IsDir() || os.Remove(dir) == nil {
			l.Dirs = slices.Delete(l.Dirs, i, i+1)
		}
	}
}
