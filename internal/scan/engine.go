package scan

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"stile/internal/cache"
	"stile/internal/code"
	"stile/internal/workspace"
)

// analyse runs the code checks on the job's snapshots.
func (j *job) analyse(ctx context.Context) (*code.Report, error) {
	j.loadBroken()
	options := code.Options{
		ThreatModel: j.settings.threatModel,
		Untrusted:   slices.Concat(j.Untrusted, j.Hints),
		Cache:       j.store,
		Progress:    j.supervision.Progress,
	}
	if announce := j.supervision.Parsing; announce != nil {
		options.Parsing = func(path string, started bool) { announce(j.workspace.Abs(path), started) }
	}
	head := &side{job: j, snapshot: j.head, marked: j.markedByChange(ctx)}
	headInputs := head.inputs(nil)
	if j.base == nil {
		return code.Scan(ctx, head.forEngine(ctx, j.headName(), headInputs), options)
	}
	base := &side{job: j, snapshot: j.base}
	baseName := "base"
	if j.isPatch() {
		baseName = "unpatched"
	}
	report, err := code.Compare(ctx, base.forEngine(ctx, baseName, base.inputs(headInputs)), head.forEngine(ctx, j.headName(), headInputs), options)
	if err == nil && len(report.Findings) > 0 {
		j.noteUnreadBase(base.unread)
	}
	return report, err
}

// noteUnreadBase warns that a changed file's earlier flaws are unknown, as in a partial clone.
func (j *job) noteUnreadBase(unread map[string]string) {
	var files []string
	for _, f := range slices.Concat(j.subject, j.removed) {
		if reason := unread[f.Path]; reason != "" {
			files = append(files, fmt.Sprintf("%s (%s)", f.Path, reason))
		}
	}
	if len(files) > 0 {
		j.notices = append(j.notices, "Old flaws may be reported as new, because the base's version of these files could not be read: "+abridge(files)+".")
	}
}

func (j *job) headName() string {
	switch {
	case j.Mode == Staged:
		return "staged"
	case j.isPatch():
		return "patched"
	case j.Mode == Stdin:
		return "submitted"
	}
	return "work"
}

// markedByChange returns the files that the change itself marks as generated, which does not exempt them.
func (j *job) markedByChange(ctx context.Context) map[string]bool {
	if j.base == nil {
		return nil
	}
	marked := map[string]bool{}
	for _, f := range j.subject {
		before, existed := j.base.Find(f.Path)
		if existed && code.IsSource(f.Path) && saysGenerated(f.Path, text(ctx, j.head, f)) {
			marked[f.Path] = !saysGenerated(f.Path, text(ctx, j.base, before))
		}
	}
	return marked
}

// text is a file's content, or nothing if it has none.
func text(ctx context.Context, s *workspace.Snapshot, f workspace.File) []byte {
	if f.Kind != workspace.Regular {
		return nil
	}
	content, _ := s.Read(ctx, f)
	return content
}

// side is a snapshot as the engine sees it.
type side struct {
	*job
	snapshot *workspace.Snapshot
	marked   map[string]bool

	mutex  sync.Mutex
	unread map[string]string // why, by path
}

func (s *side) forEngine(ctx context.Context, name string, inputs []code.Input) code.Snapshot {
	scope := []string{s.root, fmt.Sprint(s.Include)}
	if s.Mode != Stdin {
		scope = append(scope, slices.Sorted(maps.Keys(s.named))...)
	}
	return code.Snapshot{
		Name:  name + "-" + cache.Digest(scope...),
		Files: inputs,
		Read:  func(path string) ([]byte, error) { return s.read(ctx, path) },
	}
}

// inputs lists the files for the engine. A path that is in classified keeps its class from there.
func (s *side) inputs(classified []code.Input) []code.Input {
	inputs := make([]code.Input, 0, len(s.snapshot.Files))
	for i := range s.snapshot.Files {
		f := &s.snapshot.Files[i]
		if f.Kind != workspace.Regular {
			continue
		}
		for len(classified) > 0 && classified[0].Path < f.Path {
			classified = classified[1:]
		}
		input := code.Input{Path: f.Path, ID: s.engineID(f)}
		if len(classified) > 0 && classified[0].Path == f.Path {
			input.Dormant = classified[0].Dormant
		} else if !code.Wants(f.Path) {
			continue
		} else if class := s.classifier.classify(f.Path); class == excluded {
			continue
		} else if class != live || s.base == nil && !s.isNamed(*f) {
			input.Dormant = code.IsSource(f.Path)
		}
		inputs = append(inputs, input)
	}
	return inputs
}

// engineID differs for content whose header is disregarded, since the engine remembers by ID what is generated.
func (s *side) engineID(f *workspace.File) [20]byte {
	id := [20]byte(f.ID[:20])
	if !s.heedsHeader(f.Path) {
		id[0] ^= 0xFF
	}
	return id
}

func (s *side) heedsHeader(path string) bool {
	return !s.classifier.includes(path).Generated && !s.marked[path]
}

func (s *side) read(ctx context.Context, path string) ([]byte, error) {
	content, err := s.content(ctx, path)
	if err != nil {
		s.noteUnread(path, err)
		return nil, err
	}
	if s.heedsHeader(path) && code.IsSource(path) && saysGenerated(path, content) {
		return content, code.ErrGenerated
	}
	return content, nil
}

func (s *side) content(ctx context.Context, path string) ([]byte, error) {
	f, _ := s.snapshot.Find(path)
	if reason, broken := s.broken[f.ID]; broken {
		return nil, errors.New(reason)
	}
	if same, found := s.head.Find(path); found && same.ID == f.ID {
		return s.head.Read(ctx, same) // spares git a file that is too large
	}
	return s.snapshot.Read(ctx, f)
}

func (s *side) noteUnread(path string, err error) {
	if errors.Is(err, workspace.ErrChanged) {
		s.raced.Store(true)
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.unread == nil {
		s.unread = map[string]string{}
	}
	s.unread[path] = err.Error()
}
