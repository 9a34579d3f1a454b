package secrets

import (
	"bytes"
	"strings"
)

var (
	authorityEnds = newCharset(" \t\r\n\"'`\x00/<>\\")
	userInfoChars = newCharset(alnumChars + "_-.~:@!#%^&*+?")
)

// url looks for a password in the URL whose :// is at the given offset.
func (s *scanner) url(at int) {
	authority := s.until(at+len("://"), authorityEnds)
	if sign := bytes.LastIndexByte(s.text[authority.start:authority.end], '@'); sign > 0 {
		host := authority.start + sign + 1
		s.userInfo(span{authority.start, host - 1}, host, urlPassword)
	}
}

// dataSourceName looks for the password of user:password@tcp(host), which Go's MySQL driver takes.
func (s *scanner) dataSourceName(at int) {
	s.userInfo(span{s.skipBack(at, userInfoChars), at}, at+len("@tcp("), connectionPassword)
}

func (s *scanner) userInfo(info span, hostStart int, r *rule) {
	user, password, paired := strings.Cut(s.str(info), ":")
	if !paired || password == "x-oauth-basic" {
		s.tokenAsUser(span{info.start, info.start + len(user)}, hostStart)
		return
	}
	afterPort := strings.TrimLeft(password, digitChars)
	if password == "" || afterPort != password && strings.HasPrefix(afterPort, "?") || strings.Contains(password, "]") {
		return // an @ in the query, or a regular expression
	}
	host := strings.ToLower(s.str(span{hostStart, s.skip(hostStart, nameChars)}))
	v := s.judge(setting{role: passwordRole, value: password, inUse: true})
	const samples vocabulary = " password pass passwd pwd secret token mypassword mypass userpassword dbpassword apikey api_key "
	switch remote := isRemote(host); {
	case v == harmless:
	case samples.has(strings.ToLower(password)) || !remote && (password == user || isDefault(password)):
		v = doubtful
	case !remote:
		v = min(v, likely)
	case looksChosen(password) && !isPlaceholder(password) && s.illustrative:
		v = likely
	case v == likely && looksChosen(password) && !s.throwaway:
		v = certain
	}
	s.add(hit{start: info.end - len(password), end: info.end, rule: r, verdict: v, name: user + " " + host})
}

// tokenAsUser reads https://TOKEN@host/repository.git. Elsewhere a lone user may be public, as in a Sentry DSN.
func (s *scanner) tokenAsUser(user span, hostStart int) {
	if strings.Contains(s.str(s.until(hostStart, settingEnds)), "git") && isRandom(s.str(user)) {
		s.report(user, urlPassword, setting{role: tokenRole, inUse: true})
	}
}

// userOption reads curl's -u user:password.
func (s *scanner) userOption(at int) {
	start := s.skip(s.skip(at, nameChars), blanks)
	pair := s.until(start+s.quoteAt(start), shellEnds)
	if user, _, paired := strings.Cut(s.str(pair), ":"); paired && strings.Contains(s.linePrefix(at), "curl ") {
		s.report(span{pair.start + len(user) + len(":"), pair.end}, nil, setting{role: passwordRole, name: words(user), inUse: true})
	}
}

// isRemote reports whether a host is neither this machine, a container beside it, nor reserved for examples.
func isRemote(host string) bool {
	const reserved vocabulary = " example localhost test invalid local docker your host hostname domain foo "
	return strings.Contains(host, ".") && !strings.HasPrefix(host, "127.") && host != "0.0.0.0" && !reserved.hasAny(words(host))
}

// looksChosen reports whether a password has the mix of one that was meant to guard something.
func looksChosen(password string) bool {
	return len(password) >= 8 && digits.count(password) > 0 && letters.count(password) > 0 &&
		(uppers.count(password) > 0 || !isWordy(strings.TrimRight(password, digitChars)))
}
