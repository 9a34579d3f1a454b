package main

import (
	"fmt"
	"io"
	"os/exec"
	"runtime"
	"slices"
	"time"
)

// Stile's speed targets.
const (
	maxColdPerParse   = 3
	minSemgrepPerCold = 10
	maxPeakBytes      = 1e9
	maxDiffPerStatus  = 4
	minDiffBudget     = 50 * time.Millisecond
)

// samples are the wall times of one command.
type samples []time.Duration

func (s *samples) record(cmd *exec.Cmd) (outcome, error) {
	run, err := measure(cmd)
	*s = append(*s, run.wall)
	return run, err
}

// percentile is by nearest rank, so it is always a time that was measured.
func (s *samples) percentile(p int) time.Duration {
	return slices.Sorted(slices.Values(*s))[(len(*s)*p+99)/100-1]
}

func (s *samples) median() time.Duration { return s.percentile(50) }

func (s *samples) spread() string {
	return milliseconds(s.median()) + " / " + milliseconds(s.percentile(95))
}

// speedResult is everything measured on one repository.
type speedResult struct {
	name                         string
	files, lines                 int
	parse, cold, warm, firstDiff samples
	peakBytes                    int64
	// semgrep is nil if it was not run.
	semgrep *semgrepRun
	// differs is set if a warm full scan's result is not the cold one's.
	differs bool
	edits   []editResult
}

// editResult is what follows one kind of edit.
type editResult struct {
	kind                string
	site                *site
	flawed              bool
	importers, findings int
	status, diff, hook  samples
	differs             bool
}

func (r speedResult) warmDiffers() bool {
	return r.differs || slices.ContainsFunc(r.edits, func(e editResult) bool { return e.differs })
}

func diffBudget(gitStatus time.Duration) time.Duration {
	return max(maxDiffPerStatus*gitStatus, minDiffBudget)
}

func writeSpeed(w io.Writer, results []speedResult) {
	if len(results) == 0 {
		return
	}
	fmt.Fprintf(w, "Wall times in ms on %s/%s with %d cores. A figure that misses its target is marked (miss).\n\n",
		runtime.GOOS, runtime.GOARCH, runtime.GOMAXPROCS(0))
	fullScanTable(results).write(w)
	fmt.Fprintf(w, "After a one-file edit, as median / p95. The budget is %dx the median of git status, or %v if that is more.\n\n",
		maxDiffPerStatus, minDiffBudget)
	editTable(results).write(w)
}

func fullScanTable(results []speedResult) *table {
	t := newTable("Application", "Files", "Lines", "Parse", "Cold", fmt.Sprintf("Cold / parse (max %d)", maxColdPerParse),
		"Semgrep", fmt.Sprintf("Semgrep / cold (min %d)", minSemgrepPerCold), fmt.Sprintf("Peak MB (max %.0f)", maxPeakBytes/1e6),
		"Warm", "Warm = cold", "First diff")
	for _, r := range results {
		parse, cold := r.parse.median(), r.cold.median()
		semgrep, lead, peak := "not run", "", "not known"
		if peer := r.semgrep; peer != nil {
			semgrep = fmt.Sprintf("%s (%d files)", milliseconds(peer.wall), peer.files)
			lead = marked(ratio(peer.wall, cold), peer.wall >= minSemgrepPerCold*cold)
		}
		if r.peakBytes > 0 {
			peak = marked(fmt.Sprint(r.peakBytes/1e6), r.peakBytes < maxPeakBytes)
		}
		t.add(r.name, r.files, r.lines, milliseconds(parse), milliseconds(cold), marked(ratio(cold, parse), cold <= maxColdPerParse*parse),
			semgrep, lead, peak, milliseconds(r.warm.median()), sameness(r.differs), milliseconds(r.firstDiff.median()))
	}
	return t
}

func editTable(results []speedResult) *table {
	t := newTable("Application", "Edit", "git status", "Diff", "Stop hook", "Diff / budget (max 1)", "Findings", "Warm = cold", "Importers", "File")
	for _, r := range results {
		for _, e := range r.edits {
			diff, budget := e.diff.median(), diffBudget(e.status.median())
			t.add(r.name, e.kind, e.status.spread(), e.diff.spread(), e.hook.spread(), marked(ratio(diff, budget), diff <= budget),
				e.findings, sameness(e.differs), e.importers, e.site.file)
		}
	}
	return t
}

func milliseconds(d time.Duration) string { return fmt.Sprintf("%.0f", d.Seconds()*1000) }

func ratio(a, b time.Duration) string { return fmt.Sprintf("%.2f", a.Seconds()/b.Seconds()) }

func sameness(differs bool) string {
	if differs {
		return marked("no", false)
	}
	return "yes"
}

func marked(figure string, meetsTarget bool) string {
	if meetsTarget {
		return figure
	}
	return figure + " (miss)"
}
