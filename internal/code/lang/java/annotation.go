package java

import "stile/internal/code/ir"

func isAnnotation(n node) bool {
	kind := n.Kind()
	return kind == "marker_annotation" || kind == "annotation"
}

func modifiersOf(declaration node) node {
	if first := declaration.Child(0); first.Kind() == "modifiers" {
		return first
	}
	return node{}
}

func hasModifier(declaration node, modifier string) bool {
	return modifiersOf(declaration).OfKind(modifier).Exists()
}

// annotationNamed returns a declaration's annotation of that simple name, if any.
func annotationNamed(declaration node, name string) node {
	for n := range modifiersOf(declaration).Children() {
		if simpleName(n.Field("name")) == name {
			return n
		}
	}
	return node{}
}

func (l *lowerer) annotations(declaration node) []ir.Annotation {
	var list []ir.Annotation
	for n := range modifiersOf(declaration).Children() {
		name := n.Field("name")
		if !isAnnotation(n) || name.Text() == "Override" {
			continue
		}
		annotation := ir.Annotation{Path: l.typePath(name)}
		for argument := range n.Field("arguments").Children() {
			annotation.Args = appendArguments(annotation.Args, "", argument)
		}
		list = append(list, annotation)
	}
	return list
}

func appendArguments(args []ir.AnnotationArg, name string, n node) []ir.AnnotationArg {
	switch n.Kind() {
	case "element_value_pair":
		return appendArguments(args, n.Field("key").Text(), n.Field("value"))
	case "element_value_array_initializer":
		for element := range n.Children() {
			args = appendArguments(args, name, element)
		}
		return args
	case "annotation", "marker_annotation":
		return args
	default:
		return append(args, ir.AnnotationArg{Name: name, Text: string(appendStaticText(nil, n))})
	}
}

// appendStaticText adds a literal's text, a reference's last name, or these in order where they are joined.
func appendStaticText(text []byte, n node) []byte {
	switch n.Kind() {
	case "string_literal":
		return append(text, stringText(n)...)
	case "binary_expression":
		return appendStaticText(appendStaticText(text, n.Field("left")), n.Field("right"))
	case "field_access":
		return append(text, simpleName(n)...)
	case "class_literal":
		return append(text, simpleName(n.Child(0))...)
	default:
		return append(text, n.Text()...)
	}
}
