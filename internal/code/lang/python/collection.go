package python

import "stile/internal/code/ir"

func (l *lowerer) dictionary(n node) ir.Value {
	type entry struct {
		at         ir.Span
		key, value ir.Value
	}
	var fields []ir.Arg
	var computed []entry
	for child := range n.Children() {
		if child.Kind() != "pair" {
			fields = append(fields, ir.Arg{Spread: ir.SpreadFields, Value: l.expression(child)})
			continue
		}
		key, value := child.Field("key"), child.Field("value")
		if name, ok := constantText(key); ok && name != "" {
			fields = append(fields, ir.Arg{Name: name, Value: l.expression(value)})
		} else {
			computed = append(computed, entry{child.Span(), l.expression(key), l.expression(value)})
		}
	}
	object := l.Alloc(n.Span(), ir.Object, nil, fields...)
	if computed == nil {
		return object
	}
	result := l.Temp()
	l.Set(result, object)
	for _, e := range computed {
		l.StoreIndex(e.at, l.Get(e.at, result), e.key, e.value)
	}
	return l.Get(n.Span(), result)
}

func (l *lowerer) comprehension(n node) ir.Value {
	at, body, shape := n.Span(), n.Field("body"), ir.List
	if body.Kind() == "pair" {
		shape = ir.Object
	}
	result := l.Temp()
	l.Set(result, l.Alloc(at, shape, nil))

	var clauses []node
	for child := range n.Children() {
		if kind := child.Kind(); kind == "for_in_clause" || kind == "if_clause" {
			clauses = append(clauses, child)
		}
	}
	// Its variables are its own, even in a class body.
	class := l.class
	l.class = nil
	l.PushScope()
	l.clauses(clauses, func() {
		if shape == ir.Object {
			key, value := l.expression(body.Field("key")), l.expression(body.Field("value"))
			l.StoreIndex(at, l.Get(at, result), key, value)
			return
		}
		value := l.expression(body)
		l.Store(at, l.Get(at, result), ir.Element, value)
	})
	l.PopScope()
	l.class = class
	return l.Get(at, result)
}

func (l *lowerer) clauses(clauses []node, body func()) {
	if len(clauses) == 0 {
		body()
		return
	}
	clause, rest := clauses[0], func() { l.clauses(clauses[1:], body) }
	if clause.Kind() == "if_clause" {
		l.If(l.expression(clause.Child(0)), rest, nil)
		return
	}
	// The collection is evaluated before the target hides any name in it.
	target, collection := clause.Field("left"), clause.Field("right")
	l.forEach(collection, func(item ir.Value) {
		eachTarget(target, func(name string) { l.Declare(name) })
		l.assign(target.Span(), target, item)
		rest()
	}, nil)
}
