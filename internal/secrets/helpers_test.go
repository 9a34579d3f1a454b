package secrets

import (
	"encoding/base64"
	"hash/crc32"
	"math/rand/v2"
	"strings"
)

// noise makes the values of tests at run time, so that no file holds one that looks real.
type noise struct{ *rand.Rand }

func newNoise(seed string) noise {
	return noise{rand.New(rand.NewPCG(uint64(crc32.ChecksumIEEE([]byte(seed))), 1))}
}

func (n noise) from(alphabet string, length int) string {
	out := make([]byte, length)
	for i := range out {
		out[i] = alphabet[n.IntN(len(alphabet))]
	}
	return string(out)
}

func (n noise) alnum(length int) string { return n.from(alnumChars, length) }
func (n noise) hex(length int) string   { return n.from("0123456789abcdef", length) }

func (n noise) jwt(claims string) string {
	encode := base64.RawURLEncoding.EncodeToString
	return encode([]byte(`{"alg":"HS256","typ":"JWT"}`)) + "." + encode([]byte(claims)) + "." + n.alnum(43)
}

func (n noise) keyLines() []string {
	lines := make([]string, 6)
	for i := range lines {
		lines[i] = n.from(alnumChars+"+/", 64)
	}
	return append(lines, n.alnum(6)+"==")
}

func armour(word, kind string) string { return "-----" + word + " " + kind + "PRIVATE" + " KEY-----" }

// pem returns a private key whose lines are joined by the separator.
func (n noise) pem(kind, separator string) string {
	return armour("BEGIN", kind) + separator + strings.Join(n.keyLines(), separator) + separator + armour("END", kind)
}

// expand fills a case in. It returns the text without its marks, and the values that were marked «so».
func expand(text string) (string, []string) {
	n := newNoise("cases")
	text = strings.NewReplacer("RANDOM", n.alnum(32), "HEX", n.hex(40), "BASIC", base64.StdEncoding.EncodeToString([]byte("ci:"+n.alnum(12))),
		"CHOSEN", "Tr0ub4"+"dor99").Replace(text)
	var values []string
	for _, rest := range strings.Split(text, "«")[1:] {
		value, _, _ := strings.Cut(rest, "»")
		values = append(values, value)
	}
	return strings.NewReplacer("«", "", "»", "").Replace(text), values
}

func masked(path, text string) string {
	content := []byte(text)
	Mask(path, content)
	return string(content)
}
