package workspace

import (
	"context"

	"stile/internal/git"
)

// HoldsDependencies reports whether a folder's name says that a package manager fills it.
func HoldsDependencies(name string) bool {
	switch name {
	case "node_modules", "bower_components", "jspm_packages", ".yarn", ".pnpm-store",
		"site-packages", "dist-packages", "__pypackages__", ".tox", ".nox", ".eggs", ".m2", ".gradle":
		return true
	}
	return false
}

func holdsNoSource(name string) bool {
	switch name {
	case ".hg", ".svn", ".jj", "__pycache__", ".mypy_cache", ".pytest_cache", ".ruff_cache":
		return true
	}
	return false
}

// enterRepository handles a folder with its own .git, and reports whether to walk it.
// A plain folder of repositories is walked whole; a repository does not own those within it.
func (w *walker) enterRepository(ctx context.Context, v *visit) bool {
	nested := w.nested(v.dir)
	switch {
	case nested.Repo == nil:
	case v.git == nil:
		v.git, _ = nested.checkout(ctx, v.dir) // if git cannot say what it ignores, all is scanned
	case w.Repo != nil && nested.Repo.CommonDir == w.Repo.CommonDir:
		return false // another worktree of this repository
	default:
		v.files = []File{{Path: v.dir, Kind: Repository}}
		return false
	}
	return true
}

func (w *walker) submodule(ctx context.Context, dir string, commit git.ID) File {
	if w.Submodules && w.nested(dir).differsFrom(ctx, commit) {
		commit = git.ID{}
	}
	return File{Path: dir, ID: commit, Kind: Repository}
}

func (w *Workspace) differsFrom(ctx context.Context, commit git.ID) bool {
	if w.Repo == nil {
		return false // not checked out
	}
	base, baseErr := w.Commit(ctx, commit)
	head, headErr := w.Tree(ctx, Walk{Submodules: true})
	if baseErr != nil || headErr != nil {
		return true
	}
	changed, removed := Difference(base, head)
	return len(changed)+len(removed) > 0
}
