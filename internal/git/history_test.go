package git_test

import (
	"fmt"
	"os"
	"slices"
	"testing"

	"stile/internal/git"
	"stile/internal/git/gittest"
)

func allVersions(t *testing.T, folder gittest.Folder) []git.Version {
	t.Helper()
	repo := git.At(folder.Dir)
	commits, err := repo.Commits(t.Context(), git.ID{})
	folder.Must(err)
	versions, err := repo.Versions(t.Context(), commits)
	folder.Must(err)
	return versions
}

func TestVersionsIncludeWhatAMergeItselfAdds(t *testing.T) {
	for _, format := range []string{"sha1", "sha256"} {
		folder := gittest.NewRepo(t, "--object-format="+format)
		folder.Commit("gone", "0")
		folder.Remove("gone")
		folder.Conflict("a b", "ours", "theirs")
		folder.Commit("a b", "resolved")
		versions := allVersions(t, folder)
		last := versions[len(versions)-1]
		if len(versions) != 4 || last.Path != "a b" || last.Commit.String() != folder.Git("rev-parse", "HEAD") ||
			last.Blob.String() != folder.Git("rev-parse", "HEAD:a b") {
			t.Errorf("%s: got %v", format, versions)
		}
	}
}

func TestEachBlobRunsNothingAndStaysInStep(t *testing.T) {
	folder := gittest.NewRepo(t)
	folder.Commit(".gitattributes", "* diff=x filter=x", "b", "small")
	for _, key := range []string{"diff.external", "diff.x.textconv", "diff.x.command", "filter.x.smudge", "filter.x.clean", "core.fsmonitor"} {
		folder.Git("config", key, "touch ran")
	}
	versions := allVersions(t, folder)
	ids := []git.ID{versions[0].Blob, git.SHA1.BlobID([]byte("absent")), versions[1].Blob}
	var got []string
	folder.Must(git.At(folder.Dir).EachBlob(t.Context(), ids, 8, func(i int, content []byte, err error) {
		got = append(got, fmt.Sprint(i, string(content), err))
	}))
	want := []string{fmt.Sprint(0, "* diff=x filter=x", git.ErrTooLarge), fmt.Sprint(1, "", git.ErrMissing), fmt.Sprint(2, "small", nil)}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if _, err := os.Stat(folder.Path("ran")); err == nil {
		t.Error("a configured program ran")
	}
}
