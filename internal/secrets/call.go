package secrets

import "strings"

// soleArgument reads the argument of a setter, such as setPassword("...").
func (s *scanner) soleArgument(i int) binding {
	v := s.literal(i)
	if !v.found() {
		return binding{}
	}
	callee := s.str(span{s.skipBack(i-1, alnums), i - 1})
	setter := strings.HasPrefix(callee, "set") || strings.HasPrefix(callee, "with") || callee == "password" || callee == "clientSecret"
	return binding{span: v, loose: !setter || s.at(v.end+1) == ','}
}

// nextArgument reads what follows a quoted name in a call, as in getenv("NAME", "...") or define("NAME", "...").
func (s *scanner) nextArgument(name span, i int) binding {
	const (
		setters vocabulary = " define put set setenv putenv setdefault setProperty setConfig Set Setenv SetDefault setHeader Add add "
		getters vocabulary = " get fetch config env getenv getProperty getOrDefault getString GetValue "
	)
	open := s.skipBack(name.start-1, spaces) - 1
	if s.at(open) == '\\' {
		open--
	}
	if s.at(open) != '(' {
		return binding{}
	}
	v := s.defaultArgument(i)
	if !v.found() {
		return binding{}
	}
	if s.has(open-len("<string>"), "<string>") {
		open -= len("<string>")
	}
	callee := s.str(span{s.skipBack(open, nameChars), open})
	switch method := callee[strings.LastIndexByte(callee, '.')+1:]; {
	case s.at(name.end+1) == ')' && !s.has(open-len("Or(os.Getenv"), "Or(os.Getenv"):
		return binding{} // the call has ended, and the string belongs to a list around it
	case setters.has(method):
		return binding{span: v}
	case getters.has(method) || strings.Contains(strings.ToLower(callee), "env"):
		return binding{span: v, rule: fallbackSecret}
	default:
		return binding{span: v, loose: true}
	}
}

func (s *scanner) defaultArgument(i int) span {
	if i = s.skip(i, spaces); s.has(i, "default=") {
		i += len("default=")
	}
	return s.literal(i)
}

// lookUpDefault reads the default of a value at i that is declared, as by Field(default="...") or z.string().default("...").
func (s *scanner) lookUpDefault(i int) span {
	end := s.skip(i, declarationChars)
	switch {
	case s.at(end) == '=' && s.has(end-len("(default"), "(default"):
		return s.literal(end + 1)
	case s.has(end-len(".default("), ".default("):
		return s.literal(end)
	case s.at(end-1) == '(' && s.quoteAt(end) == 1 && strings.Contains(strings.ToLower(s.str(span{i, max(i, end)})), "env"):
		return s.defaultOfPlainName(s.quoted(end))
	default:
		return span{}
	}
}

// defaultOfPlainName reads the default of a variable whose own name does not say that it is a secret.
func (s *scanner) defaultOfPlainName(variable span) span {
	if r, _ := roleOf(s.str(variable)); !variable.found() || r > vagueRole || s.at(variable.end+1) != ',' {
		return span{}
	}
	return s.defaultArgument(variable.end + len(`",`))
}

var declarationChars = newCharset(alnumChars + "._()")

// call is a well-known function that takes a secret by position.
type call struct {
	opening  string
	argument int
	role     role
}

var calls = []call{
	{"jwt.sign(", 1, signingRole},
	{"jwt.verify(", 1, signingRole},
	{"jwt.encode(", 1, signingRole},
	{"jwt.decode(", 1, signingRole},
	{"JWT.encode(", 1, signingRole},
	{".SignedString(", 0, signingRole},
	{".signWith(", 1, signingRole},
	{"HMAC256(", 0, signingRole},
	{"createHmac(", 1, signingRole},
	{"hmac.new(", 0, signingRole},
	{"hmac.New(", 1, signingRole},
	{"createCipheriv(", 1, signingRole},
	{"SecretKeySpec(", 0, signingRole},
	{"Fernet(", 0, signingRole},
	{"cookieParser(", 0, signingRole},
	{"NewCookieStore(", 0, signingRole},
	{".login(", 1, passwordRole},
	{"BasicAuth(", 1, passwordRole},
	{"auth=(", 1, passwordRole},
	{"PlainAuth(", 2, passwordRole},
	{"DriverManager.getConnection(", 2, passwordRole},
}

func (s *scanner) call(c call, at int) {
	if i, found := s.argument(at+len(c.opening), c.argument); found && !s.inMessage(at) {
		s.report(s.literal(s.skip(i, spaces)), nil, setting{role: c.role, name: words(c.opening), inUse: true})
	}
}

// inMessage reports whether a call is only mentioned in a message. A notebook's code is all in strings.
func (s *scanner) inMessage(call int) bool {
	return s.openQuote(call) != 0 && !strings.HasPrefix(strings.TrimSpace(s.linePrefix(call)), `"`)
}

// argument returns where the nth argument starts, given where the first does.
func (s *scanner) argument(i, n int) (int, bool) {
	depth := 0
	for limit := min(i+maxLookBack, len(s.text)); n > 0 && i < limit && depth >= 0; i++ {
		switch c := s.text[i]; {
		case quotes[c]:
			if s.at(i+1) == c {
				i++
			} else if v := s.quoted(i); v.found() {
				i = v.end
			} else {
				return 0, false
			}
		case c == '(' || c == '[' || c == '{':
			depth++
		case c == ')' || c == ']' || c == '}':
			depth--
		case c == ',' && depth == 0:
			n--
		}
	}
	return i, n == 0
}

// identifiedBy reads the password of SQL's CREATE USER.
func (s *scanner) identifiedBy(at int) {
	if i := at + len("identified by "); s.at(i) == '\'' && s.inUserStatement(at) {
		s.report(s.quoted(i), nil, setting{role: passwordRole, name: []string{"identified", "by"}, inUse: true})
	}
}

func (s *scanner) inUserStatement(i int) bool {
	const verbs vocabulary = " create alter grant "
	return verbs.hasAny(words(s.linePrefix(i)))
}
