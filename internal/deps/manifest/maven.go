package manifest

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"

	"stile/internal/deps/manifest/doc"
)

// maxLineage bounds chains of parents and of imports, which may be circular.
const maxLineage = 16

// pom is a pom.xml. Its texts may hold properties, whose values depend on the module that is built.
type pom struct {
	path                     string
	group, artifact, version string
	properties               map[string]string
	parentNode               *doc.Node
	parent                   *pom
	dependencies, managed    []*doc.Node
}

func parsePOM(text string) (*pom, error) {
	root, err := doc.XML(text)
	if err != nil {
		return nil, err
	}
	if root.Key != "project" {
		return nil, errors.New("no <project> element")
	}
	p := &pom{parentNode: root.Get("parent"), artifact: root.Str("artifactId"), properties: map[string]string{}}
	p.group = cmp.Or(root.Str("groupId"), p.parentNode.Str("groupId"))
	p.version = cmp.Or(root.Str("version"), p.parentNode.Str("version"))
	// Any profile may be the one that is built, so all their dependencies count.
	for _, section := range slices.AppendSeq([]*doc.Node{root}, root.Get("profiles").Each("profile")) {
		active := section == root || section.Str("activation", "activeByDefault") == "true"
		for property := range section.Get("properties").All() {
			if _, known := p.properties[property.Key]; active || !known {
				p.properties[property.Key] = property.Text
			}
		}
		p.dependencies = slices.AppendSeq(p.dependencies, section.Get("dependencies").Each("dependency"))
		p.managed = slices.AppendSeq(p.managed, section.Get("dependencyManagement", "dependencies").Each("dependency"))
	}
	for _, prefix := range []string{"project.", "pom."} {
		for field, value := range map[string]string{
			"groupId": p.group, "artifactId": p.artifact, "version": p.version,
			"parent.groupId": p.parentNode.Str("groupId"), "parent.version": p.parentNode.Str("version"),
		} {
			p.properties[prefix+field] = value
		}
	}
	return p, nil
}

// lineage is the POM and its parents in the tree, nearest first.
func (p *pom) lineage() (poms []*pom) {
	for at := p; at != nil && len(poms) < maxLineage && !slices.Contains(poms, at); at = at.parent {
		poms = append(poms, at)
	}
	return poms
}

// resolve expands a text, and returns the last POM that supplied a property for it, if any did.
func (p *pom) resolve(text string) (value string, from *pom) {
	value = expand(text, func(name string) string {
		for _, ancestor := range p.lineage() {
			if value, found := ancestor.properties[name]; found {
				from = ancestor
				return value
			}
		}
		return ""
	})
	return value, from
}

func (p *pom) expand(text string) string {
	value, _ := p.resolve(text)
	return value
}

func (p *pom) coordinates(node *doc.Node) string {
	return p.expand(node.Str("groupId")) + ":" + p.expand(node.Str("artifactId"))
}

// managedVersion is an entry of dependencyManagement.
type managedVersion struct {
	version, scope string
	settledIn      *pom
}

type mavenReader struct {
	*reader
	// modules holds the tree's POMs by group, artifact and version, and with "" for the version.
	modules    map[[2]string]*pom
	management map[*pom]map[string]managedVersion
}

func (r *reader) readMaven(files []string) {
	m := mavenReader{r, map[[2]string]*pom{}, map[*pom]map[string]managedVersion{}}
	var poms []*pom
	byPath := map[string]*pom{}
	for _, file := range files {
		if p := parseFile(r, file, parsePOM); p != nil {
			p.path, byPath[file], poms = file, p, append(poms, p)
			m.modules[[2]string{p.group + ":" + p.artifact, p.version}] = p
		}
	}
	for _, p := range poms {
		p.parent = m.parentOf(p, byPath)
	}
	for _, p := range poms {
		name := p.expand(p.group) + ":" + p.expand(p.artifact)
		m.modules[[2]string{name, p.expand(p.version)}], m.modules[[2]string{name, ""}] = p, p
	}
	for _, p := range poms {
		m.reportPOM(p)
	}
}

func (m mavenReader) parentOf(p *pom, byPath map[string]*pom) *pom {
	if p.parentNode == nil {
		return nil
	}
	name, version := p.parentNode.Str("groupId")+":"+p.parentNode.Str("artifactId"), p.parentNode.Str("version")
	place := path.Join(path.Dir(p.path), cmp.Or(p.parentNode.Str("relativePath"), ".."))
	near := cmp.Or(byPath[place], byPath[path.Join(place, "pom.xml")])
	if near != nil && (name == ":" || near.group+":"+near.artifact == name) &&
		(near.version == version || version == "" || strings.Contains(version+near.version, "$")) {
		return near
	}
	return m.modules[[2]string{name, version}]
}

// managementOf gathers a module's managed versions: its own, its parents', then those of BOMs in the tree.
func (m mavenReader) managementOf(p *pom) map[string]managedVersion {
	if known := m.management[p]; known != nil {
		return known
	}
	managed := map[string]managedVersion{}
	m.management[p] = managed
	var boms []*pom
	for _, ancestor := range p.lineage() {
		for _, node := range ancestor.managed {
			name := p.coordinates(node)
			version, from := p.resolve(node.Str("version"))
			if bom := m.modules[[2]string{name, version}]; bom != nil && node.Str("scope") == "import" {
				boms = append(boms, bom)
			} else if _, known := managed[name]; !known {
				managed[name] = managedVersion{version, node.Str("scope"), cmp.Or(from, ancestor)}
			}
		}
	}
	for _, bom := range boms {
		for name, entry := range m.managementOf(bom) {
			managed[name] = cmp.Or(managed[name], entry)
		}
	}
	return managed
}

// reportPOM also covers what a module inherits, since its properties may give that another version.
func (m mavenReader) reportPOM(p *pom) {
	managed := m.managementOf(p)
	seen := map[string]*pom{}
	for _, ancestor := range p.lineage() {
		for _, node := range ancestor.dependencies {
			name := p.coordinates(node)
			if seen[name] = cmp.Or(seen[name], ancestor); seen[name] != ancestor {
				continue
			}
			version, from := p.resolve(node.Str("version"))
			if version == "" {
				version, from = managed[name].version, managed[name].settledIn
			}
			d := declared{settledIn: cmp.Or(from, ancestor).path, dependency: dependency{
				name: name, version: bracketed(version), line: cmp.Or(node.Get("artifactId"), node).Line,
				dev: p.expand(cmp.Or(node.Str("scope"), managed[name].scope)) == "test",
			}}
			if m.modules[[2]string{name, d.version}] == nil {
				m.gap(ancestor.path).remark("transitive dependencies are unchecked, since Maven has no lockfile; check them with --sbom")
				m.reportDeclared(Maven, maven, ancestor.path, d)
			}
		}
	}
}
