package main

import (
	"slices"
	"strings"

	"stile/internal/deps/osv"
	"stile/internal/finding"
)

// flaw is one finding of either tool.
type flaw struct {
	locked
	ids  []string
	cvss float64
}

// locked is a version of a package in a file.
type locked struct{ path, name, version string }

func lockedAt(path, ecosystem, name, version string) locked {
	return locked{path, osv.Normalize(ecosystem, name), strings.TrimPrefix(version, "v")}
}

func stileFlaws(result finding.Result) []flaw {
	var flaws []flaw
	for _, f := range result.Findings {
		if d := f.Dependency; d != nil {
			flaws = append(flaws, flaw{lockedAt(f.Path, d.Ecosystem, d.Name, valueOf(d.Version)), append([]string{d.Advisory}, d.Aliases...), valueOf(d.CVSS)})
		}
	}
	return flaws
}

func valueOf[T any](pointer *T) (value T) {
	if pointer != nil {
		value = *pointer
	}
	return value
}

// The kinds of difference.
const (
	onlyStile  = "only Stile"
	onlyPeer   = "only osv-scanner"
	otherScore = "CVSS score"
)

type difference struct {
	kind string
	flaw
}

// comparison counts a flaw once, though osv-scanner repeats a package that a lockfile has in several places.
type comparison struct {
	both        int
	differences []difference
}

// compareFlaws takes two findings for the same if they have a file, a package and an advisory in common.
func compareFlaws(own, peer []flaw) comparison {
	type name struct {
		locked
		id string
	}
	ownByName := map[name]int{}
	for i, f := range own {
		for _, id := range f.ids {
			ownByName[name{f.locked, id}] = i
		}
	}
	var c comparison
	matched, seen := map[int]bool{}, map[name]bool{}
	for _, f := range peer {
		first := name{f.locked, slices.Min(f.ids)}
		if seen[first] {
			continue
		}
		seen[first] = true
		i, found := ownByName[first]
		if !found {
			c.differences = append(c.differences, difference{onlyPeer, f})
			continue
		}
		if matched[i] = true; own[i].cvss != f.cvss {
			c.differences = append(c.differences, difference{otherScore, f})
		}
	}
	for i, f := range own {
		if !matched[i] {
			c.differences = append(c.differences, difference{onlyStile, f})
		}
	}
	c.both = len(matched)
	return c
}

func (c comparison) count(kind string) (n int) {
	for _, d := range c.differences {
		if d.kind == kind {
			n++
		}
	}
	return n
}
