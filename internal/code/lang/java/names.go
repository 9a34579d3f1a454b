package java

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"stile/internal/code/ir"
)

// outerField holds the enclosing instance of an inner class's instance.
const outerField = "(outer)"

// Without a class path, only Java's naming conventions tell a package from a class from a constant.

func isCapitalized(name string) bool {
	first, _ := utf8.DecodeRuneInString(name)
	return unicode.IsUpper(first)
}

func isCamelCaseType(name string) bool {
	return isCapitalized(name) && strings.ContainsFunc(name, unicode.IsLower)
}

// dottedName returns the parts of a possibly qualified name, without type arguments or annotations.
func dottedName(n node) []string {
	if kind := n.Kind(); kind == "identifier" || kind == "type_identifier" {
		return []string{n.Text()}
	}
	var names []string
	n.Walk(func(part node) bool {
		switch part.Kind() {
		case "identifier", "type_identifier":
			names = append(names, part.Text())
		case "scoped_identifier", "scoped_type_identifier", "generic_type", "field_access":
			return true
		}
		return false
	})
	return names
}

// qualifiedPath returns the path of a class whose name starts with its package.
func (l *lowerer) qualifiedPath(names []string) ir.Path {
	class := slices.IndexFunc(names, isCapitalized)
	if class < 1 {
		class = len(names) - 1
	}
	specifier := strings.Join(names[:class], ".") + "/" + strings.Join(names[class:], ".")
	l.Uses(specifier)
	return ir.Path{Import: specifier, Names: names[class:]}
}

// typePath returns the path of the class that a type or a name means here.
func (l *lowerer) typePath(n node) ir.Path {
	switch names := dottedName(n); {
	case len(names) == 0:
		return ir.Path{}
	case len(names) > 1 && !isCapitalized(names[0]):
		return l.qualifiedPath(names)
	default:
		return l.PathOf(names...)
	}
}

// pathValue reads what a path names.
func (l *lowerer) pathValue(at ir.Span, path ir.Path) ir.Value {
	value, names := ir.None, path.Names
	switch {
	case path.Var != 0:
		value = l.Get(at, path.Var)
	case path.Import != "":
		value = l.Import(at, path.Import)
	case len(names) > 0:
		value, names = l.Identifier(at, names[0]), names[1:]
	}
	for _, name := range names {
		value = l.Load(at, value, name)
	}
	return value
}

// classAt returns the class of this file that a path names, or nil.
func (l *lowerer) classAt(path ir.Path) *class {
	c := l.classes[path.Var]
	for _, name := range path.Names {
		if c == nil {
			break
		}
		c = c.nestedByName[name]
	}
	return c
}

// local declares a variable. It is always a new one, because pattern variables
// of one name and different types can share a block.
func (l *lowerer) local(name string, t *ir.Type) ir.Var {
	v := l.Temp()
	l.File.Vars[v].Name, l.File.Vars[v].Type = name, t
	l.Bind(name, v)
	return v
}

// meaning returns the variable that a name means here, or else the class whose field it is, or neither.
func (l *lowerer) meaning(name string) (ir.Var, *class) {
	v := l.Lookup(name)
	for c := l.class; c != nil && v < c.firstVar; c = c.outer {
		if c.fieldByName[name] != nil {
			return 0, c
		}
	}
	return v, nil
}

func (l *lowerer) isDeclared(name string) bool {
	v, owner := l.meaning(name)
	return v != 0 || owner != nil || !l.staticImports[name].IsZero()
}

// namePlace resolves a simple name that stands for a variable or a field.
func (l *lowerer) namePlace(n node) place {
	at, name := l.at(n), n.Text()
	switch v, owner := l.meaning(name); {
	case v != 0:
		return place{at: at, variable: v}
	case owner != nil:
		return place{at: at, object: l.holder(at, owner, owner.fieldByName[name].static), field: name}
	default:
		return place{at: at, object: l.unseenHolder(at, name, isCapitalized(name)), field: name}
	}
}

// methodHolder returns what an unqualified call is made on.
func (l *lowerer) methodHolder(at ir.Span, name string) ir.Value {
	for c := l.class; c != nil; c = c.outer {
		if m, ok := c.methods[name]; ok {
			return l.holder(at, c, m.static)
		}
	}
	return l.unseenHolder(at, name, false)
}

