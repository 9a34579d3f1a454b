package agent

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// repeatWindow is the longest that an agent takes to go from one registration to the next.
const repeatWindow = timeoutSeconds * time.Second

// LastFired returns when an agent last ran a hook, or the zero time.
func (a Agent) LastFired(stateDir string) time.Time { return modified(firedFile(stateDir, a.Name)) }

func firedFile(stateDir, agent string) string { return filepath.Join(stateDir, "fired", agent) }

func modified(path string) time.Time {
	info, err := os.Stat(path)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// claim notes that an agent fired, and is false if another registration has just taken the same delivery.
// A registration never repeats itself: if it gets the same delivery again, that is a new event.
func (h Hook) claim(agent, delivery string) bool {
	if h.StateDir == "" {
		return true
	}
	path := firedFile(h.StateDir, agent)
	// Without the note, or the lock, an event is at worst answered twice.
	_ = os.MkdirAll(filepath.Dir(path), 0o700)
	if lock := flock.New(path + ".lock"); lock.Lock() == nil {
		defer lock.Close()
	}
	note := delivery + " " + h.Agent.Name + " " + h.Program + "\n"
	data, _ := os.ReadFile(path)
	last := string(data)
	if last != note && strings.HasPrefix(last, delivery) && time.Since(modified(path)) < repeatWindow {
		return false
	}
	_ = os.WriteFile(path, []byte(note), 0o600)
	return true
}
