// Package javascript is the front end for JavaScript and TypeScript, JSX included.
package javascript

import (
	"path"
	"slices"
	"strings"

	"stile/internal/code/ir"
	"stile/internal/code/lang"
)

// extensions are those of source files, in the order in which an import tries them.
var extensions = []string{".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs"}

// Language implements lang.Language. A file's scope is its path.
type Language struct{}

// Name is the language as rules name it.
func (Language) Name() string { return "javascript" }

// Role tells sources and the manifests that direct imports from other files.
func (Language) Role(file string) lang.Role {
	switch {
	case slices.Contains(extensions, extension(file)):
		return lang.Source
	case isManifest(file):
		return lang.Manifest
	default:
		return lang.Unrelated
	}
}

// Lower turns a source file into IR, or a manifest into links.
func (Language) Lower(file string, source []byte) (*ir.File, error) {
	if isManifest(file) {
		return lowerManifest(file, source)
	}
	b := ir.NewBuilder(file, file)
	b.File.Module = strings.ReplaceAll(strings.TrimSuffix(stem(file), "/index"), "/", ".")
	if isDeclarations(file) {
		return b.Finish(), nil
	}
	tree, err := parse(file, source)
	if err != nil {
		return nil, err
	}
	defer tree.Close()
	b.File.Broken = tree.Broken()
	return lowerProgram(b, tree.Root()), nil
}

func extension(file string) string { return strings.ToLower(path.Ext(file)) }

func stem(file string) string { return strings.TrimSuffix(file, path.Ext(file)) }

// isDeclarations reports a file such as "x.d.ts", which holds no code.
func isDeclarations(file string) bool {
	return extension(stem(file)) == ".d" && strings.HasSuffix(extension(file), "ts")
}
