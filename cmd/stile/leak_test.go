package main

import (
	"bytes"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"stile/internal/git/gittest"
)

// formless is a secret that only its name in another file gives away.
const formless = "q8Zr2LmV7xKp4T" + "nW9cYb3HdF6sJg"

// exposed returns a project that has the secrets wherever some output quotes.
func exposed(name string) []string {
	expand := strings.NewReplacer("KEY", stripeKey, "PASS", password, "BARE", formless, "NAME", name).Replace
	files := []string{
		"NAME.py", `import os
from flask import Flask, request
app = Flask(__name__)
db_password = "PASS"

@app.route("/NAME/KEY")
def NAME():
    api_key = "KEY"
    os.system("curl -u KEY: -pPASS BARE " + request.args["KEY"])  # KEY
    # stile:ignore command-injection it only ever gets KEY or BARE
    os.system("ping " + request.args["host"] + " KEY")
`,
		"NAME.js", "const app = require('express')(), key = 'KEY';\napp.get('/', (req, res) => { eval(req.query.NAME + 'KEY'); });\nconst broken = ('KEY' KEY;\n",
		"NAME.env", "STRIPE=KEY\ndb_password=PASS\nAPI_TOKEN=BARE\n",
		"tests/NAME.env", "STRIPE=KEY\n",
		"NAME/requirements.txt", "--index-url https://ci:PASS@pypi.internal.test/simple\nwebkit==1.0  # KEY\ngit+https://ci:PASS@git.internal.test/a.git#egg=a\nKEY KEY\n",
		"NAME/package.json", `{"dependencies": {"a": "git+https://ci:PASS@git.internal.test/a.git"}, "config": {"stripe": "KEY"}}`,
		"NAME/package-lock.json", `{"lockfileVersion": 3, "packages": {"": {"dependencies": {"a": "git+https://ci:PASS@git.internal.test/a.git"}},
			"node_modules/a": {"version": "1.0.0", "resolved": "git+https://ci:PASS@git.internal.test/a.git"}}}`,
		"NAME/yarn/yarn.lock", "# yarn lockfile v1\n\n\"a@git+https://ci:PASS@git.internal.test/a.git\":\n  version \"1.0.0\"\n  resolved \"git+https://ci:PASS@git.internal.test/a.git\"\n",
		"NAME/cut/package-lock.json", `{"lockfileVersion": 3, KEY`,
		".stile.yaml", "suppressions:\n  - {rule: stripe-secret-key, path: NAME.js, reason: BARE or KEY was revoked}\n",
	}
	for i := range files {
		files[i] = expand(files[i])
	}
	return files
}

func TestNoOutputAndNoStoredFileHoldsASecret(t *testing.T) {
	home, repo := t.TempDir(), gittest.NewRepo(t)
	repo.Commit(exposed("old")...)
	repo.Write(exposed("fresh")...)
	repo.Git("add", "--all")
	environment := append(os.Environ(), isolated(home)...)
	environment = append(environment, "STILE_DEBUG=1", "STILE_OFFLINE=", "STILE_OSV_URL="+publishAdvisories(t))
	var all bytes.Buffer
	run := func(input, line string) {
		command := exec.Command("stile", strings.Fields(line)...)
		command.Dir, command.Env, command.Stdin = repo.Dir, environment, strings.NewReader(input)
		output, _ := command.CombinedOutput() // most of them fail the gate
		expectNoSecret(t, line, output)
		if !strings.HasPrefix(line, "debug") && bytes.Contains(output, []byte(formless)) {
			t.Errorf("%s quotes the copy of another file's secret", line)
		}
		all.Write(output)
	}
	for _, line := range []string{"--checks code", "--checks deps", "--diff --checks code", "--history", "--diff", "--staged"} {
		for _, format := range []string{"text", "json", "sarif", "markdown"} {
			run("", "scan "+line+" --format "+format)
		}
	}
	run(repo.Git("diff", "--cached")+"\n", "scan --json --stdin --label change.diff")
	run(exposed("piped")[1], "scan --json --stdin --label piped.py")
	run("--- a/x\n+++ b/x\n@@ "+stripeKey+"\n", "scan --stdin --label broken.diff")
	run(`{"hook_event_name": "Stop", "session_id": "s"}`, "hook claude")
	run("", "sbom")
	run("", "debug ir fresh.py")
	repo.Write(".stile.yaml", "failOn: "+stripeKey)
	run("", "scan")
	run("", "scan --diff")

	for _, quoted := range []string{`os.system("curl -u `, "it only ever gets", "was revoked", "stripe-secret-key", "TEST-1", `"decision":"block"`, "failOn: expected"} {
		if !strings.Contains(all.String(), quoted) {
			t.Errorf("no output has %q, so the test proves less than it should", quoted)
		}
	}
	if stored := searchFolder(t, home); stored < 10 {
		t.Errorf("only %d files were stored", stored)
	}
}

func searchFolder(t *testing.T, dir string) (files int) {
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(path)
		expectNoSecret(t, path, content)
		files++
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// expectNoSecret looks for the random end of each secret, in any letter case.
func expectNoSecret(t *testing.T, where string, content []byte) {
	t.Helper()
	for _, secret := range []string{stripeKey, password} {
		if at := bytes.Index(bytes.ToLower(content), []byte(strings.ToLower(secret[len(secret)-12:]))); at >= 0 {
			t.Errorf("%s holds a secret: %q", where, content[max(at-100, 0):min(at+40, len(content))])
		}
	}
}
