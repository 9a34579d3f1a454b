package javascript

import (
	"strings"

	"stile/internal/code/ir"
)

// prototype is a class written as a function and assignments to its prototype.
type prototype struct {
	constructor node
	base        node
	methods     []method
}

type method struct {
	name       string
	definition node
}

// prototypeOwner returns F for "F.prototype".
func prototypeOwner(n node) node {
	if n.Kind() == "member_expression" && n.Field("property").Text() == "prototype" {
		return n.Field("object")
	}
	return node{}
}

// findPrototypes gathers what a block adds to the prototypes of its functions.
func (l *lowerer) findPrototypes(block node, changes []node) {
	if len(changes) == 0 {
		return
	}
	constructors := plainFunctions(block)
	for _, n := range changes {
		owner, base, methods := prototypeChange(n)
		constructor, v := constructors[owner.Text()], l.Lookup(owner.Text())
		if !constructor.Exists() || v == 0 {
			continue
		}
		if l.prototypes[v] == nil {
			l.prototypes[v] = &prototype{constructor: constructor}
		}
		p := l.prototypes[v]
		p.methods = append(p.methods, methods...)
		if base.Exists() {
			p.base = base
		}
		if len(methods) > 0 {
			l.absorbed[n] = true
		}
	}
}

// prototypeChange tells whose prototype an expression gives a base or methods.
func prototypeChange(n node) (owner, base node, methods []method) {
	if n.Kind() == "call_expression" {
		callee, first, second := n.Field("function").Text(), n.Field("arguments").Child(0), n.Field("arguments").Child(1)
		switch {
		case callee == "inherits" || strings.HasSuffix(callee, ".inherits"):
			return first, second, nil
		case callee == "Object.setPrototypeOf":
			return prototypeOwner(first), prototypeOwner(second), nil
		case callee == "Object.assign":
			return prototypeOwner(first), node{}, methodsOf(second)
		}
	}
	if n.Kind() != "assignment_expression" {
		return node{}, node{}, nil
	}
	left, right := n.Field("left"), n.Field("right")
	if owner = prototypeOwner(left); owner.Exists() {
		if right.Kind() == "new_expression" {
			return owner, right.Field("constructor"), nil
		}
		return owner, prototypeOwner(right.Field("arguments").Child(0)), methodsOf(right)
	}
	if name, ok := memberName(left); ok && isFunction(right) {
		return prototypeOwner(left.Field("object")), node{}, []method{{name, right}}
	}
	return node{}, node{}, nil
}

func methodsOf(object node) []method {
	if object.Kind() != "object" {
		return nil
	}
	var methods []method
	for member := range object.Children() {
		if value := member.Field("value"); isFunction(value) {
			methods = append(methods, method{propertyName(propertyKey(member)), value})
		} else if member.Kind() == "method_definition" {
			methods = append(methods, method{propertyName(propertyKey(member)), member})
		}
	}
	return methods
}

// plainFunctions returns the functions that a block declares and "new" can construct.
func plainFunctions(block node) map[string]node {
	functions := map[string]node{}
	for statement := range block.Children() {
		switch n := declared(statement); n.Kind() {
		case "function_declaration":
			functions[declaredName(n)] = n
		case "variable_declaration", "lexical_declaration":
			for declarator := range n.Children() {
				if value := declarator.Field("value"); value.Kind() == "function_expression" {
					functions[declarator.Field("name").Text()] = value
				}
			}
		}
	}
	return functions
}

func (l *lowerer) prototypeClass(v ir.Var, p *prototype, name string) {
	class := &ir.Class{Name: name}
	if names := dotted(p.base); names != nil {
		class.Bases = []ir.Path{l.PathOf(names...)}
	}
	l.Set(v, l.Class(class))
	outer := l.fn
	l.fn.base = p.base.Text()
	l.function(p.constructor, &ir.Func{Name: ir.Constructor, Class: class}, v)
	l.fn = outer
	for _, m := range p.methods {
		l.function(m.definition, &ir.Func{Name: m.name, Class: class, Flags: modifiers(m.definition)}, v)
	}
}
