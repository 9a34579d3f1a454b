package secrets

import (
	"encoding/base64"
	"fmt"
	"os"
	"strings"
	"testing"

	"stile/internal/finding"
)

type textCase struct{ path, want, text string }

func readCases(t testing.TB) (cases []textCase) {
	content, err := os.ReadFile("testdata/cases.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(content)) {
		if cells := strings.SplitN(strings.TrimRight(line, "\r\n"), " | ", 3); len(cells) == 3 {
			cases = append(cases, textCase{cells[0], cells[1], strings.ReplaceAll(cells[2], "⏎", "\n")})
		}
	}
	return cases
}

func TestCases(t *testing.T) {
	for _, c := range readCases(t) {
		checkCase(t, c)
		c.text = strings.ReplaceAll(c.text+"\n", "\n", "\r\n")
		checkCase(t, c)
	}
}

func checkCase(t *testing.T, c textCase) {
	t.Helper()
	text, values := expand(c.text)
	matches, after := Scan(c.path, []byte(text)), masked(c.path, text)
	got := "quiet"
	switch {
	case len(matches) == 1 && len(values) == 1 && text[matches[0].Start:matches[0].End] == values[0]:
		got = matches[0].Rule + " " + string(matches[0].Confidence)
	case len(matches) > 0:
		got = fmt.Sprintf("%d matches, first %s of %q", len(matches), matches[0].Rule, text[matches[0].Start:matches[0].End])
	case after != text:
		got = "masked"
	}
	if got != c.want {
		t.Errorf("%s %q: got %s, want %s", c.path, c.text, got, c.want)
		return
	}
	if len(values) == 1 {
		front, _, _ := strings.Cut(c.text, "«")
		front, _ = expand(front)
		back := text[len(front)+len(values[0]):]
		if after == text || !strings.HasPrefix(after, front) || !strings.HasSuffix(after, back) {
			t.Errorf("%s %q: masked as %q", c.path, c.text, after)
		}
	}
}

// TestGeneratedSecretsAreFound draws values as common generators do.
func TestGeneratedSecretsAreFound(t *testing.T) {
	const tries = 1000
	for alphabet, length := range map[string]int{
		digitChars + "abcdef": 32, alnumChars: 24, alnumChars + "+/": 43, alnumChars + "-_": 43,
		digitChars + lowerChars + "!@#$%^&*(-_=+)": 50, alnumChars + symbolChars + " `": 64,
	} {
		n, missed := newNoise(alphabet), 0
		for range tries {
			if m := Scan("a.php", []byte("$secret = '"+n.from(alphabet, length)+"';")); len(m) != 1 {
				missed++
			}
		}
		if missed > tries/50 {
			t.Errorf("%d of %d values drawn from %s are missed", missed, tries, alphabet)
		}
	}
}

func TestPrivateKeys(t *testing.T) {
	key := func(separator string) string { return newNoise("key").pem("RSA ", separator) }
	fingerprints := map[string]bool{}
	for path, text := range map[string]string{
		"id_rsa":       key("\n"),
		"windows.pem":  key("\r\n"),
		"account.json": `{"private_key": "` + key(`\n`) + `\n"}`,
		"slashes.json": `{"private_key": "` + strings.ReplaceAll(key(`\n`), "/", `\/`) + `"}`,
		"a.ipynb":      `"key = \"` + key(`\\n`) + `\""`,
		"a.yaml":       "key: |\n    " + key("\n    "),
		".env":         "KEY=" + key(" "),
		"A.java":       `String key = "` + key("\\n\" +\n    \"") + `";`,
		"a.py":         `key = (b"` + key("\\n\"\n    b\"") + `")`,
		"a.go":         "// " + key("\n// "),
	} {
		matches := Scan(path, []byte(text))
		if len(matches) != 1 || matches[0].Rule != "private-key" || matches[0].Confidence != finding.HighConfidence || !matches[0].Unmistakable {
			t.Errorf("%s: got %+v", path, matches)
			continue
		}
		fingerprints[matches[0].Fingerprint] = true
		after := masked(path, text)
		for _, line := range newNoise("key").keyLines() {
			if strings.Contains(after, line) {
				t.Errorf("%s: a line is left in %s", path, after)
			}
		}
		for _, mark := range []string{`\n`, `"`, " +\n", "\n", "// ", "-----END"} {
			if strings.Count(after, mark) != strings.Count(text, mark) {
				t.Errorf("%s: masking changes the count of %q", path, mark)
			}
		}
	}
	if len(fingerprints) != 1 {
		t.Errorf("one key has %d fingerprints", len(fingerprints))
	}
}

