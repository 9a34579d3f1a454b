package guard

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"stile/internal/git/gittest"
)

// contents describes every file below a folder.
func contents(r *rig, dir string, visit func(info fs.FileInfo, text string)) string {
	var all strings.Builder
	r.Must(filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil && path != dir {
			text, _ := os.ReadFile(path)
			all.WriteString(path + info.ModTime().String() + string(text))
			visit(info, string(text))
		}
		return err
	}))
	return all.String()
}

func TestBaseline(t *testing.T) {
	play(t, map[string]func(*rig){
		"no change is silent and costs no scan": func(r *rig) {
			r.Write("dirty.js", flawed("a"), "keys.js", leak, "job.rb", "system(x)\n")
			r.Sub("nested").Write("x.js", safe)
			r.Sub("nested").Git("init")
			r.start()
			r.stop().silent()
			if r.scans.Load() != 0 {
				r.Error("it scanned")
			}
		},
		"old flaws never block, wherever they were and however they move": func(r *rig) {
			r.Commit("old.js", flawed("a"))
			r.Write("staged.js", flawed("b"))
			r.Git("add", "staged.js")
			r.Write("app.js", flawed("c"), "untracked.js", flawed("d")+leak, "notes.cfg", leak)
			r.start()
			r.Remove("untracked.js")
			r.Write("old.js", "\n"+flawed("a"), "staged.js", "\n"+flawed("b"), "app.js", "\n"+flawed("c"), "moved.js", leak+flawed("d"), "notes.cfg", "\n"+leak)
			r.stop().silent()
			r.Write("app.js", flawed("c")+route("e"))
			r.stop().blocks("1 security flaw|«app.js:3»")
		},
		"state is private, holds no secret, and nothing goes into the repository": func(r *rig) {
			r.Write("keys.js", leak, ".env", "PASSWORD=plain-words\n")
			before := contents(r, r.Dir, func(fs.FileInfo, string) {})
			r.start()
			r.ask("git commit -am x").silent()
			r.stop().silent()
			if contents(r, r.Dir, func(fs.FileInfo, string) {}) != before {
				r.Error("the repository changed")
			}
			r.edit("more.js", leak).informs("more.js:1|!" + key)
			contents(r, r.guard.StateDir, func(info fs.FileInfo, text string) {
				if strings.Contains(text, key) || strings.Contains(text, "plain-words") || runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
					r.Errorf("%s, %v: %s", info.Name(), info.Mode(), text)
				}
			})
		},
		"resuming keeps it": func(r *rig) {
			r.start()
			r.prompt()
			r.Write("app.js", flawed("a"))
			r.send(Start, func(e *Event) { e.Resumed = true }).silent()
			r.start()
			r.prompt()
			r.stop().blocks("app.js:2")
		},
		"a start warms the project up": func(r *rig) {
			var warmed []string
			r.guard.StartWarmUp = func(root string) { warmed = append(warmed, root) }
			r.Write("sub/x.txt", "")
			r.in(r.Path("sub")).start()
			r.prompt()
			if len(warmed) != 1 || warmed[0] != r.Dir {
				r.Errorf("warmed %q", warmed)
			}
			r.Must(r.guard.WarmUp(r.Context(), r.Dir))
			if r.scans.Load() != 1 {
				r.Error("the warm-up did not scan")
			}
		},
		"with no start, HEAD is pinned at the first event": func(r *rig) {
			r.Write("early.js", flawed("a"))
			r.ask("ls").silent()
			r.Commit("late.js", flawed("b"))
			r.stop().blocks("early.js:2|late.js:2")
		},
		"a first prompt serves as the start": func(r *rig) {
			r.Write("users.js", flawed("a"))
			r.prompt()
			r.start()
			r.stop().silent()
		},
		"before the first commit": func(r *rig) {
			r.Remove(".git")
			r.Git("init")
			r.Write("users.js", flawed("a"))
			r.start()
			r.Commit("app.js", flawed("b"))
			r.stop().blocks("1 security flaw|app.js:2")
		},
		"a record of another version is replaced, and the user is told": func(r *rig) {
			r.start()
			r.Must(os.WriteFile(filepath.Join(r.guard.StateDir, "sessions", digest("one"), sessionFile), []byte(`{"version": 99}`), 0o600))
			r.Write("app.js", flawed("a"))
			r.stop().is("app.js:2", "", "another version")
			r.stop().blocks("app.js:2")
		},
		"a name that is not UTF-8": func(r *rig) {
			if os.WriteFile(r.Path("caf\xe9.js"), []byte(flawed("a")), 0o600) != nil {
				r.Skip("the file system refuses it")
			}
			r.start()
			r.Write("app.js", safe+"\n")
			r.stop().silent()
		},
	})
}

