package doc

import (
	"fmt"
	"strings"
	"testing"
)

// show writes a node as key@line=text, with its children in brackets.
func show(n *Node) string {
	var children []string
	for child := range n.All() {
		children = append(children, show(child))
	}
	text := fmt.Sprintf("%s@%d=%s", n.Key, n.Line, n.Text)
	if children != nil {
		text += "(" + strings.Join(children, " ") + ")"
	}
	return text
}

func TestFormats(t *testing.T) {
	for _, test := range []struct {
		parse      func(string) (*Node, error)
		text, want string
	}{
		{JSON, "{\"a\\/b\": [1,\n\"\\u0041\", null], // c\n\"d\": {},}", "@1=(a/b@1=(@1=1 @2=A @2=) d@3=)"},
		{JSON, "{\n\"a\": 1}\n{}", "truncated or invalid JSON at line 2"},
		{JSON, "[]", "truncated or invalid JSON at line 1"},
		{JSON, `{"a":` + strings.Repeat("[", 1000), errTooComplex.Error()},
		{TOML, "[[a]]\nb.c = 'x'\n[a.d]\ne = [\n\"\\t\", {f = 1}]\n[[a]]", "@1=(a@1=(@1=(b@2=(c@2=x) d@3=(e@4=(@5=\t @5=(f@5=1)))) @6=))"},
		{TOML, "a = 1\nb = \"secret", "truncated or invalid TOML at line 2"},
		{XML, "<x:a k='v'>\n<b> t<!-- c -->u </b></x:a>", "a@1=(k@1=v b@2=tu)"},
		{XML, "<!DOCTYPE a [<!ENTITY e SYSTEM 'other.xml'>]>\n<a>&e;</a>", "truncated or invalid XML at line 2"},
		{XML, strings.Repeat("<a>", 1000), errTooComplex.Error()},
		{YAML, "a:\n  'b': {c: d}\n---\ne:\n  - f", "@0=(@1=(a@1=(b@2=(c@2=d))) @4=(e@4=(@5=f)))"},
		{YAML, "a:\n- b # c\n? d\n: |\n  e", "@0=(@1=(a@1=(@2=b) d@3=e))"},
		{YAML, "a: b\nc: 'd", "truncated or invalid YAML at line 2"},
		{Yarn, "\"a@1\", b@2:\n  version \"1\"", "@0=(@1=(a@1, b@2@1=(version@2=1)))"},
		{Yarn, "a@1:\n  version \"1", "truncated or invalid syntax at line 2"},
	} {
		root, err := test.parse(test.text)
		got := fmt.Sprint(err)
		if err == nil {
			got = show(root)
		}
		if got != test.want {
			t.Errorf("%.60q: got %q, want %q", test.text, got, test.want)
		}
	}
}

// FuzzYAML holds the short reader to the library, wherever both accept a text.
func FuzzYAML(f *testing.F) {
	f.Add("a:\n  '@b/c@1(d@2)': {e: f, g: 'h'}\n  i:\n    - j\n    - \"k\"\nl: [m, n]\no@p:q:\n  r: https://s#t\n")
	f.Fuzz(func(t *testing.T, text string) {
		if strings.ContainsFunc(text, func(c rune) bool { return c != '\n' && (c < ' ' || c > '~') }) || strings.Contains(text, "---") {
			return
		}
		short, failedAt := outline(text, (*builder).yamlLine)
		full, err := anyYAML(text)
		if failedAt == 0 && err == nil && show(short) != show(full) {
			t.Errorf("%q: got %s, want %s", text, show(short), show(full))
		}
	})
}
