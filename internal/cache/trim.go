package cache

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	// maxBytes bounds all stores together.
	maxBytes = 1 << 30
	// maxIdle is how long an unused entry is kept.
	maxIdle = 30 * 24 * time.Hour

	trimInterval = time.Hour
	// bulkWrite is more than a warm scan writes, so only a scan that was slow anyway trims early.
	bulkWrite = 8 << 20

	trimmedMarker = "trimmed"
	partialSuffix = ".partial"
)

// Trim evicts the least recently used entries of all stores beside this one.
// It is meant for the end of every scan, and usually costs one stat: it works
// once an hour, or after a bulk write.
func (s *Store) Trim() {
	if s == nil || s.written.Load() == 0 {
		return
	}
	stores := filepath.Dir(s.folder)
	marker := filepath.Join(stores, trimmedMarker)
	info, err := os.Stat(marker)
	if err == nil && time.Since(info.ModTime()).Abs() < trimInterval && s.written.Load() < bulkWrite {
		return
	}
	if os.WriteFile(marker, []byte("\n"), 0o600) == nil {
		evict(stores, maxBytes)
	}
}

type entry struct {
	path string
	fs.FileInfo
}

func evict(stores string, budget int64) {
	entries := listEntries(stores)
	slices.SortFunc(entries, func(a, b entry) int { return b.ModTime().Compare(a.ModTime()) })
	for _, e := range entries {
		idle := time.Since(e.ModTime())
		abandoned := strings.HasSuffix(e.path, partialSuffix) && idle > trimInterval
		if !abandoned {
			budget -= e.Size()
		}
		if abandoned || budget < 0 || idle > maxIdle {
			_ = os.Remove(e.path)
			_ = os.Remove(filepath.Dir(e.path)) // succeeds once the store is empty
		}
	}
}

func listEntries(stores string) []entry {
	var entries []entry
	folders, _ := os.ReadDir(stores)
	for _, folder := range folders {
		if !folder.IsDir() {
			continue
		}
		files, _ := os.ReadDir(filepath.Join(stores, folder.Name()))
		for _, file := range files {
			if info, err := file.Info(); err == nil {
				entries = append(entries, entry{filepath.Join(stores, folder.Name(), file.Name()), info})
			}
		}
	}
	return entries
}
