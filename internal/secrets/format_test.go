package secrets

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"math/big"
	"slices"
	"strings"
	"testing"

	"stile/internal/finding"
)

// fill makes a token of a shape. With short set, its longest run lacks a few characters.
func (n noise) fill(sh shape, short bool) string {
	longest := slices.MaxFunc(sh, func(a, b part) int { return a.min - b.min })
	var token strings.Builder
	for _, p := range sh {
		token.WriteString(p.literal)
		if p.set == nil {
			continue
		}
		alphabet := strings.Map(func(r rune) rune {
			if !p.set[r] || p.set == hexDigits && uppers[r] {
				return -1
			}
			return r
		}, alnumChars)
		if short && p == longest {
			p.min /= 2
		}
		token.WriteString(n.from(alphabet, p.min))
	}
	return token.String()
}

// seal gives a token what its check asks for.
func (n noise) seal(check string, sh shape, token string) string {
	sum := func(text string) uint32 { return crc32.ChecksumIEEE([]byte(text)) }
	switch check {
	case "crc32-base62":
		front := token[:len(token)-6]
		swapCase := func(r rune) rune {
			if letters[r] {
				return r ^ ' '
			}
			return r
		}
		return front + strings.Map(swapCase, fmt.Sprintf("%06s", big.NewInt(int64(sum(front[len(sh[0].literal):]))).Text(62)))
	case "gitlab":
		if front := token[:len(token)-7]; strings.Contains(token, ".") {
			return front + fmt.Sprintf("%07s", big.NewInt(int64(sum(front))).Text(36))
		}
	case "grafana":
		front := token[:len(token)-9]
		return fmt.Sprintf("%s_%x", front, binary.LittleEndian.AppendUint32(nil, sum(front)))
	case "bech32":
		token = strings.ToLower(sh[0].literal) + n.from(bech32Chars, 52)
		residue := bech32Residue(token+"qqqqqq") ^ 1
		for shift := 25; shift >= 0; shift -= 5 {
			token += string(bech32Chars[residue>>shift&31])
		}
		return strings.ToUpper(token)
	case "service-role":
		return n.jwt(`{"iss":"supabase","role":"service_role"}`)
	}
	return token
}

func reports(f *format, token string) (Match, bool) {
	text := `send("` + token + `")`
	if f.names != nil {
		text = strings.ToUpper(f.names[0]) + `_API_KEY = "` + token + `"`
	}
	matches := Scan("a.py", []byte(text))
	if len(matches) != 1 || matches[0].Rule != f.ID {
		return Match{}, false
	}
	return matches[0], text[matches[0].Start:matches[0].End] == token && !strings.Contains(masked("a.py", text), token)
}

func TestEveryFormat(t *testing.T) {
	if len(formats()) < 80 {
		t.Errorf("there are only %d formats", len(formats()))
	}
	for _, f := range formats() {
		n := newNoise(f.ID)
		for _, sh := range f.shapes {
			token := n.seal(f.check, sh, n.fill(sh, false))
			m, found := reports(f, token)
			if sure := f.check != "sandbox" && f.check != "jwt"; !found || m.Unmistakable != sure || (m.Confidence == finding.HighConfidence) != sure {
				t.Errorf("%s: %s gives %+v", f.ID, token, m)
			}
			if strings.Contains(fmt.Sprint(m), token[len(token)-10:]) {
				t.Errorf("%s: the match shows the value", f.ID)
			}
			blank := sh[0].literal + strings.Repeat("0", len(token)-len(sh[0].literal))
			for _, negative := range []string{n.fill(sh, true), blank} {
				if _, found := reports(f, negative); found && len(f.shapes) == 1 || found && negative == blank {
					t.Errorf("%s: %s is reported", f.ID, negative)
				}
			}
		}
	}
}

