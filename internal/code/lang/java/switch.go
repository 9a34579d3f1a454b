package java

import "stile/internal/code/ir"

// yieldTarget names a switch expression for the jump that a yield makes.
const yieldTarget = "(switch)"

func (l *lowerer) switchValue(n node) ir.Value {
	outer, result := l.switchResult, l.Temp()
	l.switchResult = result
	l.switchOver(n, true)
	l.switchResult = outer
	return l.Get(l.at(n), result)
}

func (l *lowerer) yield(n node) {
	if value := l.expression(n); l.switchResult != 0 {
		l.Set(l.switchResult, value)
		l.Break(yieldTarget)
	}
}

func (l *lowerer) switchOver(n node, yields bool) {
	subject := l.expression(n.Field("condition"))
	var cases []ir.Case
	for _, arm := range contents(n.Field("body")) {
		cases = append(cases, l.switchCase(arm, subject, yields))
	}
	name := ""
	if yields {
		name = yieldTarget
	}
	l.scoped(func() { l.Switch(name, true, cases) })
}

// binding is a pattern's variable.
type binding struct {
	name     string
	variable ir.Var
}

func (l *lowerer) switchCase(arm node, subject ir.Value, yields bool) ir.Case {
	// All tests are lowered before the first body, so a body binds its pattern's variables again.
	var bound []binding
	isRule := arm.Kind() == "switch_rule"
	c := ir.Case{FallsThrough: !isRule}
	if tests, guard, isDefault := labelsOf(arm); !isDefault {
		c.Test = func() (matched ir.Value) {
			l.scoped(func() {
				matched = l.anyLabel(subject, tests, &bound)
				if guard.Exists() {
					matched = l.And(matched, func() ir.Value { return l.expression(guard.Child(0)) })
				}
			})
			return matched
		}
	}
	c.Body = func() {
		if len(bound) > 0 {
			l.PushScope()
			defer l.PopScope()
		}
		for _, b := range bound {
			l.Bind(b.name, b.variable)
		}
		l.caseBody(arm, yields && isRule)
	}
	return c
}

func (l *lowerer) caseBody(arm node, yieldsExpression bool) {
	for n := range arm.Children() {
		switch kind := n.Kind(); {
		case kind == "switch_label":
		case kind == "expression_statement" && yieldsExpression:
			l.Set(l.switchResult, l.expression(n.Child(0)))
		default:
			l.statement(n)
		}
	}
}

// labelsOf returns the constants and patterns of an arm, and its "when" clause.
func labelsOf(arm node) (tests []node, guard node, isDefault bool) {
	for label := range arm.Children() {
		if label.Kind() != "switch_label" {
			break
		}
		for n := range label.All() {
			switch {
			case n.Text() == "default":
				isDefault = true
			case n.Kind() == "guard":
				guard = n
			case n.IsNamed():
				tests = append(tests, n)
			}
		}
	}
	return tests, guard, isDefault
}

func (l *lowerer) anyLabel(subject ir.Value, labels []node, bound *[]binding) ir.Value {
	matched := ir.None
	for i, label := range labels {
		test := func() ir.Value {
			if label.Kind() == "pattern" {
				l.pattern(label.Child(0), subject, bound)
				return l.someNumber(l.at(label), subject)
			}
			return l.equals(l.at(label), subject, label)
		}
		if i == 0 {
			matched = test()
		} else {
			matched = l.Or(matched, test)
		}
	}
	return matched
}

func (l *lowerer) instanceOf(n node) ir.Value {
	subject := l.expression(n.Field("left"))
	if name := n.Field("name"); name.Exists() {
		l.patternVariable(n.Field("right"), name, subject)
	}
	l.pattern(n.Field("pattern"), subject, new([]binding))
	return l.someNumber(l.at(n), subject)
}

// pattern declares and sets the variables of a pattern, and adds them to bound.
func (l *lowerer) pattern(n node, subject ir.Value, bound *[]binding) {
	switch n.Kind() {
	case "type_pattern", "record_pattern_component":
		if name := n.Child(1); name.Exists() {
			*bound = append(*bound, binding{name.Text(), l.patternVariable(n.Child(0), name, subject)})
		}
	case "record_pattern":
		var components []*field
		if record := l.classAt(l.typePath(n.Child(0))); record != nil {
			components = record.components()
		}
		for part := range n.OfKind("record_pattern_body").Children() {
			if len(components) == 0 {
				// The names of another file's components are unknown, so each stands for the whole.
				l.pattern(part, l.Opaque(l.at(part), subject), bound)
				continue
			}
			l.pattern(part, l.Load(l.at(part), subject, components[0].name), bound)
			components = components[1:]
		}
	}
}

func (l *lowerer) patternVariable(typeNode, name node, subject ir.Value) ir.Var {
	t := l.typeOf(typeNode)
	v := l.local(name.Text(), t)
	l.Set(v, l.Cast(l.at(name), subject, t))
	return v
}
