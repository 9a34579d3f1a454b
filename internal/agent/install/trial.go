package install

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"stile/internal/agent"
	"stile/internal/mcp"
	"stile/internal/report"
)

const trialTimeout = time.Minute

// knownFlaw is a command injection at knownPlace.
const (
	knownFlaw = `import subprocess
from flask import request

def ping():
    subprocess.run("ping -c 1 " + request.args["host"], shell=True)
`
	knownPlace = "ping.py:5"
)

// onPath checks that a project's files will find Stile.
func (s site) onPath() error {
	if _, err := exec.LookPath("stile"); err != nil && s.Project {
		return mendable{"stile is not on the PATH", "add " + filepath.Dir(s.Executable) + " to your PATH"}
	}
	return nil
}

// tryHook ends a turn in a scratch repository that has a flaw. The user's settings apply, but their state is not touched.
func tryHook(ctx context.Context, a agent.Agent, line string) error {
	scratch, err := os.MkdirTemp("", "stile-doctor-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	project := filepath.Join(scratch, "project")
	if err := errors.Join(
		os.MkdirAll(filepath.Join(project, ".git", "objects"), 0o700),
		os.MkdirAll(filepath.Join(project, ".git", "refs"), 0o700),
		os.WriteFile(filepath.Join(project, ".git", "HEAD"), []byte("ref: refs/heads/main\n"), 0o600),
		os.WriteFile(filepath.Join(project, "ping.py"), []byte(knownFlaw), 0o600),
	); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, trialTimeout)
	defer cancel()
	command := exec.CommandContext(ctx, "sh", "-c", line)
	if onWindows {
		command = exec.CommandContext(ctx, "powershell", "-NoProfile", "-Command", "& "+line)
	}
	command.Dir, command.Stdin, command.WaitDelay = project, strings.NewReader(a.TrialStop(project)), time.Second
	command.Env = append(os.Environ(), "STILE_OFFLINE=1",
		"XDG_STATE_HOME="+filepath.Join(scratch, "state"), "XDG_CACHE_HOME="+filepath.Join(scratch, "cache"))
	output, err := command.CombinedOutput()
	said := report.Short(strings.Join(strings.Fields(string(output)), " "), 200)
	switch {
	case err != nil:
		return fmt.Errorf("the hook failed with %w: %s", err, said)
	case said == "":
		return errors.New("the hook said nothing about a known flaw")
	case !strings.Contains(string(output), knownPlace):
		return errors.New("the hook missed a known flaw: " + said)
	default:
		return nil
	}
}

func tryServer(ctx context.Context, program string) error {
	ctx, cancel := context.WithTimeout(ctx, trialTimeout)
	defer cancel()
	if err := mcp.Probe(ctx, exec.CommandContext(ctx, program, "mcp")); err != nil {
		return fmt.Errorf("the server did not start: %w", err)
	}
	return nil
}
