package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"stile/internal/agent"
	"stile/internal/config"
	"stile/internal/finding"
	"stile/internal/guard"
	"stile/internal/runner"
	"stile/internal/scan"
)

func hookCommand() *cobra.Command {
	var names []string
	for _, adapter := range agent.Adapters() {
		names = append(names, adapter.Name())
	}
	return &cobra.Command{
		Use:   "hook AGENT",
		Short: "Answer a coding agent's hook event, read from standard input",
		Long: `Answer one hook event of a coding agent. When the agent is about to stop, Stile
sends it back to fix the serious flaws that the uncommitted changes introduce.

For Claude Code, add this to ~/.claude/settings.json:

  {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "stile hook claude"}]}]}}`,
		Args:      arguments(1, 1),
		ValidArgs: names,
		RunE: func(command *cobra.Command, args []string) error {
			for _, adapter := range agent.Adapters() {
				if adapter.Name() == args[0] {
					return answer(command.Context(), adapter)
				}
			}
			return fmt.Errorf("there is no hook for %q; the agents are: %s", args[0], strings.Join(names, ", "))
		},
	}
}

func answer(ctx context.Context, adapter agent.Adapter) error {
	if isTerminal(os.Stdin) {
		return errors.New("this command is for an agent to run, with an event on standard input; see stile hook --help")
	}
	// A fatal error of the Go runtime would exit with 2, which agents read as "block". This makes it a signal.
	debug.SetTraceback("crash")
	return agent.Answer(ctx, adapter, newGuard(), os.Stdin, os.Stdout)
}

func newGuard() guard.Guard {
	stateDir, _ := config.StateDir() // With no home folder, nothing is remembered.
	return guard.Guard{
		Scan:     func(ctx context.Context, r scan.Request) (finding.Result, error) { return runner.Run(ctx, r, nil) },
		StateDir: stateDir,
	}
}
