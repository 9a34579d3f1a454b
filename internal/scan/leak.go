package scan

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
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
	at := cursor{text: text, Position: finding.Position{Line: 1, Col: 1}}
	for _, m := range matches {
		l := leak{Match: m}
		l.Range.Start = at.advance(m.Start)
		l.Excerpt = at.quote(hidden)
		l.Range.End = at.advance(m.End)
		s.Leaks = append(s.Leaks, l)
	}
	return s
}

// cursor turns rising offsets into positions in one pass.
type cursor struct {
	finding.Position
	text              []byte
	offset, lineStart int
}

func (c *cursor) advance(offset int) finding.Position {
	passed := c.text[c.offset:offset]
	if last := bytes.LastIndexByte(passed, '\n'); last >= 0 {
		c.Line, c.Col, c.lineStart = c.Line+bytes.Count(passed, []byte("\n")), 1, c.offset+last+1
		passed = passed[last+1:]
	}
	c.Col, c.offset = c.Col+utf8.RuneCount(passed), offset
	return c.Position
}

// quote returns the cursor's line from the text's masked twin, cut so that the cursor stays in view.
func (c *cursor) quote(hidden []byte) finding.Line {
	start := max(c.lineStart, c.offset-excerptLead)
	for start < c.offset && !utf8.RuneStart(c.text[start]) {
		start++
	}
	end := min(start+excerptWidth, len(hidden))
	line, _, whole := bytes.Cut(hidden[start:end], []byte("\n"))
	quoted := string(bytes.ToValidUTF8(line, nil))
	if !whole && end < len(hidden) {
		quoted += "…"
	}
	return finding.Line{Line: c.Line, Col: c.Col - utf8.RuneCount(c.text[start:c.offset]), Text: quoted}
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
	return finding.Gap{Path: path, Reason: fmt.Sprint(s.err), Failed: failed}
}