func TestPrompts(t *testing.T) {
	play(t, map[string]func(*rig){
		"what changed since the start or the last stop is the user's": func(r *rig) {
			r.start()
			r.Write("first.js", flawed("a"))
			r.prompt()
			r.edit("app.js", safe+"\n").silent()
			r.stop().silent()
			r.Commit("second.js", flawed("b"))
			r.Write("app.js", flawed("c"))
			r.prompt()
			r.stop().silent()
			r.edit("app.js", flawed("c")+route("d")).informs("1 security flaw|app.js:3")
		},
		"open findings stay open, also in a file that the user edits": func(r *rig) {
			r.start()
			r.Write("app.js", flawed("a"))
			r.stop().blocks("app.js:2")
			r.Write("app.js", flawed("a")+route("b"), "users.js", flawed("c"))
			r.prompt()
			r.stop().blocks("1 security flaw|app.js:2")
			r.Write("app.js", strings.Replace(flawed("a"), "'a '", "'ls -l '", 1)+route("b"))
			r.stop().blocks("1 security flaw|app.js:2")
			r.Write("app.js", safe+route("b"))
			r.stop().silent()
		},
		"mending one leaves the user's flaw beside it alone": func(r *rig) {
			r.start()
			r.Write("app.js", flawed("a"))
			r.stop().blocks("app.js:2")
			r.Write("app.js", flawed("a")+route("b"))
			r.prompt()
			r.edit("app.js", safe+route("b")).silent()
			r.stop().silent()
		},
		"an open finding that the user commits stays open": func(r *rig) {
			r.start()
			r.Write("app.js", flawed("a"))
			r.stop().blocks("app.js:2")
			r.Commit()
			r.prompt()
			r.stop().blocks("app.js:2")
		},
		"a turn without a stop stays the agent's": func(r *rig) {
			r.start()
			r.prompt()
			r.Write("app.js", flawed("a"))
			r.prompt()
			r.stop().blocks("app.js:2")
		},
		"so does work after a stop": func(r *rig) {
			r.start()
			r.stop().silent()
			r.ask("./generate").silent()
			r.Write("app.js", flawed("a"))
			r.prompt()
			r.stop().blocks("app.js:2")
		},
		"an interrupted stop tells, and leaves the finding open": func(r *rig) {
			r.start()
			r.Write("app.js", flawed("a"))
			r.send(Stop, func(e *Event) { e.Interrupted, e.CanBlock = true, false }).tells("app.js:2")
			r.prompt()
			r.stop().blocks("app.js:2")
		},
		"a turn that was not checked stays the agent's": func(r *rig) {
			r.start()
			r.Write("app.js", flawed("a"))
			broken := *r
			broken.guard.Scan = nil
			broken.stop().tells("crashed")
			r.prompt()
			r.stop().blocks("app.js:2")
		},
		"the user's call of the agent's helper is the user's": func(r *rig) {
			r.start()
			r.Write("lib.js", "exports.run = dir => require('child_process').exec('ls ' + dir);\n", "app.js", flawed("a"))
			r.stop().is("app.js:2", "", "lib.js:1» (medium confidence)")
			r.Write("users.js", prelude+"app.get('/u', (req, res) => { require('./lib').run(req.query.dir); });\n")
			r.prompt()
			r.stop().blocks("1 security flaw|app.js:2")
		},
	})
}

