package journal

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestItKeepsTheLatestEntriesInBoundedSpace(t *testing.T) {
	j := Journal[int]{Path: filepath.Join(t.TempDir(), "new", "log"), MaxSize: 12}
	for i := 100; i < 200; i++ {
		if err := j.Append(i); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := j.Read(); err != nil || !slices.Equal(got, []int{196, 197, 198, 199}) {
		t.Errorf("got %v, %v", got, err)
	}
	if err := os.WriteFile(j.olderPath(), []byte("1\n{cut\n2\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if got, err := j.Read(); err != nil || !slices.Equal(got, []int{1, 2, 199}) {
		t.Errorf("got %v, %v", got, err)
	}
}
