package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"stile/internal/code"
	"stile/internal/config"
	"stile/internal/guard"
	"stile/internal/report"
	"stile/internal/scan"
)

// scanFlags are the flags of `stile scan`, as typed.
type scanFlags struct {
	set *pflag.FlagSet

	diff, staged, stdin, json, noCache                      bool
	baseRef, label, format, output, failOn, context, caller string
	checks, include, untrusted                              []string
}

func (f *scanFlags) register(set *pflag.FlagSet) {
	f.set = set
	set.SortFlags = false
	set.BoolVar(&f.diff, "diff", false, "report only what the working tree introduces")
	set.BoolVar(&f.staged, "staged", false, "report only what git's index introduces")
	set.StringVar(&f.baseRef, "base-ref", "", "compare with the merge base of `REF` (default HEAD)")
	set.BoolVar(&f.stdin, "stdin", false, "scan standard input; needs --label")
	set.StringVar(&f.label, "label", "", "file `NAME` of standard input; .diff or .patch for a diff")
	set.StringVar(&f.format, "format", "", "`FORMAT`: text (default), json, sarif or markdown")
	set.BoolVar(&f.json, "json", false, "short for --format json")
	set.StringVarP(&f.output, "output", "o", "", "write the result to `FILE`")
	set.StringVar(&f.failOn, "fail-on", "", "`SEVERITY`: critical, high (default), medium, low or never")
	set.StringSliceVar(&f.include, "include", nil, "also scan these `KINDS`: tests, vendored, generated")
	untrustedFlag(set, &f.untrusted)
	set.StringVar(&f.context, "additional-context", "", "`TEXT` that names untrusted parameters in backticks")
	set.StringSliceVar(&f.checks, "checks", nil, "`CHECKS` to run; code is the only one")
	set.StringVar(&f.caller, "caller", "", "`WHO` runs it: cli (default), agent, mcp, ide, pre-commit, ci")
	set.Bool("offline", false, "never use the network; the code check never does")
	set.BoolVar(&f.noCache, "no-cache", false, "neither read nor write the cache")
}

func untrustedFlag(set *pflag.FlagSet, names *[]string) {
	set.StringArrayVar(names, "untrusted", nil, "distrust `FUNCTION[.PARAMETER]`; '*' for all uncalled ones")
}

// scanPlan is what the flags ask for.
type scanPlan struct {
	request  scan.Request
	settings config.Layer
	format   report.Format
	output   string
	progress bool
	notices  []string
}

func (f *scanFlags) plan(paths []string) (*scanPlan, error) {
	if err := f.contradiction(paths); err != nil {
		return nil, err
	}
	p := &scanPlan{
		request: guard.NewRequest(f.mode(), ""),
		format:  report.Text,
	}
	r := &p.request
	r.Paths, r.BaseRef, r.Label, r.Untrusted, r.Hints = paths, f.baseRef, f.label, f.untrusted, hints(f.context)
	if f.noCache {
		r.CacheDir = ""
	}
	if f.json {
		p.format = report.JSON
	}
	if f.output != "-" {
		p.output = f.output
	}
	if f.context != "" && p.request.Hints == nil {
		p.notices = []string{"The additional context had no effect: it names no function or parameter in backticks."}
	}
	caller := "cli"
	err := errors.Join(
		config.Set("--format", f.format, &p.format),
		config.Set("--fail-on", f.failOn, &p.settings.FailOn),
		config.Set("--include", strings.Join(f.include, ","), &p.settings.Include),
		f.readCaller(&caller),
		checkChecks(f.checks),
		checkOutput(p.output),
	)
	p.progress = caller == "cli" || caller == "pre-commit"
	return p, err
}

func (f *scanFlags) mode() scan.Mode {
	switch {
	case f.diff:
		return scan.Diff
	case f.staged:
		return scan.Staged
	case f.stdin:
		return scan.Stdin
	default:
		return scan.Full
	}
}

func (f *scanFlags) contradiction(paths []string) error {
	// An empty value is most often an unset shell variable, and the default would scan something else.
	for _, name := range []string{"base-ref", "label", "format", "output", "fail-on"} {
		if flag := f.set.Lookup(name); flag.Changed && flag.Value.String() == "" {
			return fmt.Errorf("--%s is empty", name)
		}
	}
	for _, rule := range []struct {
		broken  bool
		message string
	}{
		{f.diff && f.staged, "--diff and --staged cannot be used together"},
		{f.stdin && f.diff, "--stdin and --diff cannot be used together; to scan a patch, use --stdin --label change.diff"},
		{f.stdin && f.staged, "--stdin and --staged cannot be used together"},
		{f.stdin && len(paths) > 0, "--stdin takes no PATH; name the input with --label"},
		{f.stdin && f.label == "", "--stdin needs --label NAME, such as --label app.py, to know the language"},
		{!f.stdin && f.label != "", "--label needs --stdin"},
		{f.baseRef != "" && !f.diff && !f.staged, "--base-ref needs --diff or --staged"},
		{f.json && f.format != "" && !strings.EqualFold(f.format, "json"), "--json and --format " + f.format + " cannot be used together"},
		{slices.Contains(paths, ""), "a PATH is empty"},
		{slices.Contains(paths, "-"), "to scan standard input, use --stdin --label NAME"},
		{slices.Contains(f.untrusted, ""), "--untrusted is empty"},
		{len(f.context) > maxContext, fmt.Sprintf("--additional-context is longer than %d KiB", maxContext>>10)},
	} {
		if rule.broken {
			return errors.New(rule.message)
		}
	}
	return nil
}

func (f *scanFlags) readCaller(caller *string) error {
	if f.caller == "" {
		return nil
	}
	if err := config.OneOf(caller, f.caller, "cli", "agent", "mcp", "ide", "pre-commit", "ci"); err != nil {
		return fmt.Errorf("--caller: %w", err)
	}
	return nil
}

func checkChecks(checks []string) error {
	for _, check := range checks {
		if !strings.EqualFold(strings.TrimSpace(check), "code") {
			return fmt.Errorf("--checks: there is no %q check; the only one is code", check)
		}
	}
	return nil
}

// checkOutput refuses, before a long scan, a file that could not or should not be written.
func checkOutput(path string) error {
	if path == "" {
		return nil
	}
	switch info, err := os.Stat(path); {
	case err == nil && info.IsDir():
		return fmt.Errorf("--output: %s is a folder", path)
	case err == nil && (code.Wants(filepath.ToSlash(path)) || filepath.Base(path) == config.ProjectFile):
		return fmt.Errorf("--output: %s is a file that Stile reads, and would be overwritten", path)
	}
	if info, err := os.Stat(filepath.Dir(path)); err != nil || !info.IsDir() {
		return fmt.Errorf("--output: there is no folder %s", filepath.Dir(path))
	}
	return nil
}