// TestFewRealTokensLookMadeUp bounds what the tests for words and patterns cost in recall.
func TestFewRealTokensLookMadeUp(t *testing.T) {
	const tries = 300
	for _, f := range formats() {
		n, missed := newNoise(f.ID), 0
		for range tries {
			if _, found := reports(f, n.seal(f.check, f.shapes[0], n.fill(f.shapes[0], false))); !found {
				missed++
			}
		}
		if missed > tries/100 {
			t.Errorf("%s: %d of %d are missed", f.ID, missed, tries)
		}
	}
}

func TestWrongChecksumIsOnlyMasked(t *testing.T) {
	for _, f := range formats() {
		if !slices.Contains([]string{"crc32-base62", "gitlab", "grafana", "bech32"}, f.check) {
			continue
		}
		n := newNoise(f.ID)
		token := []byte(n.seal(f.check, f.shapes[0], n.fill(f.shapes[0], false)))
		if typo := &token[len(f.shapes[0][0].literal)+3]; *typo == '7' {
			*typo = '8'
		} else {
			*typo = '7'
		}
		if len(Scan("a.md", token)) > 0 || masked("a.md", string(token)) == string(token) {
			t.Errorf("%s: %s is reported, or not masked", f.ID, token)
		}
		if m := Scan(".env", append([]byte("API_TOKEN="), token...)); len(m) != 1 || m[0].Confidence != finding.MediumConfidence {
			t.Errorf("%s: assigned, it gives %+v", f.ID, m)
		}
	}
}

func TestBech32(t *testing.T) {
	if !hasBech32Checksum("A12UEL5L") || hasBech32Checksum("A12UEL5M") {
		t.Error("the shortest string of BIP 173 is judged wrongly")
	}
}

func TestPublicAndExampleKeysAreQuiet(t *testing.T) {
	n := newNoise("public")
	for _, text := range []string{
		`AWS_ACCESS_KEY = "AKIA` + `IOSFODNN7EXAMPLE"`,
		`aws_secret_access_key = "wJalrXUtnFEMI/K7MDENG/` + `bPxRfiCYEXAMPLEKEY"`,
		`api_key = "sk_test_` + `4eC39HqLyjWDarjtT1zdp7dc"`,
		`SUPABASE_API_KEY = "` + n.jwt(`{"iss":"supabase","role":"anon"}`) + `"`,
		`SERVICE_KEY = "` + n.jwt(`{"iss":"supabase-demo","role":"service_role"}`) + `"`,
		`token = "` + n.jwt(`{"sub":"1234567890","name":"John Doe"}`) + `"`,
		`config = { apiKey: "AIza` + n.alnum(35) + `", authDomain: "shop.firebaseapp.com" }`,
		`hf_downloadPretrainedModelFromRegistry()`,
		`blob = "` + n.alnum(40) + "AKIA" + n.from(upperChars, 16) + `"`,
	} {
		if matches := Scan("a.js", []byte(text)); len(matches) > 0 {
			t.Errorf("%s is reported as %s", text, matches[0].Rule)
		}
	}
}

func TestWebhookKeepsItsHost(t *testing.T) {
	n := newNoise("webhook")
	const front = `post("https://hooks.slack.com/services/`
	text := front + "T" + n.from(upperChars, 8) + "/B" + n.from(upperChars, 8) + "/" + n.alnum(24) + `")`
	if got := masked("a.py", text); got != front+`xxxxxxxxx/xxxxxxxxx/`+strings.Repeat("x", 24)+`")` {
		t.Errorf("got %s", got)
	}
}

func TestRulesAreWellFormed(t *testing.T) {
	all := Rules()
	for i, r := range all {
		if found, ok := RuleByID(r.ID); !ok || found.Title != r.Title || i > 0 && all[i-1].ID == r.ID || r.Severity.Rank() == 0 || len(r.References) == 0 {
			t.Errorf("%+v", r)
		}
	}
	for _, f := range formats() {
		for _, sh := range f.shapes {
			unknownSet := slices.ContainsFunc(sh, func(p part) bool { return p.literal == "" && (p.set == nil || p.min < 1 || p.max < p.min) })
			if unknownSet || f.names == nil && len(sh.anchor()) < gramSize {
				t.Errorf("%s has a bad shape", f.ID)
			}
		}
	}
}
