package workspace

import (
	"context"
	"path"
	"sort"
	"strings"
	"sync"
)

// checkout is git's view of a folder that a walk has reached: what is tracked
// there, and what is ignored. Ignore files are read only when an untracked path
// is met. A nil checkout is a folder outside git.
type checkout struct {
	parent *checkout // nil at the top level
	top    string    // the repository's top level, in the walk's paths
	dir    string

	tracked  []File                 // below dir, with paths relative to top
	patterns func() []ignorePattern // of dir's own ignore file, or nil
	excludes func() []ignorePattern // of the whole repository
	// named is set in a folder that git ignores but the user asked for.
	named bool

	once       sync.Once
	dirIgnored bool
}

// checkout returns the view at a working tree's top level, which a walk knows as top.
func (w *Workspace) checkout(ctx context.Context, top string) (*checkout, error) {
	tracked, err := w.tracked(ctx)
	if err != nil {
		return nil, err
	}
	return &checkout{top: top, dir: top, tracked: tracked, excludes: sync.OnceValue(func() []ignorePattern {
		var patterns []ignorePattern
		files, _ := w.Repo.ExcludeFiles(ctx) // without them, more is scanned
		for _, file := range files {
			patterns = append(patterns, readIgnoreFile(file)...)
		}
		return patterns
	})}, nil
}

func (c *checkout) enter(dir string) *checkout {
	if c == nil {
		return nil
	}
	prefix := below(dir, c.top) + "/"
	tracked := c.tracked[c.search(prefix):]
	count := sort.Search(len(tracked), func(i int) bool { return !strings.HasPrefix(tracked[i].Path, prefix) })
	return &checkout{parent: c, top: c.top, dir: dir, tracked: tracked[:count], excludes: c.excludes, named: c.named}
}

func (c *checkout) useIgnoreFile(w *Workspace) {
	c.patterns = sync.OnceValue(func() []ignorePattern { return readIgnoreFile(w.Abs(path.Join(c.dir, ignoreFile))) })
}

func (c *checkout) search(relative string) int {
	return sort.Search(len(c.tracked), func(i int) bool { return c.tracked[i].Path >= relative })
}

// indexed returns the index's entry for a child of the folder, or nil.
func (c *checkout) indexed(path string) *File {
	if c == nil {
		return nil
	}
	relative := below(path, c.top)
	if i := c.search(relative); i < len(c.tracked) && c.tracked[i].Path == relative {
		return &c.tracked[i]
	}
	return nil
}

func (c *checkout) tracksAny() bool { return c != nil && len(c.tracked) > 0 }

// ignored reports whether git ignores the folder itself.
func (c *checkout) ignored() bool {
	if c == nil || c.parent == nil || c.named {
		return false
	}
	c.once.Do(func() { c.dirIgnored = c.parent.ignores(c.dir, true) })
	return c.dirIgnored
}

// ignores reports whether git ignores an untracked child of the folder.
func (c *checkout) ignores(path string, isFolder bool) bool {
	if c == nil || c.named {
		return false
	}
	if c.ignored() {
		return true
	}
	for holder := c; holder != nil; holder = holder.parent {
		if holder.patterns == nil {
			continue
		}
		if ignored, decided := decide(holder.patterns(), below(path, holder.dir), isFolder); decided {
			return ignored
		}
	}
	ignored, _ := decide(c.excludes(), below(path, c.top), isFolder)
	return ignored
}
