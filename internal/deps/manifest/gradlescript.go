package manifest

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// token is a word, a string without its quotes, or a mark of a Groovy or Kotlin script.
type token struct {
	text     string
	line     int
	isString bool
}

func (t token) is(texts ...string) bool { return !t.isString && slices.Contains(texts, t.text) }

// template returns a string's text with each variable as ${name}.
func (t token) template() string {
	if !strings.Contains(t.text, "$") {
		return t.text
	}
	return scriptVariable().ReplaceAllString(t.text, "$${$1$2}")
}

// gradleScript is a build script, of which only literal coordinates and variables are understood.
type gradleScript struct {
	tokens []token
	// statements are those in dependencies blocks.
	statements [][]token
}

var (
	scriptToken = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`//.*|/\*(?s:.*?)(?:\*/|$)|"""(?s:.*?)(?:"""|$)|'''(?s:.*?)(?:'''|$)|` +
			`"(?:\$\{[^}\n]{0,200}\}|\\.|[^"\n])*"?|'(?:\\.|[^'\n])*'?|[\w.]+|\S|\n`)
	})
	// scriptVariable matches $a.b, ${a.b} and ${property("a.b")}.
	scriptVariable = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\$(?:(\w+(?:\.[A-Za-z]\w*)*)|\{[\w.]*(?:roperty\(|extra\[)["']([\w.-]+)["'][\])]\})`)
	})
)

func parseGradleScript(text string) (*gradleScript, error) {
	s := &gradleScript{}
	line := 1
	for _, written := range scriptToken().FindAllString(text, -1) {
		if quote := written[0]; quote == '"' || quote == '\'' {
			s.tokens = append(s.tokens, token{strings.Trim(written, string(quote)), line, true})
		} else if !strings.HasPrefix(written, "//") && !strings.HasPrefix(written, "/*") {
			s.tokens = append(s.tokens, token{text: written, line: line})
		}
		line += strings.Count(written, "\n")
	}
	if !s.split() {
		return nil, errLacks("the end of a dependencies block")
	}
	return s, nil
}

// split finds the statements, and reports whether every dependencies block is closed.
func (s *gradleScript) split() bool {
	listing := []bool{false} // for each open block, whether it lists dependencies
	start, brackets := 0, 0
	for i, t := range s.tokens {
		if t.is("(", "[") {
			brackets++
		} else if t.is(")", "]") {
			brackets--
		}
		if !t.is("{", "}") && (!t.is("\n", ";") || brackets > 0 || i > 0 && s.tokens[i-1].is(",")) {
			continue
		}
		statement, inside := s.tokens[start:i], listing[len(listing)-1]
		start, brackets = i+1, 0
		isControl := len(statement) > 0 && statement[0].is("if", "else", "for", "when")
		if inside && len(statement) > 1 && (!isControl || !t.is("{")) {
			s.statements = append(s.statements, statement)
		}
		if t.is("{") {
			opens := len(statement) > 0 && strings.HasSuffix("."+statement[len(statement)-1].text, ".dependencies")
			listing = append(listing, opens || inside && isControl)
		} else if t.is("}") && len(listing) > 1 {
			listing = listing[:len(listing)-1]
		}
	}
	return !slices.Contains(listing, true)
}

// dependencies gives one with no name for a statement that it cannot follow.
func (s *gradleScript) dependencies(lookup func(string) string, catalogs map[string]bool) (all []declared) {
	for _, statement := range s.statements {
		if statement[0].is("def", "val", "var", "exclude", "println") || statement[1].is("=") {
			continue
		}
		for _, d := range readStatement(statement[1:], lookup, catalogs) {
			d.dev = isTestConfiguration(statement[0].text)
			// A lockfile need not cover every configuration, but it shows what an expression stood for.
			all = append(all, declared{dependency: d, conditional: d.name == ""})
		}
	}
	return all
}

func readStatement(arguments []token, lookup func(string) string, catalogs map[string]bool) (found []dependency) {
	valueOf := func(t token) string {
		if t.isString {
			return expand(t.template(), lookup)
		}
		return expand("${"+t.text+"}", lookup)
	}
	line, named := arguments[0].line, map[string]string{}
	for i, t := range arguments {
		head, _, _ := strings.Cut(strings.TrimPrefix(t.text, "rootProject."), ".")
		switch {
		case i >= 2 && arguments[i-1].is(":", "="):
			named[arguments[i-2].text] = valueOf(t)
		case !t.isString && (catalogs[head] || slices.Contains([]string{"project", "projects", "sourceSets", "gradleApi", "gradleTestKit", "localGroovy"}, head)):
			return found
		case t.is("files", "fileTree"):
			return append(found, dependency{line: line, source: remote})
		case t.is("kotlin") && i+2 < len(arguments):
			return append(found, dependency{name: "org.jetbrains.kotlin:kotlin-" + arguments[i+2].text, line: line})
		case strings.Contains(valueOf(t), ":"):
			d := gradleDependency(valueOf(t), t.line)
			if i+1 < len(arguments) && arguments[i+1].is("+") {
				d.version = ""
			}
			found = append(found, d)
		}
	}
	if named["name"] != "" {
		return []dependency{gradleDependency(named["group"]+":"+named["name"]+":"+named["version"], line)}
	}
	if found == nil {
		return []dependency{{line: line}}
	}
	return found
}

// variables are the texts that a folder's scripts assign. One that is given two values is unknown.
type variables map[string]string

func (v variables) set(name, value string) {
	if old, found := v[name]; found && old != value {
		value = "?"
	}
	v[name] = value
}

func (v variables) addProperties(text string) {
	for line := range strings.Lines(text) {
		if name, value, found := strings.Cut(line, "="); found {
			v.set(strings.TrimSpace(name), strings.TrimSpace(value))
		}
	}
}

// addAssignments understands a = "x", set("a", "x"), extra["a"] = "x" and the entries of m = [a: "x"].
func (v variables) addAssignments(tokens []token) {
	at := func(i int) token {
		if i < 0 || i >= len(tokens) {
			return token{text: "\n"}
		}
		return tokens[i]
	}
	nameAt := func(i int) string { return strings.TrimPrefix(strings.TrimPrefix(at(i).text, "project."), "ext.") }
	table := ""
	for i, t := range tokens {
		if t.is("[") && at(i-1).is("=") {
			table = nameAt(i - 2)
		} else if t.is("]") {
			table = ""
		}
		if !t.isString || !at(i+1).is("\n", ";", ",", ")", "]", "}") {
			continue
		}
		value, name := t.template(), ""
		switch {
		case at(i-1).is("=") && at(i-2).is("]"):
			name = at(i - 3).text
		case at(i-1).is("=") && at(i-3).is(":"):
			name = at(i - 4).text
		case at(i - 1).is("="), at(i-1).is(",") && at(i-4).is("set", "ext.set", "extra.set"):
			name = nameAt(i - 2)
		case at(i-1).is(":") && table != "":
			name = table + "." + at(i-2).text
		}
		if name != "" {
			v.set(name, value)
		}
	}
}
