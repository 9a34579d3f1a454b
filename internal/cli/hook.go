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
)

func hookCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "hook AGENT",
		Short: "Answer a coding agent's hook event, read from standard input",
		Long: `Answer one hook event of a coding agent, in that agent's own format. This command
is for agents to run: stile install registers it, and stile doctor tries it.

AGENT is one of: ` + strings.Join(agent.Names(), ", "),
		Args:      arguments(1, 1),
		ValidArgs: agent.Names(),
		RunE: func(command *cobra.Command, args []string) error {
			a, err := agent.Named(args[0])
			if err != nil {
				return err
			}
			return answer(command.Context(), a)
		},
	}
}

func answer(ctx context.Context, a agent.Agent) error {
	if isTerminal(os.Stdin) {
		return errors.New("this command is for an agent to run, with an event on standard input; see stile hook --help")
	}
	// A fatal error of the Go runtime would exit with 2, which agents read as "block". This makes it a signal.
	debug.SetTraceback("crash")
	g := newGuard()
	reply := agent.Hook{Agent: a, Program: os.Args[0], StateDir: g.StateDir, Handle: g.Handle}.Answer(ctx, os.Stdin)
	fmt.Fprint(os.Stdout, reply.Stdout)
	fmt.Fprint(os.Stderr, reply.Stderr)
	return exitCode(reply.ExitCode)
}
