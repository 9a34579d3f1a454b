package guard

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"stile/internal/config"
	"stile/internal/deps"
	"stile/internal/deps/manifest"
	"stile/internal/finding"
	"stile/internal/report"
	"stile/internal/scan"
)

// checkPackages refuses to install a malicious package, and names the version to use of a vulnerable one.
func (c *call) checkPackages(ctx context.Context, packages []manifest.Package) (verdict Verdict) {
	if len(packages) == 0 {
		return verdict
	}
	for i, p := range packages {
		if p.Ecosystem == manifest.Go {
			packages[i].Name = c.moduleOf(ctx, p)
		}
	}
	answers, err := scan.Ask(ctx, Advisories(c.user, true), packages, nil)
	if err != nil {
		return c.fail(ctx, err)
	}
	var malicious, flawed, unchecked []string
	for _, a := range answers.Packages {
		switch summary := prose(a.Summary); {
		case a.Verdict == deps.Malicious:
			malicious = append(malicious, summary)
		case a.Verdict == deps.Unchecked:
			unchecked = append(unchecked, summary)
		case slices.ContainsFunc(answers.Findings, func(f finding.Finding) bool { return f.Path == a.PURL }) || a.Verdict == deps.Vulnerable:
			flawed = append(flawed, summary)
		}
	}
	record := c.record(c.event.CommandDir)
	refuses := len(malicious) > 0 && c.event.CanBlock && c.blocksAt(ctx, c.event.CommandDir)
	if refuses {
		verdict.Block = list("Stile refused this command, which would install malware. Do not install it another way; tell the user.", malicious)
	} else {
		flawed, verdict.Tell = slices.Concat(malicious, flawed), list("Stile let a command run, though it installs malware:", malicious)
	}
	if c.event.CanInform {
		verdict.Inform = list("Stile: this command installs a package with known flaws. Use the fixed version, if one is named.", flawed)
	} else if len(malicious) == 0 {
		verdict.Tell = list("Stile: the agent is installing a package with known flaws:", flawed)
	}
	if len(unchecked) > 0 && c.session.Told.add(digest(fmt.Sprint("no advisories ", deps.Ecosystems(packages)))) {
		verdict.Tell = userMessage(verdict.Tell, list("Stile could not check what the agent is installing:", unchecked))
	}
	for _, f := range answers.Findings {
		status := Informed
		if refuses && report.IsMalicious(f) {
			status = Blocked
		}
		record.Findings = append(record.Findings, entryOf(f, status))
	}
	Log(c.StateDir, record.Of(&answers.Result))
	return verdict
}

// moduleOf returns the module with advisories that a Go package is part of, or else the package's path.
func (c *call) moduleOf(ctx context.Context, p manifest.Package) string {
	answers, err := scan.Ask(ctx, Advisories(c.user, true), []manifest.Package{p}, nil)
	if err != nil {
		return p.Name
	}
	return cmp.Or(answers.Packages[0].Module, p.Name)
}

// blocksAt reports whether blocking is on in a folder.
func (c *call) blocksAt(ctx context.Context, dir string) bool {
	if c.user.With(&config.Project{}).Hook.Mode != config.Monitoring {
		return true // a project cannot switch it off
	}
	v := c.projectAt(ctx, dir)
	return v != nil && v.load(ctx) == nil && v.mayBlock()
}
