package report

import (
	"strconv"
	"strings"

	"stile/internal/finding"
)

// frameLine is a line of code, made plain and split around the part that a finding marks.
type frameLine struct {
	number                string
	before, marked, after string
}

// frame lays out a finding's excerpt, without the indentation that all its lines share.
func frame(f finding.Finding) []frameLine {
	var lines []frameLine
	indent, digits := -1, 0
	for _, line := range f.Excerpt {
		l := splitLine(line, f.Range)
		if whole := l.before + l.marked + l.after; whole != "" {
			if own := len(whole) - len(strings.TrimLeft(whole, " ")); indent < 0 || own < indent {
				indent = own
			}
		} else if lines == nil {
			continue
		}
		digits = max(digits, len(l.number))
		lines = append(lines, l)
	}
	for len(lines) > 0 && lines[len(lines)-1].isBlank() {
		lines = lines[:len(lines)-1]
	}
	for i := range lines {
		l := &lines[i]
		l.number = strings.Repeat(" ", digits-len(l.number)) + l.number
		l.before = l.before[min(indent, len(l.before)):]
	}
	return lines
}

func (l frameLine) isBlank() bool { return l.before+l.marked+l.after == "" }

// splitLine always leaves a line's indentation in before.
func splitLine(line finding.Line, r finding.Range) frameLine {
	runes := []rune(strings.TrimRight(line.Text, " \t"))
	from, to := len(runes), len(runes)
	if r.Start.Line <= line.Line && line.Line <= r.End.Line {
		from = len(runes) - len([]rune(strings.TrimLeft(string(runes), " \t")))
		if line.Line == r.Start.Line {
			from = min(max(from, r.Start.Col-line.Col), len(runes))
		}
		if line.Line == r.End.Line {
			to = min(max(from, r.End.Col-line.Col), len(runes))
		}
	}
	l := frameLine{strconv.Itoa(line.Line), plainCode(string(runes[:from])), plainCode(string(runes[from:to])), plainCode(string(runes[to:]))}
	if line.Col > 1 {
		l.before = "…" + l.before
	}
	return l
}

func plainCode(s string) string { return Plain(strings.ReplaceAll(s, "\t", "    ")) }

// underline returns the blanks and the carets that mark a line from below.
func (l frameLine) underline() (blanks, carets string) {
	return strings.Repeat(" ", cells(l.before)), strings.Repeat("^", cells(l.marked))
}
