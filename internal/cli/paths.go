package cli

import (
	"os"
	"path/filepath"
)

// fromHere spells an absolute path from the working directory.
func fromHere(path string) string {
	here, err := os.Getwd()
	if err != nil {
		return path
	}
	if relative, err := filepath.Rel(here, path); err == nil {
		return relative
	}
	return path
}
