package main

import (
	"cmp"
	"path"
	"regexp"
	"strings"
	"sync"
)

// importLine captures the module of an import in any of the languages: quoted, or dotted.
var importLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)(?:\bfrom |\brequire\(|^import |^\t(?:\w+ )?)["']([\w@~./-]+)["'][);]*\r?$|^(?:from|import) ([\w.]+)(?: import|;|\r?$)`)
})

// majorVersion is the part of a Go import path that has no folder.
var majorVersion = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`/v[2-9]\b`) })

// modules lists modules' paths by their last part. It links imports to them by
// how their paths end, with no resolver: only the choice of a file to edit rests on it.
type modules map[string][]string

func moduleOf(file string) string {
	stem := withoutExtension(path.Base(file))
	if path.Ext(file) == ".go" || stem == "index" || stem == "__init__" {
		return path.Dir(file)
	}
	return withoutExtension(file)
}

func indexModules(names []string) modules {
	m := modules{}
	for _, name := range names {
		module := moduleOf(name)
		m[path.Base(module)] = append(m[path.Base(module)], module)
	}
	for base, paths := range m {
		m[base] = distinct(paths)
	}
	return m
}

func (m modules) importedBy(file string, source []byte) []string {
	var imported []string
	for _, match := range importLine().FindAllSubmatch(source, -1) {
		name := cmp.Or(withoutExtension(string(match[1])), strings.ReplaceAll(string(match[2]), ".", "/"))
		if strings.HasPrefix(name, ".") || strings.HasPrefix(name, "/") {
			name = path.Join(path.Dir(file), name)
		}
		if module := m.nearest(file, majorVersion().ReplaceAllString(strings.TrimPrefix(name, "@/"), "")); module != "" {
			imported = append(imported, module)
		}
	}
	return distinct(imported)
}

// nearest passes over a name of one part, such as `context`, which is mostly a library's.
func (m modules) nearest(file, name string) (best string) {
	if !strings.Contains(name, "/") {
		return ""
	}
	for _, module := range m[path.Base(name)] {
		fits := strings.HasSuffix("/"+module, "/"+name) || path.Ext(file) == ".go" && strings.HasSuffix(name, "/"+module)
		if fits && (best == "" || sharedPrefix(module, file) > sharedPrefix(best, file)) {
			best = module
		}
	}
	return best
}

func sharedPrefix(a, b string) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}
