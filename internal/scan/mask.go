package scan

import (
	"context"

	"stile/internal/finding"
	"stile/internal/secrets"
	"stile/internal/workspace"
)

// masked returns a file's text without its secrets. All text that may be quoted or cached comes from here.
func masked(ctx context.Context, s *workspace.Snapshot, f workspace.File, limit int) ([]byte, error) {
	content, err := s.Read(ctx, f, limit)
	secrets.Mask(f.Path, content)
	return content, err
}

// Mask hides the secrets in a sentence that quotes the project, such as a reason or a parser's complaint.
func Mask(sentence string) string {
	text := []byte(sentence)
	secrets.Mask("notice.txt", text)
	return string(text)
}

// maskProse covers what comes from files that must be parsed as they are: settings and manifests.
func maskProse(result *finding.Result) {
	for i := range result.Notices {
		result.Notices[i] = Mask(result.Notices[i])
	}
	for i := range result.Suppressed {
		result.Suppressed[i].Reason = Mask(result.Suppressed[i].Reason)
	}
	for i := range result.Coverage.Gaps {
		result.Coverage.Gaps[i].Reason = Mask(result.Coverage.Gaps[i].Reason)
	}
}
