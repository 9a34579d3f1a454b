package taint

import (
	"strconv"
	"strings"

	"stile/internal/code/ir"
)

// format fills a template whose placeholders start with opener: printf or brace style.
func (r *run) format(opener byte, template value, args []argument, c *call) value {
	written := template.literal()
	if written == nil && !template.any((*atom).carries) {
		written = firstText(template)
	}
	if written == nil || !written.isText() {
		return r.concat(append([]value{template}, valuesOf(args)...)...)
	}
	if len(args) == 1 {
		if items, known := r.elements(args[0].value); known && opener == '%' {
			args = plainCall(items...).args
		}
	}
	filling := &call{args: args}
	var parts []value
	used, rest := 0, written.name
	for {
		before, p, after := nextPlaceholder(opener, rest)
		if parts = append(parts, r.literal(ir.String, before)); p == nil {
			break
		}
		rest = after
		filler := r.filler(p, filling, c, &used)
		if p.numeric {
			filler = r.with(r.scalar(filler), atom{kind: kindText, name: "0"})
		}
		parts = append(parts, filler)
	}
	// A template that was cut, or that is not understood, still gets all its arguments.
	if written.kind == kindText || len(parts) == 1 || used > 0 && used < len(r.onwards(filling, 0)) {
		parts = append(parts, valuesOf(r.onwards(filling, used))...)
		for _, arg := range c.args {
			if arg.name != "" || arg.spread == ir.SpreadFields {
				parts = append(parts, arg.value)
			}
		}
	}
	return r.concat(parts...)
}

func firstText(v value) *atom {
	for i := range v {
		if v[i].isText() {
			return &v[i]
		}
	}
	return nil
}

func (r *run) filler(p *placeholder, filling, c *call, used *int) value {
	position, err := strconv.Atoi(p.key)
	switch {
	case p.key == "":
		position = *used
		*used++
	case err != nil:
		if arg, given := r.keyword(c, p.key); given {
			return arg.value
		}
		table, _ := r.positional(filling, 0)
		return r.load(table.value, p.key)
	case p.fromOne:
		position--
	}
	arg, _ := r.positional(filling, position)
	return arg.value
}

type placeholder struct {
	key              string // a name or a position; empty for the next argument
	numeric, fromOne bool
}

func nextPlaceholder(opener byte, template string) (before string, p *placeholder, after string) {
	for i := 0; i+1 < len(template); i++ {
		rest := template[i+1:]
		switch {
		case template[i] != opener:
		case rest[0] == template[i]:
			i++
		case template[i] == '{':
			inside, after, closed := strings.Cut(rest, "}")
			key, spec, _ := strings.Cut(inside, ":")
			if key = key[:len(key)-len(strings.TrimLeftFunc(key, isWordChar))]; closed && !strings.ContainsAny(inside, "\"'{ \n") {
				return template[:i], &placeholder{key: key, numeric: strings.HasSuffix(spec, "d") || strings.HasSuffix(spec, "f")}, after
			}
		default:
			if p, after := printfVerb(rest); p != nil {
				return template[:i], p, after
			}
		}
	}
	return template, nil, ""
}

func printfVerb(text string) (*placeholder, string) {
	p := &placeholder{}
	for _, form := range [...]struct{ open, close string }{{"(", ")"}, {"[", "]"}, {"", "$"}} {
		inside, opens := strings.CutPrefix(text, form.open)
		if key, after, closes := strings.Cut(inside, form.close); opens && closes && key != "" && strings.TrimFunc(key, isWordChar) == "" && (form.open != "" || isPosition(key)) {
			p.key, p.fromOne, text = key, true, after
		}
	}
	if text = strings.TrimLeft(text, "+-#0123456789."); text == "" || !strings.ContainsRune("sSvqrawdifegxXtbcoTU", rune(text[0])) {
		return nil, ""
	}
	p.numeric = strings.ContainsRune("difegxXtoTU", rune(text[0]))
	return p, text[1:]
}

func isWordChar(c rune) bool {
	return c == '_' || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z'
}
