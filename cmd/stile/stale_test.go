package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"

	"stile/internal/deps/osv"
	"stile/internal/git/gittest"
)

func TestOldAdvisoryDataIsUsedAndItsAgeIsSaid(t *testing.T) {
	home, mirror, project := t.TempDir(), publishAdvisories(t), gittest.NewFolder(t)
	project.Write("requirements.txt", "webkit==1.0\n")
	// The clock of a bubble starts in the year 2000.
	synctest.Test(t, func(t *testing.T) {
		osv.Store{Dir: filepath.Join(home, "data", "stile", "advisories"), URL: mirror}.Ensure(t.Context(), []string{"PyPI"})
	})
	run := func(line string, variables ...string) string {
		command := exec.Command("stile", strings.Fields(line)...)
		command.Dir, command.Env = project.Dir, append(append(os.Environ(), isolated(home)...), append(variables, "STILE_OFFLINE=")...)
		output, _ := command.Output() // the flaw fails the gate
		return string(output)
	}
	age := regexp.MustCompile(`advisory data for PyPI is \d+ days old`)
	for _, line := range []string{"scan --offline", "scan", "scan --json", "scan --format sarif", "scan --format markdown", "check pypi:webkit@1.0"} {
		if output := run(line); !age.MatchString(output) || !strings.Contains(output, "TEST-1") {
			t.Errorf("%s lacks the age or the flaw:\n%s", line, output)
		}
	}
	if output := run("scan", "STILE_OSV_URL="+mirror); age.MatchString(output) || !strings.Contains(output, "TEST-1") {
		t.Errorf("after a refresh:\n%s", output)
	}
}
