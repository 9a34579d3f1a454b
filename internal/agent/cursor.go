package agent

import (
	"cmp"

	"stile/internal/guard"
)

type cursorFields struct {
	CursorVersion  string   `json:"cursor_version"`
	Conversation   string   `json:"conversation_id"`
	WorkspaceRoots []string `json:"workspace_roots"`
	Command        string   `json:"command"`
	FilePath       string   `json:"file_path"`
	Status         string   `json:"status"`
	LoopCount      int      `json:"loop_count"`
}

func (p *payload) fromCursor() bool { return p.CursorVersion != "" || p.WorkspaceRoots != nil }

func cursor() Agent {
	return Agent{
		Name: "cursor", Title: "Cursor", Program: "cursor", Files: cursorFiles,
		Hooks: Hooks{Layout: Flat, Events: cursorEvents(), Versioned: true, MuteAtStop: true, Extras: object{"timeout": timeoutSeconds}},
		read:  readCursor,
		reply: cursorReply,
		stop: func(dir string) object {
			return object{"hook_event_name": "stop", "conversation_id": "trial", "workspace_roots": []string{dir}, "status": "completed"}
		},
	}
}

func cursorFiles(s Scope) Files {
	f := Files{
		Dirs: []string{s.path(".cursor")}, Hooks: s.path(".cursor", "hooks.json"),
		MCP: []string{s.path(".cursor", "mcp.json")}, ServersKey: "mcpServers", ServerExtras: object{"type": "stdio"},
	}
	if s.Project {
		f.Guidance, f.FrontMatter = s.path(".cursor", "rules", "stile.mdc"), "---\ndescription: Security checks with Stile\nalwaysApply: true\n---\n"
		f.Todo = "trust this workspace"
	}
	return f
}

func cursorEvents() []HookEvent {
	return []HookEvent{
		{"sessionStart", guard.Start, ""},
		{"beforeSubmitPrompt", guard.Prompt, ""},
		{"beforeShellExecution", guard.BeforeShell, ""},
		{"postToolUse", guard.AfterWrite, "Write"},
		{"stop", guard.Stop, ""},
	}
}

func readCursor(p *payload, c *call) bool {
	c.name, c.Session = p.Event, "cursor/"+cmp.Or(p.Conversation, p.Session)
	c.Continued, c.Interrupted = p.LoopCount > 0, p.Status == "aborted" || p.Status == "error"
	c.inWorkspace(p.WorkspaceRoots)
	inform := []guard.Kind{guard.Start, guard.AfterWrite}
	switch t := (tools{write: []string{"Write", "Edit", "StrReplace", "Delete"}, shell: []string{"Shell"}}); p.Event {
	case "beforeShellExecution":
		c.runs(p.Command, p.Dir)
	case "afterFileEdit":
		c.wrote(p.FilePath)
		inform = nil
	default:
		// Claude Code's registration gets a shell command as preToolUse.
		c.classify(append(cursorEvents(), HookEvent{Name: "preToolUse", Kind: guard.BeforeShell}), t, p.Tool, p.ToolInput)
	}
	c.can([]guard.Kind{guard.BeforeShell, guard.Stop}, inform)
	return p.Event != ""
}

// cursorReply is never empty, which some versions take for a refusal. Standard error goes to Cursor's log of hooks.
func cursorReply(c *call, v guard.Verdict) Reply {
	fields := object{"user_message": v.Tell}
	switch {
	case v.Block != "" && c.Kind == guard.Stop:
		fields = object{"followup_message": relayed(v.Block, v.Tell)}
	case v.Block != "":
		// Which of the two messages reaches the model depends on the version.
		fields = object{"permission": "deny", "agent_message": v.Block, "user_message": capped(paragraphs(v.Block, v.Tell))}
	case c.CanInform:
		fields = object{"additional_context": relayed(v.Inform, v.Tell)}
	case c.name == "beforeSubmitPrompt" || c.Kind == guard.Prompt:
		fields["continue"] = true
	}
	reply := jsonReply(fields)
	reply.Stderr = v.Tell
	return reply
}
