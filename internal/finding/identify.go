package finding

import (
	"crypto/sha256"
	"fmt"
)

// Identity is what a finding's ID is made of: what the flaw is, and the file that it is in.
type Identity struct{ Key, Path string }

// Identify returns the IDs of all findings of one kind, given in order within each file. Users store
// IDs, so what they are made of must stay as it is. The stem is a hash of the key, with a number for
// repeats in a file. The rest is a hash of the path if other files have the same stem.
func Identify(findings []Identity) []string {
	digest := func(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }
	ids, repeats, copies := make([]string, len(findings)), map[Identity]int{}, map[string]int{}
	for i, f := range findings {
		ids[i] = digest(fmt.Sprintf("%s\x00%d", f.Key, repeats[f]))[:StemLength]
		repeats[f]++
		copies[ids[i]]++
	}
	for i, stem := range ids {
		path := findings[i].Path
		if copies[stem] == 1 {
			path = ""
		}
		ids[i] = (stem + digest(stem+path))[:IDLength]
	}
	return ids
}
