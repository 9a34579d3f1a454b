package secrets

import (
	"bytes"
	"strings"
)

// binding is a value that the syntax around a name gives to it.
type binding struct {
	span
	// rule is set where the syntax decides it.
	rule *rule
	// loose marks syntax that seldom binds a secret, so that only a random value is believed.
	loose bool
}

// assignment looks for the value of the name that holds a keyword. Most names have none,
// so the syntax is read before the name is.
func (s *scanner) assignment(keyword int) {
	if keyword < s.nameEnd {
		return
	}
	s.nameEnd = s.skip(keyword, nameChars)
	name := span{s.skipBack(keyword, nameChars), s.nameEnd}
	if s.at(name.start-1) == '\\' { // the n of an escaped line end
		name.start = min(name.start+1, keyword)
	}
	if s.hasFolded(keyword, "authorization") && s.header(name.end) {
		return
	}
	b := s.bind(name)
	if b.end-b.start < minPassword {
		return
	}
	text := s.str(name)
	if s.at(name.end) == '(' {
		text = strings.TrimPrefix(strings.TrimPrefix(text[strings.LastIndexByte(text, '.')+1:], "set"), "with")
	}
	r, parts := roleOf(text)
	if r == noRole {
		return
	}
	if b.loose {
		r = vagueRole
	}
	s.report(b.span, b.rule, setting{role: r, name: parts, fallback: b.rule == fallbackSecret, inUse: b.rule == connectionPassword})
}

// report judges a value. Without a rule, its role chooses one.
func (s *scanner) report(value span, r *rule, v setting) {
	if !value.found() || s.holdsCode(value) {
		return
	}
	v.value = s.str(value)
	h := hit{start: value.start, end: value.end, rule: r, verdict: s.judge(v), name: strings.Join(v.name, " ")}
	if h.verdict >= likely && isRandom(v.value) {
		if named := namedFormat(v.name, s.text[value.start:value.end]); named != nil {
			h.rule, h.verdict = named, certain
		}
	}
	if h.verdict >= likely && v.role == tokenRole && h.rule == nil && s.inSearchWidget(value) {
		h.verdict = doubtful
	}
	if h.verdict == likely && !isRandom(v.value) && s.inDocComment(value.start) {
		h.verdict = doubtful
	}
	if h.rule == nil {
		h.rule = v.role.rule()
	}
	s.add(h)
}

// inSearchWidget recognises the settings of Algolia's DocSearch, whose key is sent to every visitor.
func (s *scanner) inSearchWidget(value span) bool {
	nearby := s.around(value.start, maxLookBack)
	return strings.Contains(nearby, "indexname") && strings.Contains(nearby, "appid")
}

func (r role) rule() *rule {
	switch r {
	case passwordRole:
		return literalPassword
	case signingRole:
		return literalKey
	default:
		return literalToken
	}
}

func (s *scanner) bind(name span) binding {
	before, after := s.at(name.start-1), s.at(name.end)
	switch {
	case s.has(name.start-2, "${") && after == ':':
		return s.expansionDefault(name.end + 1)
	case before == '<' && (after == '>' || after == ' '):
		return binding{span: s.elementText(name.end)}
	case before == '>' && s.has(name.end, "</key>"):
		return binding{span: s.plistString(name.end + len("</key>"))}
	case s.dialect == markup && after == '=' && (before == ':' || before == '@' || s.has(name.start, "v-")):
		return binding{} // an attribute that holds an expression
	case s.has(name.start-len("checksum/"), "checksum/"):
		return binding{} // Helm's annotation, which holds a digest
	case after == '"' && s.at(name.end+1) == '>' && s.has(name.start-len(`<string name="`), "<string name="):
		return binding{span: s.elementText(name.end), loose: true} // an Android resource
	case after == '(':
		return s.soleArgument(name.end + 1)
	}
	i, quoted := name.end, false
	if width := s.quoteAt(i); width > 0 {
		if !quotes[before] && before != ':' && before != '/' {
			return binding{} // the last word of a string
		}
		i, quoted = i+width, true
	}
	if c := s.at(i); c == ']' || c == ')' {
		i++
	}
	if next := s.skip(i, spaces); s.has(next, "||") || s.has(next, "??") {
		i = next
	}
	i = s.skip(i, blanks)
	if b := s.operator(name, i, quoted); b.found() {
		return b
	}
	if b := s.labelled(name, i); b.found() {
		return b
	}
	if quoted && s.at(i) == ',' {
		return s.nextArgument(name, i+1)
	}
	if !quoted && i > name.end {
		return binding{span: s.directive(name, i)}
	}
	return binding{}
}

