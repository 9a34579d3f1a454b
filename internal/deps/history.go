package deps

import (
	"cmp"
	"slices"
	"strings"

	"stile/internal/deps/manifest"
	"stile/internal/deps/osv"
	"stile/internal/finding"
)

// history is every known flaw of one package, in any version.
type history struct {
	ecosystem  string
	order      *osv.Order
	advisories []osv.Advisory
	flaws      []*flaw
	// releases are the versions that some record names as fixed, lowest first. They are listed when first needed.
	releases []*release
}

// flaw is the records that alias each other, oldest first.
type flaw struct{ records []*osv.Advisory }

// release is a version that some record names as fixed.
type release struct {
	version string
	// flaws are those that cover it, or nil until they are needed.
	flaws     map[*flaw]bool
	malicious bool
}

func newHistory(ecosystem string, order *osv.Order, advisories []osv.Advisory) *history {
	return &history{ecosystem: ecosystem, order: order, advisories: advisories, flaws: group(advisories)}
}

// group joins records that share a name, since aliasing is symmetric and transitive.
func group(advisories []osv.Advisory) []*flaw {
	slices.SortFunc(advisories, func(a, b osv.Advisory) int {
		return cmp.Or(cmp.Compare(a.Published, b.Published), strings.Compare(a.ID, b.ID))
	})
	joined := map[string]string{}
	var root func(id string) string
	root = func(id string) string {
		if parent, found := joined[id]; found {
			joined[id] = root(parent)
			return joined[id]
		}
		return id
	}
	for _, a := range advisories {
		for _, alias := range a.Aliases {
			if own, other := root(a.ID), root(alias); own != other {
				joined[other] = own
			}
		}
	}
	var flaws []*flaw
	byRoot := map[string]*flaw{}
	for i := range advisories {
		id := root(advisories[i].ID)
		if byRoot[id] == nil {
			byRoot[id] = &flaw{}
			flaws = append(flaws, byRoot[id])
		}
		byRoot[id].records = append(byRoot[id].records, &advisories[i])
	}
	return flaws
}

// exposure is a flaw, with those of its records that apply.
type exposure struct {
	*flaw
	covering []*osv.Advisory
}

func (e exposure) isMalicious() bool {
	return slices.ContainsFunc(e.covering, func(a *osv.Advisory) bool { return a.Malicious })
}

func (h *history) exposures(applies func(*osv.Advisory) bool) []exposure {
	var exposures []exposure
	for _, f := range h.flaws {
		e := exposure{flaw: f}
		for _, a := range f.records {
			if applies(a) {
				e.covering = append(e.covering, a)
			}
		}
		if len(e.covering) > 0 {
			exposures = append(exposures, e)
		}
	}
	return exposures
}

func (h *history) exposuresAt(version string) []exposure {
	return h.exposures(func(a *osv.Advisory) bool { return a.Covers(h.order, version) })
}

// findings returns one for each flaw of the package's version.
func (h *history) findings(p manifest.Package) []finding.Finding {
	var findings []finding.Finding
	for _, e := range h.exposuresAt(p.Version) {
		findings = append(findings, e.finding(p, "", h.upgradeFrom(p.Version, e.flaw)))
	}
	return findings
}

// upgrade is the way out of a flaw.
type upgrade struct {
	// fixed is the lowest higher version that a record of the flaw names as fixed and none covers, or "".
	fixed string
	// fixedIsMalicious marks a fix that must not be installed.
	fixedIsMalicious bool
	// best is the lowest of the higher releases that are free of the flaw and have the fewest others, or nil.
	best *release
}

func (h *history) upgradeFrom(version string, f *flaw) upgrade {
	var u upgrade
	releases := h.listReleases()
	for _, fix := range h.fixes(f) {
		isCovered := func(a *osv.Advisory) bool { return a.Covers(h.order, fix) }
		if h.order.Compare(fix, version) > 0 && !slices.ContainsFunc(f.records, isCovered) {
			u.fixed, u.fixedIsMalicious = fix, slices.ContainsFunc(h.exposuresAt(fix), exposure.isMalicious)
			break
		}
	}
	above, same := slices.BinarySearchFunc(releases, version, func(r *release, v string) int { return h.order.Compare(r.version, v) })
	if same {
		above++
	}
	for _, r := range releases[above:] {
		if h.assess(r); !r.flaws[f] && !r.malicious && (u.best == nil || len(r.flaws) < len(u.best.flaws)) {
			if u.best = r; len(r.flaws) == 0 {
				break
			}
		}
	}
	return u
}

// fixes returns the versions that the flaws' records name as fixed, lowest first.
func (h *history) fixes(flaws ...*flaw) []string {
	var fixes []string
	for _, f := range flaws {
		for _, a := range f.records {
			fixes = append(fixes, a.Fixes()...)
		}
	}
	// They end up in commands, and advisories are untrusted.
	fixes = slices.DeleteFunc(fixes, func(fix string) bool { return !osv.IsVersion(h.ecosystem, fix) })
	slices.SortStableFunc(fixes, h.order.Compare)
	return slices.CompactFunc(fixes, func(a, b string) bool { return h.order.Compare(a, b) == 0 })
}

func (h *history) listReleases() []*release {
	if h.releases == nil {
		// Each release will be held against each record.
		h.order, h.releases = h.order.Ranked(h.advisories), []*release{}
		for _, version := range h.fixes(h.flaws...) {
			h.releases = append(h.releases, &release{version: version})
		}
	}
	return h.releases
}

func (h *history) assess(r *release) {
	if r.flaws != nil {
		return
	}
	r.flaws = map[*flaw]bool{}
	for _, e := range h.exposuresAt(r.version) {
		r.flaws[e.flaw], r.malicious = true, r.malicious || e.isMalicious()
	}
}
