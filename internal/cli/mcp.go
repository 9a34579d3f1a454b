package cli

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"stile/internal/mcp"
)

func mcpCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "mcp",
		Short: "Serve the Model Context Protocol on standard input and output",
		Long:  "Serve the Model Context Protocol on standard input and output. The server identifies itself and offers no tools.",
		Args:  arguments(0, 0),
		RunE: func(command *cobra.Command, _ []string) error {
			if isTerminal(os.Stdin) {
				return errors.New("this command is for an agent to run; stile install registers it")
			}
			return mcp.Serve(command.Context(), version())
		},
	}
}
