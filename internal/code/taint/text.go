package taint

import (
	"strconv"
	"strings"

	"stile/internal/code/ir"
	"stile/internal/code/model"
)

const (
	// hole stands for a part of a text that is not constant.
	hole = "\x00"
	// maxText is how much of the start of a text is remembered.
	maxText = 160
)

func (r *run) constant(literal ir.Literal, text string) value {
	if literal == ir.String && len(text) > maxText {
		return r.one(atom{kind: kindText, name: text[:maxText] + hole})
	}
	return r.literal(literal, text)
}

// withBuiltText adds the text of the builders among v.
func (r *run) withBuiltText(v value) value {
	out := v
	for i := range v {
		if a := &v[i]; a.kind == kindRef {
			out = r.with(out, r.mark(r.storedField(a.loc, fieldText), a.safe, 0)...)
		}
	}
	return out
}

// outlineOf returns the constant parts of a value as text. Of several, it picks
// the one that does least to fix a URL's host.
func (r *run) outlineOf(v value) string {
	outline, found := hole, false
	for i := range v {
		switch a := &v[i]; {
		case a.kind == kindConst && a.literal != ir.Null || a.kind == kindText:
			if !found || hostAfter(a.name) < hostAfter(outline) {
				outline, found = a.name, true
			}
		case r.isSourceAtom(a) && !a.has(flagBuilt) && !v.has(kindText):
			return hole
		}
	}
	if found && v.literal() == nil && v.any(func(a *atom) bool { return a.kind == kindConst && a.name == "" }) {
		return hole
	}
	return outline
}

// concat joins values as text. Data that follows a URL's host cannot change that host.
func (r *run) concat(parts ...value) value {
	var out value
	var text string
	exact, soft := true, false
	salt := r.salt()
	for i, part := range parts {
		part = r.withBuiltText(part)
		unset := flagNormalized
		if text == "" && (i == len(parts)-1 || !parts[i+1].any((*atom).carries)) {
			unset = 0
		}
		data := r.derive(salt, 0, unset, part)
		for _, a := range data {
			switch hostAfter(text) {
			case hostFixed:
				a.safe |= r.models.URL
			case hostUnsure:
				a.flags |= flagUnsureHost
			case hostOpen:
			}
			if len(parts) > 1 && !a.has(flagBuilt) {
				a.flags, a.trace = a.flags|flagBuilt, a.trace.then(r.site)
			}
			out = r.add(out, a)
		}
		c := part.literal()
		exact, soft = exact && c != nil && c.literal != ir.Null, soft || c != nil && c.has(flagSoft)
		if next := r.outlineOf(part); len(text) <= maxText && (next != hole || !strings.HasSuffix(text, hole)) {
			text += next
		}
	}
	switch {
	case len(text) > maxText:
		return r.add(out, atom{kind: kindText, name: text[:maxText] + hole})
	case exact && soft:
		return r.soften(r.literal(ir.String, text))
	case exact:
		return r.literal(ir.String, text)
	case text == hole:
		return out
	default:
		return r.add(out, atom{kind: kindText, name: text})
	}
}

// hostState says whether what follows the start of a URL can choose its host.
type hostState uint8

const (
	hostOpen   hostState = iota
	hostUnsure           // it follows unknown text, such as a configured base
	hostFixed
)

func hostAfter(start string) hostState {
	if strings.ContainsAny(start, "?#") {
		return hostFixed
	}
	// A scheme, or a prefix like one such as "redirect:", leaves everything open.
	for {
		colon := strings.IndexAny(start, ":/")
		if colon <= 0 || start[colon] != ':' || strings.HasPrefix(start, hole) && !strings.HasPrefix(start[colon:], "://") {
			break
		}
		start = start[colon+1:]
	}
	authority, absolute := strings.CutPrefix(start, "//")
	switch {
	case start == "/" || absolute && strings.Trim(authority, "/") == "":
		return hostOpen
	case strings.Contains(authority, "/"):
		return hostFixed
	case strings.HasSuffix(authority, hole):
		return hostUnsure
	default:
		return hostOpen
	}
}

// format fills a template of printf or brace style.
func (r *run) format(template value, args []argument, c *call) value {
	written := template.literal()
	if written == nil && !template.any((*atom).carries) {
		written = firstText(template)
	}
	if written == nil || !written.isText() {
		return r.concat(append([]value{template}, valuesOf(args)...)...)
	}
	if len(args) == 1 {
		if items, known := r.elements(args[0].value); known && !strings.Contains(written.name, "{") {
			args = plainCall(items...).args
		}
	}
	filling := &call{args: args}
	var parts []value
	used, rest := 0, written.name
	for {
		before, p, after := nextPlaceholder(rest)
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
	// A template that was cut, or that is of another style, still gets all its arguments.
	if written.kind == kindText || len(parts) == 1 {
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

func nextPlaceholder(template string) (before string, p *placeholder, after string) {
	for i := 0; i+1 < len(template); i++ {
		rest := template[i+1:]
		switch {
		case template[i] != '%' && template[i] != '{':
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

// joinText joins a collection's elements with a separator.
func (r *run) joinText(separator, collection value) value {
	items, known := r.elements(collection)
	if !known {
		element := r.load(collection, fieldIterated)
		if first := r.firstWord(collection); len(first) > 0 {
			return r.concat(first, separator, element)
		}
		return r.concat(element, separator, element)
	}
	var parts []value
	for _, item := range items {
		parts = append(parts, separator, item)
	}
	return r.concat(parts[min(1, len(parts)):]...)
}

// afterDecoding is what stays safe when escapes are undone: only a number.
func (r *run) afterDecoding(safe model.Mask) model.Mask {
	if safe&r.models.All == r.models.All&^r.models.Numbers {
		return safe
	}
	return 0
}

// normalize is a path without "..". One that starts at the root cannot climb out of what it is joined to.
func (r *run) normalize(parts ...value) value {
	data := r.derive(r.salt(), flagNormalized, 0, parts...)
	if len(parts) == 1 && strings.HasPrefix(r.outlineOf(parts[0]), "/"+hole) {
		return r.mark(data, r.models.Path, 0)
	}
	return data
}
