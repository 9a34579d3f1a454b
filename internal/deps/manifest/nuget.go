package manifest

import (
	"cmp"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"stile/internal/deps/manifest/doc"
)

func parseNuGetLock(text string) (*lockfile, error) {
	root, err := doc.JSON(text)
	if err != nil {
		return nil, err
	}
	if root.Get("dependencies") == nil {
		return nil, errLacks("a list of packages")
	}
	l := &lockfile{manager: nuget, marksDev: true}
	for framework := range root.Get("dependencies").All() {
		for node := range framework.All() {
			d, direct := dependency{name: node.Key, version: numbered(node.Str("resolved")), line: node.Line}, Transitive
			switch node.Str("type") {
			case "Direct":
				direct = Direct
			case "Project":
				d.source = local
			}
			entry := l.add(d, direct)
			l.link(nameHandle(everywhere, strings.ToLower(d.name)), entry)
			// NuGet takes a later version if the one that was asked for does not exist.
			lowest, _, _ := strings.Cut(strings.TrimPrefix(node.Str("requested"), "["), ",")
			if direct == Direct {
				l.link(specHandle(everywhere, strings.ToLower(d.name), lowest), entry)
			}
		}
	}
	return l, nil
}

// parsePackagesConfig reads a list that is as complete as a lockfile, but does not say what is direct.
func parsePackagesConfig(text string) (*lockfile, error) {
	root, err := doc.XML(text)
	if err != nil {
		return nil, err
	}
	if root.Key != "packages" {
		return nil, errors.New("no <packages> element")
	}
	l := &lockfile{manager: nugetConfig, marksDev: true}
	for node := range root.Each("package") {
		l.add(dependency{name: node.Str("id"), version: numbered(node.Str("version")), line: node.Line, dev: node.Str("developmentDependency") == "true"}, Unknown)
	}
	return l, nil
}

// msbuildFile is a project, or one of the files that MSBuild imports into the projects below it.
type msbuildFile struct {
	path       string
	properties variables
	references []*doc.Node
	// versions holds PackageVersion items and updates, by lower-case name.
	versions map[string][]string
}

// msbuildField ignores case, as MSBuild does.
func msbuildField(item *doc.Node, name string) string {
	for field := range item.All() {
		if strings.EqualFold(field.Key, name) {
			return msbuildTemplate(field.Text)
		}
	}
	return ""
}

// msbuildTemplate respells $(name) for expand.
func msbuildTemplate(text string) string {
	if !strings.Contains(text, "$(") {
		return text
	}
	return strings.ReplaceAll(strings.ReplaceAll(text, "$(", "${"), ")", "}")
}

func parseMSBuild(text string) (*msbuildFile, error) {
	root, err := doc.XML(text)
	f := &msbuildFile{properties: variables{}, versions: map[string][]string{}}
	f.add(root)
	return f, err
}

// add evaluates no conditions: every item counts, and a property with two values is unknown.
func (f *msbuildFile) add(parent *doc.Node) {
	for node := range parent.All() {
		switch update := msbuildField(node, "Update"); {
		case parent.Key == "PropertyGroup":
			f.properties.set(strings.ToLower(node.Key), msbuildTemplate(node.Text))
		case node.Key == "PackageVersion", node.Key == "PackageReference" && update != "":
			if name, version := strings.ToLower(cmp.Or(update, msbuildField(node, "Include"))), msbuildField(node, "Version"); version != "" {
				f.versions[name] = append(f.versions[name], version)
			}
		case node.Key == "PackageReference", node.Key == "GlobalPackageReference":
			if msbuildField(node, "Remove") == "" {
				f.references = append(f.references, node)
			}
		default:
			f.add(node)
		}
	}
}

func (r *reader) readNuGet(files []string) {
	parsed, imports := map[string]*msbuildFile{}, map[string][]*msbuildFile{}
	projects := map[string]*project{}
	for _, file := range files {
		dir := path.Dir(file)
		if lock := r.locks[file]; lock != nil && lock.manager == nugetConfig {
			r.readProject(newProject(NuGet, dir, []*lockfile{lock}))
		} else if lock != nil {
			projects[dir] = newProject(NuGet, dir, []*lockfile{lock})
		} else if formatOf(file).lock != nil {
			continue
		} else if f := parseFile(r, file, parseMSBuild); f != nil && path.Ext(nameOf(file)) == ".props" {
			f.path, imports[dir] = file, append(imports[dir], f)
		} else if f != nil {
			f.path, parsed[file] = file, f
		}
	}
	for _, file := range slices.Sorted(maps.Keys(parsed)) {
		dir := path.Dir(file)
		scope := msbuildScope{parsed[file]}
		for above := range upwards(dir) {
			scope = append(scope, imports[above]...)
		}
		p := cmp.Or(projects[dir], newProject(NuGet, dir, nil))
		projects[dir] = p
		for _, f := range scope {
			p.manifests = append(p.manifests, scope.manifestOf(f))
		}
		p.root = p.manifests[0]
	}
	for _, dir := range slices.Sorted(maps.Keys(projects)) {
		r.readProject(projects[dir])
	}
}

// msbuildScope is a project and the files that it imports, nearest first.
type msbuildScope []*msbuildFile

func (s msbuildScope) property(name string) string {
	for _, f := range s {
		if value, found := f.properties[strings.ToLower(name)]; found {
			return value
		}
	}
	return ""
}

// versionsOf returns a reference's versions, one for each condition, and the file that has them.
func (s msbuildScope) versionsOf(reference *doc.Node, name string) (versions []string, file string) {
	const maxConditions = 16
	if own := cmp.Or(msbuildField(reference, "VersionOverride"), msbuildField(reference, "Version")); own != "" {
		return []string{own}, ""
	}
	for _, f := range s {
		central := f.versions[strings.ToLower(name)]
		if len(central) > maxConditions {
			break
		}
		if central != nil {
			return central, f.path
		}
	}
	return []string{""}, ""
}

func (s msbuildScope) manifestOf(f *msbuildFile) *manifest {
	m := &manifest{path: f.path, manager: nuget}
	for _, reference := range f.references {
		name := expand(msbuildField(reference, "Include"), s.property)
		versions, file := s.versionsOf(reference, name)
		for _, version := range versions {
			version = bracketed(expand(version, s.property))
			m.declared = append(m.declared, declared{
				dependency: dependency{name: name, alias: strings.ToLower(name), version: version, line: reference.Line},
				spec:       version, settledIn: file, conditional: len(versions) > 1 || f != s[0],
			})
		}
	}
	return m
}