// operator reads the value after the operator at i.
func (s *scanner) operator(name span, i int, quotedName bool) binding {
	if strings.IndexByte("=:|?!o.s", s.at(i)) < 0 {
		return binding{}
	}
	for _, op := range [...]string{"||=", "||", "??=", "??", "?:", "or ", ".orElse(", ".unwrap_or("} {
		if s.has(i, op) {
			return binding{span: s.literal(s.skip(i+len(op), spaces)), rule: fallbackSecret}
		}
	}
	for _, op := range [...]string{"===", "!==", "==", "!="} {
		if s.has(i, op) {
			typeTest := strings.HasSuffix(s.str(span{max(name.start-len("typeof "), 0), name.start}), "typeof ")
			return binding{span: s.literal(s.skip(i+len(op), blanks)), loose: typeTest}
		}
	}
	for _, op := range [...]string{":=", "=>", "?=", "=", ":", "string ="} {
		if s.has(i, op) {
			return s.assigned(name, i, i+len(op), quotedName)
		}
	}
	return binding{}
}

var typeChars = newCharset(alnumChars + " []|&?.")

// assigned reads the value that follows an operator from op to i.
func (s *scanner) assigned(name span, op, i int, quotedName bool) binding {
	start := s.skip(i, blanks)
	if s.needsQuotes() {
		start = s.skip(i, spaces)
	}
	if v := s.literal(start); v.found() {
		if s.at(op) == ':' && s.at(s.skipBack(name.start-1, blanks)-1) == '?' || s.at(op) == ':' && s.has(name.start-len("case \""), "case ") {
			return binding{} // a branch, not a field
		}
		if !quotedName && s.needsQuotes() && s.closesString(name, start) {
			return binding{}
		}
		return binding{span: v}
	}
	if s.at(start) == '[' && s.at(name.end-1)|' ' == 's' { // the first of a list of keys
		return binding{span: s.quoted(s.skip(start+1, spaces)), loose: true}
	}
	if s.at(op) == '=' && start == i && s.inConnectionString(name) {
		return binding{span: s.until(start, fieldEnds), rule: connectionPassword}
	}
	if !s.needsQuotes() {
		if s.at(op) == ':' && start == i && s.at(op+1) != '=' {
			return binding{span: s.bare(start), loose: true}
		}
		return binding{span: s.bare(start)}
	}
	if end := s.skip(start, typeChars); s.at(op) == ':' && s.at(end) == '=' && start == s.skip(i, blanks) { // a type annotation
		start = s.skip(end+1, blanks)
		if v := s.literal(start); v.found() {
			return binding{span: v}
		}
	}
	if v := s.lookUpDefault(start); v.found() {
		return binding{span: v, rule: fallbackSecret}
	}
	return s.embedded(name, start)
}

// closesString reports whether the quote at i ends the string that holds the name, as in "password: ".
func (s *scanner) closesString(name span, i int) bool {
	return quotes[s.at(i)] && s.openQuote(name.start) == s.at(i)
}

// embedded reads an unquoted value inside a string or a comment of source code, as in "?api_key=..." or "PGPASSWORD=... psql".
func (s *scanner) embedded(name span, i int) binding {
	v := span{i, i + tokenChars.span(s.text[min(i, len(s.text)):], maxValue)}
	if !v.found() || !fieldEnds[s.at(v.end)] {
		return binding{}
	}
	inCommand := i == name.end+len("=") && s.hasFolded(name.end-len("password"), "password=") && looksChosen(s.str(v))
	if !inCommand && (v.end-v.start < minCertain || !isRandom(s.str(v))) {
		return binding{}
	}
	line := strings.TrimSpace(s.linePrefix(name.start))
	if s.openQuote(name.start) == 0 && !strings.HasPrefix(line, "//") && !strings.HasPrefix(line, "#") {
		return binding{}
	}
	return binding{span: v}
}

