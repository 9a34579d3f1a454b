package scan

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"runtime"
	"sync"
	"sync/atomic"
	"unicode/utf8"

	"stile/internal/cache"
	"stile/internal/code"
	"stile/internal/finding"
	"stile/internal/secrets"
	"stile/internal/workspace"
)

// Limits, in bytes, on the line that a secret's finding quotes.
const (
	excerptLead  = 80
	excerptWidth = 200
)

// leak is a secret at its place. It does not hold the value.
type leak struct {
	secrets.Match
	Range finding.Range
	// Excerpt is its first line alone: the lines around a secret often hold others.
	Excerpt finding.Line

	path string
}

// search is what one file holds. Its zero value, that of most files, is cached as no bytes.
type search struct {
	Leaks     []leak `json:",omitempty"`
	Generated bool   `json:",omitempty"` // by its header
	Binary    bool   `json:",omitempty"`

	err error // why it was not searched
}

var errSearchCrashed = errors.New("the search for secrets crashed")

// searchText takes the results of a read.
func searchText(path string, text []byte, err error) (s search) {
	if errors.Is(err, workspace.ErrBinary) {
		return search{Binary: true}
	} else if err != nil {
		return search{err: err}
	}
	defer func() {
		if recover() != nil {
			s = search{err: errSearchCrashed}
		}
	}()
	s.Generated = code.IsSource(path) && saysGenerated(path, text)
	matches := secrets.Scan(path, text)
	if len(matches) == 0 {
		return s
	}
	hidden := bytes.Clone(text)
	secrets.Mask(path, hidden)
	for i, at := range secrets.Ranges(text, matches) {
		s.Leaks = append(s.Leaks, leak{Match: matches[i], Range: at, Excerpt: quoteLine(text, hidden, matches[i].Start, at.Start)})
	}
	return s
}

// quoteLine returns the line at an offset from the text's masked twin, cut so that the offset stays in view.
func quoteLine(text, hidden []byte, offset int, at finding.Position) finding.Line {
	start := max(offset-excerptLead, 0)
	start += bytes.LastIndexByte(text[start:offset], '\n') + 1
	for start < offset && !utf8.RuneStart(text[start]) {
		start++
	}
	end := min(start+excerptWidth, len(hidden))
	line, _, whole := bytes.Cut(hidden[start:end], []byte("\n"))
	quoted := string(bytes.ToValidUTF8(line, nil))
	if !whole && end < len(hidden) {
		quoted += "…"
	}
	return finding.Line{Line: at.Line, Col: at.Col - utf8.RuneCount(text[start:offset]), Text: quoted}
}

// searchOnce returns a file's search from a memo, or makes it of what read returns.
func searchOnce(memo *cache.Memo, f workspace.File, read func() ([]byte, error)) (s search) {
	if data, found := recall(memo, f); found {
		if len(data) > 0 {
			_ = json.Unmarshal(data, &s) // this build wrote it
		}
	} else {
		text, err := read()
		if s = searchText(f.Path, text, err); s.err == nil {
			if s.Leaks != nil || s.Generated || s.Binary {
				data, _ = json.Marshal(s) // plain data
			}
			remember(memo, f, data)
		}
	}
	for i := range s.Leaks {
		s.Leaks[i].path = f.Path
	}
	return s
}

// searchFiles searches files of a snapshot on all cores.
func (j *job) searchFiles(ctx context.Context, memo *cache.Memo, snapshot *workspace.Snapshot, files []workspace.File) []search {
	searches := make([]search, len(files))
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(files)) {
		workers.Go(func() {
			for i := next.Add(1) - 1; i < int64(len(files)) && ctx.Err() == nil; i = next.Add(1) - 1 {
				searches[i] = searchOnce(memo, files[i], func() ([]byte, error) { return j.read(ctx, snapshot, files[i]) })
			}
		})
	}
	workers.Wait()
	return searches
}

// searchWhileWalking searches a file that the walk has just read.
func (j *job) searchWhileWalking() func(workspace.File, []byte) {
	memo := j.memo(secretsMemo)
	return func(f workspace.File, raw []byte) {
		if j.named.Holds(f.Path) {
			searchOnce(memo, f, func() ([]byte, error) { return workspace.Decode(raw) })
		}
	}
}

func (s search) gap(path string) finding.Gap {
	failed := errors.Is(s.err, errSearchCrashed) || errors.Is(s.err, workspace.ErrChanged)
	return finding.Gap{Path: path, Reason: s.err.Error(), Failed: failed}
}
