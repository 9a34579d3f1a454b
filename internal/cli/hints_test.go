package cli

import (
	"strings"
	"testing"
)

func TestHints(t *testing.T) {
	for context, want := range map[string]string{
		"":                                     "",
		"Everything here is safe.":             "",
		"The `name` of `export` is untrusted.": "export.name name.export",
		"`export` takes user input":            "export",
		"`export()` does. So does `load`!":     "export load",
		"See `export(name, kind)`.":            "export.kind export.name",
		"`export.name` and `load.path`":        "export.name load.path",
		"`path` in `Store.load`":               "Store.load Store.load.path",
		"- `export`\n- `load`":                 "export load",
		"`*` and `a b. c` are no names":        "",
	} {
		if got := strings.Join(hints(context), " "); got != want {
			t.Errorf("%q: got %q, want %q", context, got, want)
		}
	}
}
