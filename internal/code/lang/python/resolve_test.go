package python

import (
	"slices"
	"strings"
	"testing"

	"stile/internal/code/lang"
)

type offers map[string][]lang.Offer

func (o offers) Find(key string) []lang.Offer { return o[key] }

func treeOf(paths string) offers {
	tree := offers{}
	for _, file := range slices.Sorted(strings.FieldsSeq(paths)) {
		for _, link := range (Language{}).Locate(file) {
			tree[link.Key] = append(tree[link.Key], lang.Offer{Path: file, Value: link.Value})
		}
	}
	return tree
}

func TestResolve(t *testing.T) {
	const library = "library "
	tests := []struct{ name, tree, from, specifier, want string }{
		{"sibling", "app.py db.py", "app.py", "db:run", "db.py"},
		{"package over module", "db.py db/__init__.py", "app.py", "db", "db/__init__.py"},
		{"upper-case extension", "db.PY", "app.py", "db", "db.PY"},
		{"relative", "a/b/x.py a/y.py", "a/b/x.py", "..y:f", "a/y.py"},
		{"relative namespace", "a/x.py a/y.py", "a/x.py", ".:y", "a/"},
		{"missing relative is no library", "a/x.py", "a/x.py", ".os:system", "a/os/"},
		{"namespace package", "shop/api/orders.py", "main.py", "shop.api:orders", "shop/api/"},
		{"dotted import of a namespace", "shop/api/orders.py", "main.py", "shop:api.orders", "shop/"},
		{"src layout", "src/shop/db.py", "scripts/seed.py", "shop.db", "src/shop/db.py"},
		{"own project first", "a/app/db.py b/app/db.py", "b/app/api/x.py", "app.db", "b/app/db.py"},
		{"installed sibling project", "libs/core/kit/__init__.py libs/core/kit/db.py", "web/x.py", "kit.db", "libs/core/kit/db.py"},
		{"subpackage is not top-level", "p/__init__.py p/kit/__init__.py", "web/x.py", "kit", library + "kit"},
		{"root before package folder", "db.py app/__init__.py app/db.py", "app/x.py", "db", "db.py"},
		{"script in a package", "app/__init__.py app/db.py", "app/x.py", "db", "app/db.py"},
		{"inside of the package", "__init__.py core/db.py", "api/x.py", "app.core.db:run", "core/db.py"},
		{"member of the enclosing package", "__init__.py crud.py", "api/x.py", "app:crud", "__init__.py"},
		{"wrapper named after a library", "app/utils/json.py", "app/utils/x.py", "json:loads", library + "json"},
		{"unreachable namesake", "x/acme.py", "app/views.py", "acme", library + "acme"},
		{"module named after its own import", "app/acme.py", "app/acme.py", "acme", library + "acme"},
		{"shadow beside the entry point", "secrets.py", "app.py", "secrets", "secrets.py"},
		{"dotted library import", "", "app.py", "os:path", library + "os"},
	}
	for _, test := range tests {
		got, own := Language{}.Resolve(treeOf(test.tree), test.from, test.specifier)
		if !own {
			got = library + got
		}
		if got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestSubmodule(t *testing.T) {
	tree := treeOf("a/__init__.py a/b.py a/space/c.py a/d/__init__.py")
	tests := []struct{ scope, name, want string }{
		{"a/__init__.py", "b", "a/b.py"},
		{"a/__init__.py", "d", "a/d/__init__.py"},
		{"a/__init__.py", "space", "a/space/"},
		{"a/space/", "c", "a/space/c.py"},
		{"a/__init__.py", "absent", ""},
		{"a/b.py", "d", ""},
	}
	for _, test := range tests {
		got, ok := Language{}.Submodule(tree, test.scope, test.name)
		if ok != (test.want != "") || ok && got != test.want {
			t.Errorf("%s in %s: got %q, %v, want %q", test.name, test.scope, got, ok, test.want)
		}
	}
}
