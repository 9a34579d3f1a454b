package scan

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"stile/internal/git/gittest"
)

const ignore = "// stile:ignore command-injection "

func trailing(line, comment string) string {
	return strings.TrimSuffix(line, "\n") + " " + comment + "\n"
}

func TestSuppressionComments(t *testing.T) {
	f := gittest.NewFolder(t)
	for _, test := range []struct{ source, findings, suppressed, notice string }{
		{trailing(flawed, ignore+"admins only"), "", "a.js:2=admins only", ""},
		{ignore + "-- admins only\r\n" + flawed, "", "a.js:3=admins only", ""},
		{"/* stile:ignore xss,Command-Injection: both */\n" + flawed, "", "a.js:3=both", ""},
		{trailing(flawed, ignore+"first") + another, "a.js:3", "a.js:2=first", ""},
		{"//\u00a0stile:ignore\u00a0command-injection\u00a0pasted\n" + flawed, "", "a.js:3=pasted", ""},
		{ignore + "too far\n\n" + flawed, "a.js:4", "", ""},
		{"// stile:ignore xss other rule\n" + flawed, "a.js:3", "", ""},
		{"const s = '" + ignore + "a string';\n" + flawed, "a.js:3", "", ""},
		{ignore + "\n" + flawed, "a.js:3", "", "a.js:2 suppresses nothing"},
		{"/* stile:ignore command-injection */\n" + flawed, "a.js:3", "", "gives no reason"},
	} {
		f.Write("a.js", prelude+test.source)
		result := scanned(t, f, Request{})
		expect(t, findings(result)+"|"+suppressed(result), test.findings+"|"+test.suppressed)
		expectMention(t, notices(result), test.notice)
	}
}

func TestCommentsAreToldFromStrings(t *testing.T) {
	for _, test := range []struct{ file, source, lines string }{
		{"a.py", "s = '''\n# @\n''' # @\nt = '\\'# @'\nx // @", "[3]"},
		{"a.go", "s := `\n// @\n\\` // @\nr := '\"' // @", "[3 4]"},
		{"A.java", "s = \"\"\"\n// @\n\"\"\";\n/*\n * @\n */", "[5]"},
		{"a.js", "s = `\n// @ ${ {a: `}`} /* @ */ }\n// @\n` // @", "[2 4]"},
		{"a.ts", "r = /[/`]\\//; // @\nq = a / b; // @\nu = 'http://x @'", "[1 2]"},
		{"a.jsx", "<p>don't</p>\n{/* @ */}", "[2]"},
	} {
		directives := directivesOf(test.file, []byte(strings.ReplaceAll(test.source, "@", "stile:ignore xss why")), func(string) bool { return false })
		expect(t, test.file+fmt.Sprint(slices.Sorted(maps.Keys(directives))), test.file+test.lines)
	}
}

func TestDirectivesOfAnyTextLieOnLinesThatHaveOne(t *testing.T) {
	tokens := []string{"'", `"`, `"""`, "`", "${", "{", "}", `\`, "/", "//", "/*", "*/", "#", "[", "(", "\n", " ", marker, marker + " a b"}
	random := rand.New(rand.NewPCG(5, 6))
	for range 5000 {
		var source strings.Builder
		for range random.IntN(16) {
			source.WriteString(tokens[random.IntN(len(tokens))])
		}
		lines := strings.Split(source.String(), "\n")
		for _, file := range []string{"a.py", "a.go", "a.java", "a.js"} {
			for line := range directivesOf(file, []byte(source.String()), func(string) bool { return true }) {
				expectMention(t, lines[line-1], marker)
			}
		}
	}
}

func TestCommentsThatAChangeAddsAreShown(t *testing.T) {
	f := gittest.NewRepo(t)
	kept := ignore + "kept\n" + flawed
	f.Commit("a.js", prelude+kept, "b.js", prelude+another, "lib/run.js", trailing(library, ignore+"old"))

	f.Remove("a.js")
	f.Write("renamed.js", prelude+safe+kept, "web/a.js", caller)
	result := scanned(t, f, diff)
	expect(t, findings(result)+suppressed(result), "lib/run.js:2=old")
	expect(t, notices(result), `The change adds a flow from web/a.js:3 into the suppressed command-injection at lib/run.js:2. Check that its reason still holds: "old"`)

	f.Write("b.js", prelude+ignore+"for an old flaw\n"+another+ignore+"new\n"+strings.ReplaceAll(another, "cat", "rm"))
	result = scanned(t, f, diff)
	expect(t, suppressed(result), "+b.js:5=new lib/run.js:2=old")
	expectMention(t, notices(result), `b.js:2: "for an old flaw"`, `b.js:5: "new"`)
}

func TestOldCommentDoesNotCoverANewFlawBelowIt(t *testing.T) {
	f := gittest.NewRepo(t)
	f.Commit("a.js", prelude+trailing(flawed, ignore+"old"))
	f.Write("a.js", prelude+trailing(flawed, ignore+"old")+another)
	expect(t, findings(scanned(t, f, diff)), "a.js:3")
}

func TestSuppressionEntries(t *testing.T) {
	f := gittest.NewRepo(t)
	f.Commit()
	f.Write("src/m.js", prelude+flawed)
	id := scanned(t, f, Request{}).Findings[0].ID
	f.Write(".stile.yaml", "suppressions:\n- {id: '"+id+"', rule: command-injection, path: src/m.js, reason: accepted}\n")
	result := scanned(t, f, diff)
	expect(t, suppressed(result), "+src/m.js:2=accepted")
	expectMention(t, notices(result), "adds a suppression", id)
	expect(t, suppressed(scanned(t, f, Request{Paths: []string{"src"}})), "m.js:2=accepted")

	f.Commit()
	f.Git("mv", "src/m.js", "renamed.js")
	result = scanned(t, f, Request{})
	expect(t, suppressed(result)+notices(result), "renamed.js:2=accepted")

	f.Write("src/m.js", prelude+safe)
	result = scanned(t, f, Request{})
	expect(t, findings(result), "renamed.js:2")
	expectMention(t, notices(result), id, "matches no finding")
}

func TestEntryOutlivesACopyOfItsFlaw(t *testing.T) {
	f := gittest.NewRepo(t)
	f.Write("z.js", prelude+flawed)
	f.Commit(".stile.yaml", "suppressions: {id: "+scanned(t, f, Request{}).Findings[0].ID+", path: z.js, reason: ok}")
	f.Write("a.js", prelude+flawed)
	result := scanned(t, f, Request{})
	expect(t, findings(result)+" "+suppressed(result)+notices(result), "a.js:2 z.js:2=ok")
}

func TestRulesOfASuppressionAreReadWithCare(t *testing.T) {
	f := gittest.NewFolder(t)
	f.Write(".stile.yaml", "suppressions: {rule: sql-injektion, reason: ok}",
		"a.js", prelude+"// stile:ignore xss, command-injection, both are fine\n"+flawed+"// stile:ignore comand-injection fine\n"+another)
	result := scanned(t, f, Request{})
	expect(t, findings(result)+" "+suppressed(result), "a.js:5 a.js:3=both are fine")
	expectMention(t, notices(result), `a.js:4 suppresses nothing: there is no rule "comand-injection", but there is "command-injection"`, `no rule "sql-injektion"`)
}
