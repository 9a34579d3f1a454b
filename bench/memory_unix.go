//go:build unix

package main

import (
	"os"
	"runtime"
	"syscall"
)

// peakBytes covers the children that the process waited for, and so Stile's scanning process.
func peakBytes(state *os.ProcessState) int64 {
	peak := state.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS == "darwin" {
		return peak
	}
	return peak << 10
}
