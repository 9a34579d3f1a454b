package manifest

import (
	"context"
	"fmt"
	"maps"
	"path"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"stile/internal/deps/manifest/doc"
)

// MaxFileSize is the size of the largest file that is read.
const MaxFileSize = 32 << 20

// Tree is the files to take stock of.
type Tree struct {
	// Paths are slash-separated and relative. Those that Wants refuses are ignored.
	Paths []string
	// Read returns the bytes at any path, since files include others, or fs.ErrNotExist.
	// It is called from several goroutines.
	Read func(path string) ([]byte, error)
	// Cache may be nil.
	Cache Cache
}

// Cache keeps what was parsed from a lockfile, which depends only on its name and content.
// It is called from several goroutines.
type Cache interface {
	// Get returns nil unless Put was called for the content that the path has now.
	Get(path string) []byte
	Put(path string, data []byte)
}

// reader is the state of one inventory.
type reader struct {
	tree      Tree
	inventory Inventory
	// pins are what requirements files settle for the other Python files of their folders.
	pins pins

	mu        sync.Mutex // guards what follows, while files are parsed side by side
	locks     map[string]*lockfile
	manifests map[string]*manifest
	gaps      map[string]*gap
	opened    map[string]bool
}

// Read takes stock of a tree. A file that cannot be understood is a gap; the only error is ctx's.
func Read(ctx context.Context, tree Tree) (Inventory, error) {
	r := &reader{
		tree: tree, pins: newPins(),
		locks: map[string]*lockfile{}, manifests: map[string]*manifest{}, gaps: map[string]*gap{}, opened: map[string]bool{},
	}
	var families [familyCount][]string
	var parsers errgroup.Group
	parsers.SetLimit(runtime.GOMAXPROCS(0))
	for _, file := range tree.Paths {
		if format := formatOf(file); format.family != noFamily {
			families[format.family] = append(families[format.family], file)
			parsers.Go(func() error {
				if ctx.Err() == nil {
					r.parse(file, format)
				}
				return ctx.Err()
			})
		}
	}
	if err := parsers.Wait(); err != nil {
		return Inventory{}, err
	}
	for each, files := range families {
		if err := ctx.Err(); err != nil {
			return Inventory{}, err
		}
		slices.Sort(files)
		r.readFamily(family(each), slices.Compact(files))
	}
	r.inventory.Sort()
	r.inventory.Files = slices.Sorted(maps.Keys(r.opened))
	for _, file := range slices.Sorted(maps.Keys(r.gaps)) {
		r.inventory.Gaps = append(r.inventory.Gaps, r.gaps[file].describe(file))
	}
	return r.inventory, nil
}

func (r *reader) readFamily(family family, files []string) {
	defer r.survive(files...)
	switch family {
	case nodeFamily:
		r.readProjects(NPM, files)
		r.noteBinaryLocks(files)
	case requirementsFamily:
		r.readRequirements(files)
	case pythonFamily:
		r.readProjects(PyPI, files)
		r.noteSetupFiles(files)
	case pipenvFamily:
		r.readProjects(PyPI, files)
	case goFamily:
		r.readGo(files)
	case cargoFamily:
		r.readProjects(Crates, files)
	case mavenFamily:
		r.readMaven(files)
	case gradleFamily:
		r.readGradle(files)
	case bundlerFamily:
		r.readProjects(RubyGems, files)
	case composerFamily:
		r.readProjects(Packagist, files)
	case nugetFamily:
		r.readNuGet(files)
	default:
		for _, file := range files {
			r.gap(file).remark("dependencies in this format are not supported; check them with --sbom")
		}
	}
}

func (r *reader) parse(file string, format format) {
	var lock *lockfile
	var declared *manifest
	if format.lock != nil {
		lock = r.parseLock(file, format)
	} else if format.manifest != nil {
		declared = parseFile(r, file, format.manifest)
	}
	if lock != nil && lock.damage != "" {
		r.gap(file).fail(errLacks(lock.damage).Error() + ", so only some of its dependencies were checked")
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if lock != nil {
		lock.path, r.locks[file], r.opened[file] = file, lock, true
	}
	if declared != nil {
		declared.path, r.manifests[file] = file, declared
	}
}

func (r *reader) parseLock(file string, format format) *lockfile {
	cache := r.tree.Cache
	if cache != nil {
		if lock := decodeLock(cache.Get(file)); lock != nil {
			return lock
		}
	}
	lock := parseFile(r, file, format.lock)
	if lock != nil && cache != nil {
		cache.Put(file, encodeLock(lock))
	}
	return lock
}

// parseFile returns nil, and leaves a gap, if the file cannot be read or parsed.
func parseFile[T any](r *reader, file string, parse func(string) (*T, error)) *T {
	raw, err := r.tree.Read(file)
	if len(raw) > MaxFileSize {
		err = fmt.Errorf("larger than %d MiB", MaxFileSize>>20)
	}
	if err != nil {
		r.gap(file).remark(err.Error())
		return nil
	}
	defer r.survive(file)
	var parsed *T
	text, err := doc.Text(raw)
	if err == nil {
		parsed, err = parse(text)
	}
	if err != nil {
		gap := r.gap(file)
		gap.remark(err.Error() + ", so none of its dependencies were checked")
		gap.failed = isRelied(file)
		return nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.opened[file] = true
	return parsed
}

// survive, when deferred, makes a panic cost only the files that were being read.
func (r *reader) survive(files ...string) {
	if recover() == nil {
		return
	}
	for _, file := range files {
		r.gap(file).fail("Stile crashed while reading it")
	}
}

// isRelied reports whether a file fixes what is installed, so that a check fails without it.
// Other manifests are often templates, which are not meant to parse.
func isRelied(file string) bool {
	format := formatOf(file)
	return format.lock != nil || format.family == requirementsFamily || nameOf(file) == "go.mod"
}

func asText(text string) (*string, error) { return &text, nil }

// locksByDir groups the lockfiles among files that could be read.
func (r *reader) locksByDir(files []string) map[string][]*lockfile {
	locks := map[string][]*lockfile{}
	for _, file := range files {
		if lock := r.locks[file]; lock != nil {
			locks[path.Dir(file)] = append(locks[path.Dir(file)], lock)
		}
	}
	return locks
}
