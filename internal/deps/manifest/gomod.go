package manifest

import (
	"cmp"
	"errors"
	"fmt"
	"go/version"
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"
)

// goModule is a go.mod, with what its workspace adds.
type goModule struct {
	*modfile.File
	path      string
	workspace *goWorkspace
}

// goWorkspace is a go.work.
type goWorkspace struct {
	path         string
	replacements map[module.Version]*modfile.Replace
	// dirs and modules are those that it uses.
	dirs, modules map[string]bool
}

func parseGoMod(text string) (*modfile.File, error) {
	parsed, err := modfile.Parse("go.mod", []byte(text), keepVersion)
	return parsed, goSyntaxError(err)
}

func parseGoWork(text string) (*modfile.WorkFile, error) {
	parsed, err := modfile.ParseWork("go.work", []byte(text), keepVersion)
	return parsed, goSyntaxError(err)
}

// keepVersion lets a branch name pass, as the go command does, so that it costs only its own module.
func keepVersion(modulePath, written string) (string, error) {
	if semver.IsValid(written) {
		return module.CanonicalVersion(written), nil
	}
	_, major, _ := module.SplitPathVersion(modulePath)
	return cmp.Or(module.PathMajorPrefix(major), "v0") + ".0.0" + unresolvedSuffix, nil
}

const unresolvedSuffix = "-unresolved"

func goSyntaxError(err error) error {
	if list, ok := errors.AsType[modfile.ErrorList](err); ok && len(list) > 0 {
		return fmt.Errorf("truncated or invalid syntax at line %d", list[0].Pos.Line)
	}
	return err
}

func replacementsOf(list []*modfile.Replace) map[module.Version]*modfile.Replace {
	replacements := map[module.Version]*modfile.Replace{}
	for _, replace := range list {
		replacements[replace.Old] = replace
	}
	return replacements
}

func (r *reader) readGo(files []string) {
	workspaces := r.readGoWorkspaces(files)
	var modules []goModule
	for _, file := range files {
		if nameOf(file) != "go.mod" {
			continue
		}
		m := goModule{parseFile(r, file, parseGoMod), file, &goWorkspace{}}
		if m.File == nil {
			continue
		}
		for dir := range upwards(path.Dir(file)) {
			if work := workspaces[dir]; work != nil && work.dirs[path.Dir(file)] && m.Module != nil {
				m.workspace, work.modules[m.Module.Mod.Path] = work, true
				break
			}
		}
		modules = append(modules, m)
	}
	for _, m := range modules {
		r.reportGoModules(m)
		r.reportToolchain(m)
	}
}

func (r *reader) readGoWorkspaces(files []string) map[string]*goWorkspace {
	workspaces := map[string]*goWorkspace{}
	for _, file := range files {
		if nameOf(file) != "go.work" {
			continue
		}
		if parsed := parseFile(r, file, parseGoWork); parsed != nil {
			work := &goWorkspace{file, replacementsOf(parsed.Replace), map[string]bool{}, map[string]bool{}}
			for _, use := range parsed.Use {
				work.dirs[path.Join(path.Dir(file), use.Path)] = true
			}
			workspaces[path.Dir(file)] = work
		}
	}
	return workspaces
}

// goUse is a module that is built in, and where that is said.
type goUse struct {
	module.Version
	file   string
	line   int
	direct Directness
}

func (r *reader) reportGoModules(m goModule) {
	var uses []goUse
	for _, require := range m.Require {
		use := goUse{require.Mod, m.path, require.Syntax.Start.Line, Direct}
		if require.Indirect {
			use.direct = Transitive
		}
		uses = append(uses, use)
	}
	if len(uses) > 0 && (m.Go == nil || version.Compare("go"+m.Go.Version, "go1.17") < 0) {
		uses = append(uses, r.readGoSum(m)...)
	}
	excluded := map[module.Version]bool{}
	for _, exclude := range m.Exclude {
		excluded[exclude.Mod] = true
	}
	own := replacementsOf(m.Replace)
	for _, use := range uses {
		p := Package{Ecosystem: Go, Path: use.file, Direct: use.direct, Manager: goModules, Manifest: m.path}
		d := dependency{name: use.Path, version: use.Version.Version, line: use.line}
		if replace := replacementFor(use.Version, m.workspace.replacements); replace != nil {
			p.Path, p.Manifest, d = m.workspace.path, m.workspace.path, replacedBy(replace)
		} else if replace := replacementFor(use.Version, own); replace != nil {
			p.Path, d = m.path, replacedBy(replace)
		}
		if m.workspace.modules[use.Path] {
			d.source = local
		}
		if excluded[use.Version] || strings.HasSuffix(d.version, unresolvedSuffix) {
			d.version = ""
		}
		d.version = strings.TrimPrefix(d.version, "v")
		p.Replaced = d.alias != ""
		r.report(p, d)
	}
}

