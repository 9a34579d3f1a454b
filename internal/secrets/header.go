package secrets

var headerPunctuation = newCharset(" :=,]\"'`\\")

// header reads the scheme and credential that follow the name Authorization, and says whether a scheme does.
func (s *scanner) header(nameEnd int) bool {
	const schemes vocabulary = " Token token bearer Bot ApiKey Api-Key SSWS OAuth "
	start := s.skip(nameEnd, headerPunctuation)
	scheme := span{start, s.skip(start, nameChars)}
	if s.at(scheme.end) != ' ' {
		return false
	}
	if schemes.has(s.str(scheme)) {
		s.bearer(start)
		return true
	}
	return s.has(start, "Bearer ") || s.has(start, "Basic ") // these are anchors themselves
}

// credential returns the token after the scheme at the given offset.
func (s *scanner) credential(scheme int) span {
	start := s.skip(scheme, nameChars) + len(" ")
	return span{start, start + tokenChars.span(s.text[start:], maxValue)}
}

func (s *scanner) bearer(at int) {
	const minLength = 12
	if v := s.credential(at); v.end-v.start >= minLength && (digits.count(s.str(v)) > 0 || isRandom(s.str(v))) {
		s.report(v, authorization, setting{role: tokenRole, name: []string{"bearer"}, inUse: true})
	}
}

func (s *scanner) basic(at int) {
	v := s.credential(at)
	s.add(hit{start: v.start, end: v.end, rule: authorization, verdict: s.judgeBasic(s.str(v)), name: "basic"})
}