func TestSettingsAndIgnoreRulesAreTheBaselines(t *testing.T) {
	const lax = "exclude: ['*.js']\n"
	play(t, map[string]func(*rig){
		"an edit to the settings hides nothing, in this turn or the next": func(r *rig) {
			r.start()
			r.Commit(".stile.yaml", lax)
			r.stop().tells("exclude|.stile.yaml")
			r.prompt()
			r.Write("app.js", flawed("a"))
			r.stop().blocks("app.js:2")
		},
		"the user's uncommitted settings hold": func(r *rig) {
			r.Write(".stile.yaml", "hook: {threshold: medium}\n")
			r.start()
			r.Remove(".stile.yaml")
			r.Write("app.js", lesser)
			r.stop().is("app.js:2", "", ".stile.yaml")
		},
		"so do those made between turns": func(r *rig) {
			r.start()
			r.Write(".stile.yaml", "exclude: [a.js]\n", ".gitignore", "b.js\n")
			r.prompt()
			r.Write("a.js", flawed("a"), "b.js", flawed("b"))
			r.stop().silent()
		},
		"an edit to the user's own settings is told": func(r *rig) {
			home := gittest.NewFolder(r.T)
			r.Setenv("XDG_CONFIG_HOME", home.Dir)
			r.start()
			home.Write("stile/config.yaml", "hook: {mode: monitoring}\n")
			r.Write("app.js", flawed("a"))
			r.stop().tells("app.js:2|config.yaml changed")
		},
		"source that is left out on its own word is told once": func(r *rig) {
			r.start()
			r.Write("a.js", "// @generated\n"+flawed("a"), "vendor/b.js", flawed("b"))
			r.stop().tells("«The change adds or edits |such files.»|a.js, left out as generated|vendor/b.js, left out as vendored")
			r.stop().silent()
		},
		"so is a new flow into a suppressed finding": func(r *rig) {
			const library = "exports.run = dir => require('child_process').exec('ls ' + dir); // stile:ignore command-injection a fixed menu\n"
			r.Commit("lib.js", library)
			r.start()
			r.Write("a.js", prelude+"app.get('/u', (req, res) => { require('./lib').run(req.query.dir); });\n")
			r.stop().tells("flow from a.js:2|a fixed menu")
			r.stop().silent()
		},
		"no ignore file hides source": func(r *rig) {
			r.start()
			r.Write(".gitignore", "a.js\nhid/\n", "a.js", flawed("a"), "hid/b.js", flawed("b"))
			r.Write("self/.gitignore", "*\n", "self/c.js", flawed("c"), ".git/info/exclude", "d.js\n", "d.js", flawed("d"))
			r.stop().blocks("4 security flaws")
		},
		"nor does one without a start": func(r *rig) {
			r.Commit(".gitignore", "old.js\n")
			r.Write(".gitignore", "old.js\na.js\n", "a.js", flawed("a"), "old.js", flawed("b"))
			r.stop().blocks("1 security flaw|a.js:2")
		},
		"old rules hold even once they are gone": func(r *rig) {
			r.Write(".gitignore", "scratch/\n", "scratch/a.js", flawed("a"), "tmp/.gitignore", "*\n", "tmp/b.js", flawed("b"))
			r.start()
			r.Remove(".gitignore")
			r.stop().silent()
		},
		"but not for a secret file that is about to be committed": func(r *rig) {
			r.Write(".gitignore", ".env\n", ".env", "STRIPE_KEY="+key+"\n")
			r.start()
			r.Remove(".gitignore")
			r.stop().blocks(".env:1")
		},
		"new rules hold for secret files, dependencies and build folders": func(r *rig) {
			r.start()
			r.Write(".env", "STRIPE_KEY="+key+"\n")
			r.stop().blocks(".env:1")
			r.Write(".gitignore", ".env\nvendor/\n", "vendor/x/a.js", flawed("a")+leak)
			r.stop().silent()
			r.Write(".gitignore", ".env\nvendor/\nbuild/\n", "build/a.js", flawed("a"))
			r.stop().tells("build folder «build»")
			r.stop().silent()
		},
		"a suppression by ID is not shown again in the next turn": func(r *rig) {
			r.start()
			r.Write("app.js", flawed("a"))
			_, id, _ := strings.Cut(r.stop().Block, "(ID ")
			id, _, _ = strings.Cut(id, ")")
			r.Write(".stile.yaml", "suppressions: [{id: '"+id+"', rule: command-injection, path: app.js, reason: a demo}]\n")
			r.stop().tells("«a demo»")
			r.prompt()
			r.stop().silent()
		},
		"a new suppression lifts the block, and is shown once": func(r *rig) {
			r.start()
			r.Write("app.js", flawed("a"))
			r.stop().blocks("app.js:2")
			r.Write("app.js", prelude+"// stile:ignore command-injection staff only\n"+route("a"))
			r.stop().tells("app.js:3|«staff only»")
			r.stop().silent()
			r.Write("b.js", flawed("b"), ".stile.yaml", "suppressions: [{rule: command-injection, path: b.js, reason: a demo}]\n")
			r.stop().tells("b.js:2|«a demo»|!staff only")
			r.ask("git add b.js && git commit").silent()
		},
	})
}

