// Package agent knows each coding agent: its events, its replies and the files
// that it reads. An adapter only translates; every decision is made in package guard.
package agent

import (
	"fmt"
	"strings"

	"stile/internal/guard"
)

// Agent is the adapter of one coding agent.
type Agent struct {
	// Name is the agent's name on the command line, and Title is its name in prose.
	Name, Title string
	// Program is the command that starts the agent.
	Program string
	// Files says where the agent looks, in a user's home or in a project.
	Files func(Scope) Files
	// Hooks is how Stile is registered there.
	Hooks Hooks

	// sender names the agent that sent a payload to this one's registration. If it is nil, no other agent does.
	sender func(*payload) string
	// read fills in the call, and reports whether the payload has this agent's shape.
	read func(*payload, *call) bool
	// reply must not approve anything.
	reply func(*call, guard.Verdict) Reply
	// stop is a payload for the end of a turn in a folder.
	stop func(dir string) object
}

// Reply is what a hook's process gives back.
type Reply struct {
	Stdout, Stderr string
	ExitCode       int
}

type object = map[string]any

// All returns the supported agents.
func All() []Agent {
	return []Agent{claude(), codex(), cursor(), windsurf(), cline(), vscode(), copilot(), gemini()}
}

// Names returns the name of each supported agent.
func Names() []string {
	var names []string
	for _, a := range All() {
		names = append(names, a.Name)
	}
	return names
}

// Named returns the agent with a name.
func Named(name string) (Agent, error) {
	for _, a := range All() {
		if strings.EqualFold(a.Name, strings.TrimSpace(name)) {
			return a, nil
		}
	}
	return Agent{}, fmt.Errorf("there is no hook for %q; the agents are: %s", name, strings.Join(Names(), ", "))
}

// TrialStop returns a payload in which the agent ends a turn in dir.
func (a Agent) TrialStop(dir string) string { return jsonReply(a.stop(dir)).Stdout }

// Absent returns what to print at an event in place of a Stile that could not run.
// It warns only at the few events of a turn where that is read.
func (a Agent) Absent(kind guard.Kind) string {
	var v guard.Verdict
	if kind == guard.Start || kind == guard.Stop || kind == guard.AfterWrite && a.Hooks.MuteAtStop {
		v.Tell = "Stile is not installed or could not run, so this code was not checked."
	}
	c := call{Event: guard.Event{Kind: kind, CanInform: kind == guard.AfterWrite}}
	reply := strings.TrimSpace(a.reply(&c, v).Stdout)
	if reply == "" && !a.Hooks.RepliesByExit {
		return "{}" // Given no output, an agent may show the shell's complaint at every event.
	}
	return reply
}
