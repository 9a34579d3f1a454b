package agent

import (
	"cmp"
	"path/filepath"

	"stile/internal/guard"
)

func claude() Agent {
	t := tools{write: []string{"Write", "Edit", "MultiEdit", "NotebookEdit"}, shell: []string{"Bash", "PowerShell"}}
	return Agent{
		Name: "claude", Title: "Claude Code", Program: "claude", Files: claudeFiles,
		Hooks: Hooks{
			Events: claudeEvents(t), Extras: object{"type": "command", "timeout": timeoutSeconds},
			Switch: []string{"disableAllHooks"}, Off: true,
		},
		sender: claudeSender,
		read: func(p *payload, c *call) bool {
			return c.readEnvelope("claude", p, claudeEvents(t), t)
		},
		reply: claudeReply,
		stop:  claudeStop,
	}
}

func claudeFiles(s Scope) Files {
	dir := s.dir("CLAUDE_CONFIG_DIR", ".claude")
	f := Files{
		Dirs: []string{dir}, Hooks: filepath.Join(dir, "settings.json"), Guidance: filepath.Join(dir, "CLAUDE.md"),
		MCP: []string{filepath.Join(cmp.Or(s.override("CLAUDE_CONFIG_DIR"), s.Root), ".claude.json")}, ServersKey: "mcpServers", ServerExtras: object{"type": "stdio"},
	}
	if s.Project {
		// A new CLAUDE.md would hide the project's AGENTS.md.
		f.MCP, f.Guidance = []string{s.path(".mcp.json")}, filepath.Join(dir, "rules", "stile.md")
		f.Todo = "trust this folder and the stile MCP server when it asks"
	}
	return f
}

func claudeEvents(t tools) []HookEvent {
	return []HookEvent{
		{"SessionStart", guard.Start, ""},
		{"UserPromptSubmit", guard.Prompt, ""},
		{"PreToolUse", guard.BeforeShell, matcher(t.shell)},
		{"PostToolUse", guard.AfterWrite, matcher(t.write)},
		{"Stop", guard.Stop, ""},
	}
}

// claudeSender recognises the agents that run Claude Code's hooks with payloads of their own.
func claudeSender(p *payload) string {
	switch {
	case p.fromCursor():
		return "cursor"
	case bool(p.Timestamp) && p.PermissionMode == "":
		return p.copilotOrVSCode("copilot")
	default:
		return "claude"
	}
}

// readEnvelope reads the payloads of Claude Code and its imitators. Sessions of one family are told apart by ID alone.
func (c *call) readEnvelope(family string, p *payload, events []HookEvent, t tools) bool {
	c.name, c.id, c.Session = p.Event, p.ToolUse, family+"/"+p.Session
	c.Resumed, c.Continued = p.Source == "resume" || p.Source == "compact", p.StopHookActive
	c.classify(events, t, p.Tool, p.ToolInput)
	c.can([]guard.Kind{guard.BeforeShell, guard.Stop}, []guard.Kind{guard.Start, guard.AfterWrite, guard.BeforeShell})
	return p.Event != ""
}

func claudeReply(c *call, v guard.Verdict) Reply { return quietReply(claudeFields(c, v)) }

func claudeFields(c *call, v guard.Verdict) object {
	fields := object{"systemMessage": v.Tell}
	switch {
	case v.Block != "" && c.Kind == guard.Stop:
		fields["decision"], fields["reason"] = "block", v.Block
	case v.Block != "":
		c.specific(fields, object{"permissionDecision": "deny", "permissionDecisionReason": paragraphs(v.Block, v.Inform)})
	case v.Inform != "":
		c.specific(fields, object{"additionalContext": v.Inform})
	}
	return fields
}

// specific adds to a reply the fields that hold for this event only.
func (c *call) specific(reply, fields object) {
	fields["hookEventName"] = c.name
	reply["hookSpecificOutput"] = fields
}

func claudeStop(dir string) object {
	return object{"hook_event_name": "Stop", "session_id": "trial", "cwd": dir}
}
