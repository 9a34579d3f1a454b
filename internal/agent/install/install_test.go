//go:build unix

package install

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"stile/internal/agent"
	"stile/internal/git"
	"stile/internal/git/gittest"
	"stile/internal/guard"
)

// rig is a user with an empty home and a repository.
type rig struct {
	*testing.T
	Machine
	home, repo gittest.Folder
}

func newRig(t *testing.T) *rig {
	r := &rig{T: t, repo: gittest.NewRepo(t), home: gittest.NewFolder(t)}
	for _, name := range []string{"XDG_CONFIG_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME", "COPILOT_HOME", "CLINE_DIR", "CLINE_MCP_SETTINGS_PATH"} {
		t.Setenv(name, "")
	}
	t.Setenv("HOME", r.home.Dir)
	r.Machine = Machine{
		Home: r.home.Dir, Executable: "/opt/it's here/stile", StateDir: t.TempDir(),
		SettingsFile: r.home.Path(".config/stile/config.yaml"), Repo: git.Find(r.repo.Dir),
	}
	return r
}

// apply returns the number of changes, and the errors by path.
func (r *rig) apply(o Options) (changes int, failed map[string]string) {
	r.Helper()
	plan, err := NewPlan(r.Context(), r.Machine, o)
	r.home.Must(err)
	before := r.files()
	preview := plan.Preview()
	r.expectFiles(before)
	failed = map[string]string{}
	for i, outcome := range plan.Apply() {
		if outcome.Changed != preview[i].Changed {
			r.Errorf("the preview was %+v, and the outcome %+v", preview[i], outcome)
		}
		if outcome.Err != nil {
			failed[strings.TrimPrefix(strings.TrimPrefix(outcome.Path, r.home.Dir+"/"), r.repo.Dir+"/")] = outcome.Err.Error()
		} else if outcome.Changed {
			changes++
		}
	}
	return changes, failed
}

func (r *rig) must(o Options) int {
	r.Helper()
	changes, failed := r.apply(o)
	if len(failed) > 0 {
		r.Fatal(failed)
	}
	return changes
}

// files describes all that is in the home and the repository.
func (r *rig) files() map[string]string {
	files := map[string]string{}
	for _, root := range []string{r.home.Dir, r.repo.Dir} {
		r.home.Must(filepath.Walk(root, func(path string, info fs.FileInfo, err error) error {
			if err == nil {
				files[path] = fmt.Sprint(info.Mode(), " ", read(path))
			}
			return err
		}))
	}
	return files
}

func (r *rig) expectFiles(want map[string]string) {
	r.Helper()
	got, all := r.files(), maps.Clone(want)
	maps.Copy(all, got)
	for path := range all {
		if got[path] != want[path] {
			r.Errorf("%s is %q, want %q", path, got[path], want[path])
		}
	}
}

func read(path string) string {
	data, _ := os.ReadFile(path)
	return string(data)
}

func TestUninstallGivesBackEveryByte(t *testing.T) {
	for name, texts := range map[string]struct{ json, other string }{
		"absent":       {},
		"blank":        {" ", "\n"},
		"empty things": {`{"version":1,"hooks":{"Stop":[ ]},"mcpServers":{},"servers":{}}`, "# mine"},
		"only braces":  {"{}", "# mine\n\n\n"},
		"from Windows": {"\ufeff{\r\n\t// mine\r\n\t\"z\": 1.0e3, /* kept */\r\n}\r\n", "\ufeff# mine\r\n"},
		"others' hooks": {`{"hooks": {"Stop": [{"hooks": [{"command": "lint && stile hook claude"}]}], "stop": [{"command": "lint"}]},
  "mcpServers": {"other": {"command": "stile"}}}`, "# caf\u00e9\n"},
	} {
		for _, project := range []bool{false, true} {
			t.Run(fmt.Sprint(name, " ", project), func(t *testing.T) {
				r := newRig(t)
				o := Options{Agents: agent.Names(), Project: project, GitHooks: true}
				plan, err := NewPlan(t.Context(), r.Machine, o)
				r.home.Must(err)
				for _, p := range plan.parts {
					text := texts.other
					if filepath.Ext(p.path) == ".json" {
						text = texts.json
					}
					if text != "" && !p.executable && p.what != settingsPart {
						r.home.Must(os.MkdirAll(filepath.Dir(p.path), 0o750))
						r.home.Must(os.WriteFile(p.path, []byte(text), 0o640))
					}
				}
				before := r.files()
				if changes := r.must(o); changes != len(plan.parts) {
					t.Errorf("%d changes for %d parts", changes, len(plan.parts))
				}
				r.Executable = "/moved/stile-2"
				r.must(o)
				if changes := r.must(o); changes != 0 || strings.Contains(fmt.Sprint(r.files()), "here/stile") {
					t.Errorf("a second run made %d changes, or the old path is left", changes)
				}
				r.must(Options{Project: project, GitHooks: true, Reverse: true})
				r.expectFiles(before)
				if left := read(filepath.Join(r.StateDir, "installed.json")); left != "" {
					t.Errorf("the ledger still has %s", left)
				}
			})
		}
	}
}