func TestOtherKeys(t *testing.T) {
	n := newNoise("other keys")
	body := strings.Join(n.keyLines(), "\n")
	for _, c := range []textCase{
		{"id_ed25519", "high", n.pem("OPENSSH ", "\n")},
		{"kubeconfig", "high", "client-key-data: " + base64.StdEncoding.EncodeToString([]byte(n.pem("EC ", "\n")))},
		{"a.ppk", "high", "Private-Lines: 7\n" + body + "\nPrivate-MAC: 00"},
		{"a.asc", "high", "-----BEGIN PGP PRIVATE" + " KEY BLOCK-----\nVersion: Tool v2\n\n" + body},
		{"locked.pem", "medium", armour("BEGIN", "RSA ") + "\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC," + n.hex(32) + "\n\n" + body},
		{"testdata/server.key", "medium", n.pem("", "\n")},
		{"a.py", "", `if text.startswith("` + armour("BEGIN", "") + `"): load(text)`},
		{"a.md", "", armour("BEGIN", "") + "\n...\n" + armour("END", "")},
		{"a.pem", "", "-----BEGIN PUBLIC KEY-----\n" + body + "\n-----END PUBLIC KEY-----"},
	} {
		var got []string
		for _, m := range Scan(c.path, []byte(c.text)) {
			got = append(got, string(m.Confidence))
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %q, want %q", c.path, got, c.want)
		}
	}
}

func fingerprintOf(t *testing.T, path, text string) string {
	t.Helper()
	text, _ = expand(text)
	matches := Scan(path, []byte(text))
	if len(matches) != 1 {
		t.Fatalf("%q has %d matches", text, len(matches))
	}
	return matches[0].Fingerprint
}

func TestMovedSecretKeepsItsFingerprint(t *testing.T) {
	if fingerprintOf(t, "a.py", `API_KEY = "RANDOM"`) != fingerprintOf(t, "b.yaml", "\nsecret: RANDOM") {
		t.Error("a random value changed its fingerprint")
	}
	if fingerprintOf(t, "a.js", `dbPassword = "CHOSEN"`) != fingerprintOf(t, ".env", "\nDB_PASSWORD=CHOSEN") {
		t.Error("a password changed its fingerprint")
	}
	if fingerprintOf(t, "a.py", `API_KEY = "RANDOM"`) == fingerprintOf(t, "a.py", `API_KEY = "RANDOM1"`) {
		t.Error("two values share a fingerprint")
	}
}

func TestFingerprintCannotConfirmAGuess(t *testing.T) {
	fingerprints := map[string]bool{}
	for i := range 5000 {
		fingerprints[fingerprintOf(t, ".env", fmt.Sprint("PASSWORD=summer", i))] = true
	}
	if len(fingerprints) != 256 {
		t.Errorf("passwords fall into %d classes, want 256", len(fingerprints))
	}
}

func TestMaskCoversCopies(t *testing.T) {
	text, _ := expand(`password = "CHOSEN"; api_key = "RANDOM"; open("CHOSEN") # was RANDOM`)
	content := []byte(text)
	if matches := Scan("a.py", content); len(matches) != 2 || !Mask("a.py", content) {
		t.Errorf("got %d matches", len(matches))
	}
	short, long := strings.Repeat("x", 11), strings.Repeat("x", 32)
	if want := fmt.Sprintf(`password = %q; api_key = %q; open(%[1]q) # was %[2]s`, short, long); string(content) != want {
		t.Errorf("got %s", content)
	}
}

func TestMaskCoversAPasswordInsideOtherText(t *testing.T) {
	text, _ := expand(`password = "CHOSEN"; run("mysql -pCHOSEN " + query) # CHOSEN is old`)
	if got, want := masked("a.py", text), `password = "xxxxxxxxxxx"; run("mysql -pxxxxxxxxxxx " + query) # xxxxxxxxxxx is old`; got != want {
		t.Errorf("got %s", got)
	}
}

