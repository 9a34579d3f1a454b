package guard

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"stile/internal/finding"
)

// The state on disk is bounded by these.
const (
	mostSessions = 200
	mostReleased = 1000
)

// session is what the guard remembers of one conversation in one project. It holds no code and no paths.
type session struct {
	// Blocks counts the blocks in a row.
	Blocks int `json:"blocks,omitempty"`
	// Released are the findings that went to the user, and so block no more.
	Released []string `json:"released,omitempty"`
	// Told is the digest of the last remarks to the user.
	Told string `json:"told,omitempty"`

	path   string
	stored []byte
}

// loadSession starts afresh if there is no readable record.
func loadSession(stateDir, id, root string) *session {
	s := &session{stored: []byte("{}")}
	if stateDir == "" {
		return s
	}
	s.path = filepath.Join(stateDir, "sessions", digest(id+"\x00"+root)+".json")
	if data, err := os.ReadFile(s.path); err == nil && json.Unmarshal(data, s) == nil {
		s.stored = data
	}
	return s
}

// save writes nothing if nothing changed, so a quiet session leaves no file.
func (s *session) save() error {
	data, err := json.Marshal(s)
	switch {
	case err != nil || bytes.Equal(data, s.stored):
		return err
	case s.path == "":
		return errors.New("no folder for state")
	}
	dir := filepath.Dir(s.path)
	if err := errors.Join(os.MkdirAll(dir, 0o700), os.WriteFile(s.path, data, 0o600)); err != nil {
		return err
	}
	s.stored = data
	forgetOldest(dir)
	return nil
}

func forgetOldest(dir string) {
	entries, _ := os.ReadDir(dir)
	if len(entries) <= mostSessions {
		return
	}
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, file := range files[min(len(files), mostSessions):] {
		_ = os.Remove(filepath.Join(dir, file.Name()))
	}
}

func (s *session) isReleased(f finding.Finding) bool {
	return slices.Contains(s.Released, releaseKey(f))
}

// releaseKey has the path too, since a copy of a flaw in another file can have the same ID.
func releaseKey(f finding.Finding) string { return digest(f.ID + f.Path) }

func (s *session) release(findings []finding.Finding) {
	for _, f := range findings {
		s.Released = append(s.Released, releaseKey(f))
	}
	s.Released = s.Released[max(len(s.Released)-mostReleased, 0):]
}

// once returns remarks unless they are the same as last time.
func (s *session) once(remarks string) string {
	last := s.Told
	if s.Told = ""; remarks != "" {
		s.Told = digest(remarks)
	}
	if s.Told == last {
		return ""
	}
	return remarks
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:16])
}
