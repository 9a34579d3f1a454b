package install

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"stile/internal/agent"
	"stile/internal/agent/splice"
)

// Health is how a part is doing.
type Health int

// The kinds of health.
const (
	Working Health = iota
	// Absent is a part that is not there, which can be the user's choice.
	Absent
	Broken
)

// Check is the diagnosis of one part.
type Check struct {
	What, Path string
	Health     Health
	// Detail says what was seen, and Mend what to do about it.
	Detail, Mend string
}

// Diagnosis is one integration: an agent in one scope, or git.
type Diagnosis struct {
	Title   string
	Project bool
	Checks  []Check
	// Fires is set if there are hooks for an agent to fire. LastFired is zero if it never has.
	Fires     bool
	LastFired time.Time
	// Todo is what may keep an agent from firing.
	Todo string
}

// Diagnose checks the agents that have Stile, or that are detected and lack it. With names, it checks only those.
func Diagnose(ctx context.Context, m Machine, names []string) ([]Diagnosis, error) {
	plan := Plan{Machine: m, Options: Options{Agents: names, Reverse: true}}
	if err := plan.chooseAgents(); err != nil {
		return nil, err
	}
	sites := []site{m.site(false)}
	if m.Repo != nil && !within(m.Repo.Top, m.Home) {
		sites = append(sites, m.site(true))
	}
	var all []Diagnosis
	for _, a := range plan.agents {
		count := len(all)
		for _, s := range sites {
			if !slices.ContainsFunc(s.parts(a), part.mayBePresent) && !s.guarded(a) {
				continue
			}
			d := s.diagnose(ctx, a)
			if len(all) > count { // What the home has, the project need not.
				d.Checks = slices.DeleteFunc(d.Checks, func(c Check) bool { return c.Health == Absent })
			}
			all = append(all, d)
		}
		if len(all) == count && (len(names) > 0 || m.detects(a, false)) {
			check := Check{What: hooksPart, Health: Absent, Detail: "Stile is not set up", Mend: sites[0].reinstall(a)}
			all = append(all, Diagnosis{Title: a.Title, Checks: []Check{check}})
		}
	}
	if d := m.diagnoseGit(ctx); len(d.Checks) > 0 && len(names) == 0 {
		all = append(all, d)
	}
	return all, ctx.Err()
}

// mayBePresent also counts a file that names Stile and cannot be understood.
func (p part) mayBePresent() bool {
	has, err := p.present()
	f, _ := p.open()
	return has || err != nil && strings.Contains(f.text, "stile")
}

func (s site) guarded(a agent.Agent) bool {
	return !s.Project && slices.Contains(loadLedger(s.StateDir).Guarded, a.Title)
}

func (s site) reinstall(a agent.Agent) string {
	if s.Project {
		return "stile install --project --agents " + a.Name
	}
	return "stile install --agents " + a.Name
}

func (s site) diagnose(ctx context.Context, a agent.Agent) Diagnosis {
	files := a.Files(s.Scope)
	d := Diagnosis{Title: a.Title, Project: s.Project, LastFired: a.LastFired(s.StateDir), Todo: files.Todo}
	hooks := check(s.hooks(a), s.reinstall(a), func() (string, error) { return s.proveHooks(ctx, a) })
	if hooks.Path = files.Hooks; hooks.Health == Absent && s.guarded(a) {
		hooks.Health, hooks.Detail = Broken, "they were installed, and are gone"
	}
	d.Checks, d.Fires = []Check{hooks}, hooks.Health == Working
	for _, path := range files.MCP {
		p := s.server(a, path)
		d.Checks = append(d.Checks, check([]part{p}, s.reinstall(a), func() (string, error) { return s.proveServer(ctx, p, files.ServersKey) }))
	}
	if p := s.guidance(a); p.path != "" {
		d.Checks = append(d.Checks, check([]part{p}, s.reinstall(a), p.proveCurrent))
	}
	return d
}

