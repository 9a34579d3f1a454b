package main

import (
	"context"
	"encoding/csv"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"stile/internal/finding"
)

// owaspLabel is one line of expectedresults-*.csv.
type owaspLabel struct {
	name, category string
	flawed         bool
	cwe            int
}

func owaspCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "owasp DIR",
		Short: "Score OWASP Benchmark for Java or for Python",
		Args:  cobra.ExactArgs(1),
	}
	wrong := cmd.Flags().Bool("wrong", false, "list the cases that are missed or falsely reported")
	cmd.RunE = withLab(func(ctx context.Context, l *lab, args []string) error {
		labels, err := readOwaspLabels(args[0])
		if err != nil {
			return err
		}
		cwes, err := l.coveredCWEs(ctx)
		if err != nil {
			return err
		}
		findings, err := l.sureFindings(ctx, args[0])
		if err != nil {
			return err
		}
		verdicts, unscored := judgeOwasp(labels, cwes, findings)
		writeOwasp(l.out, verdicts, unscored)
		if *wrong {
			listWrong(l.out, verdicts)
		}
		return nil
	})
	return cmd
}

func (l *lab) coveredCWEs(ctx context.Context) ([]int, error) {
	rules, err := decode[[]struct {
		CWE []int `json:"cwe"`
	}](l.command(ctx, l.scratch, l.stile, "rules", "--json"))
	var cwes []int
	for _, rule := range rules {
		cwes = append(cwes, rule.CWE...)
	}
	return cwes, err
}

func readOwaspLabels(dir string) ([]owaspLabel, error) {
	const pattern = "expectedresults-*.csv"
	corpus := os.DirFS(dir)
	names, _ := fs.Glob(corpus, pattern)
	if len(names) != 1 {
		return nil, fmt.Errorf("%s has %d files named %s, and needs one", dir, len(names), pattern)
	}
	file, err := corpus.Open(names[0])
	if err != nil {
		return nil, err
	}
	defer file.Close()
	labels, err := parseOwaspLabels(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", names[0], err)
	}
	return labels, nil
}

func parseOwaspLabels(r io.Reader) ([]owaspLabel, error) {
	reader := csv.NewReader(r)
	reader.Comment, reader.FieldsPerRecord = '#', 4
	records, err := reader.ReadAll()
	if err != nil {
		return nil, err
	}
	labels := make([]owaspLabel, len(records))
	for i, record := range records {
		labels[i] = owaspLabel{name: record[0], category: record[1]}
		if labels[i].flawed, err = strconv.ParseBool(record[2]); err != nil {
			return nil, fmt.Errorf("label of %s: %w", record[0], err)
		}
		if labels[i].cwe, err = strconv.Atoi(record[3]); err != nil {
			return nil, fmt.Errorf("CWE of %s: %w", record[0], err)
		}
	}
	return labels, nil
}

// judgeOwasp takes a case as reported when the trace of a finding with its CWE touches its file.
// It also returns the categories whose CWE is not covered.
func judgeOwasp(labels []owaspLabel, covered []int, findings []finding.Finding) (verdicts []verdict, unscored []string) {
	reported := map[string][]int{}
	for _, f := range findings {
		for _, file := range touchedFiles(f) {
			name := withoutExtension(path.Base(file))
			reported[name] = append(reported[name], f.CWE...)
		}
	}
	for _, label := range labels {
		if !slices.Contains(covered, label.cwe) {
			unscored = append(unscored, label.category)
			continue
		}
		verdicts = append(verdicts, verdict{
			name: label.category + " " + label.name, group: label.category,
			flawed: label.flawed, reported: slices.Contains(reported[label.name], label.cwe),
		})
	}
	slices.SortFunc(verdicts, func(a, b verdict) int { return strings.Compare(a.name, b.name) })
	return verdicts, distinct(unscored)
}

// writeOwasp ends with the set's score, in which every category weighs the same.
func writeOwasp(w io.Writer, verdicts []verdict, unscored []string) {
	t := newTable("Category", "Cases", "Missed", "False alarms", "TPR", "FPR", "Score")
	categories, tallies := countByGroup(verdicts)
	mean := 0.0
	for _, category := range categories {
		c := tallies[category]
		mean += c.score() / float64(len(categories))
		t.add(category, c.cases(), c.missed, c.falseAlarms,
			percent(c.truePositiveRate()), percent(c.falsePositiveRate()), fmt.Sprintf("%.3f", c.score()))
	}
	t.write(w)
	fmt.Fprintf(w, "Mean score: %.3f\n", mean)
	if len(unscored) > 0 {
		fmt.Fprintf(w, "Not scored, as no rule has their CWE: %s\n", strings.Join(unscored, ", "))
	}
}
