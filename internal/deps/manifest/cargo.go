package manifest

import (
	"cmp"
	"slices"
	"strings"

	"stile/internal/deps/manifest/doc"
)

func parseCargoLock(text string) (*lockfile, error) {
	root, err := doc.TOML(text)
	if err != nil {
		return nil, err
	}
	l := &lockfile{manager: cargo}
	// The oldest format has the project in a table of its own.
	packages := slices.AppendSeq(slices.Collect(root.Each("root")), root.Get("package").All())
	index, hasProject := versionIndex{}, false
	for _, node := range packages {
		if node.Str("name") == "" || node.Str("version") == "" {
			l.lacksRest(node.Line)
		}
		d := dependency{name: node.Str("name"), version: numbered(node.Str("version")), line: cmp.Or(node.Get("name"), node).Line}
		if from := node.Str("source"); from == "" {
			d.source, hasProject = local, true
		} else if strings.HasPrefix(from, "git+") {
			d.source = remote
		}
		index.add(d.name, node.Str("version"), l.add(d, Transitive))
	}
	if !hasProject {
		l.lacks("an entry for the project itself")
	}
	l.addCargoNeeds(packages, index)
	return l, nil
}

func (l *lockfile) addCargoNeeds(packages []*doc.Node, index versionIndex) {
	for from, node := range packages {
		for requirement := range node.Get("dependencies").All() {
			name, version, _ := strings.Cut(requirement.Text, " ")
			version, _, _ = strings.Cut(version, " ")
			to, found := index[[2]string{name, version}]
			if !found {
				l.lacksEntry(name, requirement.Line)
				continue
			}
			// A last entry that is cut before its source would pass for one of the project's own.
			if to == len(packages)-1 && l.entries[to].source == local && l.entries[from].source == registry && packages[to].Get("dependencies") == nil {
				l.lacksRest(packages[to].Line)
			}
			l.needOrUse(from, to, false)
		}
	}
	for i, e := range l.entries {
		if e.direct == Direct {
			l.link(nameHandle(everywhere, e.name), i)
		}
	}
}

func parseCargoManifest(text string) (*manifest, error) {
	root, err := doc.TOML(text)
	m := &manifest{name: root.Str("package", "name"), manager: cargo, shared: map[string]declared{}}
	m.addMembers(root.Get("workspace"))
	for node := range root.Get("workspace", "dependencies").All() {
		m.shared[node.Key] = cargoDependency(node)
	}
	for _, owner := range slices.AppendSeq([]*doc.Node{root}, root.Get("target").All()) {
		for section := range owner.All() {
			kind := strings.ReplaceAll(section.Key, "_", "-")
			if kind != "dependencies" && kind != "dev-dependencies" && kind != "build-dependencies" {
				continue
			}
			for node := range section.All() {
				d := cargoDependency(node)
				d.dev = kind == "dev-dependencies"
				m.declared = append(m.declared, d)
			}
		}
	}
	return m, err
}

func cargoDependency(node *doc.Node) declared {
	d := declared{dependency: dependency{name: cmp.Or(node.Str("package"), node.Key), line: node.Line}, inherited: node.Str("workspace") == "true"}
	// A bare version is a range.
	if version, exact := strings.CutPrefix(cmp.Or(node.Text, node.Str("version")), "="); exact {
		d.version = semantic(strings.TrimSpace(version))
	}
	if node.Get("path") != nil {
		d.source = local
	} else if node.Get("git") != nil {
		d.source = remote
	}
	return d
}
