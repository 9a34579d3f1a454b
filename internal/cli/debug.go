package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"stile/internal/code"
	"stile/internal/report"
	"stile/internal/secrets"
)

func debugCommand() *cobra.Command {
	command := &cobra.Command{Use: "debug", Short: "Look inside the engine", Hidden: true}
	command.AddCommand(&cobra.Command{
		Use:   "ir FILE",
		Short: "Print the intermediate representation of a source file",
		Args:  arguments(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			source, err := os.ReadFile(args[0])
			if err != nil {
				return err
			}
			secrets.Mask(filepath.ToSlash(args[0]), source)
			dump, err := code.Dump(filepath.ToSlash(args[0]), source)
			for line := range strings.Lines(dump) {
				fmt.Println(report.Plain(strings.TrimSuffix(line, "\n")))
			}
			return err
		},
	})
	return command
}
