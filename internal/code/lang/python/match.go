package python

import "stile/internal/code/ir"

func (l *lowerer) matchStatement(n node) {
	var values []ir.Arg
	for child := range n.Children() {
		if child.FieldName() == "subject" {
			values = append(values, ir.Arg{Value: l.expression(child)})
		}
	}
	var value ir.Value
	if len(values) == 1 {
		value = values[0].Value
	} else {
		value = l.Alloc(n.Span(), ir.List, nil, values...)
	}
	var cases []ir.Case
	for clause := range n.Field("body").Children() {
		cases = append(cases, ir.Case{
			Test: func() ir.Value { return l.caseTest(clause, value) },
			Body: func() { l.arm(clause) },
		})
	}
	l.Switch("", false, cases)
}

func (l *lowerer) caseTest(clause node, value ir.Value) ir.Value {
	patterns := childrenOfKind(clause, "case_pattern")
	matches := ir.None
	if len(patterns) == 1 && !clause.OfKind(",").Exists() {
		matches = l.pattern(patterns[0], value)
	} else {
		l.sequencePattern(patterns, value)
	}
	if guard := clause.Field("guard"); guard.Exists() {
		return l.And(matches, l.later(guard.Child(0)))
	}
	return matches
}

// pattern binds a pattern's names and returns whether it matches, or None where that is open.
func (l *lowerer) pattern(n node, value ir.Value) ir.Value {
	switch n.Kind() {
	case "":
		return l.Const(ir.Bool, "true")
	case "case_pattern", "splat_pattern":
		if n.OfKind("-").Exists() {
			return ir.None
		}
		return l.pattern(n.Child(0), value)
	case "identifier":
		l.capture(n, value)
		return l.Const(ir.Bool, "true")
	case "as_pattern":
		l.capture(n.Child(1), value)
		return l.pattern(n.Child(0), value)
	case "dotted_name":
		if !n.Child(1).Exists() {
			return l.pattern(n.Child(0), value)
		}
		return l.Operator(n.Span(), ir.Equal, value, l.dottedValue(n))
	case "union_pattern":
		return l.unionPattern(n, value)
	case "list_pattern", "tuple_pattern":
		if isParenthesized(n) {
			return l.pattern(n.Child(0), value)
		}
		l.sequencePattern(childrenOfKind(n, "case_pattern"), value)
	case "dict_pattern":
		l.mappingPattern(n, value)
	case "class_pattern":
		l.classPattern(n, value)
	default:
		return l.Operator(n.Span(), ir.Equal, value, l.expression(n))
	}
	return ir.None
}

// capture binds a name of a pattern. These are not hoisted, so it declares the name too.
func (l *lowerer) capture(name node, value ir.Value) {
	if l.class == nil {
		l.declare(name.Text())
	}
	l.write(name.Span(), name.Text(), value)
}

func (l *lowerer) dottedValue(n node) ir.Value {
	value := ir.None
	for part := range n.Children() {
		if value == ir.None {
			value = l.read(part)
		} else {
			value = l.Load(n.Span(), value, part.Text())
		}
	}
	return value
}

func (l *lowerer) unionPattern(n node, value ir.Value) ir.Value {
	if n.OfKind("-").Exists() || n.OfKind("_").Exists() {
		return ir.None
	}
	matches, first := ir.None, true
	for option := range n.Children() {
		if first {
			matches, first = l.pattern(option, value), false
		} else {
			matches = l.Or(matches, func() ir.Value { return l.pattern(option, value) })
		}
	}
	return matches
}

func (l *lowerer) sequencePattern(parts []node, value ir.Value) {
	l.unpack(parts, value, func(part node, item ir.Value) { l.pattern(part, item) })
}

func (l *lowerer) mappingPattern(n node, value ir.Value) {
	key := ir.None
	for child := range n.Children() {
		switch child.FieldName() {
		case "key":
			key = l.expression(child)
		case "value":
			l.pattern(child, l.Index(child.Span(), value, key))
		default:
			l.pattern(child, value)
		}
	}
}

// classPattern gives a positional part the whole value: only the class knows which field it takes.
func (l *lowerer) classPattern(n node, value ir.Value) {
	for _, part := range childrenOfKind(n, "case_pattern") {
		if keyword := part.Child(0); keyword.Kind() == "keyword_pattern" {
			l.pattern(keyword.Child(1), l.Load(keyword.Span(), value, keyword.Child(0).Text()))
		} else {
			l.pattern(part, l.Opaque(part.Span(), value))
		}
	}
}