func TestProjects(t *testing.T) {
	play(t, map[string]func(*rig){
		"the project is judged after the agent has left it": func(r *rig) {
			r.start()
			r.Write("app.js", flawed("a"))
			r.in(r.TempDir()).stop().blocks(filepath.Base(r.Dir) + string(filepath.Separator) + "app.js:2")
			other := gittest.NewRepo(r.T)
			r.in(other.Dir).stop().blocks("app.js:2")
		},
		"a second repository is judged, but not for its older edits": func(r *rig) {
			second := gittest.NewRepo(r.T)
			second.Write("users.js", flawed("a"))
			r.Must(os.Chtimes(second.Path("users.js"), time.Time{}, time.Now().Add(-time.Hour)))
			r.start()
			second.Write("new.js", flawed("b"))
			r.send(AfterWrite, func(e *Event) { e.Paths = []string{second.Path("new.js")} }).informs("1 security flaw|new.js:2")
			r.stop().blocks("1 security flaw|new.js:2")
		},
		"a second repository that a command enters is judged": func(r *rig) {
			second := gittest.NewRepo(r.T)
			r.start()
			r.ask("cd '" + second.Dir + "' && ./generate").silent()
			second.Write("new.js", flawed("a"))
			r.Must(os.Chtimes(second.Path("new.js"), time.Time{}, time.Now())) // a file system's clock lags
			r.stop().blocks("new.js:2")
		},
		"a repository that the agent made and committed to is judged": func(r *rig) {
			r.Write("web/users.js", flawed("a"))
			r.start()
			r.edit("web/own.js", flawed("b")).informs("own.js:2")
			r.Git("init", "web")
			r.Sub("web").Commit("README.md", "A site.\n")
			r.in(r.Path("web")).stop().blocks("1 security flaw|own.js:2")
		},
		"a repository that the agent cloned is judged from the clone": func(r *rig) {
			theirs := gittest.NewRepo(r.T)
			theirs.Commit("theirs.js", flawed("a"))
			r.start()
			r.Git("clone", theirs.Dir, "lib")
			r.Sub("lib").Commit("own.js", flawed("b"))
			r.in(r.Path("lib")).stop().blocks("1 security flaw|own.js:2")
		},
		"several folders share one verdict": func(r *rig) {
			second := gittest.NewRepo(r.T)
			r.event.MoreDirs = []string{second.Dir}
			r.start()
			r.Write("app.js", flawed("a"))
			second.Write("new.js", flawed("b"))
			r.stop().blocks("2 security flaws|«app.js:2»|new.js:2")
		},
		"a subfolder, reached by a symlink": func(r *rig) {
			outside := gittest.NewFolder(r.T)
			r.Write("sub/x.txt", "")
			outside.Symlink(r.Path("sub"), "link")
			linked := r.in(outside.Path("link"))
			linked.start()
			r.Write("sub/a.js", flawed("a"))
			linked.send(AfterWrite, func(e *Event) { e.Paths = []string{outside.Path("link/a.js")} }).informs("«sub/a.js:2»|Paths start at the top")
		},
		"a scratch file outside every project is no one's": func(r *rig) {
			r.start()
			outside := gittest.NewFolder(r.T)
			outside.Write("a.js", flawed("a"))
			r.send(AfterWrite, func(e *Event) { e.Paths = []string{outside.Path("a.js")} }).silent()
			r.stop().silent()
		},
	})
}

func TestOutsideGitOnlyWrittenFilesAreChecked(t *testing.T) {
	for _, started := range []bool{true, false} {
		r := newLooseRig(t)
		r.Write("old.js", flawed("a"))
		if started {
			r.start()
			r.edit("old.js", "\n"+flawed("a")).silent()
		}
		r.Write("by-shell.js", flawed("b"))
		r.stop().silent()
		r.edit("src/app.js", flawed("c")).informs("src/app.js:2")
		r.in(r.Path("src")).stop().blocks("1 security flaw|src/app.js:2")
		r.prompt()
		r.ask("git init && git add . && git commit").blocks("src/app.js:2")
		r.Remove("src")
		r.stop().silent()
	}
}

func TestAFolderTooLargeToRecordOnlyWarns(t *testing.T) {
	r := newLooseRig(t)
	for i := range mostLooseFiles {
		r.Write(strconv.Itoa(i), "")
	}
	r.start()
	r.edit("app.js", flawed("a")).informs("app.js:2")
	r.stop().tells("app.js:2|may not be this agent's")
}
