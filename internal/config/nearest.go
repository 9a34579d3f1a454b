package config

import "strings"

// Nearest returns the choice that word is most likely a slip for.
func Nearest(word string, choices []string) (string, bool) {
	plain := strings.NewReplacer("-", "", "_", "")
	word = plain.Replace(strings.ToLower(word))
	best, least := "", min(len(word)/3, 2)+1
	for _, choice := range choices {
		if d := distance(word, plain.Replace(strings.ToLower(choice))); d < least {
			best, least = choice, d
		}
	}
	return best, best != ""
}

// distance counts the insertions, deletions, changes and swaps that turn a into b.
func distance(a, b string) int {
	older, last, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		older, last, row = last, row, older
		row[0] = i + 1
		for j := range len(b) {
			change := last[j]
			if a[i] != b[j] {
				change++
			}
			row[j+1] = min(change, last[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
