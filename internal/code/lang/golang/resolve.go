package golang

import (
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"stile/internal/code/ir"
	"stile/internal/code/lang"
)

// The specifiers by which a file names its own package.
const (
	ownPackage     = "."
	ownTestPackage = ". test"
)

// folderKey is offered by the files of a folder.
func folderKey(folder string) string { return "folder " + folder }

// packageKey is offered by the files of a folder that declare this package name.
func packageKey(folder, name string) string { return "package " + name + " " + folder }

// moduleKey is offered by a go.mod that says in which folder a module lies.
func moduleKey(module string) string { return "module " + module }

// rootKey is offered by the go.mod of a folder.
func rootKey(folder string) string { return "root " + folder }

func isTest(file string) bool { return hasSuffixFold(file, "_test.go") }

func ownScope(folder, specifier string) string {
	return folder + strings.TrimPrefix(specifier, ownPackage)
}

// lowerManifest links a module and its local replacements to their folders.
func lowerManifest(file string, source []byte) *ir.File {
	folder := path.Dir(file)
	manifest := &ir.File{Path: file}
	if module := modfile.ModulePath(source); module != "" {
		manifest.Links = []ir.Link{{Key: moduleKey(module), Value: folder}, {Key: rootKey(folder), Value: module}}
	}
	// The lax parser tolerates directives of a newer Go, but leaves replacements as tokens.
	parsed, err := modfile.ParseLax(file, source, func(_, _ string) (string, error) { return "v0.0.0", nil })
	if err != nil {
		return manifest
	}
	for _, words := range replacements(parsed.Syntax) {
		if target := strings.Trim(words[len(words)-1], `"`); strings.HasPrefix(target, ".") {
			link := ir.Link{Key: moduleKey(strings.Trim(words[0], `"`)), Value: path.Join(folder, target)}
			manifest.Links = append(manifest.Links, link)
		}
	}
	return manifest
}

// replacements returns the words of each replace directive, without the verb.
func replacements(manifest *modfile.FileSyntax) [][]string {
	var found [][]string
	for _, statement := range manifest.Stmt {
		switch s := statement.(type) {
		case *modfile.Line:
			if len(s.Token) > 1 && s.Token[0] == "replace" {
				found = append(found, s.Token[1:])
			}
		case *modfile.LineBlock:
			for _, line := range s.Line {
				if s.Token[0] == "replace" {
					found = append(found, line.Token)
				}
			}
		}
	}
	return found
}

// Locate offers a file as a part of its folder's package. No import reaches a test.
func (Language) Locate(file string) []ir.Link {
	if isTest(file) {
		return nil
	}
	folder := path.Dir(file)
	return []ir.Link{{Key: folderKey(folder), Value: folder}}
}

// Resolve finds the folder of an imported package, or else gives its API path.
func (Language) Resolve(links lang.Links, from, specifier string) (string, bool) {
	here := path.Dir(from)
	if specifier == ownPackage || specifier == ownTestPackage {
		// The look-up is what brings in the package's generated files.
		hasPackage(links, here)
		return ownScope(here, specifier), true
	}
	if strings.HasPrefix(specifier, ".") {
		folder := path.Join(here, specifier)
		return folder, hasPackage(links, folder)
	}
	if folder, ok := inModule(links, from, specifier); ok {
		return folder, true
	}
	if !isStandard(specifier) && !hasManifest(links, here) {
		if folder, ok := bySuffix(links, here, specifier); ok {
			return folder, true
		}
	}
	return apiPath(specifier), false
}

// Submodule makes a package a member of itself under the name that it declares.
// An import that seems unused is a wildcard, so a name that differs from the folder's is found this way.
func (Language) Submodule(links lang.Links, scope, name string) (string, bool) {
	return scope, len(links.Find(packageKey(scope, name))) > 0
}

func hasPackage(links lang.Links, folder string) bool { return len(links.Find(folderKey(folder))) > 0 }

// inModule finds a package in the module of the tree whose path is the longest prefix of its own.
func inModule(links lang.Links, from, specifier string) (string, bool) {
	for end := len(specifier); end > 0; end = strings.LastIndexByte(specifier[:end], '/') {
		if module, ok := lang.Nearest(links.Find(moduleKey(specifier[:end])), from); ok {
			if folder := path.Join(module.Value, specifier[end:]); hasPackage(links, folder) {
				return folder, true
			}
		}
	}
	return "", false
}

// ancestors returns a folder and those above it, nearest first.
func ancestors(folder string) []string {
	all := []string{folder}
	for parent := path.Dir(folder); parent != folder; folder, parent = parent, path.Dir(parent) {
		all = append(all, parent)
	}
	return all
}

func hasManifest(links lang.Links, folder string) bool {
	return slices.ContainsFunc(ancestors(folder), func(root string) bool { return len(links.Find(rootKey(root))) > 0 })
}

// bySuffix finds a package where no go.mod names the module: the end of its
// path is a folder below one of the importer's ancestors.
func bySuffix(links lang.Links, here, specifier string) (string, bool) {
	segments, roots := strings.Split(specifier, "/"), ancestors(here)
	for start := shortestModulePath(segments[0]); start < len(segments); start++ {
		suffix := strings.Join(segments[start:], "/")
		for _, root := range roots {
			if folder := path.Join(root, suffix); folder != here && hasPackage(links, folder) {
				return folder, true
			}
		}
	}
	return "", false
}

// shortestModulePath is the number of segments that must name the module, so that a
// library such as github.com/gin-gonic/gin is not taken for a folder called gin.
func shortestModulePath(host string) int {
	switch {
	case host == "github.com" || host == "gitlab.com" || host == "bitbucket.org" || host == "golang.org":
		return 3
	case strings.Contains(host, "."):
		return 2
	default:
		return 1
	}
}

func isStandard(specifier string) bool {
	switch first, _, _ := strings.Cut(specifier, "/"); first {
	case "archive", "compress", "container", "crypto", "database", "debug", "encoding", "go", "hash", "html", "image",
		"index", "io", "log", "math", "mime", "net", "os", "path", "regexp", "runtime", "sync", "testing", "text", "time", "unicode":
		return true
	default:
		return first == specifier
	}
}

// apiPath drops major versions: "/v5" anywhere, and gopkg.in's ".v3".
func apiPath(specifier string) string {
	if !strings.Contains(specifier, "/v") && !strings.Contains(specifier, ".v") {
		return specifier
	}
	segments := slices.DeleteFunc(strings.Split(specifier, "/"), isVersion)
	for i, segment := range segments {
		if dot := strings.LastIndexByte(segment, '.'); dot > 0 && isVersion(segment[dot+1:]) {
			segments[i] = segment[:dot]
		}
	}
	return strings.Join(segments, "/")
}

func isVersion(segment string) bool {
	return len(segment) > 1 && segment[0] == 'v' && isDigits(segment[1:])
}

func isDigits(text string) bool { return strings.Trim(text, "0123456789") == "" }
