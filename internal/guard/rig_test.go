package guard

import (
	"context"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"stile/internal/config"
	"stile/internal/deps/osv/osvtest"
	"stile/internal/finding"
	"stile/internal/git/gittest"
	"stile/internal/scan"
)

// Each flaw is on line 2 of its file.
const (
	prelude = "const app = require('express')(), { exec } = require('child_process');\n"
	safe    = prelude + "app.get('/', (req, res) => { exec('ls'); });\n"
	lesser  = prelude + "app.get('/go', (req, res) => { res.redirect(req.query.to); });\n"
)

// key is assembled, so that this file holds no secret.
var key = "sk_" + "live_" + "Qm7vK2pZx9RtB4nWc8LdY3hF"

var leak = "const stripe = '" + key + "';\n"

func route(name string) string {
	return "app.get('/" + name + "', (req, res) => { exec('" + name + " ' + req.query." + name + "); });\n"
}

func flawed(name string) string { return prelude + route(name) }

// rig is one agent's session in a real folder, with real scans.
type rig struct {
	*testing.T
	gittest.Folder
	guard Guard
	event Event
	scans *atomic.Int64
	// onRead, if set, is called as the guard reads an event.
	onRead func()
}

func newLooseRig(t *testing.T) *rig {
	for _, name := range []string{"MODE", "THRESHOLD", "MAX_BLOCKS", "TIMEOUT"} {
		t.Setenv("STILE_HOOK_"+name, "")
	}
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Setenv("XDG_DATA_HOME", t.TempDir())
	t.Setenv("STILE_OFFLINE", "1")
	r := &rig{T: t, Folder: gittest.NewFolder(t), scans: &atomic.Int64{}}
	r.event = Event{Agent: "claude", Session: "one", Dir: r.Dir, CanBlock: true, CanInform: true}
	r.guard = Guard{StateDir: t.TempDir(), Scan: func(ctx context.Context, request scan.Request) (finding.Result, error) {
		r.scans.Add(1)
		return scan.Run(ctx, request, scan.Supervision{})
	}}
	return r
}

func newRig(t *testing.T) *rig {
	r := newLooseRig(t)
	r.Git("init", "--initial-branch=main")
	r.Commit("app.js", safe, "README.md", "A shop.\n")
	return r
}

// other is a second agent in the same folder.
func (r *rig) other() *rig {
	other := *r
	other.event.Session = "two"
	return &other
}

// in is the same session, with another working directory.
func (r *rig) in(dir string) *rig {
	moved := *r
	moved.event.Dir = dir
	return &moved
}

// reply is a verdict that a test checks.
type reply struct {
	*testing.T
	Verdict
}

func (r *rig) send(kind Kind, set func(*Event)) reply {
	e := r.event
	if e.Kind, e.CommandDir = kind, e.Dir; set != nil {
		set(&e)
	}
	return reply{r.T, r.guard.Handle(r.Context(), func() (Event, error) {
		if r.onRead != nil {
			r.onRead()
		}
		return e, nil
	})}
}

func (r *rig) start()      { r.Helper(); r.send(Start, nil).silent() }
func (r *rig) prompt()     { r.Helper(); r.send(Prompt, nil).silent() }
func (r *rig) stop() reply { return r.send(Stop, nil) }

// edit writes a file as an agent's tool does.
func (r *rig) edit(name, content string) reply {
	r.Write(name, content)
	return r.send(AfterWrite, func(e *Event) { e.Paths = []string{r.Path(name)} })
}

// ask announces a shell command, and does not run it.
func (r *rig) ask(command string) reply {
	return r.send(BeforeShell, func(e *Event) { e.Command = command })
}

// gitFails runs a git command that stops at a conflict.
func (r *rig) gitFails(args ...string) {
	r.Helper()
	if exec.Command("git", append([]string{"-C", r.Dir}, args...)...).Run() == nil {
		r.Fatalf("git %v had no conflict", args)
	}
}

// branch commits files to a new branch, and goes back to main.
func (r *rig) branch(name string, pairs ...string) {
	r.Git("checkout", "-b", name)
	r.Commit(pairs...)
	r.Git("checkout", "main")
}

// remote gives the repository an origin, and returns another person's clone of it.
func (r *rig) remote() gittest.Folder {
	outside := gittest.NewFolder(r.T)
	outside.Git("clone", "--bare", r.Dir, "origin")
	outside.Git("clone", "origin", "clone")
	r.Git("remote", "add", "origin", outside.Path("origin"))
	r.Git("fetch")
	r.Git("branch", "--set-upstream-to=origin/main")
	return outside.Sub("clone")
}

// mirror returns the address of advisories on a few packages of npm and Go.
func (r *rig) mirror() string {
	high := osvtest.Object{"database_specific": osvtest.Object{"severity": "HIGH"}}
	mirror := osvtest.NewMirror(r.T)
	mirror.Publish("npm",
		osvtest.Record("GHSA-1", "npm", "lodash", "0 fixed:4.17.21", high),
		osvtest.Record("GHSA-2", "npm", "stale", "0", high),
		osvtest.Record("MAL-1", "npm", "evil", "0"))
	mirror.Publish("Go", osvtest.Record("GO-1", "Go", "example.com/kit", "0 fixed:1.2.0", high), osvtest.Record("MAL-2", "Go", "example.com/evil", "0"))
	return mirror.URL()
}

// advisories gives the user a local copy of the mirror.
func (r *rig) advisories() {
	data, err := config.DataDir()
	r.Must(err)
	store := scan.Advisories{Dir: filepath.Join(data, "advisories"), URL: r.mirror()}.Store(nil)
	for _, ecosystem := range []string{"npm", "Go"} {
		_, err = store.Update(r.Context(), ecosystem)
		r.Must(err)
	}
}

// is checks each text: it must hold its part, or be empty if that is "". A part's pieces are separated by "|", and one after "!" must be absent.
func (r reply) is(block, inform, tell string) {
	r.Helper()
	for _, c := range [][2]string{{r.Block, block}, {r.Inform, inform}, {r.Tell, tell}} {
		for piece := range strings.SplitSeq(c[1], "|") {
			text, absent := strings.CutPrefix(piece, "!")
			if strings.Contains(c[0], text) == absent || (c[0] == "") != (c[1] == "") {
				r.Fatalf("want block %q, inform %q and tell %q\nblock:  %s\ninform: %s\ntell:   %s", block, inform, tell, r.Block, r.Inform, r.Tell)
			}
		}
	}
}

func (r reply) silent()             { r.Helper(); r.is("", "", "") }
func (r reply) blocks(text string)  { r.Helper(); r.is(text, "", "") }
func (r reply) informs(text string) { r.Helper(); r.is("", text, "") }
func (r reply) tells(text string)   { r.Helper(); r.is("", "", text) }

// play runs each scenario in a repository of its own.
func play(t *testing.T, scenarios map[string]func(r *rig)) {
	for name, scenario := range scenarios {
		t.Run(name, func(t *testing.T) { scenario(newRig(t)) })
	}
}
