package guard

import (
	"slices"

	"stile/internal/config"
	"stile/internal/scan"
)

// NewRequest starts a request that uses this user's cache and debug setting.
func NewRequest(mode scan.Mode, dir string) scan.Request {
	cacheDir, _ := config.CacheDir() // With no home folder there is no cache.
	return scan.Request{Mode: mode, Dir: dir, CacheDir: cacheDir, Debug: config.Debug()}
}

// Include is the `include` setting as a request takes it.
func Include(settings config.Layer) scan.Include {
	return scan.Include{
		Tests:     slices.Contains(settings.Include, config.Tests),
		Vendored:  slices.Contains(settings.Include, config.Vendored),
		Generated: slices.Contains(settings.Include, config.Generated),
	}
}
