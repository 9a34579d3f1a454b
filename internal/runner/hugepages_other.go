//go:build !linux

package runner

func preferHugePages(int) {}
