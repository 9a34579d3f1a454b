package agent

import (
	"cmp"
	"path/filepath"

	"stile/internal/guard"
)

func vscode() Agent {
	return Agent{
		Name: "vscode", Title: "VS Code", Program: "code", Files: vscodeFiles,
		Hooks:  copilotHooks(),
		sender: func(p *payload) string { return p.copilotOrVSCode("vscode") },
		read:   readVSCode,
		reply:  vscodeReply,
		stop:   claudeStop,
	}
}

func vscodeFiles(s Scope) Files {
	dir, own := s.path(".copilot"), s.applicationDir("Code", "User")
	if s.Project {
		dir, own = s.path(".github"), s.path(".vscode")
	}
	return Files{
		Dirs: []string{own}, Hooks: filepath.Join(dir, "hooks", "stile-vscode.json"),
		MCP: []string{filepath.Join(own, "mcp.json")}, ServersKey: "servers", ServerExtras: object{"type": "stdio"},
		Guidance: filepath.Join(dir, "instructions", "stile.instructions.md"), FrontMatter: "---\napplyTo: \"**\"\n---\n",
		Todo: "check that agent hooks are on (chat.useHooks) and that the workspace is trusted",
	}
}

func readVSCode(p *payload, c *call) bool {
	p.Event, p.Session = cmp.Or(p.Event, p.HookEventName), cmp.Or(p.Session, p.SessionID)
	t := tools{
		write: []string{
			"create_file", "replace_string_in_file", "multi_replace_string_in_file", "insert_edit_into_file",
			"apply_patch", "edit_notebook_file", "editFiles",
		},
		shell: []string{"run_in_terminal"},
	}
	// A start cannot always be told from Copilot CLI's, and must still reach the same session.
	return c.readEnvelope("copilot", p, claudeEvents(t), t)
}

func vscodeReply(c *call, v guard.Verdict) Reply {
	fields := claudeFields(c, v)
	if v.Block != "" && c.Kind == guard.Stop {
		c.specific(fields, object{"decision": "block", "reason": v.Block})
	}
	return quietReply(fields)
}
