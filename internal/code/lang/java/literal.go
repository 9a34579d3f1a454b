package java

import (
	"strconv"
	"strings"

	"stile/internal/code/ir"
)

func (l *lowerer) integer(text string) ir.Value {
	// Go spells its bases and digit separators as Java does.
	value, err := strconv.ParseInt(strings.TrimRight(text, "lL"), 0, 64)
	if err != nil {
		return l.someNumber(ir.Span{}, ir.None)
	}
	return l.Const(ir.Number, strconv.FormatInt(value, 10))
}

func (l *lowerer) float(text string) ir.Value {
	value, err := strconv.ParseFloat(strings.TrimRight(text, "fFdD"), 64)
	if err != nil {
		return l.someNumber(ir.Span{}, ir.None)
	}
	return l.Const(ir.Number, strconv.FormatFloat(value, 'g', -1, 64))
}

// someNumber is an unknown number or Boolean that is computed from x.
func (l *lowerer) someNumber(at ir.Span, x ir.Value) ir.Value {
	return l.Operator(at, ir.Arithmetic, x, ir.None)
}

// stringText returns the value of a string, a text block or a character.
func stringText(n node) string {
	text := n.Text()
	if body, ok := strings.CutPrefix(text, `"""`); ok {
		return unescape(stripIndent(strings.TrimSuffix(body, `"""`)))
	}
	if text == "" {
		return ""
	}
	return unescape(strings.TrimSuffix(text[1:], text[:1]))
}

// stripIndent drops a text block's first line and the margin that the others share.
func stripIndent(body string) string {
	lines := strings.Split(body, "\n")[1:]
	margin := len(body)
	for i, line := range lines {
		if rest := strings.TrimLeft(line, " \t\r"); rest != "" || i == len(lines)-1 {
			margin = min(margin, len(line)-len(rest))
		}
	}
	for i, line := range lines {
		lines[i] = strings.TrimRight(line[min(margin, len(line)):], " \t\r")
	}
	return strings.Join(lines, "\n")
}

func unescape(text string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	var out strings.Builder
	for {
		before, escape, _ := strings.Cut(text, `\`)
		out.WriteString(before)
		if escape == "" {
			return out.String()
		}
		meant, length := escaped(escape)
		out.WriteString(meant)
		text = escape[length:]
	}
}

// escaped returns what the text after a backslash stands for, and how much of it does.
func escaped(text string) (string, int) {
	const letters, meanings = "btnfrs", "\b\t\n\f\r "
	if i := strings.IndexByte(letters, text[0]); i >= 0 {
		return meanings[i : i+1], 1
	}
	if text[0] == '\n' {
		return "", 1
	}
	if text[0] == 'u' && len(text) > 4 {
		if code, err := strconv.ParseUint(text[1:5], 16, 16); err == nil {
			return string(rune(code)), 5
		}
	}
	for length := min(len(text), 3); length > 0; length-- {
		if code, err := strconv.ParseUint(text[:length], 8, 8); err == nil {
			return string(rune(code)), length
		}
	}
	return text[:1], 1
}
