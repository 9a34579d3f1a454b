package golang

import (
	"maps"
	"slices"
	"testing"

	"stile/internal/code/lang"
	"stile/internal/code/lang/langtest"
)

// tree offers the links of some files.
type tree map[string][]lang.Offer

func (t tree) Find(key string) []lang.Offer { return t[key] }

func newTree(t *testing.T, files map[string]string) tree {
	t.Helper()
	links := tree{}
	for _, path := range slices.Sorted(maps.Keys(files)) {
		offered := langtest.Lower(t, Language{}, path, files[path]).Links
		if (Language{}).Role(path) == lang.Source {
			offered = append(offered, Language{}.Locate(path)...)
		}
		for _, link := range offered {
			links[link.Key] = append(links[link.Key], lang.Offer{Path: path, Value: link.Value})
		}
	}
	return links
}

func TestResolve(t *testing.T) {
	links := newTree(t, map[string]string{
		"a/go.mod":                "module example.com/app/v2\r\n\r\nfuture on\r\nreplace (\r\n\texample.com/lib v1 => ../lib\r\n\tgorm.io/gorm => example.com/fork v1.0.0\r\n)\r\n",
		"a/app.go":                "package app",
		"a/store/store.go":        "package store",
		"a/checks/checks_test.go": "package checks",
		"a/errors/errors.go":      "package errors",
		"b/go.mod":                "module \"example.com/app/v2\" // a second copy",
		"b/store/store.go":        "package store",
		"lib/text/text.go":        "package text",
		"loose/gin/gin.go":        "package gin",
		"loose/sql/sql.go":        "package sql",
		"loose/internal/db/db.go": "package db",
	})
	tests := []struct {
		from, specifier, want string
		own                   bool
	}{
		{"a/cmd/main.go", "example.com/app/v2", "a", true},
		{"a/cmd/main.go", "example.com/app/v2/store", "a/store", true},
		{"b/main.go", "example.com/app/v2/store", "b/store", true},
		{"a/app.go", "example.com/lib/text", "lib/text", true},
		{"a/app.go", "./store", "a/store", true},
		{"a/store/store.go", ownPackage, "a/store", true},
		{"a/app.go", "example.com/app/v2/checks", "example.com/app/checks", false},
		{"a/app.go", "example.com/other/errors", "example.com/other/errors", false},
		{"a/app.go", "gorm.io/gorm", "gorm.io/gorm", false},
		{"a/app.go", "github.com/jackc/pgx/v5/pgxpool", "github.com/jackc/pgx/pgxpool", false},
		{"a/app.go", "gopkg.in/yaml.v3", "gopkg.in/yaml", false},
		{"loose/cmd/main.go", "github.com/acme/shop/internal/db", "loose/internal/db", true},
		{"loose/cmd/main.go", "shop/internal/db", "loose/internal/db", true},
		{"loose/cmd/main.go", "github.com/gin-gonic/gin", "github.com/gin-gonic/gin", false},
		{"loose/cmd/main.go", "database/sql", "database/sql", false},
	}
	for _, test := range tests {
		if got, own := (Language{}).Resolve(links, test.from, test.specifier); got != test.want || own != test.own {
			t.Errorf("%s in %s is %q, own %v; want %q, own %v", test.specifier, test.from, got, own, test.want, test.own)
		}
	}
}

func TestPackageNamedUnlikeItsFolder(t *testing.T) {
	links := newTree(t, map[string]string{"pg/pg.go": "package postgres"})
	if scope, ok := (Language{}).Submodule(links, "pg", "postgres"); !ok || scope != "pg" {
		t.Errorf("postgres is %q, %v; want pg", scope, ok)
	}
	if _, ok := (Language{}).Submodule(links, "pg", "other"); ok {
		t.Error("a name that the package does not declare was found")
	}
	file := langtest.Lower(t, Language{}, "main.go", `package main; import ("shop/pg"; "github.com/mattn/go-isatty"; _ "embed"; . "math"); var _ = postgres.A + isatty.B`)
	if want := []string{"shop/pg", "math"}; !slices.Equal(file.Wildcards, want) {
		t.Errorf("wildcards are %q, want %q", file.Wildcards, want)
	}
}

func TestExternalTestsHaveTheirOwnScope(t *testing.T) {
	inside, outside := langtest.Lower(t, Language{}, "db/a_test.go", "package db"), langtest.Lower(t, Language{}, "db/b_test.go", "package db_test")
	if inside.Scope != "db" || outside.Scope == "db" {
		t.Errorf("scopes are %q and %q", inside.Scope, outside.Scope)
	}
	if scope, _ := (Language{}).Resolve(tree{}, outside.Path, outside.Imports[0]); scope != outside.Scope {
		t.Errorf("the test's own package is %q, want %q", scope, outside.Scope)
	}
}

func TestRole(t *testing.T) {
	for path, want := range map[string]lang.Role{
		"a/b.go": lang.Source, "B.GO": lang.Source, "a/go.mod": lang.Manifest, "cargo.mod": lang.Unrelated, "go.sum": lang.Unrelated, "go": lang.Unrelated,
	} {
		if got := (Language{}).Role(path); got != want {
			t.Errorf("Role(%q) = %v, want %v", path, got, want)
		}
	}
}