func TestLaterEditsSurvive(t *testing.T) {
	r := newRig(t)
	o := Options{Agents: []string{"claude", "codex"}}
	r.must(o)
	edit := func(name, old, replacement string) {
		r.home.Write(name, strings.Replace(read(r.home.Path(name)), old, replacement, 1))
	}
	edit(".claude/settings.json", `"hooks": [`, `"hooks": [{"command": "mine"},`)
	edit(".claude/settings.json", "120", "300")
	edit(".codex/config.toml", `["mcp"]`, "[\"mcp\"]\nenabled = false\n\n[projects.a]\ntrust = true")
	edit(".codex/AGENTS.md", "<!-- stile:end -->", "<!-- stile:end -->\nMine.")
	edit(".config/stile/config.yaml", "blocking", "monitoring")
	if changes := r.must(o); changes != 0 {
		t.Errorf("%d changes", changes)
	}
	r.must(Options{Reverse: true})
	for name, want := range map[string]string{
		".claude/settings.json": `{"hooks":{"SessionStart":[{"hooks":[{"command":"mine"}]}]}}`,
		".codex/config.toml":    "[projects.a]trust=true",
		".codex/AGENTS.md":      "Mine.",
	} {
		if got := strings.Join(strings.Fields(read(r.home.Path(name))), ""); got != want {
			t.Errorf("%s is %s", name, got)
		}
	}
	if !strings.Contains(read(r.SettingsFile), "mode: monitoring") {
		t.Error("the user's settings are gone")
	}
}

func TestLinksAndPermissionsStay(t *testing.T) {
	r := newRig(t)
	r.home.Write("dotfiles/settings.json", "{}\n", ".claude/keep", "")
	r.home.Must(os.Chmod(r.home.Path("dotfiles/settings.json"), 0o664))
	r.home.Symlink("../dotfiles/settings.json", ".claude/settings.json")
	r.home.Symlink("../dotfiles/later.md", ".claude/CLAUDE.md")
	before := r.files()
	o := Options{Agents: []string{"claude"}}
	r.must(o)
	after := r.files()
	for name, mode := range map[string]string{".claude/settings.json": "L", ".claude/CLAUDE.md": "L", "dotfiles/settings.json": "-rw-rw-r--", ".claude.json": "-rw-------"} {
		if got := after[r.home.Path(name)]; !strings.HasPrefix(got, mode) || !strings.Contains(got, "stile") {
			t.Errorf("%s is %s", name, got)
		}
	}
	r.must(Options{Reverse: true})
	r.expectFiles(before)
}

func TestWhatCannotBeHandledIsLeftAloneAndNamed(t *testing.T) {
	r := newRig(t)
	want := map[string]string{
		".claude/settings.json": "not valid JSON", ".mcp.json": "does not run Stile", ".codex/config.toml": "not valid TOML",
		"AGENTS.md": "leads out", ".cursor/hooks.json": "read-only", ".clinerules/hooks/PreToolUse": "your own script",
		".git/hooks/pre-commit": "not a shell script", ".git/hooks/pre-push": "not executable", "GEMINI.md": "not a regular file",
	}
	r.repo.Write(".claude/settings.json", "{oops", ".mcp.json", `{"mcpServers": {"stile": {"command": "fence"}}}`, ".codex/config.toml", "[",
		".cursor/hooks.json", "{}", ".clinerules/hooks/PreToolUse", "#!/bin/sh\n", "GEMINI.md/file", "",
		".git/hooks/pre-commit", "#!/usr/bin/env python3\n", ".git/hooks/pre-push", "#!/bin/sh\n")
	r.home.Write(".profile", "mine\n")
	r.repo.Symlink(r.home.Path(".profile"), "AGENTS.md")
	r.repo.Must(os.Chmod(r.repo.Path(".cursor/hooks.json"), 0o444))
	before := r.files()
	changes, failed := r.apply(Options{Agents: agent.Names(), Project: true, GitHooks: true})
	if changes == 0 || len(failed) != len(want) {
		t.Errorf("%d changes, and %v", changes, failed)
	}
	after := r.files()
	for name, why := range want {
		if path := r.repo.Path(name); !strings.Contains(failed[name], why) || after[path] != before[path] {
			t.Errorf("%s: %q, and it is now %q", name, failed[name], after[path])
		}
	}
}

func TestDetection(t *testing.T) {
	r := newRig(t)
	r.home.Write("bin/codex", "", "elsewhere/keep", "")
	r.home.Must(os.Chmod(r.home.Path("bin/codex"), 0o700))
	r.repo.Write(".cursor/keep", "")
	t.Setenv("PATH", r.home.Path("bin"))
	t.Setenv("CLAUDE_CONFIG_DIR", r.home.Path("elsewhere"))
	r.must(Options{Agents: []string{"vscode"}}) // This makes Copilot CLI's folder.
	for project, want := range map[bool]string{false: "claude codex vscode", true: "claude codex cursor"} {
		plan, err := NewPlan(t.Context(), r.Machine, Options{Project: project})
		r.home.Must(err)
		var got []string
		for _, a := range plan.agents {
			got = append(got, a.Name)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("project %t: got %s", project, got)
		}
	}
}

func TestOnlyStilesOwnLinesAreRecognised(t *testing.T) {
	r := newRig(t)
	s := r.site(false)
	for _, a := range agent.All() {
		for _, writer := range []site{s, r.site(true)} {
			if line := writer.command(a, guard.Stop); !s.isOurs(a, line) {
				t.Errorf("%s is not recognised", line)
			}
		}
	}
	claude, _ := agent.Named("claude")
	for _, line := range []string{"lint && stile hook claude", "X=1 /bin/stile hook claude", "stile hook claude | tee log", "turnstile hook claude", "stile hook codex"} {
		if s.isOurs(claude, line) {
			t.Errorf("%s is the user's", line)
		}
	}
}
