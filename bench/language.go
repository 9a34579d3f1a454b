package main

import (
	"path"
	"slices"
	"strings"
	"unsafe"

	golang "github.com/tree-sitter/tree-sitter-go/bindings/go"
	java "github.com/tree-sitter/tree-sitter-java/bindings/go"
	javascript "github.com/tree-sitter/tree-sitter-javascript/bindings/go"
	python "github.com/tree-sitter/tree-sitter-python/bindings/go"
	typescript "github.com/tree-sitter/tree-sitter-typescript/bindings/go"
)

// language is what the benchmarks know of one grammar's files.
type language struct {
	extensions []string
	grammar    func() unsafe.Pointer
	// semgrepFolders hold the Semgrep rules that apply to it.
	semgrepFolders []string
	// functionQuery captures a function's @parameter and its @first statement.
	functionQuery string
	// plain and flawed are statements, as formats of a parameter's name and a number.
	plain, flawed string
	// flawedImport is the declaration that flawed needs after the package clause.
	flawedImport string
}

var languages = []language{
	{
		extensions: []string{".py", ".pyi", ".pyw"}, grammar: python.Language, semgrepFolders: []string{"python"},
		functionQuery: `(function_definition
			parameters: (parameters [(identifier) @parameter (typed_parameter (identifier) @parameter)])
			body: (block . (_) @first) (#not-any-of? @parameter "self" "cls"))`,
		plain: `print(%s, %d)`, flawed: `eval(%s + "%d")`,
	},
	script(javascript.Language, `(identifier) @parameter`, ".js", ".jsx", ".mjs", ".cjs"),
	script(typescript.LanguageTypescript, typedParameter, ".ts", ".mts", ".cts"),
	script(typescript.LanguageTSX, typedParameter, ".tsx"),
	{
		extensions: []string{".go"}, grammar: golang.Language, semgrepFolders: []string{"go"},
		functionQuery: `(_ parameters: (parameter_list (parameter_declaration name: (identifier) @parameter type: (_) @type))
			body: (block (statement_list . (_) @first)) (#eq? @type "string") (#not-eq? @parameter "_"))`,
		plain: `println(%s, %d)`, flawed: `shell.Command("sh", "-c", %s+"%d").Run()`, flawedImport: `import shell "os/exec"`,
	},
	{
		extensions: []string{".java"}, grammar: java.Language, semgrepFolders: []string{"java"},
		functionQuery: `(method_declaration
			parameters: (formal_parameters (formal_parameter name: (identifier) @parameter)) body: (block . (_) @first))`,
		plain: `System.out.println(%s + "%d");`, flawed: `Runtime.getRuntime().exec(%s + "%d");`,
	},
}

const typedParameter = `(required_parameter pattern: (identifier) @parameter)`

func script(grammar func() unsafe.Pointer, parameter string, extensions ...string) language {
	return language{
		extensions: extensions, grammar: grammar, semgrepFolders: []string{"javascript", "typescript"},
		functionQuery: `(_ parameters: (formal_parameters ` + parameter + `) body: (statement_block . (_) @first))`,
		plain:         `console.log(%s, %d);`, flawed: `eval(%s + "%d");`,
	}
}

func languageOf(file string) (language, bool) {
	extension := strings.ToLower(path.Ext(file))
	for _, l := range languages {
		if slices.Contains(l.extensions, extension) {
			return l, true
		}
	}
	return language{}, false
}
