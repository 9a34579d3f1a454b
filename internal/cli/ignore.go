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

// ignoring is what `stile ignore` is asked to do.
type ignoring struct {
	// name is a finding's ID or an advisory's.
	name, reason string
	expires      config.Date
	untrusted    []string
}

func ignoreCommand() *cobra.Command {
	var i ignoring
	var expires string
	command := &cobra.Command{
		Use:   "ignore ID --reason TEXT",
		Short: "Record a finding as accepted, in .stile.yaml",
		Long: `Record a finding of any kind as accepted, in the project's .stile.yaml. The
project is scanned first, offline, to check that the finding exists.

ID may also be an advisory's, which accepts it in every package until --expires.`,
		Example: `  stile ignore 9f2c41d07ab3e655 --reason "only administrators reach this route"
  stile ignore CVE-2021-23337 --reason "we never call template()" --expires 2030-01-31`,
		Args: arguments(1, 1),
		RunE: func(command *cobra.Command, args []string) error {
			i.name, i.reason = strings.TrimSpace(args[0]), strings.TrimSpace(strings.ToValidUTF8(i.reason, "\ufffd"))
			switch err := config.Set("--expires", expires, &i.expires); {
			case err != nil:
				return err
			case i.reason == "":
				return errors.New("--reason is required: say why the finding is acceptable")
			case i.expires.Passed():
				return fmt.Errorf("--expires: %s has passed", i.expires)
			}
			return i.run(command.Context())
		},
	}
	command.Flags().StringVar(&i.reason, "reason", "", "why the finding is acceptable, as `TEXT` (required)")
	command.Flags().StringVar(&expires, "expires", "", "the last `DATE` on which it applies, as YYYY-MM-DD")
	untrustedFlag(command.Flags(), &i.untrusted)
	return command
}

func (i ignoring) run(ctx context.Context) error {
	in, err := locate(ctx, scan.Request{})
	if err != nil {
		return err
	}
	request := guard.NewRequest(scan.Full, in.root)
	request.Include, request.Untrusted, request.Advisories = guard.Include(in.settings), i.untrusted, guard.Advisories(in.user, true)
	f, suppressed, err := i.find(ctx, request)
	if err != nil {
		return err
	}
	entry, what, err := i.entryFor(f)
	added := false
	if err == nil && !suppressed {
		added, err = config.AddSuppression(in.root, entry)
	}
	switch {
	case err != nil:
	case added:
		_, err = fmt.Printf("Suppressed %s in %s.\n", what, report.Plain(relative(workingDir(), filepath.Join(in.root, config.ProjectFile))))
	default:
		_, err = fmt.Printf("Already suppressed: %s. Nothing was changed.\n", what)
	}
	return err
}

// entryFor returns the entry that accepts a finding, and what to call it.
func (i ignoring) entryFor(f finding.Finding) (entry config.Suppression, what string, err error) {
	entry = config.Suppression{Reason: scan.MaskReason(i.reason), Expires: i.expires}
	if f.Dependency.KnownAs(i.name) {
		if entry.Advisory = i.name; i.expires == "" {
			err = errors.New("an advisory is accepted until a date: add --expires YYYY-MM-DD")
		}
		return entry, fmt.Sprintf("%s until %s", report.Plain(i.name), i.expires), err
	}
	entry.ID, entry.Rule, entry.Path = f.ID, f.Rule, f.Path
	if f.OnlyInHistory {
		entry.Commit = f.Commit
	}
	return entry, report.Plain(f.Rule) + " at " + report.Place(f.Path, f.Range.Start.Line) + report.Provenance(f), nil
}

// choose returns the place of the finding that is meant, or -1. An ID's end changes when its flaw
// gains or loses a copy, so its stem will do if only one finding has that.
func (i ignoring) choose(findings []finding.Finding) (int, error) {
	id := strings.ToLower(i.name)
	at, copies := -1, []string{}
	for n, f := range findings {
		if f.ID == id || f.Dependency.KnownAs(id) {
			return n, nil
		} else if finding.SameStem(f.ID, id) {
			at, copies = n, append(copies, "\n  "+f.ID+" at "+report.Place(f.Path, f.Range.Start.Line))
		}
	}
	if len(copies) > 1 {
		return -1, fmt.Errorf("that flaw now has copies; name one of them:%s", strings.Join(copies, ""))
	}
	return at, nil
}

// find looks for the finding in what is usually scanned, then in what is usually left out, and last in history.
func (i ignoring) find(ctx context.Context, usual scan.Request) (f finding.Finding, suppressed bool, err error) {
	wide := usual
	wide.Include = scan.Include{Tests: true, Vendored: true, Generated: true}
	past := usual
	past.Checks, past.History = []scan.Check{scan.Secrets}, true
	widePast := past
	widePast.Include = wide.Include
	hint := "stile scan prints each finding's id"
	for _, request := range []scan.Request{usual, wide, past, widePast} {
		result, err := runScan(ctx, request, true)
		if _, refused := errors.AsType[*scan.StartError](err); refused && request.History {
			break // there is none
		} else if err != nil {
			return f, false, err
		}
		all := slices.Clone(result.Findings)
		for _, s := range result.Suppressed {
			all = append(all, s.Finding)
		}
		if at, err := i.choose(all); err != nil {
			return f, false, err
		} else if at >= 0 {
			return all[at], at >= len(result.Findings), nil
		}
		if report.Failed(&result) {
			hint = "a check failed, which stile scan describes"
		}
	}
	return f, false, fmt.Errorf("no finding in %s has the ID %q; %s", usual.Dir, i.name, hint)
}
