package git

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"
)

// Kind is what an entry of a commit or of the index is.
type Kind uint8

// The kinds.
const (
	Regular Kind = iota
	Symlink
	Submodule
)

// Entry is a path of a commit or of the index.
type Entry struct {
	Path string
	ID   ID
	Kind Kind
	// Sparse marks a path that a sparse checkout leaves off the disk.
	Sparse bool
	// Conflicted marks a path with an unresolved merge. Its ID is then our side's, if we have one.
	Conflicted bool
}

// Tree lists a commit, sorted by path.
func (r *Repo) Tree(ctx context.Context, commit ID) ([]Entry, error) {
	out, err := r.output(ctx, "ls-tree", "-r", "-z", "--full-tree", commit.String())
	if err != nil {
		return nil, err
	}
	var entries []Entry
	err = eachRecord(out, 3, func(path string, fields [][]byte) { // mode, type, ID
		entries = append(entries, newEntry(path, fields[0], fields[2]))
	})
	slices.SortStableFunc(entries, func(a, b Entry) int { return strings.Compare(a.Path, b.Path) })
	return entries, err
}

// Index lists git's index, sorted by path.
func (r *Repo) Index(ctx context.Context) ([]Entry, error) {
	out, err := r.output(ctx, "ls-files", "--stage", "-t", "-z", "--full-name")
	if err != nil {
		return nil, err
	}
	const ours = "2"
	var entries []Entry
	err = eachRecord(out, 4, func(path string, fields [][]byte) { // tag, mode, ID, stage
		entry, stage := newEntry(path, fields[1], fields[2]), string(fields[3])
		entry.Sparse, entry.Conflicted = string(fields[0]) == "S", stage != "0"
		if last := len(entries) - 1; last < 0 || entries[last].Path != path {
			entries = append(entries, entry)
		} else if stage == ours {
			entries[last] = entry
		}
	})
	return entries, err
}

func eachRecord(out []byte, fieldCount int, visit func(path string, fields [][]byte)) error {
	for record := range bytes.SplitSeq(out, []byte{0}) {
		if len(record) == 0 {
			continue
		}
		meta, path, _ := bytes.Cut(record, []byte{'\t'})
		fields := bytes.Split(meta, []byte{' '})
		if len(fields) != fieldCount {
			return fmt.Errorf("git listed %q, which is not an entry", record)
		}
		visit(string(path), fields)
	}
	return nil
}

func newEntry(path string, mode, id []byte) Entry {
	entry := Entry{Path: path}
	entry.ID, _ = parseID(id)
	switch string(mode) {
	case "120000":
		entry.Kind = Symlink
	case "160000":
		entry.Kind = Submodule
	}
	return entry
}
