package runner

import (
	"os"
	"os/exec"
)

// Detach starts this executable with other arguments, at a low priority, and leaves it to run
// on. It gets none of this process's streams, so that no one who reads those waits for it.
func Detach(args ...string) error {
	executable, err := os.Executable()
	if err != nil {
		return err
	}
	cmd := exec.Command(executable, args...)
	cmd.Dir = os.TempDir() // on Windows, a process's folder cannot be deleted
	if err := startDetached(cmd); err != nil {
		return err
	}
	return cmd.Process.Release()
}
