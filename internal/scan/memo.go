package scan

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"stile/internal/cache"
	"stile/internal/git"
	"stile/internal/workspace"
)

// memo returns the job's memo for a purpose, which close saves. Scans of
// different things keep their own, so that they do not evict each other's results.
func (j *job) memo(purpose string) *cache.Memo {
	if memo, found := j.memos.Load(purpose); found {
		return memo.(*cache.Memo)
	}
	memo, _ := j.memos.LoadOrStore(purpose, j.store.Memo(purpose+" "+j.headName()+" "+string(j.Mode)+" "+j.scope()))
	return memo.(*cache.Memo)
}

// scope names the part of a tree that the job looks at.
func (j *job) scope() string {
	scope := []string{j.root, fmt.Sprint(j.Include)}
	if j.Mode != Stdin {
		scope = append(scope, slices.Sorted(maps.Keys(j.named))...)
	}
	return cache.Digest(scope...)
}

// recall returns what a memo has for a file's path and content.
func recall(memo *cache.Memo, f workspace.File) ([]byte, bool) {
	return memo.Get(string(f.ID[:]) + f.Path)
}

// remember keeps nothing of a file whose content is unknown.
func remember(memo *cache.Memo, f workspace.File, data []byte) {
	if f.ID != (git.ID{}) {
		memo.Put(string(f.ID[:])+f.Path, data)
	}
}

// ask answers a question about a file's text, once for each content. A file with no text gives "".
func (j *job) ask(ctx context.Context, purpose string, f workspace.File, question func(text []byte) string) string {
	memo := j.memo(purpose)
	if answer, found := recall(memo, f); found {
		return string(answer)
	}
	text, err := j.read(ctx, j.head, f)
	answer := question(text)
	if err == nil || errors.Is(err, workspace.ErrBinary) {
		remember(memo, f, []byte(answer))
	}
	return answer
}
