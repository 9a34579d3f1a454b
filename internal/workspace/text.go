package workspace

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"stile/internal/git"
)

// MaxFileSize is the size of the largest file that is read.
const MaxFileSize = 2 << 20

// binaryWindow is how far git, too, looks for a zero byte.
const binaryWindow = 8000

// Reasons why a file has no text.
var (
	ErrTooLarge = fmt.Errorf("larger than %d MiB", MaxFileSize>>20)
	ErrBinary   = errors.New("binary, or UTF-16 with no byte-order mark")
	ErrChanged  = errors.New("it changed while it was being scanned")

	errNotRegular = errors.New("not a regular file")
)

// readFile reads a regular file of at most limit bytes. It follows no symlink and waits for no pipe.
func readFile(path string, limit int64) ([]byte, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|openPlainly, 0)
	if err != nil {
		return nil, unreadable(err)
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, unreadable(err)
	case !info.Mode().IsRegular():
		return nil, errNotRegular
	case info.Size() > limit:
		return nil, ErrTooLarge
	}
	content := make([]byte, info.Size())
	if _, err := io.ReadFull(file, content); errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, ErrChanged
	} else if err != nil {
		return nil, unreadable(err)
	}
	return content, nil
}

// unreadable drops the absolute path from an error, which would make results differ between checkouts.
func unreadable(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return ErrChanged
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("cannot be read: %w", err)
}

func decode(raw []byte) ([]byte, error) {
	decoded, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), raw)
	if err != nil || bytes.IndexByte(decoded[:min(len(decoded), binaryWindow)], 0) >= 0 {
		return nil, ErrBinary
	}
	return withoutCRLF(decoded), nil
}

// decodeSource also ends a line at a lone CR, as Python, JavaScript and Java do.
func decodeSource(raw []byte) ([]byte, error) {
	if len(raw) > MaxFileSize {
		return nil, ErrTooLarge
	}
	decoded, err := decode(raw)
	if bytes.IndexByte(decoded, '\r') >= 0 {
		decoded = bytes.ReplaceAll(decoded, []byte("\r"), []byte("\n"))
	}
	return decoded, err
}

func withoutCRLF(content []byte) []byte {
	if bytes.IndexByte(content, '\r') < 0 {
		return content
	}
	return bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))
}

// blobIDs returns the ID of content as it is, and as git stores it when it converts line ends.
func blobIDs(format git.Format, content []byte) (raw, converted git.ID) {
	raw = format.BlobID(content)
	if plain := withoutCRLF(content); len(plain) < len(content) {
		return raw, format.BlobID(plain)
	}
	return raw, raw
}

func hasID(content []byte, id git.ID) bool {
	raw, converted := blobIDs(id.Format(), content)
	return id == raw || id == converted
}
