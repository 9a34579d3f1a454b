// Package langtest holds what the tests of every front end need.
package langtest

import (
	"testing"

	"stile/internal/code/ir"
	"stile/internal/code/lang"
)

// Lower returns a source's IR, and ends the test unless that is well formed.
func Lower(t *testing.T, language lang.Language, path, source string) *ir.File {
	t.Helper()
	file, err := language.Lower(path, []byte(source))
	if err == nil {
		err = file.Verify(len(source))
	}
	if err != nil {
		t.Fatal(err)
	}
	return file
}
