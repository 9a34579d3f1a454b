package manifest

import (
	"cmp"
	"strings"

	"stile/internal/deps/manifest/doc"
)

func parseComposerLock(text string) (*lockfile, error) {
	root, err := doc.JSON(text)
	if err != nil {
		return nil, err
	}
	if root.Get("packages") == nil {
		return nil, errLacks("a list of packages")
	}
	l := &lockfile{manager: composer, marksDev: true}
	for _, section := range []string{"packages", "packages-dev"} {
		for node := range root.Get(section).All() {
			d := dependency{
				name: strings.ToLower(node.Str("name")), version: numbered(node.Str("version")),
				line: cmp.Or(node.Get("name"), node).Line, dev: section == "packages-dev",
			}
			if node.Str("dist", "type") == "path" {
				d.source, l.members = local, append(l.members, node.Str("dist", "url"))
			}
			l.addNamed(d, Unknown)
			// A requirement is also met by a package that stands in for the one named.
			for _, standsIn := range []string{"replace", "provide"} {
				for other := range node.Get(standsIn).All() {
					l.addNamed(dependency{name: strings.ToLower(other.Key), source: local}, Unknown)
				}
			}
		}
	}
	return l, nil
}

func parseComposerJSON(text string) (*manifest, error) {
	root, err := doc.JSON(text)
	m := &manifest{name: strings.ToLower(root.Str("name")), manager: composer}
	for _, section := range []string{"require", "require-dev"} {
		for node := range root.Get(section).All() {
			// A name with no vendor is PHP itself or an extension.
			if strings.Contains(node.Key, "/") {
				m.declared = append(m.declared, declared{dependency: dependency{
					name: strings.ToLower(node.Key), version: numbered(strings.TrimLeft(node.Text, "= ")),
					line: node.Line, dev: section == "require-dev",
				}})
			}
		}
	}
	return m, err
}
