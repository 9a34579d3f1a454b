package cli

import (
	"errors"
	"testing"

	"stile/internal/config"
	"stile/internal/finding"
)

func TestGate(t *testing.T) {
	sure := []finding.Finding{{Severity: finding.High, Confidence: finding.HighConfidence}}
	unsure := []finding.Finding{{Severity: finding.Critical, Confidence: finding.MediumConfidence}}
	for _, c := range []struct {
		findings []finding.Finding
		failed   bool
		failOn   config.Gate
		want     error
	}{
		{nil, false, "high", nil},
		{sure, false, "high", exitFinding},
		{sure, true, "high", exitFinding},
		{sure, false, "critical", nil},
		{sure, true, "critical", exitFailedCheck},
		{unsure, false, "low", nil},
		{sure, true, config.Never, nil},
	} {
		result := finding.Result{Findings: c.findings, Coverage: finding.Coverage{Gaps: []finding.Gap{{Failed: c.failed}}}}
		if got := gate(&result, c.failOn); !errors.Is(got, c.want) {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
