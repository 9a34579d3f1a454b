package agent

import (
	"path/filepath"
	"slices"

	"stile/internal/guard"
)

// copilotFields are those of Copilot CLI's own format, and those that give it away in Claude Code's.
type copilotFields struct {
	Timestamp     present `json:"timestamp"`
	SessionID     string  `json:"sessionId"`
	HookEventName string  `json:"hookEventName"`
	ToolName      string  `json:"toolName"`
	ToolArgs      any     `json:"toolArgs"`
	ToolResult    present `json:"toolResult"`
	StopReason    present `json:"stopReason"`
	Prompt        present `json:"prompt"`

	SnakeStopReason present `json:"stop_reason"`
	SnakeToolResult present `json:"tool_result"`
	InitialPrompt   present `json:"initial_prompt"`
}

func copilot() Agent {
	return Agent{
		Name: "copilot", Title: "Copilot CLI", Program: "copilot", Files: copilotFiles,
		Hooks:  copilotHooks(),
		sender: func(p *payload) string { return p.copilotOrVSCode("copilot") },
		read:   readCopilot,
		reply:  copilotReply,
		stop:   func(dir string) object { return object{"sessionId": "trial", "cwd": dir, "stopReason": "end_turn"} },
	}
}

func copilotFiles(s Scope) Files {
	dir, servers, todo := s.dir("COPILOT_HOME", ".copilot"), "mcp-config.json", ""
	f := Files{Dirs: []string{dir}, ServersKey: "mcpServers", ServerExtras: object{"type": "stdio", "tools": []string{"*"}}}
	if s.Project {
		dir, servers, todo, f.Dirs = s.path(".github"), "mcp.json", "trust this folder when it asks", nil
	}
	f.Hooks, f.Guidance = filepath.Join(dir, "hooks", "stile.json"), filepath.Join(dir, "copilot-instructions.md")
	f.MCP, f.Todo = []string{filepath.Join(dir, servers)}, todo
	return f
}

// copilotHooks serves VS Code too, since each of the two loads the other's file.
func copilotHooks() Hooks {
	return Hooks{
		Layout: Flat, Versioned: true, FailsClosed: true, ShellKey: "bash", PowerShellKey: "powershell",
		Extras: object{"type": "command", "timeoutSec": timeoutSeconds},
		Switch: []string{"disableAllHooks"}, Off: true,
		Events: []HookEvent{
			{"sessionStart", guard.Start, ""},
			{"userPromptSubmitted", guard.Prompt, ""},
			{"preToolUse", guard.BeforeShell, ""},
			{"postToolUse", guard.AfterWrite, ""},
			{"agentStop", guard.Stop, ""},
		},
	}
}

// copilotOrVSCode tells the two apart by the fields that only one sends. Some events have none.
func (p *payload) copilotOrVSCode(otherwise string) string {
	switch {
	case p.Event == "" && p.HookEventName == "", bool(p.SnakeStopReason || p.SnakeToolResult || p.InitialPrompt),
		slices.Contains([]string{"Bash", "Write", "Edit"}, p.Tool):
		return "copilot"
	case p.HookEventName != "" || p.Transcript != "" || p.Tool != "" || p.Event == "Stop" && bool(p.Timestamp):
		return "vscode"
	default:
		return otherwise
	}
}

func readCopilot(p *payload, c *call) bool {
	if p.Event == "" {
		p.Event, p.Session, p.Tool, p.ToolInput = p.copilotEvent(), p.SessionID, p.ToolName, p.ToolArgs
	}
	t := tools{
		write: []string{"create", "edit", "str_replace_editor", "apply_patch", "Write", "Edit"},
		shell: []string{"bash", "powershell", "Bash"},
	}
	return c.readEnvelope("copilot", p, claudeEvents(t), t)
}

// copilotEvent names an event of Copilot's own format, which has no field for that.
func (p *payload) copilotEvent() string {
	switch {
	case p.ToolName != "" && bool(p.ToolResult):
		return "PostToolUse"
	case p.ToolName != "":
		return "PreToolUse"
	case bool(p.StopReason):
		return "Stop"
	case p.Source != "":
		return "SessionStart"
	case bool(p.Prompt):
		return "UserPromptSubmit"
	case p.SessionID != "":
		return "other"
	default:
		return ""
	}
}

// copilotReply is always one object, since versions without progress lines discard a reply of two.
func copilotReply(c *call, v guard.Verdict) Reply {
	message := relayed(paragraphs(v.Block, v.Inform), v.Tell)
	switch {
	case v.Block != "" && c.Kind == guard.Stop:
		return jsonReply(object{"decision": "block", "reason": message})
	case v.Block != "":
		return jsonReply(object{"permissionDecision": "deny", "permissionDecisionReason": message})
	case v.Inform != "":
		return jsonReply(object{"additionalContext": message})
	case v.Tell != "":
		return jsonReply(object{"type": "progress", "message": v.Tell})
	default:
		return Reply{}
	}
}
