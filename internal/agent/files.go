package agent

import (
	"cmp"
	"os"
	"path/filepath"

	"stile/internal/guard"
)

// Scope is a user's home, or one project.
type Scope struct {
	// Root is the home folder, or the top of the project.
	Root    string
	Project bool
}

// Files are the places that an agent reads in one scope. An empty path means that it has no such place.
type Files struct {
	// Dirs show that the agent is in use, if one exists.
	Dirs []string
	// Hooks is a JSON file, or a folder for the Scripts layout.
	Hooks string
	// MCP are TOML or JSON files. ServersKey holds the servers there, and ServerExtras are fields that a server needs.
	MCP          []string
	ServersKey   string
	ServerExtras map[string]any
	// Guidance is a Markdown file, which starts with FrontMatter if Stile creates it.
	Guidance, FrontMatter string
	// Todo is what the user must do before the hooks run.
	Todo string
}

// Layout is the shape of an agent's hook settings.
type Layout int

// The layouts.
const (
	// Grouped lists, for each event, groups of a matcher and its hooks.
	Grouped Layout = iota
	// Flat lists, for each event, its hooks.
	Flat
	// Scripts has one executable for each event.
	Scripts
)

// Hooks is an agent's way of registering hooks.
type Hooks struct {
	Layout Layout
	Events []HookEvent
	// Versioned is set if the file must say "version": 1.
	Versioned bool
	// Extras are the fields of a hook other than its command.
	Extras map[string]any
	// ShellKey and PowerShellKey hold a hook's command, if the agent keeps one for each shell.
	ShellKey, PowerShellKey string
	// Switch is the path to a setting in the same file that turns every hook off, when it is Off.
	Switch []string
	Off    bool

	// FailsClosed is set if a hook that cannot run makes an agent refuse the tool.
	FailsClosed bool
	// RepliesByExit is set if exit code 2 is a reply, and not a failure.
	RepliesByExit bool
	// MuteAtStop is set if the user is shown nothing of a reply at the end of a turn.
	MuteAtStop bool
}

// HookEvent is one event that Stile registers for.
type HookEvent struct {
	Name    string
	Kind    guard.Kind
	Matcher string
}

// timeoutSeconds is how long an agent waits for a hook. It is well above hook.timeout's default, so that Stile gives up first and says so.
const timeoutSeconds = 120

func (s Scope) path(elements ...string) string {
	return filepath.Join(s.Root, filepath.Join(elements...))
}

// dir is an agent's own folder, which a variable can move in a user's scope.
func (s Scope) dir(variable, name string) string {
	return cmp.Or(s.override(variable), s.path(name))
}

func (s Scope) override(variable string) string {
	if s.Project || os.Getenv(variable) == "" {
		return ""
	}
	return absolute("", os.Getenv(variable))
}

// applicationDir is where desktop applications keep a user's settings.
func (s Scope) applicationDir(elements ...string) string {
	dir, _ := os.UserConfigDir() // It fails only without a home, and then there is no scope.
	return filepath.Join(dir, filepath.Join(elements...))
}

// existingOr returns the first of the paths that exists, or else the fallback.
func existingOr(fallback string, paths ...string) string {
	for _, path := range paths {
		if exists(path) {
			return path
		}
	}
	return fallback
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