// unseenHolder returns what may have a member that this file does not declare:
// a statically imported class, or an enclosing class that inherits it.
func (l *lowerer) unseenHolder(at ir.Span, name string, static bool) ir.Value {
	if imported, ok := l.staticImports[name]; ok {
		return l.pathValue(at, imported)
	}
	var holders []ir.Value
	for c := l.class; c != nil; c = c.outer {
		if c.extends || len(c.Bases) > 0 && len(l.staticWildcards) == 0 {
			holders = append(holders, l.holder(at, c, static))
		}
	}
	for _, imported := range l.staticWildcards[:min(len(l.staticWildcards), maxStaticWildcards)] {
		holders = append(holders, l.pathValue(at, imported))
	}
	switch len(holders) {
	case 0:
		return l.holder(at, l.class, static)
	case 1:
		return holders[0]
	default:
		return l.Merge(holders...)
	}
}

// maxStaticWildcards bounds the code emitted for one undeclared name.
const maxStaticWildcards = 16

// holder returns an enclosing class's current instance, or the class itself
// for a static member and in a static context.
func (l *lowerer) holder(at ir.Span, c *class, static bool) ir.Value {
	switch {
	case c == nil:
		return ir.None
	case !static && c.this != 0:
		return l.Get(at, c.this)
	case !static && c.entered != nil && c.entered.isInner:
		return l.Load(at, l.holder(at, c.entered, false), outerField)
	default:
		return l.Get(at, c.variable)
	}
}

func (l *lowerer) this(at ir.Span) ir.Value { return l.holder(at, l.class, false) }

// qualifier lowers what stands before a dot, where a name may be a class's.
func (l *lowerer) qualifier(n node) ir.Value {
	if l.namesClass(n) {
		return l.Identifier(l.at(n), n.Text())
	}
	return l.expression(n)
}

// namesClass reports whether a node is a simple name that means no variable or field.
func (l *lowerer) namesClass(n node) bool {
	name := n.Text()
	return n.Kind() == "identifier" && isCapitalized(name) && !l.isDeclared(name)
}

// fieldPlace resolves a chain of field accesses, which may start with a package.
func (l *lowerer) fieldPlace(n node) place {
	var chain []node
	for ; n.Kind() == "field_access"; n = n.Field("object") {
		chain = append(chain, n)
	}
	slices.Reverse(chain)
	object, chain := l.chainStart(n, chain)
	last := len(chain) - 1
	if last < 0 {
		return place{object: object}
	}
	for _, access := range chain[:last] {
		object = l.Load(l.at(access), object, access.Field("field").Text())
	}
	return place{at: l.at(chain[last]), object: object, field: chain[last].Field("field").Text()}
}

// chainStart lowers the value that a chain starts from, and returns the accesses that remain.
func (l *lowerer) chainStart(root node, chain []node) (ir.Value, []node) {
	at, first := l.at(root), chain[0].Field("field")
	if first.Kind() == "this" {
		return l.holder(l.at(chain[0]), l.classAt(l.typePath(root)), false), chain[1:]
	}
	if root.Kind() == "this" && l.class != nil {
		f := l.class.fieldByName[first.Text()]
		return l.holder(at, l.class, f != nil && f.static), chain
	}
	if root.Kind() == "identifier" && !isCapitalized(root.Text()) && !l.isDeclared(root.Text()) {
		names := []string{root.Text()}
		for i, access := range chain {
			name := access.Field("field").Text()
			names = append(names, name)
			if isCamelCaseType(name) || i > 0 && isCapitalized(name) {
				return l.pathValue(l.at(access), l.qualifiedPath(names)), chain[i+1:]
			}
		}
	}
	return l.qualifier(root), chain
}

// place is something that can be read and assigned: a variable, a field, an
// element, or with only an object, that value itself.
type place struct {
	at          ir.Span
	variable    ir.Var
	object, key ir.Value
	field       string
}

func (l *lowerer) place(n node) place {
	switch n.Kind() {
	case "identifier":
		return l.namePlace(n)
	case "field_access":
		return l.fieldPlace(n)
	case "array_access":
		array := l.expression(n.Field("array"))
		if key := l.expression(n.Field("index")); key != ir.None {
			return place{at: l.at(n), object: array, key: key}
		}
		return place{at: l.at(n), object: array, field: ir.Element}
	default:
		return place{object: l.expression(n)}
	}
}

func (l *lowerer) read(p place) ir.Value {
	switch {
	case p.variable != 0:
		return l.Get(p.at, p.variable)
	case p.field != "":
		return l.Load(p.at, p.object, p.field)
	case p.key != ir.None:
		return l.Index(p.at, p.object, p.key)
	default:
		return p.object
	}
}

func (l *lowerer) write(at ir.Span, p place, value ir.Value) {
	switch {
	case p.variable != 0:
		l.Set(p.variable, value)
	case p.field != "":
		l.Store(at, p.object, p.field, value)
	case p.key != ir.None:
		l.StoreIndex(at, p.object, p.key, value)
	}
}
