package secrets

import (
	"strings"
	"sync"
)

// commonPairs marks the pairs of letters that make up most of English, and about a quarter of random text.
var commonPairs = sync.OnceValue(func() (pairs *[26][26]bool) {
	pairs = new([26][26]bool)
	for first, seconds := range strings.Fields("bcdgiklmnprstuvy aeilouy acehiklortu aeiou acdefilmnprstvxy aeiour aehior aeiot " +
		"acdefglmnorstv eo ei adeilosuy aeiopuy acdefginost cdfklmnoprstuvw aeilopru u acdeimnorstvy acehiopstuw aehiorstuy " +
		"belmnprst aei aehio pt eops e") {
		for _, second := range seconds {
			pairs[first][second-'a'] = true
		}
	}
	return pairs
})

// wordiness is the share of neighbouring letters and digits that read as parts of words.
func wordiness(value string) float64 {
	common := commonPairs()
	var pairs, wordlike int
	for i := 1; i < len(value); i++ {
		a, b := value[i-1], value[i]
		if !alnums[a] || !alnums[b] {
			continue
		}
		pairs++
		if letters[a] && letters[b] && (uppers[a] || lowers[b]) && common[toLower(a)-'a'][toLower(b)-'a'] {
			wordlike++
		}
	}
	return float64(wordlike) / float64(max(pairs, 1))
}

func isWordy(value string) bool { return wordiness(value) > 0.55 }

// isPatterned reports whether a value mostly repeats or counts, as `aaaa`, `a1b2c3` and `abcabc` do.
func isPatterned(value string) bool {
	var seen charset
	var predictable, distinct int
	for i := range len(value) {
		c := toLower(value[i])
		if i > 0 && c-toLower(value[i-1]) <= 1 || i > 1 && c-toLower(value[i-2]) == 1 {
			predictable++
		}
		if !seen[c] {
			seen[c] = true
			distinct++
		}
	}
	return predictable*5 > len(value)*3 || distinct < min(len(value)/3, 8)
}

// hasMarker finds the words that people put in sample values, in cases that chance seldom produces.
func hasMarker(value string) bool {
	const markers vocabulary = " example EXAMPLE Example xxxxx XXXXX your YOUR placeholder PLACEHOLDER redacted REDACTED dummy DUMMY " +
		"fake FAKE sample SAMPLE changeme CHANGEME 00000000 "
	return markers.within(value)
}

// documented holds the starts of random-looking keys that providers print in their manuals.
const documented vocabulary = " 4eC39HqLyjWDarjt BQokikJOvBiI2HlW 26PHem9AhJZvU623 Eby8vdM02xNOcqFl C2y6yDjf5/R+ob0N " +
	"N7UND0UgjKTVK-Uo 6LeIxAcTAAAAA QWxhZGRpbjpvcGVu mF_9.B5f-4.1JqM 2YotnFZFEjr1zCsi tGzv3JOkF0XG5Qx2 czZCaGRSa3F0Mzpn " +
	"AAHdqTcvCH1vGWJx 16C7e42F292c6912 ac0974bec39a17e3 "

// isMadeUp reports whether a token of a real shape was plainly typed by hand, or copied from a manual.
func isMadeUp(value string) bool {
	return hasMarker(value) || isPatterned(value) || documented.within(value)
}

// isSymbolSoup reports whether a value is drawn from all of printable ASCII, as the keys of WordPress and Django are.
func isSymbolSoup(value string) bool {
	const minLength, minSymbols = 32, 7
	if len(value) < minLength {
		return false
	}
	seen := newCharset(value)
	symbols := seen.count(symbolChars)
	return symbols >= minSymbols && (symbols+seen.count(alnumChars))*2 > min(len(value), 64) && wordiness(value) < 0.45 &&
		strings.Count(value, " ") < 5 && !strings.Contains(value, `\`)
}

// isRandom reports whether a value looks generated.
func isRandom(value string) bool {
	const minLength = 16
	if len(value) < minLength || strings.Count(value, " ")*12 > len(value) {
		return false
	}
	if isSymbolSoup(value) {
		return true
	}
	digit, upper, lower := digits.count(value), uppers.count(value), lowers.count(value)
	mixed := digit > 0 && upper+lower > 0 || min(upper, lower)*4 > len(value)
	if strings.Count(value, "-")+strings.Count(value, "_") > 2 && upper == 0 && digit*8 < len(value) {
		return false // words with abbreviations among them
	}
	return mixed && (digit+upper+lower)*2 > len(value) && wordiness(value) < 0.42 && !isPatterned(value)
}
