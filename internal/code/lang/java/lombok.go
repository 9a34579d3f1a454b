package java

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"stile/internal/code/ir"
)

// hasLombok reports whether a declaration has one of Lombok's annotations of these names.
func (l *lowerer) hasLombok(declaration node, names ...string) bool {
	return l.usesLombok && slices.ContainsFunc(names, func(name string) bool { return annotationNamed(declaration, name).Exists() })
}

func (l *lowerer) lombokMembers(c *class) {
	l.lombokAccessors(c)
	l.lombokConstructors(c)
	if l.hasLombok(c.declaration, "Builder", "SuperBuilder") {
		l.lombokBuilder(c)
	}
}

func (l *lowerer) lombokAccessors(c *class) {
	getAll, setAll := l.hasLombok(c.declaration, "Data", "Value", "Getter"), l.hasLombok(c.declaration, "Data", "Setter")
	fluent := strings.Contains(annotationNamed(c.declaration, "Accessors").Text(), "fluent")
	for _, f := range c.fields {
		getter, setter := f.name, f.name
		if !fluent {
			getter, setter = beanNames(f)
		}
		if getAll && !f.static || l.hasLombok(f.declaration, "Getter") {
			l.generateGetter(getter, f)
		}
		if setAll && !f.static && !hasModifier(f.declaration, "final") || l.hasLombok(f.declaration, "Setter") {
			l.generateSetter(setter, f)
		}
	}
}

func beanNames(f *field) (getter, setter string) {
	first, size := utf8.DecodeRuneInString(f.name)
	property := string(unicode.ToUpper(first)) + f.name[size:]
	if f.declaration.Field("type").Kind() != "boolean_type" {
		return "get" + property, "set" + property
	}
	if hasVerb(f.name, "is") {
		property = f.name[len("is"):]
	}
	return "is" + property, "set" + property
}

// hasVerb reports whether a camel-case name has more words after verb.
func hasVerb(name, verb string) bool {
	rest, ok := strings.CutPrefix(name, verb)
	return ok && isCapitalized(rest)
}

func (l *lowerer) lombokConstructors(c *class) {
	var all, required []*field
	for _, f := range c.components() {
		final, set := hasModifier(f.declaration, "final"), f.declarator.Field("value").Exists()
		if !final || !set {
			all = append(all, f)
		}
		if !set && (final || l.hasLombok(f.declaration, "NonNull")) {
			required = append(required, f)
		}
	}
	implied := len(c.constructors) == 0
	if l.hasLombok(c.declaration, "AllArgsConstructor") || implied && l.hasLombok(c.declaration, "Value", "Builder") {
		l.generateConstructor(all)
	}
	if l.hasLombok(c.declaration, "RequiredArgsConstructor") || len(c.constructors) == 0 && len(required) > 0 && l.hasLombok(c.declaration, "Data") {
		l.generateConstructor(required)
	}
	if l.hasLombok(c.declaration, "NoArgsConstructor") {
		l.generateConstructor(nil)
	}
}

// lombokBuilder adds builder() and the class that it returns.
func (l *lowerer) lombokBuilder(c *class) {
	name := c.name + "Builder"
	builder := c.nestedByName[name]
	if builder == nil {
		builder = l.newClass(name, c)
	}
	at, fields := l.at(c.declaration.Field("name")), c.components()
	l.generate(&ir.Func{Name: "builder", Flags: ir.Static, Span: at, Result: l.typeOfClass(builder)}, 0, func() ir.Value {
		return l.New(at, l.Get(at, builder.variable))
	})
	l.inside(builder, func() {
		for _, f := range fields {
			builder.Fields = append(builder.Fields, ir.Field{Name: f.name, Type: f.typ})
			l.generateSetter(f.name, f)
		}
		l.generate(&ir.Func{Name: "build", Flags: instanceMethod, Span: at, Result: l.typeOfClass(c)}, 0, func() ir.Value {
			values := make([]ir.Arg, len(fields))
			for i, f := range fields {
				values[i] = ir.Arg{Name: f.name, Value: l.Load(at, l.this(at), f.name)}
			}
			return l.Alloc(at, ir.Object, l.typeOfClass(c), values...)
		})
	})
}
