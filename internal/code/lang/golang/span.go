package golang

import (
	"go/ast"
	"go/token"

	"stile/internal/code/ir"
)

// shortChain is the number of links up to which finding each one's start anew is cheaper than remembering it.
const shortChain = 32

func (l *lowerer) span(node ast.Node) ir.Span { return l.between(l.start(node), node.End()) }

// start is node.Pos(), which walks down a chain and so would be quadratic over its links.
func (l *lowerer) start(node ast.Node) token.Pos {
	if at, known := l.starts[node]; known {
		return at
	}
	first, links := node, 0
	for next := leftOperand(first); next != nil; next = leftOperand(first) {
		first, links = next, links+1
	}
	at := first.Pos()
	if links > shortChain {
		if l.starts == nil {
			l.starts = map[ast.Node]token.Pos{}
		}
		for link := node; link != first; link = leftOperand(link) {
			l.starts[link] = at
		}
	}
	return at
}

func leftOperand(node ast.Node) ast.Node {
	switch e := node.(type) {
	case *ast.SelectorExpr:
		return e.X
	case *ast.CallExpr:
		return e.Fun
	case *ast.IndexExpr:
		return e.X
	case *ast.SliceExpr:
		return e.X
	case *ast.TypeAssertExpr:
		return e.X
	default:
		return nil
	}
}

// between keeps a span inside the file: the parser invents positions for what is missing.
func (l *lowerer) between(from, to token.Pos) ir.Span {
	start := max(min(int(from)-origin, l.size-1), 0)
	end := min(max(int(to)-origin, start+1), l.size)
	return ir.Span{Start: uint32(start), End: uint32(end)}
}
