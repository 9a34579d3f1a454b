package manifest

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"stile/internal/deps/manifest/doc"
)

// gradleProjectOf returns the folder of the project that a file serves, which may keep it under gradle/.
func gradleProjectOf(file string) string {
	dir := path.Dir(file)
	if nameOf(dir) == "dependency-locks" {
		dir = path.Dir(dir)
	}
	if nameOf(dir) == "gradle" && !strings.HasPrefix(nameOf(file), "build.gradle") && !strings.HasSuffix(nameOf(file), "gradle.lockfile") {
		dir = path.Dir(dir)
	}
	return dir
}

func isTestConfiguration(name string) bool {
	return strings.HasPrefix(name, "test") || strings.Contains(name, "Test") || name == "developmentOnly"
}

// parseGradleLock reads a project's lockfile, in which each line ends with its configurations.
func parseGradleLock(text string) (*lockfile, error) { return readGradleLock(text, true), nil }

// parseConfigurationLock reads the older form, with a file for each configuration.
func parseConfigurationLock(text string) (*lockfile, error) { return readGradleLock(text, false), nil }

func readGradleLock(text string, hasConfigurations bool) *lockfile {
	l := &lockfile{manager: gradle, marksDev: true, mayRaise: true}
	number, closed := 0, false
	for line := range strings.Lines(text) {
		number++
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		coordinates, configurations, found := strings.Cut(line, "=")
		if coordinates == "empty" {
			closed = true
			continue
		}
		if strings.Count(coordinates, ":") != 2 || hasConfigurations && !found {
			l.lacksRest(number)
			continue
		}
		d := gradleDependency(coordinates, number)
		d.dev = !slices.ContainsFunc(strings.Split(configurations, ","), func(name string) bool { return !isTestConfiguration(name) })
		l.addNamed(d, Unknown)
	}
	if hasConfigurations && !closed {
		l.lacks(`its last line, "empty="`)
	}
	return l
}

// gradleDependency reads "group:artifact:version:classifier@type", of which the first two are required.
func gradleDependency(coordinates string, line int) dependency {
	coordinates, _, _ = strings.Cut(coordinates, "@")
	d := dependency{line: line}
	if parts := strings.Split(coordinates, ":"); len(parts) >= 2 && parts[0] != "" {
		if d.name = parts[0] + ":" + parts[1]; len(parts) > 2 {
			d.version = bracketed(strings.TrimSuffix(parts[2], "!!"))
		}
	}
	return d
}

func parseCatalog(text string) (*manifest, error) {
	root, err := doc.TOML(text)
	versions := map[string]string{}
	for node := range root.Get("versions").All() {
		versions[node.Key] = richVersion(node)
	}
	m := &manifest{manager: gradle}
	for node := range root.Get("libraries").All() {
		coordinates := node.Text
		if coordinates == "" {
			version := cmp.Or(versions[node.Str("version", "ref")], richVersion(node.Get("version")))
			coordinates = cmp.Or(node.Str("module"), node.Str("group")+":"+node.Str("name")) + ":" + version
		}
		m.declared = append(m.declared, declared{dependency: gradleDependency(coordinates, node.Line)})
	}
	return m, err
}

func richVersion(node *doc.Node) string {
	return cmp.Or(node.Str(), bracketed(node.Str("strictly")), bracketed(node.Str("require")), node.Str("prefer"))
}

// gradleReader holds what the files of each project's folder lend to the projects below it.
type gradleReader struct {
	*reader
	variables map[string]variables
	catalogs  map[string][]*manifest
	projects  map[string]*project
}

func (r *reader) readGradle(files []string) {
	g := gradleReader{r, map[string]variables{}, map[string][]*manifest{}, map[string]*project{}}
	scripts := map[string]*gradleScript{}
	for _, file := range files {
		dir := gradleProjectOf(file)
		if g.projects[dir] == nil {
			g.projects[dir], g.variables[dir] = newProject(Maven, dir, nil), variables{}
		}
		switch format := formatOf(file); {
		case r.locks[file] != nil:
			g.projects[dir].locks = append(g.projects[dir].locks, r.locks[file])
		case r.manifests[file] != nil:
			g.catalogs[dir] = append(g.catalogs[dir], r.manifests[file])
		case nameOf(file) == "gradle.properties":
			g.variables[dir].addProperties(*cmp.Or(parseFile(r, file, asText), new("")))
		case format.lock == nil && format.manifest == nil:
			if scripts[file] = parseFile(r, file, parseGradleScript); scripts[file] != nil {
				g.variables[dir].addAssignments(scripts[file].tokens)
			}
		}
	}
	for _, file := range files {
		if scripts[file] != nil {
			g.addScript(file, scripts[file])
		}
	}
	g.reportProjects()
}

func (g gradleReader) addScript(file string, script *gradleScript) {
	p := g.projects[gradleProjectOf(file)]
	lookup := func(name string) string {
		for _, prefix := range []string{"rootProject.", "project.", "ext."} {
			name = strings.TrimPrefix(name, prefix)
		}
		for dir := range upwards(p.dir) {
			if value, found := g.variables[dir][name]; found {
				return value
			}
		}
		return ""
	}
	catalogs := map[string]bool{}
	for dir := range upwards(p.dir) {
		for _, catalog := range g.catalogs[dir] {
			catalogs[strings.TrimSuffix(path.Base(catalog.path), ".versions.toml")] = true
		}
	}
	m := &manifest{path: file, manager: gradle, declared: script.dependencies(lookup, catalogs)}
	if p.manifests = append(p.manifests, m); strings.HasPrefix(nameOf(file), "build.gradle") {
		p.root = m
	}
}

// reportProjects lends each catalog to the lockfiles below it, and reports alone what none of them has.
func (g gradleReader) reportProjects() {
	dirs := slices.Sorted(maps.Keys(g.projects))
	lockedBelow := map[[2]string]bool{}
	for _, dir := range dirs {
		p := g.projects[dir]
		for above := range upwards(dir) {
			if len(p.locks) == 0 || g.catalogs[above] == nil {
				continue
			}
			for _, catalog := range g.catalogs[above] {
				p.manifests = append(p.manifests, asOptional(catalog))
			}
			for _, lock := range p.locks {
				for _, e := range lock.entries {
					lockedBelow[[2]string{above, e.name}] = true
				}
			}
		}
		g.readProject(p)
	}
	for _, dir := range dirs {
		for _, catalog := range g.catalogs[dir] {
			catalog.declared = slices.DeleteFunc(catalog.declared, func(d declared) bool { return lockedBelow[[2]string{dir, d.name}] })
			alone := newProject(Maven, dir, nil)
			alone.manifests = []*manifest{catalog}
			g.readProject(alone)
		}
	}
}

func asOptional(m *manifest) *manifest {
	copied := &manifest{path: m.path, declared: slices.Clone(m.declared)}
	for i := range copied.declared {
		copied.declared[i].optional = true
	}
	return copied
}
