package shell

import (
	"path"
	"slices"
	"strings"
)

// Git is what one call of git does that matters to a guard.
type Git struct {
	Dir            string
	Commits, Amend bool
	// Pushes are the revisions that it sends, and PushesAll is set if it sends every branch.
	Pushes    []string
	PushesAll bool
	// Stages are the absolute paths and patterns whose present content it puts in the index. "" stands for all.
	Stages []string
	// Takes are revisions whose content it brings in without HEAD going there.
	Takes []string
	// Unstashes is set if it applies a stash.
	Unstashes bool
}

// Publishes reports whether the call commits or pushes.
func (g Git) Publishes() bool { return g.Commits || g.PushesAll || len(g.Pushes) > 0 }

// usual are subcommands that no alias can replace, so that they need no look-up.
const usual = "status diff log show branch switch fetch pull rebase reset tag remote rev-parse rev-list ls-files ls-tree " +
	"grep blame config init clone clean mv worktree describe apply revert cat-file reflog shortlog submodule merge-base check-ignore help version"

// Git returns what a call does to repositories. Alias gives the meaning of a subcommand in a folder, or "".
func (c Call) Git(alias func(dir, name string) string) []Git { return c.git(alias, 0) }

func (c Call) git(alias func(dir, name string) string, depth int) (all []Git) {
	if c.Program != "git" || depth == maxDepth {
		return nil
	}
	global := leadingOptions(c.Args, "-C -c --git-dir --work-tree --namespace --config-env")
	if len(global.operands) == 0 || global.has("--help", "--version") {
		return nil
	}
	name, args, dir, meaning := global.operands[0], global.operands[1:], c.Dir, ""
	for _, f := range global.flags {
		if f.name == "-C" {
			dir = within(dir, f.value)
		} else if text, defines := strings.CutPrefix(f.value, "alias."+name+"="); defines {
			meaning = text
		}
	}
	if tree := global.value("--work-tree"); tree != "" {
		dir = within(dir, tree)
	} else if gitDir := global.value("--git-dir"); gitDir != "" {
		dir = within(dir, path.Dir(strings.TrimSuffix(gitDir, "/")))
	}
	if g, known := subcommand(dir, name, args); known {
		if !g.Publishes() && g.Stages == nil && g.Takes == nil && !g.Unstashes {
			return nil
		}
		return []Git{g}
	}
	if meaning == "" {
		meaning = alias(dir, name)
	}
	script, isShell := strings.CutPrefix(meaning, "!")
	if !isShell {
		script = "git " + meaning
	}
	for _, inner := range Calls(script, dir) {
		if !isShell && meaning != "" {
			inner.Args = append(inner.Args, args...)
		}
		all = append(all, inner.git(alias, depth+1)...)
	}
	return all
}

func subcommand(dir, name string, args []string) (g Git, known bool) {
	g.Dir = dir
	switch name {
	case "commit":
		g.readCommit(parseOptions(args, "-m --message -F --file -C -c -t --template --author --date --fixup --squash --trailer --cleanup"))
	case "push":
		g.readPush(parseOptions(args, "-o --push-option --repo --receive-pack --exec"))
	case "add", "stage", "rm":
		o := parseOptions(args, "")
		if g.stage(o.operands); len(o.operands) == 0 && o.has("-A", "--all", "-u", "--update") {
			g.Stages = []string{""}
		}
	case "checkout":
		if o := parseOptions(args, "-b -B --orphan"); len(o.operands) > 1 {
			g.Takes = o.operands[:1]
		}
	case "stash":
		_, g.Unstashes = after(args, "pop,apply,branch")
	case "restore":
		if source := parseOptions(args, "-s --source").value("-s", "--source"); source != "" {
			g.Takes = []string{source}
		}
	case "merge", "cherry-pick":
		if o := parseOptions(args, "-m -s -X --strategy"); name != "merge" || o.has("--squash") {
			for _, revision := range o.operands {
				g.Takes = append(g.Takes, revision[strings.LastIndex(".."+revision, ".."):])
			}
		}
	default:
		return g, slices.Contains(strings.Fields(usual), name)
	}
	return g, true
}

func (g *Git) readCommit(o options) {
	if o.has("--dry-run", "--help", "-h") {
		return
	}
	g.Commits, g.Amend = true, o.has("--amend")
	if g.stage(o.operands); o.has("-a", "--all") {
		g.Stages = []string{""}
	}
}

func (g *Git) readPush(o options) {
	if o.has("--dry-run", "-n", "--help", "-h", "--delete", "-d") {
		return
	}
	if g.PushesAll = o.has("--all", "--branches", "--mirror"); len(o.operands) < 2 {
		g.Pushes = []string{"HEAD"}
		return
	}
	for _, refspec := range o.operands[1:] {
		switch source, _, _ := strings.Cut(strings.TrimPrefix(refspec, "+"), ":"); {
		case strings.Contains(source, "*"):
			g.PushesAll = true
		case strings.Contains(source, unknown):
			g.Pushes = append(g.Pushes, "HEAD")
		case source != "": // an empty one deletes
			g.Pushes = append(g.Pushes, source)
		}
	}
}

func (g *Git) stage(paths []string) {
	for _, file := range paths {
		if !strings.Contains(file, unknown) {
			g.Stages = append(g.Stages, within(g.Dir, file))
		}
	}
}
