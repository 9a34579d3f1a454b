package manifest

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/tools/txtar"
)

var update = flag.Bool("update", false, "rewrite the last section of each fixture")

type files map[string]string

func (f files) paths() []string { return slices.Sorted(maps.Keys(f)) }

func (f files) tree() Tree {
	return Tree{Paths: f.paths(), Read: func(path string) ([]byte, error) {
		if text, found := f[path]; found {
			return []byte(text), nil
		}
		return nil, fs.ErrNotExist
	}}
}

func mustRead(t testing.TB, tree Tree) Inventory {
	t.Helper()
	inventory, err := Read(context.Background(), tree)
	if err != nil {
		t.Fatal(err)
	}
	return inventory
}

// fixture is a tree, whose last file, "want", is its inventory as render writes it.
type fixture struct {
	name    string
	archive *txtar.Archive
	files   files
}

func fixtures(t testing.TB) (all []fixture) {
	names, _ := filepath.Glob("testdata/*.txtar")
	for _, name := range names {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		f := fixture{name, archive, files{}}
		for _, file := range archive.Files[:len(archive.Files)-1] {
			f.files[file.Name] = string(file.Data)
		}
		all = append(all, f)
	}
	if len(all) == 0 {
		t.Fatal("no fixtures")
	}
	return all
}

func render(inventory Inventory) (lines []string) {
	for _, p := range inventory.Packages {
		line := fmt.Sprintf("%s:%d %s %s %s %s", p.Path, p.Line, p.Manager, p.Name, p.Version, []string{"unknown", "direct", "transitive"}[p.Direct])
		if p.Dev {
			line += " dev"
		}
		if p.Alias != "" {
			line += " as " + p.Alias
		}
		if p.Manifest != "" && p.Manifest != p.Path {
			line += " in " + p.Manifest
		}
		lines = append(lines, line+"\n")
	}
	for _, gap := range inventory.Gaps {
		lines = append(lines, fmt.Sprintf("%s %s: %s\n", map[bool]string{false: "gap", true: "failed"}[gap.Failed], gap.Path, gap.Reason))
	}
	for _, notice := range inventory.Notices {
		lines = append(lines, notice+"\n")
	}
	return lines
}

func (f fixture) check(t *testing.T, tree Tree) {
	t.Helper()
	if got, want := strings.Join(render(mustRead(t, tree)), ""), string(f.archive.Files[len(f.archive.Files)-1].Data); got != want {
		t.Errorf("%s: got\n%s\nwant\n%s", f.name, got, want)
	}
}

