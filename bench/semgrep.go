package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// semgrep is Semgrep CE, and a checkout of its rules with one folder a language.
type semgrep struct {
	program, rules string
}

func (s *semgrep) resolve() (err error) {
	if s.program, err = findProgram(s.program); err != nil {
		return err
	}
	if s.rules, err = filepath.Abs(s.rules); err != nil {
		return err
	}
	_, err = os.ReadDir(s.rules)
	return err
}

// semgrepRun is the time of one scan, and the number of files that Semgrep chose for it.
type semgrepRun struct {
	wall  time.Duration
	files int
}

// timeScan scans dir, or only some files in it, with the security rules of the languages of the analysed files.
func (s *semgrep) timeScan(ctx context.Context, l *lab, dir string, analysed []string, only ...string) (*semgrepRun, error) {
	folders, err := securityRules(os.DirFS(s.rules), analysed)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.rules, err)
	}
	args := []string{"scan", "--metrics=off", "--disable-version-check", "--json", "--quiet"}
	for _, folder := range folders {
		args = append(args, "--config", filepath.Join(s.rules, folder))
	}
	run, err := measure(l.command(ctx, dir, s.program, append(args, only...)...))
	if err != nil {
		return nil, err
	}
	var report struct {
		Paths struct {
			Scanned []string `json:"scanned"`
		} `json:"paths"`
	}
	if err := json.Unmarshal(run.stdout, &report); err != nil {
		return nil, fmt.Errorf("output of Semgrep: %w", err)
	}
	return &semgrepRun{run.wall, len(report.Paths.Scanned)}, nil
}

func securityRules(rules fs.FS, analysed []string) ([]string, error) {
	var roots, folders []string
	for _, file := range analysed {
		l, _ := languageOf(file)
		roots = append(roots, l.semgrepFolders...)
	}
	roots = distinct(roots)
	for _, root := range roots {
		err := fs.WalkDir(rules, root, func(name string, entry fs.DirEntry, err error) error {
			if err == nil && entry.IsDir() && entry.Name() == "security" {
				folders = append(folders, name)
				return fs.SkipDir
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	// Without --config, Semgrep would fetch rules from its registry.
	if len(folders) == 0 {
		return nil, fmt.Errorf("no folder named security for %q", roots)
	}
	return folders, nil
}