func TestMaskSparesCodeThatEqualsAPassword(t *testing.T) {
	if got := masked("a.py", `password = "Jinja2Env"; Jinja2Env(text)`); got != `password = "xxxxxxxxx"; Jinja2Env(text)` {
		t.Errorf("got %s", got)
	}
}

func TestMaskCoversRandomTextInBraces(t *testing.T) {
	const inner = "k3!Q9@zR#2m^V7&x" + "L*p4(B)8n~W"
	if got := masked("a.py", `SECRET_KEY = "a7{`+inner+`}c5"`); got != `SECRET_KEY = "xx{`+strings.Repeat("x", len(inner))+`}xx"` {
		t.Errorf("got %s", got)
	}
}

func TestMaskStrays(t *testing.T) {
	const tries = 1000
	for _, alphabet := range []string{alnumChars, alnumChars + "+/", alnumChars + "-_", digitChars + "abcdef"} {
		n, missed := newNoise(alphabet), 0
		for range tries {
			if value := n.from(alphabet, 40); strings.Contains(MaskStrays(`run("tool `+value+`")`), value) {
				missed++
			}
		}
		if missed > tries/20 {
			t.Errorf("%d of %d values from %s stay", missed, tries, alphabet)
		}
	}
	const names = `"RSA/ECB/OAEPWithSHA-256AndMGF1Padding" TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256 "/api/v2/users/export" getX509CertificateByteArray`
	if got := MaskStrays(names); got != names {
		t.Errorf("got %s", got)
	}
}

func TestMaskKeepsEscapes(t *testing.T) {
	text, _ := expand(`password = "CHOSEN\u00e9\"7\\"`)
	if got, want := masked("a.js", text), `password = "xxxxxxxxxxx\u0000\"x\\"`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func FuzzScan(f *testing.F) {
	for _, c := range readCases(f) {
		text, _ := expand(c.text)
		f.Add(c.path, text)
	}
	f.Add("a.json", newNoise("fuzz").pem("", `\n`))
	f.Fuzz(func(t *testing.T, path, text string) {
		end := 0
		for _, m := range Scan(path, []byte(text)) {
			if m.Start < end || m.End <= m.Start || m.End > len(text) {
				t.Fatalf("a match runs from %d to %d, after %d", m.Start, m.End, end)
			}
			end = m.End
		}
		after := masked(path, text)
		for i := range len(text) {
			if strings.IndexByte("\n\r\"'`\\/", text[i]) >= 0 && after[i] != text[i] {
				t.Fatalf("masked as %q", after)
			}
		}
	})
}

// TestEveryCutIsSafe ends and starts each case at every byte, where bounds are most likely to be wrong.
func TestEveryCutIsSafe(t *testing.T) {
	for _, c := range readCases(t) {
		text, _ := expand(c.text)
		for i := range len(text) {
			for _, piece := range []string{text[:i], text[i:]} {
				if after := masked(c.path, piece); strings.Count(after, "\n") != strings.Count(piece, "\n") {
					t.Errorf("%q is masked as %q", piece, after)
				}
			}
		}
	}
}

// BenchmarkHostile repeats what makes the search work hardest. Each should cost the same per byte at any size.
func BenchmarkHostile(b *testing.B) {
	for _, unit := range []string{
		"password", "password=", `password="`, `key:"a1b" `, `password="Zq8v1x" `, "://", "://a:b@", "sk-proj-", "eyJ-", "ya29.", "fm2_+", "Bearer a1", "jwt.sign(",
		armour("BEGIN", ""), "<password ", "${secret:", "@tcp(",
	} {
		for _, size := range []int{1 << 18, 1 << 21} {
			text := []byte(strings.Repeat(unit, size/len(unit)))
			b.Run(fmt.Sprintf("%.12s/%d", unit, size), func(b *testing.B) {
				b.SetBytes(int64(2 * len(text)))
				for b.Loop() {
					Scan("a.js", text)
					Scan("a.yaml", text)
				}
			})
		}
	}
}
