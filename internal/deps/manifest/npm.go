package manifest

import (
	"cmp"
	"path"
	"strings"

	"stile/internal/deps/manifest/doc"
)

const nodeModules = "node_modules/"

func parseNPMLock(text string) (*lockfile, error) {
	root, err := doc.JSON(text)
	if err != nil {
		return nil, err
	}
	l := &lockfile{manager: npm, marksDev: true}
	switch packages := root.Get("packages"); {
	case packages.First() != nil:
		l.addInstalled(packages)
	case root.Get("dependencies") != nil || root.Get("lockfileVersion") != nil || root.Get("name") != nil:
		l.addNested(root, true)
	default:
		return nil, errLacks("a list of packages")
	}
	return l, nil
}

// addNested reads version 1 of the format, which does not say what is direct.
func (l *lockfile) addNested(parent *doc.Node, top bool) {
	for node := range parent.Get("dependencies").All() {
		d := resolvedDependency(node.Key, node.Str("version"), node.Line)
		d.dev = node.Str("dev") == "true"
		if isGit(node.Str("resolved")) {
			d.source = remote
		}
		if top {
			l.link(nameHandle(everywhere, node.Key), l.add(d, Unknown))
		} else {
			l.add(d, Transitive)
		}
		l.addNested(node, false)
	}
}

// addInstalled reads versions 2 and 3, which map each folder to what is installed there.
func (l *lockfile) addInstalled(packages *doc.Node) {
	fromURL := map[string]bool{}
	direct := Unknown
	for node := range packages.All() {
		for _, requirement := range nodeRequirements(node) {
			if strings.Contains(requirement.Text, "://") {
				fromURL[requirement.Text] = true
			}
		}
		if node.Key == "" {
			direct, l.recordsSpecs = Transitive, true
		}
	}
	installed := map[string]int{}
	var projects []*doc.Node
	for node := range packages.All() {
		if at := strings.LastIndex("/"+node.Key, "/"+nodeModules); at >= 0 {
			installed[node.Key] = l.add(installedDependency(node.Key[at+len(nodeModules):], node, fromURL), direct)
		} else if node.Str("extraneous") != "true" && len(node.Key) <= maxKeyLength {
			projects = append(projects, node)
		}
	}
	for _, project := range projects {
		l.members = append(l.members, project.Key)
		for _, requirement := range nodeRequirements(project) {
			for dir := range upwards(path.Clean(project.Key)) {
				if entry, found := installed[path.Join(dir, nodeModules, requirement.Key)]; found {
					l.use(project.Key, requirement.Key, nodeSpec(requirement.Text), entry, false)
					break
				}
			}
		}
	}
}

func installedDependency(alias string, node *doc.Node, fromURL map[string]bool) dependency {
	d := dependency{name: cmp.Or(node.Str("name"), alias), alias: alias, version: numbered(node.Str("version")), line: node.Line}
	d.dev = node.Str("dev") == "true"
	switch resolved := node.Str("resolved"); {
	case node.Str("link") == "true", strings.HasPrefix(resolved, "file:") && !isArchive(resolved):
		d.source = local
	case isGit(resolved), strings.HasPrefix(resolved, "file:"), fromURL[resolved] && tarballVersion(d.name, resolved) == "":
		d.source = remote
	}
	return d
}
