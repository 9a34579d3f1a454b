package manifest

import (
	"cmp"
	"slices"
	"strings"

	"stile/internal/deps/manifest/doc"
)

func parsePyproject(text string) (*manifest, error) {
	root, err := doc.TOML(text)
	if err != nil {
		return nil, err
	}
	project, forPoetry, forUV := root.Get("project"), root.Get("tool", "poetry"), root.Get("tool", "uv")
	m := &manifest{name: PythonName(cmp.Or(project.Str("name"), forPoetry.Str("name"))), manager: pip}
	m.addPEP508(project.Get("dependencies"), false)
	for extra := range project.Get("optional-dependencies").All() {
		m.addPEP508(extra, isForDevelopment(extra.Key))
	}
	for _, groups := range []*doc.Node{root.Get("dependency-groups"), root.Get("tool", "pdm", "dev-dependencies")} {
		for group := range groups.All() {
			m.addPEP508(group, true)
		}
	}
	if forPoetry != nil {
		m.manager = poetry
		m.addPythonTable(forPoetry.Get("dependencies"), false)
		m.addPythonTable(forPoetry.Get("dev-dependencies"), true)
		for group := range forPoetry.Get("group").All() {
			m.addPythonTable(group.Get("dependencies"), group.Key != "main")
		}
	}
	if forUV != nil {
		m.addUV(forUV)
	}
	return m, nil
}

func (m *manifest) addPEP508(list *doc.Node, dev bool) {
	for item := range list.All() {
		// A table in a list includes another group.
		if item.Text != "" {
			d := pythonDependency(strings.TrimPrefix(item.Text, "-e "), item.Line)
			d.dev = dev
			m.declared = append(m.declared, declared{dependency: d})
		}
	}
}

func (m *manifest) addUV(settings *doc.Node) {
	m.manager = uv
	m.addPEP508(settings.Get("dev-dependencies"), true)
	m.addMembers(settings.Get("workspace"))
	for _, override := range settings.Get("override-dependencies").Texts() {
		m.overridden = append(m.overridden, pythonDependency(override, 0).name)
	}
	sources := map[string]source{}
	for table := range settings.Get("sources").All() {
		sources[PythonName(table.Key)] = tableSource(table)
	}
	for i, d := range m.declared {
		m.declared[i].source = max(d.source, sources[d.name])
	}
}

// addMembers reads a workspace of uv or Cargo.
func (m *manifest) addMembers(workspace *doc.Node) {
	m.members = workspace.Get("members").Texts()
	for _, excluded := range workspace.Get("exclude").Texts() {
		m.members = append(m.members, "!"+excluded)
	}
}

// tableSource reads where a Python dependency comes from, in the words of any tool.
func tableSource(table *doc.Node) source {
	for field := range table.All() {
		switch field.Key {
		case "git", "hg", "svn", "bzr", "url", "vcs", "archive":
			return remote
		case "path", "file", "directory", "virtual", "workspace":
			return pythonSource(field.Text)
		case "editable":
			if field.Text != "true" && field.Text != "false" {
				return local
			}
		}
	}
	return registry
}

// addPythonTable reads Poetry's or Pipenv's requirements: a text, a table or a list of tables for each name.
func (m *manifest) addPythonTable(table *doc.Node, dev bool) {
	for node := range table.All() {
		choices := slices.Collect(node.Each(""))
		if len(choices) == 0 {
			choices = append(choices, node)
		}
		for _, choice := range choices {
			spec := strings.TrimLeft(cmp.Or(choice.Text, choice.Str("version")), "= ")
			d := dependency{name: PythonName(node.Key), version: numbered(spec), line: node.Line, source: tableSource(choice), dev: dev}
			if d.name != "python" {
				m.declared = append(m.declared, declared{dependency: d})
			}
		}
	}
}

func parsePipfile(text string) (*manifest, error) {
	root, err := doc.TOML(text)
	m := &manifest{manager: pipenv}
	for category := range root.All() {
		if !slices.Contains([]string{"source", "requires", "scripts", "pipenv"}, category.Key) {
			m.addPythonTable(category, isForDevelopment(category.Key))
		}
	}
	return m, err
}
