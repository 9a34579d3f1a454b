package manifest

import (
	"cmp"
	"errors"
	"fmt"
	"path"

	"github.com/zeebo/xxh3"
)

// source is where a dependency comes from.
type source uint8

const (
	registry source = iota
	// local is a folder of the project's own, which is neither a package nor a gap.
	local
	// remote is git, a URL or an archive, whose content no advisory describes.
	remote
)

// dependency is what lockfiles and manifests both say.
type dependency struct {
	name string
	// version is empty unless it is exact.
	version string
	// alias is the name that the project uses, if it may differ.
	alias  string
	line   int
	source source
	dev    bool
}

// locked is an entry of a lockfile.
type locked struct {
	dependency
	direct Directness
	// needs are the indices of the entries that it depends on.
	needs []int
}

// handle is a way in which a manifest may ask for an entry. It is a hash, so that no URL
// with a password reaches the cache.
type handle uint64

// everywhere is the folder in a handle that holds for all of a lockfile's manifests.
const everywhere = ""

func nameHandle(dir, alias string) handle { return handle(xxh3.HashString(dir + "\x00" + alias)) }

func specHandle(dir, alias, spec string) handle {
	return handle(xxh3.HashStringSeed(spec, uint64(nameHandle(dir, alias))+1))
}

type link struct {
	handle handle
	entry  int
}

// lockfile is all that one lockfile says.
type lockfile struct {
	path    string
	manager Manager
	entries []locked
	links   []link
	// members are the folders of the projects that it covers, relative to its own.
	members []string
	// overridden are the packages for which the manifests' own requirements do not count.
	overridden []string
	// damage names the first part that was found to be missing, if any was.
	damage string
	// marksDev says that every entry's dev is known. Otherwise the graph decides.
	marksDev bool
	// recordsSpecs says that a requirement with no spec handle was edited after locking.
	recordsSpecs bool
	// mayRaise says that the package manager may choose a later version than a manifest names.
	mayRaise bool
}

// add appends an entry, and returns its index.
func (l *lockfile) add(d dependency, direct Directness) int {
	if d.source != registry {
		d.version = ""
	}
	if !isPlainName(d.name) {
		d.name = ""
	}
	if !isPlainName(d.alias) {
		d.alias = ""
	}
	l.entries = append(l.entries, locked{dependency: d, direct: direct})
	return len(l.entries) - 1
}

// addNamed appends an entry that any manifest finds by its name.
func (l *lockfile) addNamed(d dependency, direct Directness) int {
	entry := l.add(d, direct)
	l.link(nameHandle(everywhere, d.name), entry)
	return entry
}

func (l *lockfile) link(h handle, entry int) { l.links = append(l.links, link{h, entry}) }

func (l *lockfile) need(from, to int) { l.entries[from].needs = append(l.entries[from].needs, to) }

// markDirect records that a project asks for an entry, which is for development if all such uses are.
func (l *lockfile) markDirect(entry int, dev bool) {
	e := &l.entries[entry]
	if !l.marksDev {
		e.dev = dev && (e.dev || e.direct != Direct)
	}
	e.direct = Direct
}

// use records that the project in dir asks for an entry by a name and a requirement.
func (l *lockfile) use(dir, alias, spec string, entry int, dev bool) {
	l.markDirect(entry, dev)
	l.link(nameHandle(path.Clean(dir), alias), entry)
	l.link(specHandle(path.Clean(dir), alias, spec), entry)
}

// spreadDev marks as dev what only the direct dependencies for development lead to.
func (l *lockfile) spreadDev() {
	if l.marksDev {
		return
	}
	forDev, forProduction := l.reach(true), l.reach(false)
	for i := range l.entries {
		l.entries[i].dev = forDev[i] && !forProduction[i]
	}
}

func (l *lockfile) reach(dev bool) []bool {
	reached := make([]bool, len(l.entries))
	var queue []int
	for i, e := range l.entries {
		if e.direct == Direct && e.dev == dev {
			queue = append(queue, i)
		}
	}
	for len(queue) > 0 {
		next := queue[len(queue)-1]
		if queue = queue[:len(queue)-1]; !reached[next] {
			reached[next] = true
			queue = append(queue, l.entries[next].needs...)
		}
	}
	return reached
}

// Formats with no closing bracket can be cut between two entries and still parse. What gives
// such a file away is noted, and its whole entries stand.

func (l *lockfile) lacks(part string) { l.damage = cmp.Or(l.damage, part) }

func (l *lockfile) lacksEntry(name string, line int) { l.lacks("an entry for " + Label(name, line)) }

func (l *lockfile) lacksRest(line int) { l.lacks(fmt.Sprintf("part of the entry at line %d", line)) }

func errLacks(part string) error { return errors.New("truncated or damaged: it lacks " + part) }
