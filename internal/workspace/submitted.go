package workspace

import (
	"slices"

	"stile/internal/git"
)

// Submitted returns the snapshot of one file that is given as bytes.
func (w *Workspace) Submitted(path string, raw []byte) *Snapshot {
	content, err := Decode(raw)
	return (&Snapshot{workspace: w}).overlay(map[string]*version{path: {text: text{content, err}}})
}

// version is what a file holds on one side of a patch.
type version struct {
	text
	partial bool
}

// overlay returns a copy of the snapshot with some files replaced. A nil version removes one.
func (s *Snapshot) overlay(versions map[string]*version) *Snapshot {
	result := &Snapshot{workspace: s.workspace, texts: map[string]text{}}
	for _, f := range s.Files {
		if _, replaced := versions[f.Path]; !replaced {
			result.Files = append(result.Files, f)
		}
	}
	for path, v := range versions {
		if v == nil {
			continue
		}
		f := File{Path: path, Partial: v.partial, origin: inMemory}
		if v.err == nil {
			f.ID = git.SHA1.BlobID(v.content)
		}
		result.Files, result.texts[path] = append(result.Files, f), v.text
	}
	slices.SortFunc(result.Files, byPath)
	return result
}
