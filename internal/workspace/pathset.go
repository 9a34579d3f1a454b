package workspace

import "strings"

// PathSet is a set of files and folders. The root is "".
type PathSet map[string]bool

// NewPathSet returns the set of the given paths.
func NewPathSet(paths ...string) PathSet {
	set := PathSet{}
	for _, path := range paths {
		set[path] = true
	}
	return set
}

// Nearest returns the deepest member that is path or holds it.
func (s PathSet) Nearest(path string) (string, bool) {
	if len(s) == 0 || len(s) == 1 && s[""] {
		return "", s[""]
	}
	for path != "" && !s[path] {
		path = parent(path)
	}
	return path, s[path]
}

// Holds reports whether path is a member or lies below one.
func (s PathSet) Holds(path string) bool {
	_, held := s.Nearest(path)
	return held
}

// withParents adds the folders that lead to the members.
func (s PathSet) withParents() PathSet {
	all := PathSet{}
	for path := range s {
		for ; path != "" && !all[path]; path = parent(path) {
			all[path] = true
		}
	}
	return all
}

func parent(path string) string { return path[:max(strings.LastIndexByte(path, '/'), 0)] }