func (s *scanner) inConnectionString(name span) bool {
	const hosts vocabulary = " server= host= source= jdbc: dsn= uid= database= dbname= endpoint= :6379, :6380, "
	if strings.IndexByte(";&?, \"'", s.at(name.start-1)) < 0 || !s.hasFolded(name.start, "p") {
		return false
	}
	line := s.linePrefix(name.start)
	line = line[strings.LastIndexAny(line, "\"'`")+1:] + s.str(s.until(name.end, stringEnds))
	return hosts.within(strings.ToLower(line)) && (!s.needsQuotes() || s.openQuote(name.start) != 0)
}

// expansionDefault reads the rest of ${NAME:-default}, or of Spring's ${name:default}.
func (s *scanner) expansionDefault(i int) binding {
	switch s.at(i) {
	case '-', '=':
		i++
	case '?', '+':
		return binding{}
	}
	if v := s.until(i, braceEnds); s.at(v.end) == '}' && (!s.needsQuotes() || nameChars.covers(s.str(v))) {
		return binding{span: v, rule: fallbackSecret}
	}
	return binding{}
}

// elementText reads the text of the XML element whose name ends at i.
func (s *scanner) elementText(i int) span {
	length := bytes.IndexByte(s.text[i:min(i+maxGap, len(s.text))], '>')
	if v := s.until(i+length+1, elementEnds); length >= 0 && s.has(v.end, "</") && s.dialect == settings {
		return v
	}
	return span{}
}

func (s *scanner) plistString(i int) span {
	if i = s.skip(i, spaces); s.has(i, "<string>") {
		return s.elementText(i)
	}
	return span{}
}

// labelled reads the value of a pair such as name="password" value="...", in XML, JSON, Kubernetes or Terraform.
func (s *scanner) labelled(name span, i int) binding {
	if c := s.at(i); c == ',' || c == '{' {
		i++
	}
	i = s.skip(i, spaces)
	i += s.quoteAt(i)
	label := span{i, s.skip(i, letters)}
	isValue := s.has(i, "value") && label.end == i+len("value")
	if !isValue && !s.has(name.start-len(`variable "`), "variable ") {
		return binding{}
	}
	if !isValue {
		block, _, _ := bytes.Cut(s.text[i:min(i+maxLookBack, len(s.text))], []byte("}"))
		at := bytes.Index(block, []byte("default "))
		if equals := s.skip(i+at+len("default"), blanks); at >= 0 && s.at(equals) == '=' {
			return binding{span: s.quoted(s.skip(equals+1, blanks)), rule: fallbackSecret}
		}
		return binding{}
	}
	const labels vocabulary = " name key "
	owner := words(s.str(span{max(name.start-len(`"name": "`), 0), name.start}))
	op := s.skip(label.end+s.quoteAt(label.end), blanks)
	if c := s.at(op); c != '=' && c != ':' || !labels.hasAny(owner) {
		return binding{}
	}
	return s.assigned(label, op, op+1, true)
}

// directive reads a value that only a space parts from its name: ENV in a Dockerfile, an option, SQL's PASSWORD.
func (s *scanner) directive(name span, i int) span {
	if s.needsQuotes() && s.at(i) != '\'' {
		return span{}
	}
	switch line := strings.TrimSpace(s.linePrefix(name.start)); {
	case s.hasFolded(name.start, "password '"):
		if s.inUserStatement(name.start) {
			return s.quoted(i)
		}
		if s.needsQuotes() || line != "" {
			return span{}
		}
	case s.needsQuotes():
		return span{}
	case line == "ENV" || s.has(name.start, "--") && s.at(i) != '-':
	case line != "" || s.dialect != settings || !lowers[s.at(name.start)]:
		return span{}
	}
	if v := s.quoted(i); v.found() {
		return v
	}
	return s.bare(i)
}
