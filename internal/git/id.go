package git

import (
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash"
	"strconv"
)

// ID is an object's ID. One of SHA-1 is padded with zeros.
type ID [sha256.Size]byte

// Format is a repository's hash function, as the size of its IDs.
type Format int

// The formats.
const (
	SHA1   Format = sha1.Size
	SHA256 Format = sha256.Size
)

func parseID(text []byte) (id ID, ok bool) {
	if len(text) != 2*int(SHA1) && len(text) != 2*int(SHA256) {
		return id, false
	}
	_, err := hex.Decode(id[:], text)
	return id, err == nil
}

// Format is the hash function that made the ID.
func (id ID) Format() Format {
	if [SHA256 - SHA1]byte(id[SHA1:]) == [SHA256 - SHA1]byte{} {
		return SHA1
	}
	return SHA256
}

func (id ID) String() string { return hex.EncodeToString(id[:id.Format()]) }

// Format returns the repository's hash function.
func (r *Repo) Format(ctx context.Context) (Format, error) {
	if head, ok := r.looseHead(); ok {
		return head.Format(), nil
	}
	name, err := r.line(ctx, "rev-parse", "--show-object-format")
	if name == "sha256" {
		return SHA256, err
	}
	return SHA1, err
}

// BlobID is the ID that git gives to content.
func (f Format) BlobID(content []byte) (id ID) {
	var digest hash.Hash
	if f == SHA256 {
		digest = sha256.New()
	} else {
		digest = sha1.New()
	}
	digest.Write([]byte("blob " + strconv.Itoa(len(content)) + "\x00"))
	digest.Write(content)
	digest.Sum(id[:0])
	return id
}

// MarshalText writes the ID as git does.
func (id ID) MarshalText() ([]byte, error) { return []byte(id.String()), nil }

// UnmarshalText undoes MarshalText.
func (id *ID) UnmarshalText(text []byte) error {
	var ok bool
	if *id, ok = parseID(text); !ok {
		return fmt.Errorf("%q is not an object ID", text)
	}
	return nil
}
