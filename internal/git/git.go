// Package git is the only place that runs git. It uses read-only plumbing that
// runs nothing which a repository's config or attributes name. In particular it
// never runs status, diff or ls-files -m, which all run clean filters.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// ErrNotInstalled means that there is no git to run.
var ErrNotInstalled = errors.New("git is not installed, or not on the PATH")

// hardening stops a partial clone from fetching, which would run the
// configured transport, and makes an object's content depend only on its ID.
var hardening = []string{
	"GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=", "GIT_NO_REPLACE_OBJECTS=1",
	"GIT_OPTIONAL_LOCKS=0", "GIT_TERMINAL_PROMPT=0", "LC_ALL=C",
}

// redirections are set by git for its hooks, and would point a command at another repository.
var redirections = []string{
	"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX",
	"GIT_OBJECT_DIRECTORY", "GIT_NAMESPACE", "GIT_CONFIG",
}

func (r *Repo) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", append([]string{
		"--no-pager", "-c", "core.fsmonitor=false", "-c", "core.hooksPath=" + os.DevNull,
	}, args...)...)
	cmd.Dir = r.Top
	inherited := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(redirections, name)
	})
	cmd.Env = slices.Concat(inherited, hardening, []string{"GIT_INDEX_FILE=" + r.IndexFile})
	return cmd
}

// errNo is git's exit status 1, with which a question is answered "no".
var errNo = errors.New("git found nothing")

func (r *Repo) output(ctx context.Context, args ...string) ([]byte, error) {
	out, err := r.command(ctx, args...).Output()
	var exit *exec.ExitError
	switch {
	case err == nil:
		return out, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case errors.Is(err, exec.ErrNotFound):
		return nil, ErrNotInstalled
	case !errors.As(err, &exit):
		return nil, fmt.Errorf("running git: %w", err)
	case exit.ExitCode() == 1:
		return nil, fmt.Errorf("git %s: %w", args[0], errNo)
	}
	complaint := strings.Join(strings.Fields(string(exit.Stderr)), " ")
	return nil, fmt.Errorf("git %s failed in %s: %s", args[0], r.Top, strings.TrimPrefix(complaint, "fatal: "))
}

func (r *Repo) line(ctx context.Context, args ...string) (string, error) {
	out, err := r.output(ctx, args...)
	return string(bytes.TrimRight(out, "\r\n")), err
}
