package guard

import "testing"

func TestCommitAndPush(t *testing.T) {
	play(t, map[string]func(*rig){
		"they are refused without spending the budget, and all else is silent": func(r *rig) {
			r.Git("config", "alias.ci", "commit -v")
			r.start()
			r.Write("app.js", flawed("a"))
			r.ask("ls; git status; echo git commit; git nonsense").silent()
			if r.scans.Load() != 0 {
				r.Error("it scanned")
			}
			for _, command := range []string{"git commit -am x", "git push", "git ci", "sh -c 'git commit'"} {
				r.ask(command).blocks("refused|app.js:2")
			}
			r.in(r.TempDir()).ask("git -C '" + r.Dir + "' commit").blocks("app.js:2")
			r.stop().blocks("app.js:2")
			r.Write("app.js", safe)
			r.ask("git commit -am x && git push").silent()
		},
		"another repository is not held up": func(r *rig) {
			clone := r.remote()
			r.start()
			r.Write("app.js", flawed("a"))
			r.ask("cd '" + clone.Dir + "' && git commit").silent()
		},
		"a flaw that only the index has": func(r *rig) {
			r.start()
			r.Write("src/a.js", flawed("a"))
			r.Git("add", ".")
			r.Write("src/a.js", safe)
			r.ask("git commit -m x").blocks("«src/a.js:2» in git's index|stage the fix")
			r.ask("git add README.md && git commit -m x").blocks("index")
			r.ask("git commit -m x && git add .").blocks("index")
			for _, command := range []string{"git commit -am x", "git add -A && git commit", "git add src; git commit", "git add '*.js'; git commit", "cd src && git commit a.js"} {
				r.ask(command).silent()
			}
		},
		"the user's flaws in the index and in HEAD": func(r *rig) {
			r.Commit("a.js", flawed("a"))
			r.Write("b.js", flawed("b"))
			r.Git("add", ".")
			r.Write("a.js", safe, "b.js", safe)
			r.start()
			r.ask("git commit -m x").silent()
			r.Git("commit", "--message=x")
			r.ask("git push").silent()
		},
		"a flaw that only an outgoing commit has": func(r *rig) {
			r.remote()
			r.start()
			r.Commit("app.js", flawed("a"))
			r.Write("app.js", safe)
			r.Git("add", ".")
			r.ask("git push").blocks("«app.js:2» in commit")
			r.ask("git commit -m fix").silent()
			r.ask("git commit -m fix && git push").silent()
			r.Commit()
			r.ask("git push").silent()
		},
		"a secret in any outgoing commit": func(r *rig) {
			r.remote()
			r.start()
			r.Commit("keys.js", leak)
			r.Write("keys.js", "\n")
			r.ask("git commit -a --amend && git push").silent()
			r.Commit()
			r.ask("git push").blocks("«keys.js:1» in commit|rewrite")
			r.Git("reset", "--soft", "origin/main")
			r.Commit()
			r.ask("git push").silent()
		},
		"also one that the user saw before the agent removed it": func(r *rig) {
			r.start()
			r.Commit("keys.js", leak)
			r.stop().blocks("keys.js:1")
			r.Write("README.md", "The user's words.\n")
			r.prompt()
			r.Commit("keys.js", "\n")
			r.ask("git push").blocks("«keys.js:1» in commit")
		},
		"only the branch that is pushed": func(r *rig) {
			r.start()
			r.branch("work", "own.js", flawed("a"))
			r.ask("git push origin main").silent()
			r.ask("git push origin work:main").blocks("own.js:2")
			r.ask("git push --all").blocks("own.js:2")
		},
		"a lesser or released finding refuses nothing": func(r *rig) {
			r.Setenv("STILE_HOOK_MAX_BLOCKS", "1")
			r.start()
			r.Write("app.js", flawed("a"), "back.js", lesser)
			r.stop().is("app.js:2", "", "back.js:2")
			r.stop().tells("stopped asking")
			r.ask("git commit -a").silent()
		},
		"monitoring warns": func(r *rig) {
			r.Setenv("STILE_HOOK_MODE", "monitoring")
			r.Write("app.js", flawed("a"))
			r.ask("git commit -a").tells("let a command run|app.js:2")
		},
	})
}

func lockfile(name, version, extra string) string {
	return `{"lockfileVersion": 3, "packages": {"": {}, "node_modules/` + name + `": {"version": "` + version + `"` + extra + `}}}`
}

func TestDependencies(t *testing.T) {
	play(t, map[string]func(*rig){
		"installs": func(r *rig) {
			r.advisories()
			r.ask("npm install left-pad lodash@4.17.21 lodash").silent()
			r.ask("cd web && pnpm add -D evil").blocks("`evil` is malicious")
			r.ask("npm i lodash@4.17.4").informs("4.17.21")
			r.event.CanInform = false
			r.ask("npm i lodash@4.17.4").tells("4.17.21")
			r.Setenv("STILE_HOOK_MODE", "monitoring")
			r.ask("npx evil").tells("malware")
			r.ask("pip install requests").tells("could not check")
			r.ask("pip install flask").silent()
		},
		"a Go package is its module's": func(r *rig) {
			r.advisories()
			r.ask("go get example.com/kit/web/...@v1.1.0").informs("1.2.0")
			r.ask("go install example.com/evil/cmd/tool@latest").blocks("`example.com/evil` is malicious")
			r.ask("go get example.com/kit/web@v1.2.0 example.com/evil/v2/web@v2.0.0 example.com/other/web").silent()
		},
		"an install from a manifest": func(r *rig) {
			r.advisories()
			r.start()
			r.ask("npm ci").silent()
			r.Write("package-lock.json", lockfile("evil", "1.0.0", ""))
			r.ask("npm ci").blocks("evil")
		},
		"one blocks only if it is malicious, or has a fix and is shipped": func(r *rig) {
			r.advisories()
			r.start()
			for _, c := range []struct{ lockfile, block, tell string }{
				{lockfile("lodash", "4.17.4", `, "dev": true`), "", "for development only"},
				{lockfile("lodash", "4.17.4", ""), "4.17.21", ""},
				{lockfile("stale", "1.0.0", ""), "", "no fix is known"},
				{lockfile("evil", "1.0.0", `, "dev": true`), "evil", ""},
			} {
				r.Write("package-lock.json", c.lockfile)
				r.stop().is(c.block, "", c.tell)
			}
		},
		"without data the user is told, and nothing is cached": func(r *rig) {
			r.start()
			r.Write("package-lock.json", lockfile("lodash", "4.17.4", ""))
			r.stop().tells("did not check|package-lock.json")
			r.prompt()
			r.advisories()
			r.stop().blocks("lodash")
		},
	})
}
