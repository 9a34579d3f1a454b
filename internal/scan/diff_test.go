package scan

import (
	"fmt"
	"strings"
	"testing"

	"stile/internal/git/gittest"
)

var diff = Request{Mode: Diff}

func TestWhatAChangeIntroduces(t *testing.T) {
	const guard = "  if (!['a', 'b'].includes(dir)) { return; }\n"
	const guarded = prelude + "app.get('/g', (req, res) => {\n  const dir = req.query.dir;\n" + guard + "  exec('du ' + dir);\n});\n"
	for name, test := range map[string]struct {
		change func(gittest.Folder)
		want   string
	}{
		"new flaw beside an old one": {func(f gittest.Folder) { f.Write("old.js", prelude+another+flawed) }, "old.js:2"},
		"untracked file":             {func(f gittest.Folder) { f.Write("new/new.js", prelude+another) }, "new/new.js:2"},
		"ignored file":               {func(f gittest.Folder) { f.Write(".gitignore", "new/", "new/new.js", prelude+another) }, ""},
		"new caller of an old sink":  {func(f gittest.Folder) { f.Write("web/second.js", strings.ReplaceAll(caller, "dir", "name")) }, "lib/run.js:2"},
		"deleted guard":              {func(f gittest.Folder) { f.Write("guarded.js", strings.Replace(guarded, guard, "", 1)) }, "guarded.js:4"},
		"moved flaw":                 {func(f gittest.Folder) { f.Write("old.js", prelude+safe+"\n\n"+flawed) }, ""},
		"flaw moved to another file": {func(f gittest.Folder) { f.Write("old.js", prelude, "new.js", prelude+safe+flawed) }, ""},
		"renamed file":               {func(f gittest.Folder) { f.Git("mv", "old.js", "renamed.js") }, ""},
		"copied file":                {func(f gittest.Folder) { f.Write("z.js", prelude+flawed) }, "z.js:2"},
		"saved on Windows":           {func(f gittest.Folder) { f.Write("old.js", "\uFEFF"+strings.ReplaceAll(prelude+flawed, "\n", "\r\n")) }, ""},
		"marked as generated":        {func(f gittest.Folder) { f.Write("old.js", "// @generated\n"+prelude+flawed+another) }, "old.js:4"},
		"hidden among the tests": {func(f gittest.Folder) {
			f.Write("tests/run.js", strings.ReplaceAll(library, "ls", "rm"), "web/second.js", strings.Replace(caller, "lib/run", "tests/run", 1))
		}, "tests/run.js:2"},
	} {
		t.Run(name, func(t *testing.T) {
			f := gittest.NewRepo(t)
			f.Commit("old.js", prelude+flawed, "guarded.js", guarded, "lib/run.js", library, "web/first.js", caller)
			test.change(f)
			expect(t, findings(scanned(t, f, diff)), test.want)
			expect(t, findings(scanned(t, f.Sub("web"), diff)), test.want)
			f.Git("add", "--all")
			expect(t, findings(scanned(t, f, Request{Mode: Staged})), test.want)
			expect(t, findings(scanned(t, f, Request{Mode: Stdin, Label: "x.diff", Content: []byte(f.Git("diff", "--cached") + "\n")})), test.want)
			f.Commit()
			expect(t, findings(scanned(t, f, Request{Mode: Diff, BaseRef: "HEAD~1"})), test.want)
		})
	}
}

func TestDiffWorksInEveryKindOfRepository(t *testing.T) {
	for name, prepare := range map[string]func(*testing.T) gittest.Folder{
		"before the first commit": func(t *testing.T) gittest.Folder { return gittest.NewRepo(t) },
		"SHA-256": func(t *testing.T) gittest.Folder {
			f := gittest.NewRepo(t, "--object-format=sha256")
			f.Commit("old.js", prelude+flawed)
			return f
		},
		"linked worktree": func(t *testing.T) gittest.Folder {
			f := gittest.NewRepo(t)
			f.Commit("old.js", prelude+flawed)
			f.Git("worktree", "add", "linked")
			f.Write("elsewhere.js", prelude+another)
			return f.Sub("linked")
		},
		"sparse checkout": func(t *testing.T) gittest.Folder {
			f := gittest.NewRepo(t)
			f.Commit("out/old.js", prelude+another)
			f.Git("sparse-checkout", "set", "--sparse-index", "in")
			return f
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := prepare(t)
			f.Write("new.js", prelude+another)
			result := scanned(t, f, diff)
			expect(t, fmt.Sprint(findings(result), " ", result.Mode, " ", result.Coverage.FilesScanned, result.Coverage.Complete), "new.js:2 diff 1 true")
		})
	}
}

func TestBaseIsWhereTheBranchForked(t *testing.T) {
	f := gittest.NewRepo(t)
	f.Commit("old.js", prelude+flawed)
	f.Git("branch", "topic")
	f.Commit("old.js", prelude+safe)
	f.Git("checkout", "topic")
	f.Commit("new.js", prelude+another)
	expect(t, findings(scanned(t, f, Request{Mode: Diff, BaseRef: "main"})), "new.js:2")
}

