package guard

import (
	"strings"
	"testing"
)

const foreign = "may not be this agent's|theirs.js:2"

func TestForeignCommitsNeverBlock(t *testing.T) {
	arrivals := map[string]func(r *rig){
		"checkout":     func(r *rig) { r.Git("checkout", "theirs") },
		"reset":        func(r *rig) { r.Git("reset", "--hard", "theirs") },
		"fast-forward": func(r *rig) { r.Git("merge", "theirs") },
		"merge":        func(r *rig) { r.Commit("own.txt", "x"); r.Git("merge", "--no-edit", "theirs") },
		"rebase":       func(r *rig) { r.Commit("own.txt", "x"); r.Git("rebase", "theirs") },
		"pull":         func(r *rig) { r.Commit("own.txt", "x"); r.Git("pull", "--no-rebase", "--no-edit", ".", "theirs") },
		"pull --rebase": func(r *rig) {
			r.Commit("own.txt", "x")
			r.Git("pull", "--rebase", ".", "theirs")
		},
		"an unfinished merge": func(r *rig) { r.Commit("README.md", "Ours.\n"); r.gitFails("merge", "theirs") },
		"a resolved merge": func(r *rig) {
			r.Commit("README.md", "Ours.\n")
			r.gitFails("merge", "theirs")
			r.Commit("README.md", "Both.\n")
		},
		"an unfinished rebase": func(r *rig) { r.Commit("README.md", "Ours.\n"); r.gitFails("rebase", "theirs") },
	}
	for _, command := range []string{"merge --squash theirs", "cherry-pick main..theirs", "checkout theirs -- theirs.js", "restore --source=theirs theirs.js"} {
		arrivals[command] = func(r *rig) {
			r.Commit("own.txt", "x")
			r.ask("git " + command).silent()
			r.Git(strings.Fields(command)...)
		}
	}
	for name, arrive := range arrivals {
		arrivals[name] = func(r *rig) {
			r.branch("theirs", "theirs.js", flawed("a"), "README.md", "A shop.\n"+map[bool]string{true: "Theirs.\n"}[strings.HasPrefix(name, "a")])
			r.start()
			arrive(r)
			r.ask("git commit -am x; git push").silent()
			r.stop().tells(foreign)
			r.edit("theirs.js", flawed("a")+route("b")).informs("1 security flaw|theirs.js:3")
			r.stop().blocks("1 security flaw|theirs.js:3")
		}
	}
	play(t, arrivals)
}

func TestAStashOfTheUsersNeverBlocks(t *testing.T) {
	r := newRig(t)
	r.Commit("theirs.js", safe)
	r.Write("theirs.js", flawed("a"))
	r.Git("stash")
	r.start()
	r.Write("app.js", flawed("b"))
	r.Git("stash")
	for range 2 {
		r.ask("git stash pop").silent()
		r.Git("stash", "pop")
	}
	r.stop().is("1 security flaw|app.js:2", "", foreign)
}

func TestAStashStaysItsMakersInLaterTurns(t *testing.T) {
	r := newRig(t)
	r.Commit("theirs.js", safe)
	r.start()
	r.Write("app.js", flawed("b"))
	r.Git("stash")
	r.stop().silent()
	r.Write("theirs.js", flawed("a"))
	r.Git("stash")
	r.prompt()
	for range 2 {
		r.ask("git stash pop").silent()
		r.Git("stash", "pop")
	}
	r.stop().is("1 security flaw|app.js:2", "", foreign)
}

func TestOwnCommitsAreJudged(t *testing.T) {
	play(t, map[string]func(*rig){
		"however they are rewritten": func(r *rig) {
			r.branch("theirs", "theirs.js", flawed("a"))
			r.start()
			r.Git("checkout", "-b", "work")
			r.Commit("own.js", flawed("b"))
			r.Git("commit", "--amend", "--message=merge: fast-forward")
			r.Git("rebase", "theirs")
			r.Git("checkout", "main")
			r.Git("merge", "--no-ff", "--no-edit", "work")
			r.stop().is("1 security flaw|«own.js:2»|!in commit", "", foreign)
		},
		"on a branch that the agent has left": func(r *rig) {
			r.start()
			r.branch("work", "own.js", flawed("a"))
			r.stop().blocks("«own.js:2» in commit")
			r.Git("branch", "-D", "work")
			r.stop().silent()
		},
		"after a stash": func(r *rig) {
			r.start()
			r.Commit("own.js", flawed("a"))
			r.Write("app.js", flawed("b"))
			r.Git("stash")
			r.Git("stash", "pop")
			r.stop().blocks("2 security flaws")
		},
		"without a reflog": func(r *rig) {
			r.Git("config", "core.logAllRefUpdates", "false")
			clone := r.remote()
			r.Remove(".git/logs")
			clone.Commit("theirs.js", flawed("a"))
			clone.Git("push")
			r.start()
			r.Commit("own.js", flawed("b"))
			r.Git("pull", "--no-rebase", "--no-edit")
			r.stop().is("1 security flaw|own.js:2", "", foreign)
		},
		"after the reflog has expired": func(r *rig) {
			r.start()
			r.Commit("own.js", flawed("a"))
			r.Git("reflog", "expire", "--expire=all", "--all")
			r.stop().blocks("own.js:2")
		},
		"in a linked worktree": func(r *rig) {
			r.start()
			r.Git("worktree", "add", "trees/work")
			r.in(r.Path("trees/work")).ask("ls").silent()
			r.Sub("trees/work").Commit("own.js", flawed("a"))
			r.stop().blocks("1 security flaw|own.js:2")
		},
		"a secret that only an earlier commit has goes to the user": func(r *rig) {
			r.start()
			r.Commit("keys.js", leak)
			r.stop().blocks("keys.js:1")
			r.Commit("keys.js", "const stripe = process.env.KEY;\n")
			r.stop().tells("earlier commits|«keys.js:1» in commit")
			r.stop().silent()
		},
	})
}

func TestTwoAgents(t *testing.T) {
	play(t, map[string]func(*rig){
		"the other's files only warn": func(r *rig) {
			other := r.other()
			r.start()
			other.start()
			other.edit("theirs.js", flawed("a")).informs("theirs.js:2")
			r.edit("own.js", flawed("b")).informs("1 security flaw|own.js:2")
			r.stop().is("1 security flaw|own.js:2", "", foreign)
			r.edit("theirs.js", "\n"+flawed("a")).silent()
			other.stop().is("1 security flaw|theirs.js:3", "", "own.js:2")
		},
		"an earlier session's writes excuse nothing": func(r *rig) {
			r.other().edit("app.js", safe+"\n").silent()
			r.start()
			r.Write("app.js", flawed("a"))
			r.stop().blocks("app.js:2")
		},
	})
}
