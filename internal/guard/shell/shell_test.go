package shell

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

// describe lists what a command does in the folder /p, where `git ci` is an alias.
func describe(command string) string {
	aliases := map[string]string{"ci": "commit -v", "ship": "!git add -A && git push", "loop": "loop"}
	var did []string
	for _, call := range Calls(command, filepath.FromSlash("/p")) {
		for _, g := range call.Git(func(_, name string) string { return aliases[name] }) {
			if g.Commits {
				did = append(did, "commit in "+g.Dir)
			}
			if g.Pushes != nil || g.PushesAll {
				did = append(did, fmt.Sprintf("push %s in %s", strings.Join(g.Pushes, " "), g.Dir))
			}
		}
		install := call.Install()
		for _, p := range install.Packages {
			did = append(did, strings.TrimSuffix(p.Ecosystem+":"+p.Name+"@"+p.Version, "@"))
		}
		if install.FromManifest {
			did = append(did, "manifest")
		}
	}
	return filepath.ToSlash(strings.Join(did, ", "))
}

func TestCommands(t *testing.T) {
	for want, commands := range map[string][]string{
		"": {
			"", "ls -la", "echo git commit", "echo 'git push'; # git commit", "git log --grep commit", "git stash push", "git commit --dry-run",
			"git push -n", "git push origin :old", "git help commit", "git commit -h", "command -v git commit", "git loop", "git", "git -C",
			"cat <<EOF\ngit commit\nEOF", "grep 'npm install evil' README.md", "npm run install", "npm test", "npm view evil", "npm uninstall evil",
			"pip install ./dist/x.whl", "npm i ../lib https://example.com/a.tgz", "go run ./cmd/x", "go run main.go", "go install ./...",
			"yarn build", "yarn --version", "cargo add --path ../x x", "if ($x) { 'unclosed", "npm i $NAME", "bash script.sh", strings.Repeat("(", 1<<19),
		},
		"commit in /p": {
			"git commit", `git commit -m "-h"`, "git commit -nm --dry-run", "/usr/bin/git commit", `"git" 'commit'`, `\git com\mit`, "GIT.EXE commit",
			"git -c user.name=x --no-pager commit", "A=1 git commit", "env -u B A=1 git commit", "sudo -u me nice -n 5 timeout 9 git commit", "time git commit",
			"make && git commit || true", "(cd x); git commit", "if true; then git commit; fi", "for i in 1; do git commit; done", "echo $(git commit)",
			"f() { git commit; }", "sh -c 'git commit'", `bash -lc "sh -c 'git commit'"`, "bash -euo pipefail -c 'git commit'", "eval git commit",
			"bash <<EOF\ngit commit\nEOF", "sh <<< 'git commit'", "git commit -m \"$(cat <<'EOF'\nit's git push\nEOF\n)\"", "git \\\n commit", "git commit\r\n",
			"G='git commit'; $G", "echo x | xargs -n1 git commit -m", `cd "$(git rev-parse --show-toplevel)" && git commit`, "git ci", "git -c alias.x=commit x",
			"pushd x; popd; git commit", "git commit\n)", "pwsh -Command 'git commit'",
		},
		"commit in /p/a b": {
			"cd 'a b' && git commit", `git -C "a b" commit`, `git -C x -C ../a\ b commit`, `D="a b"; cd "$PWD/$D"; git commit`, "env -C 'a b' git commit",
			"git '--git-dir=a b/.git' commit", "GIT_WORK_TREE='a b' git commit", `sh -c "cd 'a b'; git commit"`,
		},
		"push HEAD in /p":               {"git push", "git push -u origin", "git push --force-with-lease origin HEAD:main", `git push origin "$(git branch --show-current)"`, "git ship"},
		"push a b in /p":                {"git push -o x origin +a:main b"},
		"commit in /p, push HEAD in /p": {"git commit -m x && git push 2>&1 | tail -1"},

		"npm:a@1.0.0": {
			"npm i a@1.0.0", "npm --prefix web install -D a@1.0.0", "npm i --registry https://example.com a@1.0.0", "pnpm -F web add -w a@1.0.0", "yarn add a@1.0.0",
			"yarn workspace web add a@1.0.0", "bun add a@1.0.0", "npx -y a@1.0.0 other", "npx -p a@1.0.0 other", "pnpm dlx a@1.0.0", "npm i b@npm:a@1.0.0", "npx a@1.0.0 --path x",
		},
		"npm:@s/a, npm:b": {"npm install @s/a b"},
		"PyPI:a@1.0": {
			"pip install a==1.0", "pip3.12 install -U 'a[x] == 1.0'", "python3 -m pip install -i https://example.com a==1.0", ".venv/bin/pip install a==1.0", "uv add a==1.0",
			"uv pip install a==1.0", "poetry add -G dev a@1.0", "pipx install a==1.0", "uvx --from a==1.0 other", "pipenv install a==1.0",
		},
		"Go:example.com/a@1.0.0": {"go get -u example.com/a@v1.0.0", "go install example.com/a@v1.0.0"},
		"crates.io:a@1.0.0":      {"cargo add a@1.0.0 -F x", "cargo install a --version 1.0.0"},
		"RubyGems:a@1.0":         {"gem install a -v 1.0", "bundle add a --version 1.0"},
		"Packagist:v/a@1.0":      {"composer require --dev v/a:1.0"},
		"NuGet:A@1.0":            {"dotnet add package A --version 1.0", "dotnet add x.csproj package A -v 1.0"},
		"Maven:g.h:a@1.0":        {"mvn dependency:get -Dartifact=g.h:a:1.0"},
		"manifest":               {"npm install", "npm ci", "yarn", "pip install -r requirements.txt", "uv sync", "pip install -e ."},
	} {
		for _, command := range commands {
			if got := describe(command); got != want {
				t.Errorf("%.80q: got %q, want %q", command, got, want)
			}
		}
	}
}

func FuzzCommands(f *testing.F) {
	for _, seed := range []string{"a=b; cd ~/$a && git -C x commit -am y", "sh -c 'npm i -- a@1'", "x <<E\n$(y)\nE", "env - -- a=", "git cherry-pick a...b"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, command string) {
		if first, second := describe(command), describe(command); first != second {
			t.Errorf("%q, then %q", first, second)
		}
	})
}
