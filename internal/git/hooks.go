package git

import (
	"context"
	"path/filepath"
	"strings"
)

// HooksDir returns the folder in which git looks for this working tree's hooks.
func (r *Repo) HooksDir(ctx context.Context) (string, error) {
	out, err := r.output(ctx, "config", "--null", "--type=path", "--get-all", "core.hooksPath")
	if err != nil {
		return "", err
	}
	// The last value is the one with which this package turns hooks off.
	values := strings.Split(strings.TrimSuffix(string(out), "\x00"), "\x00")
	if len(values) < 2 {
		return filepath.Join(r.CommonDir, "hooks"), nil
	}
	return resolve(r.Top, values[len(values)-2]), nil
}
