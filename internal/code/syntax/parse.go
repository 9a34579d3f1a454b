// Package syntax parses with tree-sitter and flattens the tree in C, because
// walking it through the Go binding costs as much as parsing.
package syntax

/*
#include <stdlib.h>
#include "flatten.h"
*/
import "C"

import (
	"errors"
	"fmt"
	"sync"
	"unsafe"

	sitter "github.com/tree-sitter/go-tree-sitter"

	"stile/internal/code/ir"
)

const (
	// MaxDepth is the deepest nesting of a tree that is lowered.
	MaxDepth = 3000

	maxParseSeconds = 10
	errorSymbol     = 0xFFFF
)

// ErrTooDeep is returned for a tree nested deeper than MaxDepth.
var ErrTooDeep = fmt.Errorf("nested more than %d levels deep", MaxDepth)

var useLibcAllocator = sync.OnceFunc(func() { C.flat_use_libc_allocator() })

// Grammar is a tree-sitter language, loaded when first used.
type Grammar struct {
	language func() unsafe.Pointer
	load     sync.Once
	kinds    []string
	fields   []string
}

// NewGrammar takes the Language function of a grammar's Go binding.
func NewGrammar(language func() unsafe.Pointer) *Grammar { return &Grammar{language: language} }

func (g *Grammar) loadNames() {
	useLibcAllocator()
	language := sitter.NewLanguage(g.language())
	for id := range language.NodeKindCount() {
		g.kinds = append(g.kinds, language.NodeKindForId(uint16(id)))
	}
	for id := range language.FieldCount() + 1 {
		g.fields = append(g.fields, language.FieldNameForId(uint16(id)))
	}
}

// Tree is a parsed file without its comments.
type Tree struct {
	grammar  *Grammar
	source   string
	nodes    []C.flat_node
	hasError bool
}

// Parse parses source, broken or not. Close the tree when it is lowered; text taken from it stays valid.
func (g *Grammar) Parse(source []byte) (*Tree, error) {
	g.load.Do(g.loadNames)
	text := string(source)
	flat := C.flat_parse(g.language(), (*C.char)(unsafe.Pointer(unsafe.StringData(text))), C.uint32_t(len(text)), MaxDepth, maxParseSeconds)
	if flat.status == C.FLAT_OK {
		return &Tree{g, text, unsafe.Slice(flat.nodes, flat.count), bool(flat.has_error)}, nil
	}
	C.free(unsafe.Pointer(flat.nodes))
	switch flat.status {
	case C.FLAT_TOO_DEEP:
		return nil, ErrTooDeep
	case C.FLAT_TOO_SLOW:
		return nil, fmt.Errorf("parsing took more than %d seconds", maxParseSeconds)
	default:
		return nil, errors.New("the parser gave up")
	}
}

// Close frees the tree's nodes.
func (t *Tree) Close() {
	C.free(unsafe.Pointer(unsafe.SliceData(t.nodes)))
	t.nodes = nil
}

// Root returns the node of the whole file.
func (t *Tree) Root() Node { return Node{t, 0} }

// Broken returns the outermost places that did not parse.
func (t *Tree) Broken() []ir.Span {
	var spans []ir.Span
	for i := 0; t.hasError && i < len(t.nodes); i++ {
		if raw := &t.nodes[i]; raw.symbol == errorSymbol || raw.flags&C.FLAT_MISSING != 0 {
			spans = append(spans, Node{t, uint32(i)}.Span())
			i = int(raw.next) - 1
		}
	}
	// A missing token that the grammar hides leaves no node behind.
	if t.hasError && spans == nil {
		return []ir.Span{t.Root().Span()}
	}
	return spans
}

func (t *Tree) named(i uint32) bool { return t.nodes[i].flags&C.FLAT_NAMED != 0 }
