package main

import (
	"fmt"
	"io"
	"strings"
)

// table is a Markdown table whose columns line up as plain text too. Its first row is the heading.
type table [][]string

func newTable(heading ...string) *table { return &table{heading} }

func (t *table) add(cells ...any) {
	row := make([]string, len(cells))
	for i, cell := range cells {
		row[i] = strings.ReplaceAll(fmt.Sprint(cell), "|", `\|`)
	}
	*t = append(*t, row)
}

func (t *table) write(w io.Writer) {
	widths := make([]int, len((*t)[0]))
	for _, row := range *t {
		for i, cell := range row {
			widths[i] = max(widths[i], len(cell))
		}
	}
	for n, row := range *t {
		for i, cell := range row {
			fmt.Fprintf(w, "| %-*s ", widths[i], cell)
		}
		fmt.Fprintln(w, "|")
		if n == 0 {
			for _, width := range widths {
				fmt.Fprint(w, "|", strings.Repeat("-", width+2))
			}
			fmt.Fprintln(w, "|")
		}
	}
	fmt.Fprintln(w)
}

func percent(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }
