package deps

import (
	"stile/internal/deps/osv"
	"stile/internal/finding"
	"stile/internal/multiset"
)

// Key names a dependency finding's package and flaw, whatever the version and the file.
// It rests on the flaw's oldest record, which a new alias does not change.
func Key(f finding.Finding) string {
	d := f.Dependency
	return d.Ecosystem + "\x00" + osv.Normalize(d.Ecosystem, d.Name) + "\x00" + d.FirstAdvisory
}

func versionOf(f finding.Finding) string {
	if f.Dependency.Version == nil {
		return ""
	}
	return *f.Dependency.Version
}

// identify gives findings their IDs. A package at another version is another finding.
func identify(findings []finding.Finding) {
	identities := make([]finding.Identity, len(findings))
	for i, f := range findings {
		identities[i] = finding.Identity{Key: Key(f) + "\x00" + versionOf(f), Path: f.Path}
	}
	for i, id := range finding.Identify(identities) {
		findings[i].ID = id
	}
}

// Added returns the dependency findings of head that base has no counterpart for. Moving between two
// versions that share a flaw adds nothing, nor does renaming a file; a further copy of a flaw is new.
func Added(base, head []finding.Finding) []finding.Finding {
	// The closest are paired first, so that what remains is where the change is.
	for _, place := range []func(finding.Finding) string{
		func(f finding.Finding) string { return f.Path + "\x00" + versionOf(f) },
		func(f finding.Finding) string { return f.Path },
		versionOf,
		func(finding.Finding) string { return "" },
	} {
		key := func(f finding.Finding) string { return Key(f) + "\x00" + f.Rule + "\x00" + place(f) }
		base, head = multiset.Surplus(base, head, key), multiset.Surplus(head, base, key)
	}
	return head
}
