// Package lang is the contract between the engine and a language's front end.
// Each language lives in a package below this one.
package lang

import "stile/internal/code/ir"

// Language lowers one language's files and links their imports.
// Its methods are pure, and safe to call from several goroutines.
type Language interface {
	// Name is the language as rules name it.
	Name() string

	// Role says what the file at a slash-separated path is to this language.
	// It is asked about every path of a tree, so it must be cheap.
	Role(path string) Role

	// Lower turns a source file into IR, or a manifest into Links. The source
	// is UTF-8 with no byte-order mark. Broken code is lowered as far as it
	// parses; an error means that nothing of the file could be read.
	Lower(path string, source []byte) (*ir.File, error)

	// Locate returns the links that a source file offers by its path alone.
	// A file that is left out as a test, or as vendored or generated code, is
	// analysed after all if resolving an analysed file's Imports finds one of them.
	Locate(path string) []ir.Link

	// Resolve returns the Scope that an import in the file from names. If it
	// is not the project's own, it returns the library's API path and false.
	Resolve(links Links, from, specifier string) (name string, own bool)

	// Submodule returns the scope that is reached as a member of another, where
	// a language lets a package's modules be used without importing each.
	Submodule(links Links, scope, name string) (string, bool)
}

// Role is what a file is to a language.
type Role uint8

// The roles.
const (
	Unrelated Role = iota
	Source
	Manifest // read only for its Links, such as go.mod
)

// Links finds what the files of one language offer. Every look-up is recorded,
// so that a file is analysed again when an answer that it relied on changes.
type Links interface {
	// Find returns the offers of a key, ordered by path.
	Find(key string) []Offer
}

// Offer is a link's value and the file that offers it.
type Offer struct{ Path, Value string }

// Nearest returns the offer whose file shares the most leading folders with
// from, and of those the shallowest. It is how a name that several projects in
// one tree define is told apart.
func Nearest(offers []Offer, from string) (Offer, bool) {
	var best Offer
	bestShared := -1
	for _, offer := range offers {
		shared := Closeness(offer.Path, from)
		if shared > bestShared || shared == bestShared && len(offer.Path) < len(best.Path) {
			best, bestShared = offer, shared
		}
	}
	return best, bestShared >= 0
}

// Closeness counts the leading path segments that two files share.
func Closeness(a, b string) int {
	shared := 0
	for i := 0; i < len(a) && i < len(b) && a[i] == b[i]; i++ {
		if a[i] == '/' {
			shared++
		}
	}
	if a == b {
		shared++
	}
	return shared
}
