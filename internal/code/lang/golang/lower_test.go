package golang

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"testing"

	"stile/internal/code/ir"
	"stile/internal/code/lang/langtest"
	"stile/internal/code/syntax"
)

// TestLower checks that the printed IR, without its numbering, has the wanted lines in order.
func TestLower(t *testing.T) {
	tests := map[string]struct{ source, want string }{
		"conversion":             {`type ID int; func f(s string) { g(ID(n), []byte(s), Other(s)) }`, "v: scalar|v: string|name Other|call v(v)"},
		"literals":               {"var a = []any{0x10, 0o17, 1_000, 1e3, 'a', `\\n`}", `const 16|const 15|const 1000|const 1000|"a"|"\\n"`},
		"iota":                   {`const (a = iota; b; c)`, "const 0|a = v|const 1|b = v|const 2|c = v"},
		"initialisation order":   {`var a = b; var b = "x"; func init() {}`, `"x"|b = v|a = v|call v()`},
		"another file's name":    {`func f() { count = 1 }`, "import .|v.count = v"},
		"positional fields":      {`type T struct{ Base; a, b string }; var t = T{x, y, z}`, "object(**v, Base=v, a=v, b=v): T"},
		"omitted element type":   {`type T struct{ a string }; var t = map[string]*T{"k": {x}}`, "object(a=v): T|object(k=v): [T]"},
		"computed key":           {`var m = map[string]int{key: 1}`, "name key|v[v] = v"},
		"look-up with ok":        {`func f() { v, ok := m[k] }`, "v[v]|call v.(has)(v)|v = v|ok = v"},
		"results as arguments":   {`func g() (a, b int); func f() { h(g()) }`, "v.(result)0|v.(result)1|call v(v, v)"},
		"append":                 {`func f() { s = append(s, a); s = append(s, b...) }`, "list(*v, v)|list(*v, *v)"},
		"type arguments":         {`func f(table []func()) { g[int](); g[T](); table[i]() }`, "name g|call v()|name g|call v()|v[v]|call v()"},
		"defer at each return":   {`func f() { defer x.a(); if c { return }; x.b() }`, "call v.a()|return v|call v.b()|call v.a()|return v"},
		"range":                  {`func f(c chan int, m map[int]int) { for range c {}; for v := range c {}; for k := range m {} }`, "v.(element)|v = v|v.(key)|k = v"},
		"shadowed package":       {`import "net/url"; func f(url string, u *url.URL) { url.x() }`, "func f(url: string, u: <net/url>.URL)|url|call v.x()"},
		"shadowed built-in":      {`func f(new func(int)) { new(1) }`, "const 1|call v(v)"},
		"validation tag":         {"type T struct{ A string `binding:\"oneof=a b\"`; B string `binding:\"alpha|email\"` }", "field A: scalar|field B: string"},
		"interface":              {`import "io"; type S interface { io.Closer; Get() (string, error) }`, "class S < <io>.Closer|func S.Get(): string"},
		"receiver's type params": {`type L[T any] struct{}; func (l *L[T]) Add(item T) {}`, "func L.Add(item)"},
	}
	numbering := regexp.MustCompile(`(?m)^ *v\d+: |^ +|\$\d+|\b(v)\d+`)
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			file := langtest.Lower(t, Language{}, "a.go", "package a; "+test.source)
			printed := numbering.ReplaceAllString(file.String(), "$1")
			lines := strings.Split(printed, "\n")
			for want := range strings.SplitSeq(test.want, "|") {
				at := slices.Index(lines, want)
				if at < 0 || len(file.Broken) > 0 {
					t.Fatalf("%q is missing or out of order in\n%s", want, printed)
				}
				lines = lines[at+1:]
			}
		})
	}
}

func TestMethodOfAnotherFilesType(t *testing.T) {
	file := langtest.Lower(t, Language{}, "a.go", `package a; func (s Server) A() error; func (s *Server) B() {}`)
	if len(file.Classes) != 1 || file.Classes[0].Flags != ir.Partial || len(file.Exports) != 0 {
		t.Fatalf("want one partial class and no export in\n%s", file)
	}
	if a, b := file.Funcs[1].Flags, file.Funcs[2].Flags; a != ir.CopiesReceiver|ir.Abstract || b != ir.Void {
		t.Errorf("flags are %v and %v", a, b)
	}
}

func TestHalfWrittenCode(t *testing.T) {
	tests := map[string]string{
		"unclosed function": "package a\nfunc f() {\n\tif x {\nfunc g() {\n\tkept(1)\n}\n",
		"unclosed call":     "package a\nfunc f() {\n\ta(b(1\n\tkept(1)\n}\n",
		"stray token":       "package a\nfunc f() {\n\ta := := 1\n\tkept(1)\n}\n",
		"broken condition":  "package a\nfunc f() {\n\tif a == ) {\n\t\tkept(1)\n\t}\n}\n",
		"broken import":     "package a\nimport \"os\nfunc f() {\n\tkept(1)\n}\n",
		"cut off":           "package a\nfunc f() {\n\tkept(1)\n\tx.",
	}
	for name, source := range tests {
		t.Run(name, func(t *testing.T) {
			file := langtest.Lower(t, Language{}, "a.go", source)
			if len(file.Broken) == 0 || !slices.Contains(calls(file, source), "kept(1)") {
				t.Errorf("broken at %v, with the calls %q", file.Broken, calls(file, source))
			}
		})
	}
}

func calls(file *ir.File, source string) []string {
	var found []string
	for _, fn := range file.Funcs {
		for _, in := range fn.Instrs {
			if in.Op == ir.OpCall {
				found = append(found, source[in.Span.Start:in.Span.End])
			}
		}
	}
	return found
}

func TestSnippetWithoutPackageClause(t *testing.T) {
	source := "// A handler.\nfunc f() { kept(1) }"
	if file := langtest.Lower(t, Language{}, "a.go", source); len(file.Broken) > 0 || !slices.Equal(calls(file, source), []string{"kept(1)"}) {
		t.Errorf("broken at %v, with the calls %q", file.Broken, calls(file, source))
	}
}

func TestNesting(t *testing.T) {
	for _, depth := range []int{syntax.MaxDepth + 1, 200_000} {
		source := "package a\nvar x = " + strings.Repeat("(", depth) + "1" + strings.Repeat(")", depth)
		if _, err := (Language{}).Lower("a.go", []byte(source)); !errors.Is(err, syntax.ErrTooDeep) {
			t.Errorf("%d levels give the error %v", depth, err)
		}
	}
	long := langtest.Lower(t, Language{}, "a.go", `package a; const x = ""`+strings.Repeat(` + "a"`, 2*syntax.MaxDepth))
	if got := len(long.Funcs[0].Instrs); got < 4*syntax.MaxDepth {
		t.Errorf("a long sum gives only %d instructions", got)
	}
}
