package main

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"sync"

	sitter "github.com/tree-sitter/go-tree-sitter"
)

// site is a place at the top of a function where a statement can use one of its parameters.
type site struct {
	file     string
	language language
	source   []byte
	// The function's first statement starts at offset, after only indent on its line.
	offset    int
	indent    []byte
	parameter string
}

// findSite returns the first site in a source file, or nil if it has none.
func findSite(file string, source []byte) (*site, error) {
	l, _ := languageOf(file)
	grammar := sitter.NewLanguage(l.grammar())
	query, queryErr := sitter.NewQuery(grammar, l.functionQuery)
	if queryErr != nil {
		return nil, queryErr
	}
	defer query.Close()
	parser := sitter.NewParser()
	defer parser.Close()
	if err := parser.SetLanguage(grammar); err != nil {
		return nil, err
	}
	tree := parser.Parse(source, nil)
	defer tree.Close()
	cursor := sitter.NewQueryCursor()
	defer cursor.Close()

	parameter, _ := query.CaptureIndexForName("parameter")
	first, _ := query.CaptureIndexForName("first")
	matches := cursor.Matches(query, tree.RootNode(), source)
	for match := matches.Next(); match != nil; match = matches.Next() {
		statement := match.NodesForCaptureIndex(first)[0]
		offset := int(statement.StartByte())
		indent := source[offset-int(statement.StartPosition().Column) : offset]
		if len(bytes.TrimSpace(indent)) == 0 {
			return &site{file, l, source, offset, indent, match.NodesForCaptureIndex(parameter)[0].Utf8Text(source)}, nil
		}
	}
	return nil, nil
}

var packageClause = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^package .*\n`) })

// edited returns the source with one more statement. Each serial gives content that no cache has seen.
func (s *site) edited(flawed bool, serial int) []byte {
	head, format := s.source[:s.offset], s.language.plain
	if flawed {
		format = s.language.flawed
		if s.language.flawedImport != "" {
			head = packageClause().ReplaceAll(head, []byte("${0}"+s.language.flawedImport+"\n"))
		}
	}
	return slices.Concat(head, fmt.Appendf(nil, format+"\n", s.parameter, serial), s.indent, s.source[s.offset:])
}
