package scan

import (
	"bytes"
	"path"
	"slices"
	"strings"
	"sync"
)

// otherLanguages names, by extension, the source that no check reads.
var otherLanguages = sync.OnceValue(func() map[string]string {
	byExtension := map[string]string{}
	for language, extensions := range map[string]string{
		"Apex": "cls trigger", "Astro": "astro", "batch": "bat cmd", "C": "c h", "C#": "cs", "C++": "cc cpp cxx hh hpp hxx",
		"Clojure": "clj cljs cljc", "CoffeeScript": "coffee", "ColdFusion": "cfm cfc", "Crystal": "cr", "Cython": "pyx",
		"Dart": "dart", "Elixir": "ex exs", "Elm": "elm", "Erlang": "erl", "F#": "fs fsx", "Groovy": "groovy",
		"Haskell": "hs", "Julia": "jl", "Jupyter notebook": "ipynb", "Kotlin": "kt kts", "Lua": "lua", "Nim": "nim",
		"Objective-C": "m mm", "OCaml": "ml", "Perl": "pl pm cgi", "PHP": "php phtml", "PowerShell": "ps1 psm1",
		"R": "r", "Ruby": "rb rake", "Rust": "rs", "Scala": "scala", "shell": "sh bash zsh ksh fish", "Solidity": "sol",
		"Svelte": "svelte", "Swift": "swift", "Tcl": "tcl", "Visual Basic": "vb vbs", "Vue": "vue", "Zig": "zig",
		"template": "asp aspx cshtml razor eex heex ejs erb ftl ftlh gohtml gotmpl haml handlebars hbs j2 jade jinja jinja2 " +
			"jsp jspx liquid mako mustache njk pug slim templ tmpl tpl twig vm",
	} {
		for extension := range strings.FieldsSeq(extensions) {
			byExtension["."+extension] = language
		}
	}
	return byExtension
})

func isMarkup(extension string) bool {
	return extension == ".html" || extension == ".htm" || extension == ".xhtml"
}

// mayBeOtherSource reports whether a file that the engine does not read could be source, going by its name.
func mayBeOtherSource(file string) bool {
	extension := strings.ToLower(path.Ext(file))
	return extension == "" || isMarkup(extension) || otherLanguages()[extension] != ""
}

// unsupported says why a file is source that no check reads, or returns "" for data, prose and images.
func unsupported(file string, content func() []byte) string {
	extension := strings.ToLower(path.Ext(file))
	switch language := otherLanguages()[extension]; {
	case language != "":
		return "unsupported language: " + language
	case extension == "" && bytes.HasPrefix(content(), []byte("#!")):
		return "a script with no file extension"
	case isMarkup(extension) && holdsCode(content()):
		return "unsupported language: HTML with scripts or template code"
	}
	return ""
}

func holdsCode(markup []byte) bool {
	lower := bytes.ToLower(markup)
	return slices.ContainsFunc([]string{"<script>", "<script type", "<script nonce", "{{", "{%", "<%", "<?php", "${", "#{", " th:"}, func(mark string) bool {
		return bytes.Contains(lower, []byte(mark))
	})
}
