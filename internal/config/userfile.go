package config

import "path/filepath"

// UserFile returns the path of the user's settings.
func UserFile() (string, error) {
	dir, err := configDir()
	return filepath.Join(dir, "config.yaml"), err
}
