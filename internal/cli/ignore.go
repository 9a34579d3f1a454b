package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"stile/internal/config"
	"stile/internal/finding"
	"stile/internal/guard"
	"stile/internal/report"
	"stile/internal/scan"
)

func ignoreCommand() *cobra.Command {
	var reason string
	var untrusted []string
	command := &cobra.Command{
		Use:   "ignore ID --reason TEXT",
		Short: "Record a finding as accepted, in .stile.yaml",
		Long: `Record a finding as accepted, in the project's .stile.yaml. The project is
scanned first, to check that the finding exists.`,
		Example: `  stile ignore 9f2c41d07ab3e655 --reason "only administrators reach this route"`,
		Args:    arguments(1, 1),
		RunE: func(command *cobra.Command, args []string) error {
			if reason = strings.TrimSpace(strings.ToValidUTF8(reason, "\ufffd")); reason == "" {
				return errors.New("--reason is required: say why the finding is acceptable")
			}
			return ignore(command.Context(), strings.ToLower(strings.TrimSpace(args[0])), reason, untrusted)
		},
	}
	command.Flags().StringVar(&reason, "reason", "", "why the finding is acceptable, as `TEXT` (required)")
	untrustedFlag(command.Flags(), &untrusted)
	return command
}

func ignore(ctx context.Context, id, reason string, untrusted []string) error {
	root, _, settings, err := locate(ctx, scan.Request{})
	if err != nil {
		return err
	}
	request := guard.NewRequest(scan.Full, root)
	request.Include, request.Untrusted = guard.Include(settings), untrusted
	f, suppressed, err := find(ctx, request, id)
	if err != nil {
		return err
	}
	added := false
	if !suppressed {
		if added, err = config.AddSuppression(root, config.Suppression{ID: f.ID, Rule: f.Rule, Path: f.Path, Reason: reason}); err != nil {
			return err
		}
	}
	what := report.Plain(f.Rule) + " at " + report.Place(f.Path, f.Range.Start.Line)
	if !added {
		_, err = fmt.Printf("Already suppressed: %s. Nothing was changed.\n", what)
		return err
	}
	_, err = fmt.Printf("Suppressed %s in %s.\n", what, report.Plain(relative(workingDir(), filepath.Join(root, config.ProjectFile))))
	return err
}

// find looks for a finding in what is usually scanned, and then in what is usually left out.
func find(ctx context.Context, request scan.Request, id string) (f finding.Finding, suppressed bool, err error) {
	var result finding.Result
	for _, include := range slices.Compact([]scan.Include{request.Include, {Tests: true, Vendored: true, Generated: true}}) {
		request.Include = include
		if result, err = runScan(ctx, request, true); err != nil {
			return f, false, err
		}
		if at := slices.IndexFunc(result.Findings, func(f finding.Finding) bool { return f.ID == id }); at >= 0 {
			return result.Findings[at], false, nil
		}
		if at := slices.IndexFunc(result.Suppressed, func(s finding.Suppressed) bool { return s.ID == id }); at >= 0 {
			return result.Suppressed[at].Finding, true, nil
		}
	}
	hint := "stile scan prints each finding's id"
	if report.Failed(&result) {
		hint = "a check failed, which stile scan describes"
	}
	return f, false, fmt.Errorf("no finding in %s has the ID %q; %s", request.Dir, id, hint)
}
