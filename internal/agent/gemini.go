package agent

import (
	"cmp"
	"path/filepath"

	"stile/internal/guard"
)

func gemini() Agent {
	t := tools{write: []string{"write_file", "replace"}, shell: []string{"run_shell_command"}}
	events := []HookEvent{
		{"SessionStart", guard.Start, ""},
		{"BeforeAgent", guard.Prompt, ""},
		{"BeforeTool", guard.BeforeShell, matcher(t.shell)},
		{"AfterTool", guard.AfterWrite, matcher(t.write)},
		{"AfterAgent", guard.Stop, ""},
	}
	return Agent{
		Name: "gemini", Title: "Gemini CLI", Program: "gemini", Files: geminiFiles,
		Hooks: Hooks{
			Events: events, Extras: object{"name": "stile", "type": "command", "timeout": timeoutSeconds * 1000},
			Switch: []string{"hooksConfig", "enabled"},
		},
		read: func(p *payload, c *call) bool {
			ok := c.readEnvelope("gemini", p, events, t)
			c.CanInform = c.CanInform && c.Kind != guard.BeforeShell
			return ok
		},
		reply: geminiReply,
		stop: func(dir string) object {
			return object{"hook_event_name": "AfterAgent", "session_id": "trial", "cwd": dir}
		},
	}
}

func geminiFiles(s Scope) Files {
	dir := filepath.Join(cmp.Or(s.override("GEMINI_CLI_HOME"), s.Root), ".gemini")
	settings := filepath.Join(dir, "settings.json")
	f := Files{Dirs: []string{dir}, Hooks: settings, MCP: []string{settings}, ServersKey: "mcpServers", Guidance: filepath.Join(dir, "GEMINI.md")}
	if s.Project {
		f.Guidance, f.Todo = s.path("GEMINI.md"), "trust this folder and its hooks when it asks"
	}
	return f
}

func geminiReply(c *call, v guard.Verdict) Reply {
	if v.Block == "" {
		return claudeReply(c, v)
	}
	return jsonReply(object{"decision": "deny", "reason": v.Block, "systemMessage": v.Tell})
}
