// Package shell reads a command line, and tells which of its commands commit,
// push or install. It runs nothing.
package shell

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

const (
	// unknown stands for a part of a word that only running the command would give.
	unknown = "\x00"
	// maxDepth bounds shells within shells.
	maxDepth = 8
	// maxLength and maxNesting keep a command within what the parser's recursion can take.
	maxLength  = 1 << 20
	maxNesting = 20_000
)

// Call is one program that a command line starts.
type Call struct {
	// Dir is the absolute path of the folder in which it runs.
	Dir string
	// Program is in lower case, without its folder or a Windows extension.
	Program string
	Args    []string
}

// Calls returns the programs that a command line would start, in order, on any of its
// branches. Of a line that does not parse, it returns those before the mistake.
func Calls(command, dir string) []Call {
	r := &reader{dir: dir, variables: map[string]string{}}
	r.script(command)
	return r.calls
}

type reader struct {
	dir       string
	earlier   []string // the folders before each cd or pushd
	variables map[string]string
	depth     int
	calls     []Call
}

func (r *reader) script(text string) {
	if r.depth == maxDepth || len(text) > maxLength || strings.Count(text, "(")+strings.Count(text, "{") > maxNesting {
		return
	}
	r.depth++
	for statement, err := range syntax.NewParser().StmtsSeq(strings.NewReader(strings.ReplaceAll(text, "\r\n", "\n"))) {
		if err != nil {
			break
		}
		r.walk(statement)
	}
	r.depth--
}

// apart runs work as a subshell, whose cd does not last.
func (r *reader) apart(work func()) {
	dir := r.dir
	work()
	r.dir = dir
}

func (r *reader) walk(root syntax.Node) {
	syntax.Walk(root, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.Subshell, *syntax.CmdSubst, *syntax.ProcSubst:
			if node != root {
				r.apart(func() { r.walk(node) })
				return false
			}
		case *syntax.Assign:
			if n.Name != nil && n.Value != nil {
				r.variables[n.Name.Value] = r.word(n.Value)
			}
		case *syntax.Stmt:
			if call, ok := n.Cmd.(*syntax.CallExpr); ok {
				r.call(call, n.Redirs)
				return false
			}
		}
		return true
	})
}

func (r *reader) call(call *syntax.CallExpr, redirects []*syntax.Redirect) {
	r.walk(call)
	input := ""
	for _, redirect := range redirects {
		if r.walk(redirect); redirect.Hdoc != nil {
			input = r.join(redirect.Hdoc.Parts, "$`")
		} else if redirect.Op == syntax.WordHdoc {
			input = r.word(redirect.Word)
		}
	}
	var words []string
	for _, w := range call.Args {
		if _, split := w.Parts[0].(*syntax.ParamExp); split && len(w.Parts) == 1 {
			words = append(words, strings.Fields(r.word(w))...)
		} else {
			words = append(words, r.word(w))
		}
	}
	r.run(words, input)
}

// wrappers run the rest of their arguments. Each lists its options that take a value.
func wrapper(program string) (valued string, is bool) {
	switch program {
	case "command", "builtin", "nohup", "setsid", "corepack", "winpty", "noglob":
		return "", true
	case "env":
		return "-u --unset -C --chdir", true
	case "sudo", "doas":
		return "-u --user -g --group -D --chdir -h -p", true
	case "exec", "time", "nice", "ionice", "stdbuf":
		return "-a -n -f -o -e -c", true
	case "timeout":
		return "-s --signal -k --kill-after", true
	case "xargs":
		return "-I -n -P -L -d -a -s -E", true
	}
	return "", false
}

