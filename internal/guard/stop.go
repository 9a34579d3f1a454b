package guard

import (
	"context"
	"slices"

	"stile/internal/config"
	"stile/internal/finding"
	"stile/internal/report"
	"stile/internal/scan"
)

// stop judges the working tree against HEAD.
func (c *call) stop(ctx context.Context) Verdict {
	root := scan.ProjectRoot(c.event.Dir)
	s := loadSession(c.StateDir, c.event.Session, root)
	result, err := c.scanChange(ctx)
	var verdict Verdict
	switch {
	case isNoRepository(err):
		verdict.Tell = s.once(unchecked(err))
	case err != nil:
		verdict.Tell = unchecked(err)
	default:
		verdict = c.judge(&result, s, root)
	}
	// Remarks count as made only at the end of the turn, which is when the user looks.
	if verdict.Block == "" {
		s.Blocks = 0
		_ = s.save() // At worst the user reads something twice.
	}
	return verdict
}

func (c *call) scanChange(ctx context.Context) (finding.Result, error) {
	request := NewRequest(scan.Diff, c.event.Dir)
	request.Lenient, request.Advisories = true, Advisories(c.user, true) // an agent must never wait for a download
	project, err := beforeDeadline(ctx, c, func(ctx context.Context) (*config.Project, error) {
		_, project, err := scan.Locate(ctx, request)
		return project, err
	})
	if err != nil {
		return finding.Result{}, err
	}
	c.settings = c.user.With(project)
	request.Include = Include(c.settings)
	changed, err := beforeDeadline(ctx, c, func(ctx context.Context) (bool, error) { return scan.Changed(ctx, request) })
	if err != nil || !changed {
		return finding.Result{}, err
	}
	ctx, cancel := c.withDeadline(ctx)
	defer cancel()
	return c.Scan(ctx, request)
}

func (c *call) judge(result *finding.Result, s *session, root string) Verdict {
	var serious, minor []finding.Finding
	for _, f := range result.Findings {
		if f.FailsGate(finding.Severity(c.settings.Hook.Threshold)) && isAgentsToFix(f) {
			serious = append(serious, f)
		} else {
			minor = append(minor, f)
		}
	}
	var verdict Verdict
	var open string
	switch fresh := slices.DeleteFunc(slices.Clone(serious), s.isReleased); {
	case c.settings.Hook.Mode == config.Monitoring || len(fresh) == 0:
		open = findingList("Stile found %s in the uncommitted changes:", serious)
	case c.spendBlock(s):
		verdict.Block = blockReason(fresh, c.event.Dir, root)
	default:
		s.release(fresh)
		open = findingList("Stile has stopped asking the agent to fix %s. Please review:", serious)
	}
	remarks := remarks(result, minor, slices.Concat(c.notices, report.Notices(result)))
	if !report.Failed(result) {
		remarks = s.once(remarks)
	}
	verdict.Tell = userMessage(open, remarks)
	return verdict
}

// isAgentsToFix is false for a flaw in a dependency that has no fix or is not shipped. Whether to live with it is the user's call.
func isAgentsToFix(f finding.Finding) bool {
	d := f.Dependency
	return d == nil || report.IsMalicious(f) || d.FixedVersion != nil && !d.Dev
}

// spendBlock takes one block from the session's budget, if one is left.
func (c *call) spendBlock(s *session) bool {
	if s.Blocks >= int(c.settings.Hook.MaxBlocks) {
		return false
	}
	s.Blocks++
	// A count that cannot be kept would never run out, so then the agent's own flag allows one block a turn.
	return s.save() == nil || !c.event.Continued
}
