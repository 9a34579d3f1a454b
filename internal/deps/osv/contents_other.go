//go:build !unix

package osv

// openContents reads a file piece by piece where it cannot be mapped.
func openContents(path string) (contents, int64, error) { return openRegular(path) }