func TestFixtures(t *testing.T) {
	for _, f := range fixtures(t) {
		if *update {
			f.archive.Files[len(f.archive.Files)-1].Data = []byte(strings.Join(render(mustRead(t, f.files.tree())), ""))
			if err := os.WriteFile(f.name, txtar.Format(f.archive), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		tree := f.files.tree()
		slices.Reverse(tree.Paths)
		f.check(t, tree)
	}
}

func TestHarmlessDifferences(t *testing.T) {
	for name, resave := range map[string]func(string) string{
		"CRLF":            func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
		"BOM":             func(text string) string { return "\ufeff" + text },
		"trailing spaces": func(text string) string { return strings.ReplaceAll(text, "\n", "  \n") },
		"UTF-16": func(text string) string {
			encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
			return encoded
		},
	} {
		t.Run(name, func(t *testing.T) {
			for _, f := range fixtures(t) {
				for path, text := range f.files {
					f.files[path] = resave(text)
				}
				f.check(t, f.files.tree())
			}
		})
	}
}

type memoryCache struct{ sync.Map }

func (c *memoryCache) Put(path string, data []byte) { c.Store(path, data) }

func (c *memoryCache) Get(path string) []byte {
	stored, _ := c.Load(path)
	data, _ := stored.([]byte)
	return data
}

func TestCache(t *testing.T) {
	for _, f := range fixtures(t) {
		cache := &memoryCache{}
		tree := f.files.tree()
		tree.Cache = cache
		cold := mustRead(t, tree)
		for path, data := range cache.Range {
			if bytes.Contains(data.([]byte), []byte("hunter2")) {
				t.Errorf("%s: the cache holds a password from %s", f.name, path)
			}
			for cut := range len(data.([]byte)) {
				if decodeLock(data.([]byte)[:cut]) != nil {
					t.Fatalf("%s: a part of an entry passed for the whole", path)
				}
			}
			delete(f.files, path.(string))
		}
		if warm := mustRead(t, tree); !reflect.DeepEqual(cold, warm) {
			t.Errorf("%s: from the cache alone got %v, want %v", f.name, warm, cold)
		}
	}
}

// What Affected leaves out must be the same with and without the changed file.
func TestAffectedHidesNoDifference(t *testing.T) {
	all := files{}
	for _, f := range fixtures(t) {
		for path, text := range f.files {
			all[filepath.Base(f.name)+"/"+path] = text
		}
	}
	whole := render(mustRead(t, all.tree()))
	for changed := range all {
		rest := maps.Clone(all)
		delete(rest, changed)
		partOf := func(f files) []string {
			tree := f.tree()
			tree.Paths = Affected(tree.Paths, []string{changed})
			return render(mustRead(t, tree))
		}
		want, got := difference(whole, render(mustRead(t, rest.tree()))), difference(partOf(all), partOf(rest))
		if !slices.Equal(got, want) {
			t.Errorf("without %s: got %q, want %q", changed, got, want)
		}
	}
}

func difference(a, b []string) []string {
	return slices.DeleteFunc(slices.Concat(a, b), func(line string) bool { return slices.Contains(a, line) && slices.Contains(b, line) })
}

func TestAffectedLeavesOtherProjects(t *testing.T) {
	paths := []string{"go.mod", "main.go", "site/package.json", "web/package-lock.json", "web/ui/package.json"}
	if got := Affected(paths, []string{"web/ui/package.json"}); !slices.Equal(got, paths[3:]) {
		t.Errorf("got %q", got)
	}
	if got := Affected(paths, []string{"main.go"}); len(got) > 0 {
		t.Errorf("got %q", got)
	}
}

func TestUnreadableFilesCostOnlyThemselves(t *testing.T) {
	got := render(mustRead(t, Tree{Paths: []string{"Cargo.lock", "yarn.lock", "go.mod"}, Read: func(path string) ([]byte, error) {
		switch path {
		case "Cargo.lock":
			return make([]byte, MaxFileSize+1), nil
		case "yarn.lock":
			return nil, errors.New("cannot be read")
		}
		return []byte("go 1.22.1"), nil
	}}))
	want := []string{"go.mod:1 go stdlib 1.22.1 direct\n", "gap Cargo.lock: larger than 32 MiB\n", "gap yarn.lock: cannot be read\n"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Read(ctx, files{"go.mod": ""}.tree()); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// FuzzRead changes one file of a fixture, so that the joins are reached as well as the parsers.
func FuzzRead(f *testing.F) {
	type place struct {
		files files
		path  string
	}
	var places []place
	for _, fixture := range fixtures(f) {
		for _, path := range fixture.files.paths() {
			f.Add(uint(len(places)), fixture.files[path])
			places = append(places, place{fixture.files, path})
		}
	}
	f.Fuzz(func(t *testing.T, index uint, text string) {
		at := places[index%uint(len(places))]
		changed := maps.Clone(at.files)
		changed[at.path] = text
		inventory := mustRead(t, changed.tree())
		for _, gap := range inventory.Gaps {
			if strings.Contains(gap.Reason, "crashed") || strings.ContainsAny(gap.Reason, "\n\x1b") {
				t.Errorf("%+v", gap)
			}
		}
		for _, p := range inventory.Packages {
			if p.Name == "" || !IsVersion(p.Version) || p.Line < 1 {
				t.Errorf("%+v", p)
			}
		}
	})
}

func TestEndlessConditionsAreAGap(t *testing.T) {
	items := strings.Repeat(`<PackageVersion Include="A" Version="1.0"/><PackageReference Include="A"/>`, 100)
	got := mustRead(t, files{"a.csproj": "<Project>" + items + "</Project>"}.tree())
	if len(got.Packages) > 0 || len(got.Gaps) != 1 || !strings.HasPrefix(got.Gaps[0].Reason, "no exact version is known for A;") {
		t.Errorf("got %q", render(got))
	}
}
