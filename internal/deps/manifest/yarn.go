package manifest

import (
	"cmp"
	"strings"

	"stile/internal/deps/manifest/doc"
)

// yarnReader reads a yarn.lock, of Yarn 1 or later.
type yarnReader struct {
	*lockfile
	byHandle  map[handle]int
	byVersion map[[2]string]int
	// last is the greatest name that has an entry.
	last string
}

func parseYarnLock(text string) (*lockfile, error) {
	r := yarnReader{lockfile: &lockfile{manager: yarn, recordsSpecs: true}, byHandle: map[handle]int{}, byVersion: map[[2]string]int{}}
	parse := doc.Yarn
	if strings.HasPrefix(text, "__metadata:") || strings.Contains(text, "\n__metadata:") {
		parse, r.manager = doc.YAML, yarnBerry
	}
	documents, err := parse(text)
	if err != nil {
		return nil, err
	}
	entries := map[*doc.Node]int{}
	for node := range documents.First().All() {
		switch {
		case node.Key == "__metadata":
		case node.Get("version") == nil || r.manager == yarnBerry && node.Get("resolution") == nil:
			r.lacksRest(node.Line)
		default:
			entries[node] = r.readEntry(node)
		}
	}
	if len(entries) == 0 && !strings.Contains(text, "yarn lockfile v1") {
		r.lacks("any entry")
	}
	for node := range documents.First().All() {
		if entry, found := entries[node]; found {
			r.readNeeds(node, entry)
		}
	}
	return r.lockfile, nil
}

func (r *yarnReader) readEntry(node *doc.Node) int {
	descriptors := strings.Split(node.Key, ", ")
	d := yarnDependency(node, descriptors[0])
	// A patched package has a second entry.
	entry, seen := r.byVersion[[2]string{d.name, d.version}]
	if !seen || d.source != registry {
		direct := Unknown
		if r.manager == yarnBerry {
			direct = Transitive
		}
		entry = r.add(d, direct)
	}
	if d.source == registry {
		r.byVersion[[2]string{d.name, d.version}] = entry
	}
	for _, descriptor := range descriptors {
		alias, spec := splitAt(descriptor)
		r.last = max(r.last, alias)
		for _, h := range []handle{specHandle(everywhere, alias, nodeSpec(spec)), nameHandle(everywhere, alias)} {
			r.link(h, entry)
			r.byHandle[h] = entry
		}
	}
	return entry
}

func yarnDependency(node *doc.Node, descriptor string) dependency {
	name, resolution := splitAt(cmp.Or(node.Str("resolution"), descriptor))
	resolution, _, _ = strings.Cut(resolution, "::")
	if patched, found := strings.CutPrefix(resolution, "patch:"); found {
		patched, _, _ = strings.Cut(strings.ReplaceAll(patched, "%3A", ":"), "#")
		_, resolution = splitAt(patched)
	}
	d := resolvedDependency(name, resolution, node.Line)
	if resolved := node.Str("resolved"); isGit(resolved) {
		d.source = remote
	} else if d.source == remote && tarballVersion(d.name, resolved) != "" {
		d.source = registry
	}
	d.version = numbered(node.Str("version"))
	return d
}

func (r *yarnReader) readNeeds(node *doc.Node, from int) {
	_, resolution := splitAt(node.Str("resolution"))
	dir, isProject := strings.CutPrefix(resolution, "workspace:")
	if isProject {
		r.members = append(r.members, dir)
	}
	for section, requirement := range nodeRequirements(node) {
		name, spec := requirement.Key, nodeSpec(requirement.Text)
		to, found := r.byHandle[specHandle(everywhere, name, spec)]
		if !found {
			// Resolutions replace the requirement.
			to, found = r.byHandle[nameHandle(everywhere, name)]
		}
		switch {
		case section == peerSection:
		case found && isProject:
			r.use(dir, name, spec, to, false)
		case found:
			r.need(from, to)
		case name > r.last:
			// Entries are sorted. An earlier name with none is a workspace, which Yarn 1 leaves out.
			r.lacksEntry(name, requirement.Line)
		}
	}
}