func replacementFor(m module.Version, replacements map[module.Version]*modfile.Replace) *modfile.Replace {
	if exact := replacements[m]; exact != nil {
		return exact
	}
	return replacements[module.Version{Path: m.Path}]
}

func replacedBy(replace *modfile.Replace) dependency {
	d := dependency{name: replace.New.Path, version: replace.New.Version, alias: replace.Old.Path, line: replace.Syntax.Start.Line}
	if d.version == "" {
		d.source = local
	}
	return d
}

// readGoSum finds the modules that a go.mod from before Go 1.17 leaves out. Of those whose code
// has a checksum, the go command builds the latest.
func (r *reader) readGoSum(m goModule) (uses []goUse) {
	file := path.Join(path.Dir(m.path), "go.sum")
	var text *string
	if _, err := r.tree.Read(file); err == nil {
		text = parseFile(r, file, asText)
	}
	if text == nil {
		r.gap(m.path).remark("it is older than Go 1.17 and has no usable go.sum, so transitive dependencies are unchecked")
		return nil
	}
	position := map[string]int{}
	for _, require := range m.Require {
		position[require.Mod.Path] = -1
	}
	for i, line := range slices.Collect(strings.Lines(*text)) {
		fields := strings.Fields(line)
		if len(fields) != 3 && len(fields) != 0 {
			r.gap(file).add(notUnderstood, dependency{line: i + 1})
		}
		if len(fields) != 3 || !semver.IsValid(fields[1]) {
			continue
		}
		use := goUse{module.Version{Path: fields[0], Version: fields[1]}, file, i + 1, Transitive}
		if at, seen := position[use.Path]; !seen {
			position[use.Path], uses = len(uses), append(uses, use)
		} else if at >= 0 && semver.Compare(fields[1], uses[at].Version.Version) > 0 {
			uses[at] = use
		}
	}
	return uses
}

// reportToolchain takes the standard library's version from the toolchain line, or else the go line.
func (r *reader) reportToolchain(m goModule) {
	d := dependency{name: Stdlib}
	switch {
	case m.Toolchain != nil && version.IsValid(m.Toolchain.Name):
		d.version, _, _ = strings.Cut(strings.TrimPrefix(m.Toolchain.Name, "go"), "-")
		d.line = m.Toolchain.Syntax.Start.Line
	case m.Go != nil:
		d.version, d.line = m.Go.Version, m.Go.Syntax.Start.Line
	default:
		return
	}
	p := Package{Ecosystem: Go, Path: m.path, Direct: Direct, Manager: goModules, Manifest: m.path}
	p.Note = "This is the oldest Go that go.mod allows; a newer one may build it."
	if at := strings.IndexAny(d.version, "br"); at >= 0 {
		d.version = goPrerelease(d.version[:at], d.version[at:])
	} else if strings.Count(d.version, ".") == 1 {
		p.Note = "go.mod names only Go " + d.version + ", so its last patch release is assumed; a newer Go may build it."
		d.version += ".99"
	}
	r.report(p, d)
}

// goPrerelease spells Go 1.21rc2 as advisories do: 1.21.0-rc.2.
func goPrerelease(release, suffix string) string {
	if strings.Count(release, ".") == 1 {
		release += ".0"
	}
	kind := strings.TrimRight(suffix, "0123456789")
	return release + "-" + kind + "." + suffix[len(kind):]
}