func TestUnreadableBaseIsSaid(t *testing.T) {
	f := gittest.NewRepo(t)
	f.Commit("a.js", prelude+flawed+strings.Repeat("\n", 3<<20))
	f.Write("a.js", prelude+flawed)
	expectMention(t, notices(scanned(t, f, diff)), "Old flaws may be reported as new", "a.js (larger than 2 MiB)")
}

func TestStagedSeesOnlyTheIndex(t *testing.T) {
	f := gittest.NewRepo(t)
	f.Commit("a.js", prelude, "b.js", prelude)
	f.Write("a.js", prelude+flawed)
	f.Git("add", "a.js")
	f.Write("a.js", prelude+safe, "b.js", prelude+another, "c.js", prelude+another)
	expect(t, findings(scanned(t, f, Request{Mode: Staged})), "a.js:2")
}

func TestMergeConflict(t *testing.T) {
	f := gittest.NewRepo(t)
	f.Commit("a.js", prelude)
	f.Conflict("a.js", prelude+safe, prelude+flawed)
	expect(t, findings(scanned(t, f, diff)), "a.js:5")
	expect(t, gaps(scanned(t, f, Request{Mode: Staged})), "a.js")
}

func TestPathsNarrowAChange(t *testing.T) {
	f := gittest.NewRepo(t)
	f.Commit("lib/run.js", library)
	f.Write("web/a.js", caller, "other/b.js", prelude+another, "other/c.rb", "")
	result := scanned(t, f.Sub("web"), Request{Mode: Diff, Paths: []string{"."}})
	expect(t, fmt.Sprint(findings(result), " ", result.Coverage.FilesScanned, result.Coverage.Complete), "lib/run.js:2 1 true")
}

func TestChangeAccountsOnlyForWhatChanged(t *testing.T) {
	f := gittest.NewRepo(t)
	f.Commit("old.rb", "", "big.js", strings.Repeat("\n", 3<<20), "tests/old.js", "", "a.js", "", "b.js", "", "LICENSE", "")
	f.Write("logo.png", "image")
	f.Remove("LICENSE")
	result := scanned(t, f, diff)
	expect(t, notices(result)+gaps(result), NothingChanged)

	f.Write("new.rb", "")
	expect(t, notices(scanned(t, f, diff)), "")

	f.Write("a.js", "1", "tests/new.js", "", "binary.js", "\x00")
	result = scanned(t, f, diff)
	expect(t, gaps(result), "binary.js new.rb")
	expect(t, counts(result), "1 scanned, {Excluded:0 Tests:1 Vendored:0 Generated:0}")
}

func TestDeletingSourceIsAScan(t *testing.T) {
	f := gittest.NewRepo(t)
	f.Commit("a.js", prelude, "b.js", prelude)
	f.Remove("a.js")
	result := scanned(t, f, diff)
	expect(t, fmt.Sprint(result.Coverage.FilesDeleted, IsEmpty(&result), result.Notices), "1 false []")
}

func TestUnwalkedFoldersOfAChangeAreNamed(t *testing.T) {
	f := gittest.NewRepo(t)
	f.Write("env/pyvenv.cfg", "", "env/a.js", prelude+flawed)
	expectMention(t, notices(scanned(t, f, diff)), "Installed packages in env were left out")
}

func TestChangeCannotExemptItself(t *testing.T) {
	const threatModel = "threatModel:\n  sinks: [{api: shell.run, args: 0, rule: command-injection}]\n"
	f := gittest.NewRepo(t)
	f.Commit(".stile.yaml", "exclude: [legacy/]\n"+threatModel)
	f.Write(".stile.yaml", "exclude: [new/]\n", "legacy/a.js", prelude+flawed,
		"new/a.js", prelude+"app.get('/', (req) => { require('shell').run(req.query.a); });\n")
	result := scanned(t, f, diff)
	expect(t, findings(result), "new/a.js:2")
	expectMention(t, notices(result), "exclude, threatModel")
	_, governing, err := Locate(t.Context(), Request{Mode: Diff, Dir: f.Path("new")})
	f.Must(err)
	expect(t, fmt.Sprint(governing.Exclude), "[legacy/]")
}

func TestBrokenSettingsInAChange(t *testing.T) {
	f := gittest.NewRepo(t)
	f.Write(".stile.yaml", "exclde: []\n", "a.js", prelude+flawed)
	result := scanned(t, f, diff)
	expect(t, findings(result), "a.js:2")
	expectMention(t, notices(result), "exclde")

	f.Commit()
	expectMention(t, refusal(t, f, diff).Message, ".stile.yaml:1", "exclde")
	expectMention(t, notices(scanned(t, f, Request{Mode: Diff, Lenient: true})), "exclde")

	f.Write(".stile.yaml", "")
	expectMention(t, notices(scanned(t, f, diff)), "before the change")
}

