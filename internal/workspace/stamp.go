package workspace

import "time"

// freshness is how long after a write its timestamp proves nothing: a second
// write may get the same one, on the coarsest file systems for two seconds.
const freshness = 2 * time.Second

// stamp changes whenever a file's content or a folder's list of names does. The zero stamp matches nothing.
type stamp struct {
	inode, size       int64
	modified, changed int64 // in nanoseconds; a program can set the first but not the second
}

// settled returns the stamp if it can be trusted by a walk that began at start, else the zero stamp.
func (s stamp) settled(start time.Time) stamp {
	if max(s.modified, s.changed) > start.Add(-freshness).UnixNano() {
		return stamp{}
	}
	return s
}

func (s stamp) matches(cached stamp) bool { return s == cached && s != stamp{} }
