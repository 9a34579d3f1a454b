package manifest

import (
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
)

// pipReader follows requirements files through their includes.
type pipReader struct {
	*reader
	// files holds nil for one that could not be read.
	files map[string]*requirementsFile
	// installed are the files that are more than constraints.
	installed map[string]bool
	// constraints are the pins that each folder's files take from elsewhere, by folder and name.
	constraints map[[2]string]constraint
	visited     map[visit]bool
}

type constraint struct {
	file string
	declared
}

// visit is a file as it is reached from the requirements of one folder.
type visit struct {
	dir, file  string
	constrains bool
}

func (r *reader) readRequirements(files []string) {
	p := pipReader{r, map[string]*requirementsFile{}, map[string]bool{}, map[[2]string]constraint{}, map[visit]bool{}}
	for _, file := range files {
		if !strings.Contains(nameOf(file), "constraints") {
			p.follow(visit{dir: path.Dir(file), file: file})
		}
	}
	for _, file := range slices.Sorted(maps.Keys(p.installed)) {
		p.reportFile(file)
	}
}

func (p pipReader) follow(v visit) {
	if _, known := p.files[v.file]; !known {
		p.files[v.file] = parseFile(p.reader, v.file, parseRequirements)
	}
	f := p.files[v.file]
	if f == nil || p.visited[v] {
		return
	}
	p.visited[v] = true
	if v.constrains {
		for _, r := range f.requirements {
			if r.version != "" {
				p.constraints[[2]string{v.dir, r.name}] = constraint{v.file, r.declared}
			}
		}
	} else {
		p.installed[v.file] = true
		p.pins.add(v.dir, f)
	}
	for _, include := range f.includes {
		target := path.Join(path.Dir(v.file), strings.ReplaceAll(include.target, `\`, "/"))
		if path.IsAbs(include.target) || !p.canInclude(target) {
			p.gap(v.file).add(notIncluded, dependency{line: include.line})
		} else {
			p.follow(visit{v.dir, target, v.constrains || include.constrains})
		}
	}
}

func (p pipReader) canInclude(file string) bool {
	if _, known := p.files[file]; known {
		return true
	}
	if !fs.ValidPath(file) || strings.Contains(file, ":/") || !mayBeIncluded(file) {
		return false
	}
	_, err := p.tree.Read(file)
	return !errors.Is(err, fs.ErrNotExist)
}

func (p pipReader) reportFile(file string) {
	f := p.files[file]
	template := Package{Ecosystem: PyPI, Path: file, Manager: f.manager, Manifest: file}
	if input := strings.TrimSuffix(file, path.Ext(file)) + ".in"; input != file && p.installed[input] {
		template.Manager, template.Manifest = pipCompile, input
	} else if f.manager != pip {
		template.Manifest = ""
	}
	isInput := path.Ext(file) == ".in"
	output := p.files[strings.TrimSuffix(file, ".in")+".txt"]
	isLocked := isInput && output != nil && output.compiled
	listed := map[string]bool{}
	for _, r := range f.requirements {
		listed[r.name] = true
	}
	before, dev := len(p.inventory.Packages), isForDevelopment(path.Base(file))
	for _, r := range f.requirements {
		r.dev, template.Direct = dev, f.directness(r, listed)
		pin, constrained := p.constraints[[2]string{path.Dir(file), r.name}]
		switch {
		case p.pins.settles(file, r.declared), isInput && p.pins.compiledFrom(file, r.declared):
		case isLocked && r.source == registry:
			p.reportStale(PyPI, pipCompile, file, r.declared)
		case constrained && r.version == "" && r.source == registry:
			pin.dev = dev
			p.reportDeclared(PyPI, pip, pin.file, pin.declared)
		default:
			p.report(template, r.dependency)
		}
	}
	if !f.compiled && !isLocked {
		p.noteUnlocked(file, len(p.inventory.Packages) > before)
	}
}

// noteUnlocked makes no gap of a file of nothing but pins, which may well be the output of pip freeze.
func (p pipReader) noteUnlocked(file string, hasPins bool) {
	if gap := p.gaps[file]; gap != nil && len(gap.names[noVersion]) > 0 {
		gap.remark(noLockfile)
	} else if hasPins {
		p.inventory.Notices = append(p.inventory.Notices, file+" is not a lockfile: transitive dependencies that it does not list are unchecked.")
	}
}

// noteSetupFiles names what setuptools alone declares, since only running it would tell.
func (r *reader) noteSetupFiles(files []string) {
	locks := r.locksByDir(files)
	for _, file := range files {
		if !strings.HasPrefix(nameOf(file), "setup.") || locks[path.Dir(file)] != nil {
			continue
		}
		if text := parseFile(r, file, asText); text != nil && strings.Contains(*text, "install_requires") {
			r.gap(file).remark("install_requires is not read; lock the dependencies, or declare them in pyproject.toml")
		}
	}
}
