package report

import (
	"flag"
	"testing"
)

// TestMain seeds the property tests. -rapid.seed=0 picks a new seed.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}
