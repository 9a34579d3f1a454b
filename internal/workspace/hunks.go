package workspace

import (
	"bytes"
	"slices"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"
)

// hunks are one step's changes to a file. Each position is that of a hunk's first line.
type hunks []*gitdiff.TextFragment

// hunksOf returns the steps that make an edit, and those that undo it.
func hunksOf(files []*gitdiff.File) (forward, backward []hunks) {
	for _, file := range files {
		var undo hunks
		for _, h := range file.TextFragments {
			normalise(h)
			undo = append(undo, inverse(h))
		}
		forward, backward = append(forward, file.TextFragments), append(backward, undo)
	}
	slices.Reverse(backward)
	return forward, backward
}

func normalise(h *gitdiff.TextFragment) {
	// A side with no lines is placed by the line before it.
	if h.OldLines == 0 {
		h.OldPosition++
	}
	if h.NewLines == 0 {
		h.NewPosition++
	}
	for i := range h.Lines {
		h.Lines[i].Line = strings.TrimPrefix(h.Lines[i].Line, "\uFEFF") // as the file's text lacks it
	}
}

func inverse(h *gitdiff.TextFragment) *gitdiff.TextFragment {
	undo := *h
	undo.OldPosition, undo.NewPosition = h.NewPosition, h.OldPosition
	undo.OldLines, undo.NewLines = h.NewLines, h.OldLines
	undo.LinesAdded, undo.LinesDeleted = h.LinesDeleted, h.LinesAdded
	undo.Lines = slices.Clone(h.Lines)
	for i, line := range h.Lines {
		switch line.Op {
		case gitdiff.OpAdd:
			undo.Lines[i].Op = gitdiff.OpDelete
		case gitdiff.OpDelete:
			undo.Lines[i].Op = gitdiff.OpAdd
		}
	}
	return &undo
}

func grows(steps []hunks) bool {
	var growth int64
	for _, h := range slices.Concat(steps...) {
		growth += h.NewLines - h.OldLines
	}
	return growth > 0
}

// apply returns source after the steps, if they fit it. Hunks that may shift fit wherever their lines are.
func apply(source []byte, steps []hunks, mayShift bool) ([]byte, bool) {
	for _, step := range steps {
		if mayShift {
			step = shifted(step, source)
		}
		lines := int64(bytes.Count(source, []byte("\n"))) + 1
		for _, h := range step {
			if h.OldPosition < 1 || h.OldPosition > lines+1-h.OldLines {
				return nil, false // the library would allocate for every line up to there
			}
		}
		var result bytes.Buffer
		if gitdiff.Apply(&result, bytes.NewReader(source), &gitdiff.File{TextFragments: step}) != nil {
			return nil, false
		}
		source = result.Bytes()
	}
	return source, true
}

// shifted moves each hunk to the next place in source that has its lines, or else
// to nowhere. The first must have only one such place.
func shifted(step hunks, source []byte) hunks {
	rest, line := "\n"+string(source), int64(1)
	var moved hunks
	for i, h := range step {
		var old strings.Builder
		for _, l := range h.Lines {
			if l.Old() {
				old.WriteString(l.Line)
			}
		}
		placed := *h
		moved = append(moved, &placed)
		at := strings.Index(rest, "\n"+old.String())
		if at < 0 || old.Len() == 0 || i == 0 && strings.Contains(rest[at+1:], "\n"+old.String()) {
			placed.OldPosition = 0
			break
		}
		placed.OldPosition = line + int64(strings.Count(rest[:at], "\n"))
		rest, line = rest[at+old.Len():], placed.OldPosition+h.OldLines
	}
	return moved
}

// rebuild returns the lines that a step leaves, each at its line number, with
// blank lines between. The heading that a diff gives a hunk, usually the start
// of its function, goes on the line before it.
func rebuild(step hunks) []byte {
	var result []byte
	next := int64(1)
	for _, h := range step {
		if unknown := min(h.NewPosition-next, MaxTextSize+1); unknown > 0 && len(result) <= MaxTextSize {
			result = append(result, bytes.Repeat([]byte("\n"), int(unknown-1))...)
			result = append(result, heading(h)+"\n"...)
			next += unknown
		}
		for _, line := range h.Lines {
			if line.New() {
				result = append(result, line.Line...)
				next++
			}
		}
	}
	return result
}

// heading returns a hunk's heading if it opens a block that the hunk starts within.
func heading(h *gitdiff.TextFragment) string {
	if !strings.HasSuffix(h.Comment, ":") && !strings.HasSuffix(h.Comment, "{") {
		return ""
	}
	for _, line := range h.Lines {
		if line.New() && strings.TrimSpace(line.Line) != "" {
			if strings.ContainsAny(line.Line[:1], " \t}") {
				return h.Comment
			}
			break
		}
	}
	return ""
}
