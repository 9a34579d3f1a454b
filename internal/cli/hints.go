package cli

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

const (
	maxContext = 20 << 10
	// pairingReach is how many names apart a function and its parameter may stand.
	pairingReach = 4
)

// contextToken matches a name in backticks, with any parameter list, or else other quoted code or the end of a sentence.
var contextToken = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("`([\\pL_$][\\pL\\pN_$.]*)(?:\\(([^`]*)\\))?`|`[^`]*`|[.!?;](?:\\s|$)|\n\\s*[\n*-]")
})

// hints returns the --untrusted names that a text may mean. Prose does not say
// which name is the function, so both orders are offered, and the code decides.
func hints(context string) []string {
	var all, sentence []string
	for _, token := range contextToken().FindAllStringSubmatch(context+". ", -1) {
		switch name, parameters := token[1], strings.TrimSpace(token[2]); {
		case parameters != "":
			for parameter := range strings.SplitSeq(parameters, ",") {
				all = append(all, name+"."+strings.TrimSpace(parameter))
			}
		case name != "":
			sentence = append(sentence, name)
		case token[0][0] != '`':
			all, sentence = append(all, readings(sentence)...), nil
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// readings returns what one sentence's names may mean: a lone name or a dotted one as it stands, and pairs of the others.
func readings(names []string) []string {
	var all []string
	for i, name := range names {
		if len(names) == 1 || strings.Contains(name, ".") {
			all = append(all, name)
		}
		for _, other := range names[max(i-pairingReach, 0):min(i+pairingReach+1, len(names))] {
			if other != name && !strings.Contains(other, ".") {
				all = append(all, name+"."+other)
			}
		}
	}
	return all
}
