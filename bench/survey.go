package main

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// survey describes the files that a scan analysed.
type survey struct {
	root  fs.FS
	names []string
	// lines counts those that are not blank.
	lines int
	sizes map[string]int
	// imports counts the files that import each module, by moduleKey.
	imports map[string]int
}

// importLine captures the module of an import in any of the languages: quoted, or dotted.
var importLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)(?:\bfrom |\brequire\(|^import |^\t(?:\w+ )?)["']([\w@~./-]+)["'][);]*\r?$|^(?:from|import) ([\w.]+)(?: import|;|\r?$)`)
})

func takeSurvey(root fs.FS, names []string) (*survey, error) {
	s := &survey{root: root, names: names, sizes: map[string]int{}, imports: map[string]int{}}
	for _, name := range names {
		source, err := fs.ReadFile(root, name)
		if err != nil {
			return nil, err
		}
		s.sizes[name] = len(source)
		for line := range bytes.Lines(source) {
			if len(bytes.TrimSpace(line)) > 0 {
				s.lines++
			}
		}
		for _, key := range importedKeys(name, source) {
			s.imports[key]++
		}
	}
	return s, nil
}

func importedKeys(file string, source []byte) []string {
	var keys []string
	for _, match := range importLine().FindAllSubmatch(source, -1) {
		module := cmp.Or(string(match[1]), strings.ReplaceAll(string(match[2]), ".", "/"))
		if strings.HasPrefix(module, ".") || strings.HasPrefix(module, "/") {
			module = path.Join(path.Dir(file), module)
		}
		keys = append(keys, moduleKey(module))
	}
	return distinct(keys)
}

// moduleKey keeps the last two parts of a module's path. That links most
// imports to their files with no resolver, and only the choice of a file rests on it.
func moduleKey(module string) string {
	return path.Join(path.Base(path.Dir(module)), withoutExtension(path.Base(module)))
}

func (s *survey) importers(file string) int {
	stem := withoutExtension(path.Base(file))
	if path.Ext(file) == ".go" || stem == "index" || stem == "__init__" {
		file = path.Dir(file)
	}
	return s.imports[moduleKey(file)]
}

// typicalSite is in the first file, from the median size upwards, that has a site.
func (s *survey) typicalSite() (*site, error) {
	bySize := slices.SortedStableFunc(slices.Values(s.names), func(a, b string) int { return s.sizes[a] - s.sizes[b] })
	return s.firstSite(bySize[len(bySize)/2:])
}

// popularSite is in the most imported file that has a site; in a Go package, in its largest file.
func (s *survey) popularSite() (*site, error) {
	return s.firstSite(slices.SortedStableFunc(slices.Values(s.names), func(a, b string) int {
		return cmp.Or(s.importers(b)-s.importers(a), s.sizes[b]-s.sizes[a])
	}))
}

func (s *survey) firstSite(names []string) (*site, error) {
	for _, name := range names {
		source, err := fs.ReadFile(s.root, name)
		if err != nil {
			return nil, err
		}
		if found, err := findSite(name, source); found != nil || err != nil {
			return found, err
		}
	}
	return nil, errors.New("no function with a parameter to edit")
}
