package agent

import (
	"path/filepath"
	"runtime"

	"stile/internal/guard"
)

type windsurfFields struct {
	Action     string `json:"agent_action_name"`
	Trajectory string `json:"trajectory_id"`
	ToolInfo   struct {
		FilePath    string `json:"file_path"`
		CommandLine string `json:"command_line"`
		Dir         string `json:"cwd"`
	} `json:"tool_info"`
}

func windsurf() Agent {
	return Agent{
		Name: "windsurf", Title: "Windsurf", Program: "windsurf", Files: windsurfFiles,
		Hooks: Hooks{
			Layout: Flat, RepliesByExit: true, MuteAtStop: true, PowerShellKey: "powershell", Extras: object{"show_output": true},
			Events: []HookEvent{
				{"pre_user_prompt", guard.Prompt, ""},
				{"pre_run_command", guard.BeforeShell, ""},
				{"post_write_code", guard.AfterWrite, ""},
				{"post_cascade_response", guard.Stop, ""},
			},
		},
		read:  readWindsurf,
		reply: windsurfReply,
		stop: func(string) object {
			return object{"agent_action_name": "post_cascade_response", "trajectory_id": "trial"}
		},
	}
}

// windsurfFiles follows the editor's renaming to Devin Desktop, whose files win where they exist.
func windsurfFiles(s Scope) Files {
	if s.Project {
		return Files{
			Dirs:     []string{s.path(".windsurf"), s.path(".devin")},
			Hooks:    existingOr(s.path(".windsurf", "hooks.json"), s.path(".devin", "hooks.json")),
			Guidance: filepath.Join(existingOr(s.path(".windsurf", "rules"), s.path(".devin", "rules")), "stile.md"), FrontMatter: "---\ntrigger: always_on\n---\n",
			Todo: "trust this workspace",
		}
	}
	dir, devin := s.path(".codeium", "windsurf"), s.path(".config", "devin")
	if runtime.GOOS == "windows" {
		devin = s.applicationDir("devin")
	}
	f := Files{
		Dirs: []string{dir}, Hooks: filepath.Join(dir, "hooks.json"), Guidance: filepath.Join(dir, "memories", "global_rules.md"),
		MCP: []string{filepath.Join(dir, "mcp_config.json")}, ServersKey: "mcpServers",
	}
	if exists(devin) {
		f.MCP = append(f.MCP, filepath.Join(devin, "mcp_config.json"))
	}
	return f
}

// readWindsurf leaves the working directory as it is, since hooks run at the top of the workspace.
func readWindsurf(p *payload, c *call) bool {
	c.Session = "windsurf/" + p.Trajectory
	switch p.Action {
	case "pre_user_prompt":
		c.Kind = guard.Prompt
	case "pre_run_command":
		c.runs(p.ToolInfo.CommandLine, p.ToolInfo.Dir)
	case "post_write_code":
		c.wrote(p.ToolInfo.FilePath)
	case "post_cascade_response":
		c.Kind = guard.Stop
	}
	c.can([]guard.Kind{guard.BeforeShell}, []guard.Kind{guard.AfterWrite})
	return p.Action != ""
}

// windsurfReply exits with 2 to show the model standard error, which before a command also refuses it. The user sees both streams.
func windsurfReply(_ *call, v guard.Verdict) Reply {
	reply := Reply{Stdout: v.Tell, Stderr: paragraphs(v.Block, v.Inform)}
	if reply.Stderr != "" {
		reply.ExitCode = 2
	}
	return reply
}
