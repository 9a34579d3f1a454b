package secrets

import (
	"bytes"
	"strings"
)

// store is a kind of file that exists to hold credentials, and gives them no names.
type store uint8

const (
	noStore store = iota
	netrcStore
	pgpassStore
	accountStore
	keyStore
)

func storeNamed(base string) store {
	switch {
	case base == ".netrc" || base == "_netrc":
		return netrcStore
	case base == ".pgpass" || base == "pgpass.conf":
		return pgpassStore
	case base == "shadow" || strings.HasSuffix(base, "passwd"):
		return accountStore
	case strings.HasSuffix(base, ".key") || strings.HasSuffix(base, ".secret") || base == ".vault-token":
		return keyStore
	default:
		return noStore
	}
}

func (s *scanner) credentialFile() {
	if s.store == noStore {
		return
	}
	start := 0
	for line := range bytes.Lines(s.text) {
		if content := strings.TrimRight(string(line), " \t\r\n"); content != "" && content[0] != '#' {
			s.storeLine(content, span{start, start + len(content)})
		}
		start += len(line)
	}
}

func (s *scanner) storeLine(line string, at span) {
	password := setting{role: passwordRole, name: []string{"password"}, inUse: true}
	switch s.store {
	case netrcStore:
		if before, _, found := strings.Cut(line, "password "); found {
			s.report(s.until(s.skip(at.start+len(before)+len("password "), blanks), settingEnds), nil, password)
		}
	case pgpassStore:
		if fields := strings.SplitN(line, ":", 5); len(fields) == 5 {
			s.report(span{at.end - len(fields[4]), at.end}, nil, password)
		}
	case accountStore:
		user, rest, _ := strings.Cut(line, ":")
		if hash, _, _ := strings.Cut(rest, ":"); isHash(hash) && len(hash) >= minCertain {
			start := at.start + len(user) + len(":")
			s.add(hit{start: start, end: start + len(hash), rule: accountHash, verdict: likely, name: user})
		}
	case keyStore:
		if len(line) == len(bytes.TrimSpace(s.text)) && tokenChars.covers(line) && isRandom(line) {
			s.report(at, nil, setting{role: signingRole, inUse: true})
		}
	}
}
