package manifest

import (
	"cmp"
	"slices"
)

// join finds what the manifests of a project ask for in one of its lockfiles.
type join struct {
	project    *project
	lock       *lockfile
	targets    map[handle][]int
	overridden map[string]bool
	// declaredIn holds, for each entry, the first manifest that asks for it.
	declaredIn []string
}

func newJoin(p *project, lock *lockfile) *join {
	j := &join{p, lock, make(map[handle][]int, len(lock.links)), map[string]bool{}, make([]string, len(lock.entries))}
	// No real lockfile has more versions of one package, and every requirement searches them.
	const maxTargets = 256
	for _, link := range lock.links {
		if targets := j.targets[link.handle]; len(targets) < maxTargets {
			j.targets[link.handle] = append(targets, link.entry)
		}
	}
	for _, name := range slices.Concat(lock.overridden, cmp.Or(p.root, &manifest{}).overridden) {
		j.overridden[name] = true
	}
	return j
}

// match marks the entries that m asks for as direct, and sets isLocked for each requirement that has one.
func (j *join) match(m *manifest, isLocked []bool) {
	dir := j.project.relative(m.path)
	found := map[string]bool{}
	for i, d := range m.declared {
		entries, current := j.find(dir, d)
		for _, entry := range entries {
			j.declare(entry, m, d)
		}
		if current {
			isLocked[i], found[d.usedAs()] = true, true
		}
	}
	if j.lock.recordsSpecs {
		// Only one requirement is recorded for a package that is in two sections.
		for i, d := range m.declared {
			isLocked[i] = isLocked[i] || found[d.usedAs()]
		}
	}
}

func (j *join) lookup(own, shared handle) []int {
	if entries := j.targets[own]; entries != nil {
		return entries
	}
	return j.targets[shared]
}

// find returns the entries for a requirement, and whether they were locked as it now stands.
func (j *join) find(dir string, d declared) (entries []int, current bool) {
	alias := d.usedAs()
	if entries = j.lookup(specHandle(dir, alias, d.spec), specHandle(everywhere, alias, d.spec)); entries != nil {
		return entries, true
	}
	entries = j.lookup(nameHandle(dir, alias), nameHandle(everywhere, alias))
	if entries == nil || j.overridden[alias] {
		return entries, entries != nil
	}
	if d.optional && j.lock.recordsSpecs {
		return nil, false
	}
	if d.version == "" {
		return entries, !j.lock.recordsSpecs
	}
	pinned := slices.DeleteFunc(slices.Clone(entries), func(entry int) bool {
		e := j.lock.entries[entry]
		return e.source == registry && e.version != "" && !sameVersion(e.version, d.version)
	})
	if len(pinned) == 0 {
		return entries, j.lock.mayRaise
	}
	return pinned, true
}

func (j *join) declare(entry int, m *manifest, d declared) {
	e := &j.lock.entries[entry]
	if j.declaredIn[entry] == "" {
		j.declaredIn[entry], e.alias = cmp.Or(d.settledIn, m.path), d.alias
		// The manifests know better than a lockfile that does not tell development apart.
		e.direct = Transitive
	}
	j.lock.markDirect(entry, d.dev)
}

func (r *reader) reportLock(j *join) {
	j.lock.spreadDev()
	r.inventory.Packages = slices.Grow(r.inventory.Packages, len(j.lock.entries))
	root := j.project.root
	for i, e := range j.lock.entries {
		p := Package{Ecosystem: j.project.ecosystem, Path: j.lock.path, Direct: e.direct, Manager: j.lock.manager, Manifest: j.declaredIn[i]}
		if root != nil {
			p.Direct, p.Manifest = cmp.Or(p.Direct, Transitive), cmp.Or(p.Manifest, root.path)
		}
		r.report(p, e.dependency)
	}
}