func TestSubmittedText(t *testing.T) {
	f := gittest.NewFolder(t)
	submit := func(label, content string) Request {
		return Request{Mode: Stdin, Label: label, Content: []byte(content)}
	}
	result := scanned(t, f, submit("tests/a.js", prelude+flawed))
	expect(t, findings(result)+" "+string(result.Mode), "tests/a.js:2 submitted")
	expect(t, gaps(scanned(t, f, submit("snippet", prelude+flawed))), "snippet")
	expect(t, notices(scanned(t, f, submit("empty.diff", ""))), NothingChanged)

	result = scanned(t, f, submit("x.PATCH", "--- a/a.js\n+++ b/a.js\n@@ -40,2 +40,3 @@\n "+prelude+" "+flawed+"+"+another))
	expect(t, findings(result)+" "+gaps(result), "a.js:42 a.js")
}

func TestRequestsThatCannotStart(t *testing.T) {
	repo, plain := gittest.NewRepo(t), gittest.NewFolder(t)
	repo.Commit()
	if !strings.Contains(refusal(t, plain, diff).Message, "not in a git repository") {
		t.Error("a plain folder is taken for a repository")
	}
	for want, r := range map[string]Request{
		`"missing"`:          {Paths: []string{".", "missing"}},
		`"mian"`:             {Mode: Diff, BaseRef: "mian"},
		plain.Dir:            {Mode: Staged, Paths: []string{".", plain.Dir}},
		"needs a file name":  {Mode: Stdin},
		"larger than 32 MiB": {Mode: Stdin, Label: "a.js", Content: make([]byte, MaxSubmitted+1)},
		"x.diff: not a":      {Mode: Stdin, Label: "x.diff", Content: []byte(flawed)},
	} {
		expectMention(t, refusal(t, repo, r).Message, want)
	}
}

func TestNamedPathsOfAChangeHideNothingQuietly(t *testing.T) {
	const guard = "exports.check = (dir) => { if (!['a', 'b'].includes(dir)) { throw new Error(); } };\n"
	f := gittest.NewRepo(t)
	f.Commit("lib/check.js", guard, "gone/a.js", prelude,
		"a.js", prelude+"app.get('/g', (req) => { const dir = req.query.dir; require('./lib/check').check(dir); exec('du ' + dir); });\n")
	f.Write("lib/check.js", "exports.check = (dir) => {};\n")
	expectMention(t, notices(scanned(t, f, Request{Mode: Diff, Paths: []string{"lib"}})), "outside the named paths", "command-injection at a.js:2")

	f.Remove("gone")
	for _, path := range []string{"gone", "gone/a.js"} {
		expect(t, fmt.Sprint(scanned(t, f, Request{Mode: Diff, Paths: []string{path}}).Coverage.FilesDeleted), "1")
	}
	expectMention(t, refusal(t, f, Request{Mode: Diff, Paths: []string{"gone/b.js"}}).Message, `cannot scan "gone/b.js"`)
}

func TestChangeThatExemptsFilesIsNamed(t *testing.T) {
	f := gittest.NewRepo(t)
	f.Commit(".gitignore", "old/\n")
	f.Write("a.js", "// @generated\n"+prelude+flawed, "vendor/a.js", prelude+flawed, "tests/a.js", prelude+flawed)
	expect(t, notices(scanned(t, f, diff)), "The change adds or edits vendor/a.js, left out as vendored; --include vendored scans such files. "+
		"The change adds or edits a.js, left out as generated; --include generated scans such files. "+NothingLeft)

	f.Commit()
	f.Write("old/a.js", prelude+flawed, "own/.gitignore", "*", "own/a.js", prelude+flawed)
	expectMention(t, notices(scanned(t, f, diff)), "ignore source in own/a.js,")
	f.Write(".gitignore", "old/\nnew/\nlogs/\nb.js\nnode_modules\n", "new/sub/a.js", "", "logs/a.txt", "", "b.js", "", "node_modules/x/a.js", "")
	expect(t, notices(scanned(t, f, diff)), "The change makes git ignore source in b.js, new, own/a.js, so that was not scanned.")
}

func TestPastedDiff(t *testing.T) {
	f := gittest.NewRepo(t)
	f.Commit("a.js", prelude+safe+safe)
	f.Write("a.js", prelude+safe+safe+flawed, "new.js", prelude+another)
	f.Git("add", "--all")
	patch := f.Git("diff", "--cached")
	padded := strings.NewReplacer(".js\n", ".js \n", "/dev/null\n", "/dev/null \n").Replace(patch) + "\n"
	for text, want := range map[string]string{padded: "a.js:4 new.js:2", f.Git("diff", "--cached", "a.js"): "a.js:4"} {
		result := scanned(t, f, Request{Mode: Stdin, Label: "x.diff", Content: []byte(text)})
		expect(t, findings(result)+gaps(result), want)
	}
}
