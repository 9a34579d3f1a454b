package config

import (
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"
)

var entry = Suppression{ID: "ab12", Rule: "xss", Path: "a.py", Reason: "fine"}

func TestSpliceKeepsTheRest(t *testing.T) {
	const (
		item   = "  - id: ab12\n    rule: xss\n    path: a.py\n    reason: fine\n"
		inline = "{id: ab12, rule: xss, path: a.py, reason: fine}"
		old    = "  - {id: c, reason: d}\n"
	)
	for before, want := range map[string]string{
		"":                                     "suppressions:\n" + item,
		"# notes\n":                            "# notes\nsuppressions:\n" + item,
		"---\n":                                "---\nsuppressions:\n" + item,
		"failOn:   low  # why":                 "failOn:   low  # why\nsuppressions:\n" + item,
		"failOn: low\n...\n":                   "failOn: low\nsuppressions:\n" + item + "...\n",
		"suppressions:\n":                      "suppressions:\n" + item,
		"suppressions: # none\n":               "suppressions: # none\n" + item,
		"suppressions: ~\n":                    "suppressions:\n" + item,
		"suppressions: [] # é\n":               "suppressions: # é\n" + item,
		"suppressions: [{id: c, reason: d}]\n": "suppressions: [" + inline + ", {id: c, reason: d}]\n",
		"{\"failOn\": \"low\"}\n":              "{suppressions: [" + inline + "], \"failOn\": \"low\"}\n",
		"suppressions:\n" + old + "\n# next\nfailOn: low\n": "suppressions:\n" + old + item + "\n# next\nfailOn: low\n",
		"suppressions:\n- id: c\n  reason: |\n    # d\n":    "suppressions:\n- id: c\n  reason: |\n    # d\n- id: ab12\n  rule: xss\n  path: a.py\n  reason: fine\n",
	} {
		for _, save := range []func(string) string{
			func(s string) string { return s },
			func(s string) string { return byteOrderMark + strings.ReplaceAll(s, "\n", "\r\n") },
		} {
			want := save(want)
			if !strings.Contains(before, "\n") {
				want = strings.ReplaceAll(want, "\r", "")
			}
			if got, err := withEntry(mustParse(t, save(before)), save(before), entry); got != want {
				t.Errorf("%q:\n got %q, %v\nwant %q", save(before), got, err, want)
			}
		}
	}
}

func TestAnyTextStaysText(t *testing.T) {
	text := rapid.OneOf(rapid.String(), rapid.StringOf(rapid.RuneFrom([]rune(" \n\t#:-'\"\\[]{},&*!|>%@`?~01e\u2028\u0085"))))
	rapid.Check(t, func(t *rapid.T) {
		e := Suppression{ID: rapid.StringMatching(`[0-9e]{16}`).Draw(t, "id"), Path: text.Draw(t, "path"), Reason: text.Draw(t, "reason") + "."}
		before := rapid.SampledFrom([]string{"", "suppressions: [{id: c, reason: d}]"}).Draw(t, "file")
		after, err := withEntry(mustParse(t, before), before, e)
		if err != nil || mustParse(t, after).Suppressions[0] != e {
			t.Fatalf("got %q, %v", after, err)
		}
	})
}

func writeProject(t *testing.T, text string) (dir string, read func() string) {
	dir = t.TempDir()
	name := filepath.Join(dir, ProjectFile)
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return dir, func() string {
		data, err := os.ReadFile(name)
		if entries, _ := os.ReadDir(dir); err != nil || len(entries) != 1 {
			t.Fatalf("the folder holds %v, %v", entries, err)
		}
		return string(data)
	}
}

func TestAddSuppressionIsIdempotentAndKeepsTheMode(t *testing.T) {
	dir, read := writeProject(t, "# mine\n")
	for _, want := range []bool{true, false} {
		if added, err := AddSuppression(dir, entry); added != want || err != nil {
			t.Fatalf("got %v, %v, want %v", added, err, want)
		}
	}
	if got := mustParse(t, read()).Suppressions; len(got) != 1 || got[0] != entry {
		t.Errorf("got %v", got)
	}
	if info, err := os.Stat(filepath.Join(dir, ProjectFile)); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("got %v, %v", info, err)
	}
}

func TestConcurrentWritersLoseNothing(t *testing.T) {
	dir, read := writeProject(t, "")
	var writers sync.WaitGroup
	for i := range 4 {
		writers.Go(func() {
			if _, err := AddSuppression(dir, Suppression{ID: strconv.Itoa(i), Reason: "fine"}); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	if got := mustParse(t, read()).Suppressions; len(got) != 4 {
		t.Errorf("got %v", got)
	}
}

func TestAFileThatCannotBeEditedIsLeftAlone(t *testing.T) {
	for text, want := range map[string]string{
		"exclud: a\n":                           "unknown key",
		"suppressions:\n  id: c\n  reason: d\n": "yourself: {id: ab12,",
		"\xff\xfe#\x00":                         "not UTF-8",
	} {
		dir, read := writeProject(t, text)
		if _, err := AddSuppression(dir, entry); err == nil || !strings.Contains(err.Error(), want) || read() != text {
			t.Errorf("%q: got %v and %q", text, err, read())
		}
	}
}
