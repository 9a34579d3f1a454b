package syntax

import (
	"iter"

	"stile/internal/code/ir"
)

// Node is a node of a Tree. The zero Node stands for an absent one: it has no
// kind, text or children, so broken code needs no checks along the way.
type Node struct {
	tree  *Tree
	index uint32
}

// Exists reports whether the node is present.
func (n Node) Exists() bool { return n.tree != nil }

// Kind is the grammar's name for the node, a token's own text, or "ERROR".
func (n Node) Kind() string {
	if n.tree == nil {
		return ""
	}
	if symbol := n.tree.nodes[n.index].symbol; symbol != errorSymbol {
		return n.tree.grammar.kinds[symbol]
	}
	return "ERROR"
}

// FieldName is the field of its parent that the node fills, if any.
func (n Node) FieldName() string {
	if n.tree == nil {
		return ""
	}
	return n.tree.grammar.fields[n.tree.nodes[n.index].field]
}

// IsNamed tells a grammar rule from a literal token.
func (n Node) IsNamed() bool { return n.tree != nil && n.tree.named(n.index) }

// Span is where the node lies in the source.
func (n Node) Span() ir.Span {
	if n.tree == nil {
		return ir.Span{}
	}
	raw := &n.tree.nodes[n.index]
	return ir.Span{Start: uint32(raw.start), End: uint32(raw.end)}
}

// Text is the node's source. It allocates nothing.
func (n Node) Text() string {
	if n.tree == nil {
		return ""
	}
	span := n.Span()
	return n.tree.source[span.Start:span.End]
}

func (n Node) end() uint32 {
	if n.tree == nil {
		return 0
	}
	return uint32(n.tree.nodes[n.index].next)
}

// All yields the children, tokens included.
func (n Node) All() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for i, end := n.index+1, n.end(); i < end && yield(Node{n.tree, i}); {
			i = uint32(n.tree.nodes[i].next)
		}
	}
}

// Children yields the named children.
func (n Node) Children() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for i, end := n.index+1, n.end(); i < end; i = uint32(n.tree.nodes[i].next) {
			if n.tree.named(i) && !yield(Node{n.tree, i}) {
				return
			}
		}
	}
}

// Walk visits the named nodes below n in document order, and skips what lies
// below one for which visit returns false.
func (n Node) Walk(visit func(Node) bool) {
	for i, end := n.index+1, n.end(); i < end; {
		if n.tree.named(i) && visit(Node{n.tree, i}) {
			i++
		} else {
			i = uint32(n.tree.nodes[i].next)
		}
	}
}

// Child returns the named child at a position.
func (n Node) Child(position int) Node {
	for child := range n.Children() {
		if position == 0 {
			return child
		}
		position--
	}
	return Node{}
}

// LastChild returns the last named child.
func (n Node) LastChild() (last Node) {
	for child := range n.Children() {
		last = child
	}
	return last
}

// Field returns the first child that fills a field.
func (n Node) Field(name string) Node {
	for child := range n.All() {
		if child.FieldName() == name {
			return child
		}
	}
	return Node{}
}

// OfKind returns the first child of a kind, which may be a token such as "static".
func (n Node) OfKind(kind string) Node {
	for child := range n.All() {
		if child.Kind() == kind {
			return child
		}
	}
	return Node{}
}
