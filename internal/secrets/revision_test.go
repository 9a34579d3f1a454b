package secrets

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// TestRevisionsEqualFullScans makes random edits, among them the halves of secrets that span lines.
func TestRevisionsEqualFullScans(t *testing.T) {
	n := newNoise("revisions")
	lines := make([]string, 1500)
	for i := range lines {
		lines[i] = fmt.Sprintf("setting%d: %s", i, n.alnum(20))
	}
	var r revisions
	found := 0
	for range 300 {
		for range 1 + n.IntN(6) {
			lines[n.IntN(len(lines))] = "note: " + n.alnum(n.IntN(200))
		}
		at := n.IntN(len(lines))
		for _, inserted := range [][]string{
			{"- name: API_KEY", "# between", "  value: " + n.alnum(32)},
			{"- name: API_KEY", "  value: " + n.alnum(32)},
			{n.pem("", "\n")},
		}[:n.IntN(4)] {
			text := []byte(strings.Join(slices.Concat(lines[:at], inserted, lines[at:]), "\n"))
			want := Scan("a.yaml", text)
			if got := r.matches(classify("a.yaml"), text); !reflect.DeepEqual(got, want) {
				t.Fatalf("got %v, want %v", got, want)
			}
			found += len(want)
		}
	}
	if found == 0 {
		t.Error("no edit made a secret")
	}
}
