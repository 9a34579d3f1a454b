package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"stile/internal/config"
	"stile/internal/finding"
	"stile/internal/guard"
	"stile/internal/report"
	"stile/internal/runner"
	"stile/internal/scan"
)

func scanCommand() *cobra.Command {
	var flags scanFlags
	command := &cobra.Command{
		Use:     "scan [PATH...]",
		Aliases: []string{"scan-code"},
		Short:   "Scan a folder, a change or standard input",
		Long: `Scan Python, JavaScript, TypeScript, Go and Java for untrusted data that reaches
a dangerous call. Nothing is built or run.

Exit codes:
  0  nothing fails the gate
  1  a finding fails the gate: high confidence, and at or above --fail-on
  2  the scan could not start
  3  nothing fails the gate, but a check failed`,
		Example: `  stile scan
  stile scan --diff --base-ref origin/main --format sarif --output stile.sarif
  stile scan --stdin --label app.py < app.py
  stile scan --untrusted '*'`,
		RunE: func(command *cobra.Command, paths []string) error {
			plan, err := flags.plan(paths)
			if err != nil {
				return err
			}
			return plan.run(command.Context())
		},
	}
	flags.register(command.Flags())
	return command
}

func (p *scanPlan) run(ctx context.Context) error {
	root, project, settings, err := locate(ctx, p.request)
	if err != nil {
		return err
	}
	settings = settings.Under(p.settings)
	request := p.request
	request.Include, request.PathsFrom = guard.Include(settings), pathsFrom(p.format, request, root)
	if request.Mode == scan.Stdin {
		if request.Content, err = io.ReadAll(io.LimitReader(os.Stdin, scan.MaxSubmitted+1)); err != nil {
			return err
		}
	}
	result, err := runScan(ctx, request, p.progress)
	if err != nil {
		return err
	}
	result.Notices = append(result.Notices, p.notices...)
	options := report.Options{FailOn: settings.FailOn, Version: version()}
	if p.format == report.SARIF {
		if options.Rules, err = rulesOf(project); err != nil {
			return err
		}
	}
	if err := p.write(&result, options); err != nil {
		return err
	}
	return gate(&result, settings.FailOn)
}

// locate returns the project of a request, and the settings in force there before any flag.
func locate(ctx context.Context, r scan.Request) (root string, project *config.Project, settings config.Layer, err error) {
	user, err := config.LoadUser()
	if err != nil {
		return "", nil, settings, err
	}
	if root, project, err = scan.Locate(ctx, r); err != nil {
		return "", nil, settings, err
	}
	return root, project, user.With(project), nil
}

// runScan scans in a child process, which an interrupt ends too.
func runScan(ctx context.Context, r scan.Request, showProgress bool) (finding.Result, error) {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	if !showProgress || r.Debug || !takesEscapes(os.Stderr) {
		return runner.Run(ctx, r, nil)
	}
	bar := progressBar{start: time.Now()}
	defer bar.clear()
	return runner.Run(ctx, r, bar.update)
}

func (p *scanPlan) write(result *finding.Result, options report.Options) error {
	if p.output == "" {
		options.Terminal = stdoutTerminal()
		return report.Write(os.Stdout, p.format, result, options)
	}
	var out bytes.Buffer
	if err := errors.Join(report.Write(&out, p.format, result, options), os.WriteFile(p.output, out.Bytes(), 0o666)); err != nil {
		return fmt.Errorf("--output: %w", err)
	}
	fmt.Fprintf(os.Stderr, "%s Wrote %s.\n", report.Summary(result, options.FailOn), report.Plain(p.output))
	return nil
}

// gate returns the exit code that a result calls for, or nil for 0.
func gate(result *finding.Result, failOn config.Gate) error {
	switch {
	case failOn == config.Never:
		return nil
	case slices.ContainsFunc(result.Findings, func(f finding.Finding) bool { return f.FailsGate(finding.Severity(failOn)) }):
		return exitFinding
	case report.Failed(result):
		return exitFailedCheck
	default:
		return nil
	}
}
