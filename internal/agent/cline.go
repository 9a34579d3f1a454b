package agent

import (
	"cmp"
	"path/filepath"

	"stile/internal/guard"
)

type clineFields struct {
	HookName string     `json:"hookName"`
	Task     string     `json:"taskId"`
	Roots    []string   `json:"workspaceRoots"`
	Before   *clineTool `json:"preToolUse"`
	After    *clineTool `json:"postToolUse"`
}

type clineTool struct {
	Name       string `json:"toolName"`
	Parameters any    `json:"parameters"`
}

func cline() Agent {
	return Agent{
		Name: "cline", Title: "Cline", Program: "cline", Files: clineFiles,
		Hooks: Hooks{Layout: Scripts, Events: clineEvents(), MuteAtStop: true},
		read:  readCline,
		reply: clineReply,
		stop: func(dir string) object {
			return object{"hookName": "TaskComplete", "taskId": "trial", "workspaceRoots": []string{dir}}
		},
	}
}

func clineFiles(s Scope) Files {
	if s.Project {
		return Files{Dirs: []string{s.path(".clinerules")}, Hooks: s.path(".clinerules", "hooks"), Guidance: s.path(".clinerules", "stile.md")}
	}
	dir, documents := s.dir("CLINE_DIR", ".cline"), s.path("Documents", "Cline")
	extension := s.applicationDir("Code", "User", "globalStorage", "saoudrizwan.claude-dev")
	const servers = "cline_mcp_settings.json"
	f := Files{
		Dirs: []string{dir, documents, extension}, Hooks: filepath.Join(documents, "Hooks"), Guidance: filepath.Join(documents, "Rules", "stile.md"),
		MCP: []string{cmp.Or(s.override("CLINE_MCP_SETTINGS_PATH"), filepath.Join(dir, "data", "settings", servers))}, ServersKey: "mcpServers",
	}
	if older := filepath.Join(extension, "settings", servers); exists(older) {
		f.MCP = append(f.MCP, older)
	}
	return f
}

func clineEvents() []HookEvent {
	return []HookEvent{
		{"TaskStart", guard.Start, ""},
		{"UserPromptSubmit", guard.Prompt, ""},
		{"PreToolUse", guard.BeforeShell, ""},
		{"PostToolUse", guard.AfterWrite, ""},
		{"TaskComplete", guard.Stop, ""},
	}
}

func readCline(p *payload, c *call) bool {
	// The extension names an event after its script, and the CLI has names of its own.
	c.name = cmp.Or(map[string]string{
		"agent_start": "TaskStart", "agent_resume": "TaskStart", "TaskResume": "TaskStart", "prompt_submit": "UserPromptSubmit",
		"tool_call": "PreToolUse", "tool_result": "PostToolUse", "agent_end": "TaskComplete",
	}[p.HookName], p.HookName)
	c.Session, c.Resumed = "cline/"+p.Task, p.HookName == "agent_resume" || p.HookName == "TaskResume"
	c.inWorkspace(p.Roots)
	tool := cmp.Or(p.Before, p.After, &clineTool{})
	c.classify(clineEvents(), tools{
		write: []string{"editor", "apply_patch", "write_to_file", "replace_in_file"},
		shell: []string{"run_commands", "execute_command"},
	}, tool.Name, tool.Parameters)
	c.can([]guard.Kind{guard.BeforeShell}, []guard.Kind{guard.AfterWrite, guard.BeforeShell})
	return p.HookName != ""
}

// clineReply refuses a command by ending the run, which is the only way.
func clineReply(c *call, v guard.Verdict) Reply {
	fields := object{"cancel": v.Block != ""}
	if c.CanInform && v.Block == "" {
		fields["contextModification"] = relayed(v.Inform, v.Tell)
	} else {
		fields["errorMessage"] = capped(paragraphs(v.Block, v.Tell))
	}
	reply := jsonReply(fields)
	reply.Stderr = v.Tell
	return reply
}
