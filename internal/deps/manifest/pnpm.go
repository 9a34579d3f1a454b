package manifest

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"stile/internal/deps/manifest/doc"
)

// pnpmReader reads one document of a pnpm-lock.yaml.
type pnpmReader struct {
	*lockfile
	// slashed marks the formats before 6, which write "/name/1.0.0_peers" for "name@1.0.0(peers)".
	slashed bool
	byID    map[string]int
}

func parsePNPMLock(text string) (*lockfile, error) {
	documents, err := doc.YAML(text)
	if err != nil {
		return nil, err
	}
	if documents.First().Str("lockfileVersion") == "" {
		return nil, errLacks("lockfileVersion")
	}
	l := &lockfile{manager: pnpm, recordsSpecs: true}
	for root := range documents.All() {
		major, _, _ := strings.Cut(root.Str("lockfileVersion"), ".")
		r := pnpmReader{l, len(major) == 1 && major < "6", map[string]int{}}
		r.read(root, len(major) > 1 || major >= "7")
	}
	return l, nil
}

func (r pnpmReader) read(root *doc.Node, hasSnapshots bool) {
	r.overridden = append(r.overridden, overriddenNames(root.Get("overrides"))...)
	first := len(r.entries)
	graph := root.Get("packages")
	for node := range graph.All() {
		if node.Get("resolution") == nil {
			r.lacksRest(node.Line)
		}
		id := r.id(node.Key)
		if _, seen := r.byID[id]; !seen {
			r.byID[id] = r.add(r.dependency(id, node), Transitive)
		}
	}
	if hasSnapshots {
		graph = root.Get("snapshots")
	}
	r.readGraph(graph, first)
	importers := root.Get("importers")
	if importers == nil {
		r.readImporter(".", root)
	}
	for importer := range importers.All() {
		r.readImporter(importer.Key, importer)
	}
}

// id drops the peers from a key.
func (r pnpmReader) id(key string) string {
	key, _, _ = strings.Cut(strings.TrimPrefix(key, "/"), "(")
	if file, found := strings.CutPrefix(key, "file:"); found {
		return "file:" + path.Clean(file)
	}
	if at := strings.LastIndexByte(key, '/'); r.slashed && at >= 0 {
		version, _, _ := strings.Cut(key[at+1:], "_")
		return key[:at] + "@" + version
	}
	return key
}

// withoutRegistry drops the host that older formats put before a package from another registry.
func withoutRegistry(id string) string {
	host, rest, _ := strings.Cut(id, "/")
	if name, _ := splitAt(rest); !strings.ContainsAny(host, "@:") && IsName(NPM, name) {
		return rest
	}
	return id
}

func (r pnpmReader) dependency(id string, node *doc.Node) dependency {
	name, version := splitAt(withoutRegistry(id))
	d := resolvedDependency(cmp.Or(node.Str("name"), name), version, node.Line)
	if d.version == "" && d.source == registry {
		// Older formats key a tarball or a repository by its URL.
		if d.version = tarballVersion(d.name, node.Str("resolution", "tarball")); d.version == "" {
			d.source = remote
		}
	}
	if resolution := node.Get("resolution"); resolution.Get("directory") != nil || strings.HasPrefix(version, "runtime:") {
		d.source = local
	} else if resolution.Get("commit") != nil || isGit(resolution.Str("tarball")) {
		d.source = remote
	}
	return d
}

// resolve finds what a reference means: a version of the named package, or the key of another.
func (r pnpmReader) resolve(name, reference string) (int, bool) {
	separator := "@"
	if r.slashed {
		separator = "/"
	}
	if entry, found := r.byID[r.id(name+separator+reference)]; found {
		return entry, true
	}
	entry, found := r.byID[r.id(reference)]
	return entry, found
}

func (r pnpmReader) readGraph(graph *doc.Node, first int) {
	described := make([]bool, len(r.entries)-first)
	for node := range graph.All() {
		from, found := r.byID[r.id(node.Key)]
		if !found {
			r.lacksRest(node.Line)
			continue
		}
		described[from-first] = true
		for section, requirement := range nodeRequirements(node) {
			if to, found := r.resolve(requirement.Key, requirement.Text); found && section != peerSection {
				r.need(from, to)
			} else if section == "dependencies" && !isLink(requirement.Text) {
				r.lacksEntry(requirement.Key, requirement.Line)
			}
		}
	}
	if at := slices.Index(described, false); at >= 0 {
		r.lacksRest(r.entries[first+at].line)
	}
}

func isLink(reference string) bool { return strings.HasPrefix(reference, "link:") }

func (r pnpmReader) readImporter(dir string, importer *doc.Node) {
	r.members = append(r.members, dir)
	specs := map[string]string{}
	for spec := range importer.Get("specifiers").All() {
		specs[spec.Key] = spec.Text
	}
	for section, requirement := range nodeRequirements(importer) {
		name, reference := requirement.Key, cmp.Or(requirement.Text, requirement.Str("version"))
		entry, found := r.resolve(name, reference)
		if isLink(reference) {
			entry = r.add(dependency{name: name, source: local}, Transitive)
		} else if !found {
			r.lacksEntry(name, requirement.Line)
			continue
		}
		r.use(dir, name, nodeSpec(cmp.Or(requirement.Str("specifier"), specs[name])), entry, section == devSection)
	}
}
