package guard

import (
	"cmp"
	"path/filepath"
	"slices"

	"stile/internal/config"
	"stile/internal/deps/osv"
	"stile/internal/scan"
)

// NewRequest starts a request that uses this user's cache and debug setting.
func NewRequest(mode scan.Mode, dir string) scan.Request {
	cacheDir, _ := config.CacheDir() // With no home folder there is no cache.
	return scan.Request{Mode: mode, Dir: dir, CacheDir: cacheDir, Debug: config.Debug()}
}

// Advisories says where this user's advisory data is, and whether to fetch more.
func Advisories(user config.User, offline bool) scan.Advisories {
	advisories := scan.Advisories{URL: cmp.Or(string(user.OSV.URL), osv.DefaultURL), Offline: offline || user.Offline}
	if dir, err := config.DataDir(); err == nil { // With no home folder there is no data.
		advisories.Dir = filepath.Join(dir, "advisories")
	}
	return advisories
}

// Include is the `include` setting as a request takes it.
func Include(settings config.Layer) scan.Include {
	return scan.Include{
		Tests:     slices.Contains(settings.Include, config.Tests),
		Vendored:  slices.Contains(settings.Include, config.Vendored),
		Generated: slices.Contains(settings.Include, config.Generated),
	}
}
