package secrets

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"stile/internal/git"
	"stile/internal/git/gittest"
)

func scanHistory(t *testing.T, repo gittest.Folder, o HistoryOptions) History {
	t.Helper()
	o.MaxBlobSize, o.Decode = 1<<10, func(raw []byte) ([]byte, error) { return raw, nil }
	history, err := ScanHistory(t.Context(), git.At(repo.Dir), o)
	repo.Must(err)
	return history
}

func wantPlaces(t *testing.T, history History, want ...string) {
	t.Helper()
	var got []string
	for _, m := range history.Matches {
		got = append(got, fmt.Sprintf("%s %s:%d:%d", m.Commit, m.Path, m.Range.Start.Line, m.Range.Start.Col))
		if !strings.Contains(m.Description, m.Commit.String()[:12]) || !strings.HasPrefix(m.Guidance, "Rotate it") {
			t.Errorf("got %q and %q", m.Description, m.Guidance)
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func commit(repo gittest.Folder, pairs ...string) string {
	repo.Commit(pairs...)
	return repo.Git("rev-parse", "HEAD")
}

func assigned(seed string) string { return "API_KEY=" + newNoise(seed).alnum(32) + "\n" }

func TestHistoryNamesTheFirstCommit(t *testing.T) {
	repo := gittest.NewRepo(t)
	wantPlaces(t, scanHistory(t, repo, HistoryOptions{}))
	first := commit(repo, "z.env", "# é\n"+assigned("old"))
	commit(repo, "a.env", assigned("old"), "copy.env", assigned("old"), "z.env", "")
	base, err := git.At(repo.Dir).Head(t.Context())
	repo.Must(err)
	repo.Git("checkout", "-b", "side")
	side := commit(repo, "side.env", assigned("side"))
	repo.Git("checkout", "main")
	last := commit(repo, "new.env", assigned("new"))
	commit(repo, "new.env", "")

	history := scanHistory(t, repo, HistoryOptions{Keep: func(path string, _ Match) bool { return path != "new.env" }})
	wantPlaces(t, history, first+" z.env:2:9", side+" side.env:1:9")
	if history.Commits != 5 || history.Blobs != 5 || len(history.Gaps) != 0 {
		t.Errorf("got %+v", history)
	}
	wantPlaces(t, scanHistory(t, repo, HistoryOptions{Since: base}), last+" new.env:1:9")
}

func TestHistoryFollowsABlobOutOfASkippedPath(t *testing.T) {
	repo := gittest.NewRepo(t)
	commit(repo, "skipped.env", assigned("a"))
	copied := commit(repo, "real.env", assigned("a"))
	keep := func(path string, _ Match) bool { return path != "skipped.env" }
	wantPlaces(t, scanHistory(t, repo, HistoryOptions{Keep: keep}), copied+" real.env:1:9")
}

func TestHistoryGaps(t *testing.T) {
	origin := gittest.NewRepo(t)
	origin.Commit("a.env", assigned("a"))
	origin.Commit("a.env", "", "big.env", strings.Repeat("#", 2<<10), "big.png", strings.Repeat("#", 3<<10))
	origin.Commit("blob.bin", strings.Repeat("\x00", 2<<10))
	origin.Git("config", "uploadpack.allowFilter", "true")
	for option, want := range map[string]string{"--no-local": "larger", "--depth=1": "shallow", "--filter=blob:none": "partial"} {
		clone := gittest.NewFolder(t)
		clone.Git("clone", "--no-local", option, origin.Dir, ".")
		gaps := scanHistory(t, clone, HistoryOptions{}).Gaps
		if len(gaps) == 0 || !strings.Contains(gaps[0].Reason, want) || gaps[len(gaps)-1].Path != "big.env" {
			t.Errorf("%s: got %+v", option, gaps)
		}
	}
}
