package splice

import (
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestJSONAdditionsMatchTheirNeighbours(t *testing.T) {
	for before, want := range map[string]string{
		"":                                   "{\n  \"k\": [\n    1\n  ]\n}\n",
		`{"a": 1}`:                           `{"a": 1, "k": [1]}`,
		"{\r\n\t\"a\": 1 // one\r\n}":        "{\r\n\t\"a\": 1, // one\r\n\t\"k\": [\r\n\t\t1\r\n\t]\r\n}",
		bom + "{\n \"k\": [\n  0,\n ],\n}\n": bom + "{\n \"k\": [\n  0,\n  1,\n ],\n}\n",
		`{"k": [7], "k": [0]}`:               `{"k": [7], "k": [0, 1]}`,
	} {
		doc := ParseJSON(before)
		doc.Append(Path{"k"}, 1)
		if got, err := doc.Text(); got != want || err != nil {
			t.Errorf("%q: got %q, %v", before, got, err)
		}
	}
}

func TestJSONRefusesWhatItCannotEdit(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\"a\" 1}": "line 2", "[]": "not a JSON object", `{"k": 1}`: `"k" is not an object`,
		`{"k": {"l": {}}}`: `"k.l" is not an array`, "\xff\xfe{\x00}\x00": "UTF-8",
	} {
		doc := ParseJSON(text)
		doc.Append(Path{"k", "l"}, 1)
		if _, err := doc.Text(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

// TestJSONEditsKeepEveryCommentAndOtherValue tries objects with gaps and comments wherever they can go.
func TestJSONEditsKeepEveryCommentAndOtherValue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		gap := func() string {
			return rapid.SampledFrom([]string{"", " ", "\n  ", "\r\n", "/*note*/", " //note\n", "\n//note\n\t"}).Draw(t, "gap")
		}
		keys, want := []string{"a", "b", "c"}[:rapid.IntRange(0, 3).Draw(t, "members")], map[string]any{}
		var members []string
		for _, key := range keys {
			members, want[key] = append(members, gap()+`"`+key+`": true`+gap()), true
		}
		if len(keys) > 0 && rapid.Bool().Draw(t, "trailing comma") {
			members = append(members, "")
		}
		before := gap() + "{" + strings.Join(members, ",") + gap() + "}" + gap()
		doc := ParseJSON(before)
		doc.Set(Path{"new", "inner"}, "x")
		want["new"] = map[string]any{"inner": "x"}
		for _, key := range rapid.Permutation(append(keys[:len(keys):len(keys)], "new")).Draw(t, "order") {
			text, err := doc.Text()
			if err != nil || !reflect.DeepEqual(doc.Get(nil), want) || strings.Count(text, "note") != strings.Count(before, "note") {
				t.Fatalf("%q became %q, %v", before, text, err)
			}
			if delete(want, key); key == "new" {
				doc.Delete(Path{key, "inner"})
			} else {
				doc.Delete(Path{key})
			}
		}
		if text, err := doc.Text(); err != nil || len(doc.Steps(nil)) > 0 || strings.Count(text, "note") != strings.Count(before, "note") {
			t.Fatalf("%q ended as %q, %v", before, text, err)
		}
	})
}

func TestBlock(t *testing.T) {
	b := Block{"<", ">"}
	for before, want := range map[string]string{
		"":                      "<\nnew\n>\n",
		"mine\r\n\n<\nold\n>\n": "mine\r\n\n<\nnew\n>\n",
		"mine\r\n":              "mine\r\n\r\n<\r\nnew\r\n>\r\n",
		bom + "<\nold\n>\nmine": bom + "<\nnew\n>\nmine",
	} {
		if got, err := b.Set(before, "new\n"); got != want || err != nil {
			t.Errorf("%q: got %q, %v", before, got, err)
		}
	}
	if got, err := b.Remove("top\n\n<\nold\n>\n\nbottom\n"); got != "top\n\nbottom\n" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
	for _, damaged := range []string{"<\nmine\n", ">\n<\n", "<\n>\n<\n>\n", "m\x00"} {
		if _, err := b.Remove(damaged); err == nil {
			t.Errorf("%q was accepted", damaged)
		}
	}
}

func TestTable(t *testing.T) {
	table := Table{"servers", "stile"}
	const others = "text = '''\n[servers.stile]\n'''\n"
	const edited = others + "\n[servers.\"stile\"] # ours\ncommand = 'old'\nargs = [\n  \"mcp\",\n]\n\n[servers.stile.env]\nA = 'b'\n\n# theirs\n[other]\ncommand = 1\n"
	if got, err := table.Remove(edited); got != others+"\n# theirs\n[other]\ncommand = 1\n" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
	if got, err := table.Replace(edited, "command", `a"b`); got != strings.Replace(edited, "'old'", `"a\"b"`, 1) || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
	if got, err := table.Add(others, Pair("args", []string{"mcp"})); got != others+"\n[servers.stile]\nargs = [\"mcp\"]\n" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := table.Add("servers = {a = {}}\n"); err == nil || !strings.Contains(err.Error(), "inline") {
		t.Errorf("got %v", err)
	}
	if _, err := table.Get("a = 1\nb =\n"); err == nil || !strings.Contains(err.Error(), "line 2") {
		t.Errorf("got %v", err)
	}
}
