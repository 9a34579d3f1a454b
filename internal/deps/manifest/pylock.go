package manifest

import (
	"cmp"
	"slices"

	"stile/internal/deps/manifest/doc"
)

func lockedPython(node *doc.Node, from source) dependency {
	return dependency{name: PythonName(node.Str("name")), version: numbered(node.Str("version")), line: cmp.Or(node.Get("name"), node).Line, source: from}
}

func parsePipfileLock(text string) (*lockfile, error) {
	root, err := doc.JSON(text)
	if err != nil {
		return nil, err
	}
	if root.Get("_meta") == nil && root.Get("default") == nil {
		return nil, errLacks("a list of packages")
	}
	l := &lockfile{manager: pipenv, marksDev: true}
	for category := range root.All() {
		if category.Key == "_meta" {
			continue
		}
		for node := range category.All() {
			l.addNamed(dependency{
				name: PythonName(node.Key), version: pythonPin(node.Str("version")), line: node.Line,
				source: tableSource(node), dev: isForDevelopment(category.Key),
			}, Unknown)
		}
	}
	return l, nil
}

func parsePoetryLock(text string) (*lockfile, error) {
	root, err := doc.TOML(text)
	if err != nil {
		return nil, err
	}
	l := &lockfile{manager: poetry}
	if root.Get("metadata") == nil {
		l.lacks("the [metadata] table at its end")
	}
	byName := map[string]int{}
	for node := range root.Get("package").All() {
		d := lockedPython(node, registry)
		switch node.Str("source", "type") {
		case "directory":
			d.source, l.members = local, append(l.members, node.Str("source", "url"))
		case "git", "url", "file":
			d.source = remote
		}
		// Formats from 1.5 to 2.0 have neither field.
		if groups := node.Get("groups"); groups != nil || node.Get("category") != nil {
			l.marksDev, d.dev = true, node.Str("category") != "main" && !slices.Contains(groups.Texts(), "main")
		}
		byName[d.name] = l.addNamed(d, Unknown)
	}
	from := 0
	for node := range root.Get("package").All() {
		for requirement := range node.Get("dependencies").All() {
			if to, found := byName[PythonName(requirement.Key)]; found {
				l.need(from, to)
			}
		}
		from++
	}
	return l, nil
}

func parsePDMLock(text string) (*lockfile, error) {
	root, err := doc.TOML(text)
	if err != nil {
		return nil, err
	}
	l := &lockfile{manager: pdm, marksDev: true}
	if root.Get("metadata") == nil {
		l.lacks("its [metadata] table")
	}
	for node := range root.Get("package").All() {
		d := lockedPython(node, tableSource(node))
		d.dev = areForDevelopment(node.Get("groups").Texts())
		l.addNamed(d, Unknown)
	}
	return l, nil
}

// parsePylock reads the standard lockfile of PEP 751.
func parsePylock(text string) (*lockfile, error) {
	root, err := doc.TOML(text)
	if err != nil {
		return nil, err
	}
	if root.Get("packages") == nil {
		return nil, errLacks("a list of packages")
	}
	l := &lockfile{manager: pip, marksDev: true}
	for node := range root.Get("packages").All() {
		l.addNamed(lockedPython(node, tableSource(node)), Unknown)
	}
	return l, nil
}

func parseUVLock(text string) (*lockfile, error) {
	root, err := doc.TOML(text)
	if err != nil {
		return nil, err
	}
	l := &lockfile{manager: uv}
	packages := slices.Collect(cmp.Or(root.Get("package"), root.Get("distribution")).All())
	index := versionIndex{}
	for _, node := range packages {
		from := node.Get("source")
		if from == nil {
			l.lacksRest(node.Line)
		}
		d := lockedPython(node, tableSource(from))
		index.add(d.name, node.Str("version"), l.addNamed(d, Transitive))
		if d.source == local {
			l.members = append(l.members, from.First().Text)
		}
	}
	// A workspace whose root is no package has its requirements in the manifest table.
	if len(l.members) == 0 && root.Get("manifest") == nil && (len(packages) > 0 || root.Get("requires-python") == nil) {
		l.lacks("an entry for the project itself")
	}
	for from, node := range packages {
		l.addUVNeeds(from, node, index)
	}
	return l, nil
}

func (l *lockfile) addUVNeeds(from int, node *doc.Node, index versionIndex) {
	always := node.Get("dependencies")
	extras := slices.Collect(node.Get("optional-dependencies").All())
	for i, list := range slices.Concat([]*doc.Node{always}, extras, slices.Collect(node.Get("dev-dependencies").All())) {
		for requirement := range list.All() {
			name := PythonName(requirement.Str("name"))
			if to, found := index[[2]string{name, requirement.Str("version")}]; found {
				l.needOrUse(from, to, i > len(extras))
			} else {
				l.lacksEntry(name, requirement.Line)
			}
		}
	}
}

// versionIndex finds an entry by name and version, or by name alone with "" for the version.
type versionIndex map[[2]string]int

func (v versionIndex) add(name, version string, entry int) {
	v[[2]string{name, version}], v[[2]string{name, ""}] = entry, entry
}

// needOrUse adds an edge, or a direct dependency if it starts at a package of the project's own.
func (l *lockfile) needOrUse(from, to int, dev bool) {
	if l.entries[from].source == local {
		l.markDirect(to, dev)
	} else {
		l.need(from, to)
	}
}
