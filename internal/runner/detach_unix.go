//go:build unix

package runner

import (
	"os/exec"
	"syscall"
)

const niceness = 10

func startDetached(cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return err
	}
	_ = syscall.Setpriority(syscall.PRIO_PGRP, cmd.Process.Pid, niceness) // it is only a courtesy
	return nil
}
