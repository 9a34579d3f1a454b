package javascript

import "stile/internal/code/ir"

// hoistVars declares what "var" declares anywhere in a function's statements.
func (l *lowerer) hoistVars(body node) {
	body.Walk(func(n node) bool {
		switch n.Kind() {
		case "variable_declaration":
			l.declareAll(n)
		case "for_in_statement":
			if n.Field("kind").Kind() == "var" {
				l.declarePattern(n.Field("left"))
			}
			return true
		case "statement_block", "if_statement", "else_clause", "for_statement", "while_statement", "do_statement",
			"try_statement", "catch_clause", "finally_clause", "switch_statement", "switch_body", "switch_case",
			"switch_default", "labeled_statement", "with_statement", "export_statement", "ERROR":
			return true
		}
		return false
	})
}

func (l *lowerer) declareAll(declaration node) {
	for declarator := range declaration.Children() {
		l.declarePattern(declarator.Field("name"))
	}
}

func (l *lowerer) declarePattern(pattern node) {
	boundNames(pattern, func(name string) { l.Declare(name) })
}

// boundNames visits the names that a pattern binds.
func boundNames(pattern node, visit func(string)) {
	switch pattern.Kind() {
	case "identifier", "shorthand_property_identifier_pattern":
		visit(pattern.Text())
	case "pair_pattern":
		boundNames(pattern.Field("value"), visit)
	case "assignment_pattern", "object_assignment_pattern", "rest_pattern":
		boundNames(pattern.Child(0), visit)
	case "object_pattern", "array_pattern":
		for part := range pattern.Children() {
			boundNames(part, visit)
		}
	}
}

// declared returns the declaration that a statement exports, or else the statement.
func declared(statement node) node {
	switch statement.Kind() {
	case "export_statement":
		return statement.Field("declaration")
	case "expression_statement":
		if inner := statement.Child(0); inner.Kind() == "internal_module" {
			return inner
		}
	}
	return statement
}

// hoist declares a block's names, and defines those that can be used above their declaration.
func (l *lowerer) hoist(block node) {
	var functions, types, prototypeChanges []node
	for statement := range block.Children() {
		switch n := declared(statement); n.Kind() {
		case "lexical_declaration", "using_declaration":
			l.declareAll(n)
		case "function_declaration", "generator_function_declaration":
			l.defined[l.Declare(declaredName(n))] = true
			functions = append(functions, n)
		case "class_declaration", "abstract_class_declaration", "enum_declaration", "internal_module", "module", "import_alias":
			l.Declare(declaredName(n))
		case "interface_declaration", "type_alias_declaration":
			types = append(types, n)
		case "import_statement":
			l.importStatement(n)
		case "expression_statement":
			if owner, _, _ := prototypeChange(n.Child(0)); owner.Kind() == "identifier" {
				prototypeChanges = append(prototypeChanges, n.Child(0))
			}
		}
	}
	l.declareTypes(types)
	l.findPrototypes(block, prototypeChanges)
	for _, n := range functions {
		name := declaredName(n)
		l.define(l.Lookup(name), n, name)
	}
}

// declaredName is the name that a declaration other than of variables adds to its block.
func declaredName(declaration node) string {
	name := declaration.Field("name")
	if !name.Exists() {
		name = declaration.Child(0)
	}
	if name.Kind() == "nested_identifier" {
		if names := dotted(name); names != nil {
			return names[0]
		}
	}
	return name.Text()
}

// define gives a declared variable its value.
func (l *lowerer) define(v ir.Var, value node, name string) {
	if p := l.prototypes[v]; p != nil && p.constructor == value {
		l.prototypeClass(v, p, name)
		return
	}
	l.Set(v, l.named(value, name))
}