func (r *reader) run(words []string, input string) {
	if len(words) == 0 {
		return
	}
	program, args := programName(words[0]), words[1:]
	if valued, is := wrapper(program); is {
		r.unwrap(program, leadingOptions(args, valued), input)
		return
	}
	switch program {
	case "cd", "pushd", "popd":
		r.changeFolder(program, parseOptions(args, "").operands)
	case "eval":
		r.script(strings.Join(args, " "))
	case "sh", "bash", "zsh", "dash", "ksh", "ash", "fish", "pwsh", "powershell":
		o := leadingOptions(args, "-o -O --rcfile -ExecutionPolicy")
		if len(o.operands) > 0 && o.has("-c", "-Command") {
			input = o.operands[0]
		}
		r.apart(func() { r.script(input) })
	case "git":
		tree := r.variables["GIT_WORK_TREE"]
		if dir := r.variables["GIT_DIR"]; tree == "" && dir != "" {
			tree = path.Dir(dir)
		}
		r.calls = append(r.calls, Call{within(r.dir, tree), program, args})
	default:
		r.calls = append(r.calls, Call{r.dir, program, args})
	}
}

func (r *reader) unwrap(program string, o options, input string) {
	rest := o.operands
	for len(rest) > 0 && strings.Contains(rest[0], "=") {
		name, value, _ := strings.Cut(rest[0], "=")
		r.variables[name], rest = value, rest[1:]
	}
	switch folder := o.value("-C", "-D", "--chdir"); {
	case program == "command" && o.has("-v", "-V"):
	case program == "timeout" && len(rest) > 0:
		r.run(rest[1:], input)
	case folder != "":
		r.apart(func() {
			r.dir = within(r.dir, folder)
			r.run(rest, input)
		})
	default:
		r.run(rest, input)
	}
}

func (r *reader) changeFolder(program string, operands []string) {
	if last := len(r.earlier) - 1; program == "popd" || slices.Equal(operands, []string{"-"}) {
		if last >= 0 {
			r.dir, r.earlier = r.earlier[last], r.earlier[:last]
		}
		return
	}
	r.earlier, r.dir = append(r.earlier, r.dir), within(r.dir, append(operands, r.variable("HOME"))[0])
}

// within stays in dir if the way is unknown, as it is in the usual `cd "$(git rev-parse --show-toplevel)"`.
func within(dir, to string) string {
	switch {
	case strings.Contains(to, unknown):
		return dir
	case filepath.IsAbs(to):
		return filepath.Clean(to)
	}
	return filepath.Join(dir, to)
}

func programName(word string) string {
	name := strings.ToLower(word[strings.LastIndexAny(word, `/\`)+1:])
	return strings.TrimSuffix(strings.TrimSuffix(name, ".exe"), ".cmd")
}

func (r *reader) word(w *syntax.Word) string {
	text := r.join(w.Parts, "")
	if first, ok := w.Parts[0].(*syntax.Lit); ok && (first.Value == "~" || strings.HasPrefix(first.Value, "~/")) {
		return r.variable("HOME") + text[1:]
	}
	return text
}

// join gives the text of a word's parts. A backslash escapes the characters in escapable, or all if that is "".
func (r *reader) join(parts []syntax.WordPart, escapable string) string {
	var text strings.Builder
	for _, part := range parts {
		switch p := part.(type) {
		case *syntax.Lit:
			for i := 0; i < len(p.Value); i++ {
				if p.Value[i] == '\\' && i+1 < len(p.Value) && (escapable == "" || strings.IndexByte(escapable, p.Value[i+1]) >= 0) {
					i++
				}
				text.WriteByte(p.Value[i])
			}
		case *syntax.SglQuoted:
			text.WriteString(p.Value)
		case *syntax.DblQuoted:
			text.WriteString(r.join(p.Parts, "$`\"\\"))
		case *syntax.ParamExp:
			if p.Param != nil && p.Exp == nil && p.Repl == nil && p.Slice == nil {
				text.WriteString(r.variable(p.Param.Value))
			} else {
				text.WriteString(unknown)
			}
		default:
			text.WriteString(unknown)
		}
		if text.Len() > maxLength { // a variable can double with each assignment
			return unknown
		}
	}
	return text.String()
}

// variable takes only folders from the environment, whose other values may be secret.
func (r *reader) variable(name string) string {
	if value, set := r.variables[name]; set {
		return value
	}
	if name == "PWD" {
		return r.dir
	}
	if value := os.Getenv(name); filepath.IsAbs(value) {
		return value
	}
	return unknown
}