func (m Machine) diagnoseGit(ctx context.Context) Diagnosis {
	d := Diagnosis{Title: "Git", Project: true}
	if m.Repo == nil {
		return d
	}
	hooks, _ := m.gitHooks(ctx) // Stile installs none where this fails.
	if slices.ContainsFunc(hooks, part.mayBePresent) {
		for _, p := range hooks {
			d.Checks = append(d.Checks, check([]part{p}, "stile install --git-hooks", p.proveCurrent))
		}
	}
	return d
}

// mendable is a fault that installing again does not mend.
type mendable struct{ fault, mend string }

func (m mendable) Error() string { return m.fault }

// check proves the files of one part, if they are there and can be read.
func check(parts []part, reinstall string, prove func() (string, error)) Check {
	c := Check{What: parts[0].what, Path: parts[0].path, Health: Absent, Detail: "not installed", Mend: reinstall}
	for _, p := range parts {
		if has, err := p.present(); err != nil {
			return Check{What: c.What, Path: p.path, Health: Broken, Detail: reason(err).Error(), Mend: "repair the file, then run " + reinstall}
		} else if has {
			c.Health = Working
		}
	}
	if c.Health == Absent {
		return c
	}
	detail, err := prove()
	if err == nil {
		return Check{What: c.What, Path: c.Path, Detail: detail}
	}
	if m, ok := errors.AsType[mendable](err); ok {
		c.Mend = m.mend
	}
	c.Health, c.Detail = Broken, err.Error()
	return c
}

// proveCurrent checks that installing again would change nothing.
func (p part) proveCurrent() (string, error) {
	f, err := p.open()
	if err != nil {
		return "", err
	}
	if err := (run{}).checkMode(p, f, false); err != nil {
		return "", mendable{f.path + " is not executable", "chmod +x " + agent.Quote(f.path)}
	}
	if current, err := p.add(f.text); err != nil || current != f.text {
		return "", errors.New("it is not what this Stile would write")
	}
	return "up to date", nil
}

func (s site) proveHooks(ctx context.Context, a agent.Agent) (string, error) {
	parts := s.hooks(a)
	// A repository's files can say anything, so from those only Stile's own line is run.
	for _, p := range parts {
		if _, err := p.proveCurrent(); err != nil && (s.Project || p.executable) {
			return "", err
		}
	}
	if err := s.onPath(); err != nil {
		return "", err
	}
	var commands []string
	for i, event := range a.Hooks.Events {
		command, err := s.configured(a, event, parts[min(i, len(parts)-1)])
		if err != nil {
			return "", err
		}
		if command != "" && !slices.Contains(commands, command) {
			commands = append(commands, command)
		}
	}
	for _, command := range slices.Backward(commands) {
		if err := tryHook(ctx, a, command); err != nil {
			return "", err
		}
	}
	return "found the known flaw", nil
}

// configured returns the line of shell that the agent runs at an event, or "" for a script of the user's own.
func (s site) configured(a agent.Agent, event agent.HookEvent, p part) (string, error) {
	f, err := p.open()
	switch {
	case err != nil:
		return "", err
	case p.executable && strings.Contains(f.text, scriptMarker):
		return agent.Quote(f.path), nil
	case p.executable:
		return "", nil
	}
	doc := splice.ParseJSON(f.text)
	var toggle splice.Path
	for _, key := range a.Hooks.Switch {
		toggle = toggle.To(key)
	}
	if toggle != nil && doc.Get(toggle) == a.Hooks.Off {
		return "", mendable{fmt.Sprintf("%q turns every hook off", toggle), "remove that setting"}
	}
	for _, r := range s.registrations(a, doc) {
		if r.event == event.Name {
			return r.command, nil
		}
	}
	return "", fmt.Errorf("there is no hook for %s", event.Name)
}

func (s site) proveServer(ctx context.Context, p part, key string) (string, error) {
	if _, err := p.proveCurrent(); err != nil && s.Project {
		return "", err
	}
	f, err := p.open()
	if err = errors.Join(err, s.onPath()); err != nil {
		return "", err
	}
	entry, _ := serverEntry(p.path, key, f.text)
	return "starts and answers", tryServer(ctx, fmt.Sprint(entry["command"]))
}
