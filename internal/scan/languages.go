package scan

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"stile/internal/code"
	"stile/internal/config"
	"stile/internal/deps/manifest"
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
		"Svelte": "svelte", "Swift": "swift", "Tcl": "tcl", "Visual Basic": "vb vbs", "Vue": "vue", "WSGI script": "wsgi", "Zig": "zig",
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

// unsupported says why a file is source that the engine does not read, or returns "" for data, prose and
// images. Where the name does not tell, it has ask put a question to the file's text.
func unsupported(file string, ask func(question) string) string {
	extension := strings.ToLower(path.Ext(file))
	if language := otherLanguages()[extension]; language != "" {
		return "unsupported language: " + language
	} else if !mayBeOtherSource(file) {
		return ""
	}
	return ask(question{"languages", func(text []byte) string {
		switch {
		case extension == "" && bytes.HasPrefix(text, []byte("#!")):
			return "a script with no file extension"
		case extension != "" && holdsCode(text):
			return "unsupported language: HTML with scripts or template code"
		}
		return ""
	}})
}

// isData reports whether a file's name says that it holds settings or keys, and no code.
func isData(file string) bool {
	name := strings.ToLower(path.Base(file))
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "dockerfile") || slices.Contains(
		[]string{".cfg", ".conf", ".csv", ".env", ".ini", ".json", ".key", ".md", ".pem", ".properties", ".tfvars", ".toml", ".xml", ".yaml", ".yml"},
		path.Ext(name))
}

// scriptAttribute matches an event handler, or a script as a link.
var scriptAttribute = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\son[a-z]+\s*=|=\s*["']?javascript:`) })

func holdsCode(markup []byte) bool {
	lower := strings.ToLower(string(markup))
	if slices.ContainsFunc([]string{"{{", "{%", "<%", "<?php", "${", "#{", " th:"}, func(mark string) bool { return strings.Contains(lower, mark) }) {
		return true
	}
	for element := range strings.SplitSeq(lower, "<") {
		tag, body, _ := strings.Cut(element, ">")
		mayScript := strings.Contains(tag, "on") || strings.Contains(tag, "javascript:") // spares most tags the slower test
		if strings.HasPrefix(tag, "script") && strings.TrimSpace(body) != "" || mayScript && scriptAttribute().MatchString(tag) {
			return true
		}
	}
	return false
}

func isSourceName(file string) bool {
	return code.IsSource(file) || otherLanguages()[strings.ToLower(path.Ext(file))] != ""
}

// IsInput reports whether a file's name says that it is source of any language, a manifest or Stile's settings.
func IsInput(file string) bool {
	return isSourceName(file) || code.Wants(file) || manifest.Wants(file) || path.Base(file) == config.ProjectFile
}
