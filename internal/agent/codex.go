package agent

import "path/filepath"

// codex speaks Claude Code's protocol, with tools of its own.
func codex() Agent {
	t := tools{write: []string{"apply_patch", "Edit", "Write"}, shell: []string{"Bash"}}
	return Agent{
		Name: "codex", Title: "Codex", Program: "codex", Files: codexFiles,
		Hooks: Hooks{Events: claudeEvents(t), Extras: object{"type": "command", "timeout": timeoutSeconds}},
		read: func(p *payload, c *call) bool {
			return c.readEnvelope("codex", p, claudeEvents(t), t)
		},
		reply: claudeReply,
		stop:  claudeStop,
	}
}

func codexFiles(s Scope) Files {
	dir := s.dir("CODEX_HOME", ".codex")
	f := Files{
		Dirs: []string{dir}, Hooks: filepath.Join(dir, "hooks.json"),
		MCP: []string{filepath.Join(dir, "config.toml")}, ServersKey: "mcp_servers",
		Guidance: existingOr(filepath.Join(dir, "AGENTS.md"), filepath.Join(dir, "AGENTS.override.md")),
		Todo:     "run /hooks and trust Stile's hooks; until then it skips them",
	}
	if s.Project {
		f.Guidance, f.Todo = s.path("AGENTS.md"), "trust this folder, "+f.Todo
	}
	return f
}
