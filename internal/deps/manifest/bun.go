package manifest

import (
	"path"

	"stile/internal/deps/manifest/doc"
)

func parseBunLock(text string) (*lockfile, error) {
	root, err := doc.JSON(text)
	if err != nil {
		return nil, err
	}
	if root.Get("workspaces") == nil {
		return nil, errLacks("its workspaces")
	}
	l := &lockfile{manager: bun, recordsSpecs: true}
	installed := bunTree{}
	for node := range root.Get("packages").All() {
		if node.First() == nil {
			l.lacksRest(node.Line)
			continue
		}
		name, resolution := splitAt(node.First().Text)
		installed[node.Key] = l.add(resolvedDependency(name, resolution, node.Line), Transitive)
	}
	for node := range root.Get("packages").All() {
		for details := range node.All() {
			for _, requirement := range nodeRequirements(details) {
				if to, found := installed.resolve(node.Key, requirement.Key); found {
					l.need(installed[node.Key], to)
				}
			}
		}
	}
	for project := range root.Get("workspaces").All() {
		l.members = append(l.members, project.Key)
		owner := project.Str("name")
		if project.Key == "" {
			owner = ""
		}
		for section, requirement := range nodeRequirements(project) {
			if entry, found := installed.resolve(owner, requirement.Key); found {
				l.use(project.Key, requirement.Key, nodeSpec(requirement.Text), entry, section == devSection)
			}
		}
	}
	return l, nil
}

// bunTree maps a chain of names, such as "a/@scope/b", to the entry that is installed there.
type bunTree map[string]int

func (t bunTree) resolve(from, name string) (int, bool) {
	for chain := range upwards(path.Clean(from[:min(len(from), maxKeyLength)])) {
		isScope := path.Base(chain)[0] == '@'
		if entry, found := t[path.Join(chain, name)]; found && !isScope {
			return entry, true
		}
	}
	return 0, false
}
