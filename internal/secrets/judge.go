package secrets

import (
	"encoding/base64"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// setting is a value and what is known of its use.
type setting struct {
	role role
	// name is in lower-case words.
	name  []string
	value string
	// fallback marks a value that is used when the real one is missing.
	fallback bool
	// inUse marks a value whose place proves it a credential, such as a URL's password.
	inUse bool
}

// isIssued reports whether a service chooses the value, so that a real one is never a mere word.
func (v setting) isIssued() bool {
	return v.role == tokenRole || v.role == signingRole && slices.Contains(v.name, "client")
}

const (
	// minCertain is the shortest random value that is plainly a secret.
	minCertain  = 20
	minPassword = 3
)

func (s *scanner) judge(v setting) verdict {
	switch {
	case len(v.value) < minPassword || isReference(v.value):
		return harmless
	case v.role == vagueRole && slices.Contains(v.name, "auth") && s.judgeBasic(v.value) != harmless:
		return min(s.judgeBasic(v.value), likely)
	case isRandom(v.value) && !isEscaped(v.value):
		return s.judgeRandom(v)
	case v.role == vagueRole:
		return harmless
	case isText(v):
		return judgeText(v)
	case isHash(v.value) || isVersion(v.value) || !v.inUse && namesSomething(v):
		return harmless
	case s.illustrative:
		return doubtful
	case v.fallback && v.role == signingRole && !v.isIssued():
		return likely // even "change-me" signs real tokens
	case isPlaceholder(v.value) || isLabel(v) || s.compose && isDefault(v.value):
		return doubtful
	case v.isIssued() && (len(v.value) < 8 || digits.count(v.value) == 0 && !v.fallback):
		return doubtful
	default:
		return likely
	}
}

func (s *scanner) judgeRandom(v setting) verdict {
	const publicPrefixes vocabulary = " pk_live_ pk_test_ sb_publishable_ pk.eyJ phc_ pk-lf- ssh-rsa ssh-ed25519 pubkey- MIIBIjAN MFkwEwYH MIGfMA0G "
	const addressLength = 42
	switch {
	case publicPrefixes.within(v.value) || isHash(v.value) || strings.HasPrefix(v.value, "0x") && len(v.value) == addressLength:
		return harmless
	case isMadeUp(v.value):
		return doubtful
	case v.role == vagueRole && len(v.value) < minCertain:
		return doubtful
	case slices.Equal(v.name, []string{"key"}) && (s.illustrative || min(uppers.count(v.value), lowers.count(v.value)) == 0):
		return doubtful // in one letter case, it is more often a digest or a UUID
	case v.role == vagueRole || len(v.value) < minCertain || s.illustrative || s.throwaway || s.dialect == markup,
		slices.Contains(v.name, "encrypted") || slices.Contains(v.name, "test"),
		v.role == tokenRole && slices.Contains(v.name, "client"):
		return likely
	default:
		return certain
	}
}

// judgeBasic judges the base64 form of user:password.
func (s *scanner) judgeBasic(encoded string) verdict {
	decoded, err := base64.StdEncoding.DecodeString(encoded)
	_, password, found := strings.Cut(string(decoded), ":")
	if err != nil || !found || !utf8.Valid(decoded) || documented.within(encoded) {
		return harmless
	}
	return s.judge(setting{role: passwordRole, value: password, inUse: true})
}

// isReference reports whether a value stands for another: a variable, a template, a path or ciphertext.
func isReference(value string) bool {
	const (
		templates vocabulary = " ${ {{ $( #{ <% %( <? :// */ /* ENC( ENC[ arn: vault: ----- "
		formats   vocabulary = " %s %v %d %q {} {0} \\n "
	)
	// A long string of random symbols holds such pairs by chance.
	if isSymbolSoup(value) {
		return strings.Contains(value, "*/") || strings.Contains(value, "://")
	}
	first, last := value[0], value[len(value)-1]
	switch {
	case templates.within(value) || formats.within(value):
		return true
	case strings.IndexByte("{[(<", first) >= 0 && strings.IndexByte("}])>", last) >= 0, first == last && (first == '%' || first == '@'):
		return true
	case strings.Contains(value, "{") && strings.Contains(value, "}"):
		return true
	case first == '$':
		return nameChars.covers(strings.NewReplacer("$", "", ":", "").Replace(value))
	case first == '/' || first == '.' || first == '~' || first == '^' || first == '\\':
		return !isRandom(value)
	}
	const fileTypes vocabulary = " pem key json txt p12 pfx jks crt pub gpg html yml yaml env js ts py png svg "
	dot := strings.LastIndexByte(value, '.')
	return dot > 0 && fileTypes.has(value[dot+1:])
}

func isHash(value string) bool {
	const schemes vocabulary = " $2a$ $2b$ $2y$ $argon2 $pbkdf2 $scrypt $apr1$ $1$ $5$ $6$ $y$ pbkdf2_ pbkdf2: scrypt: {SHA} {SSHA} " +
		"{bcrypt} sha1- sha256- sha384- sha512- sha256: sha256$ SHA256: SCRAM-SHA "
	return schemes.within(value[:min(len(value), 10)])
}

// isText reports whether a value is a message. A few lower-case words may be a signing phrase.
func isText(v setting) bool {
	gaps := strings.Count(v.value, " ")
	if gaps > 0 && (v.role != signingRole && !slices.Contains(v.name, "passphrase") || gaps > 4 || lowers.count(v.value)+gaps < len(v.value)) {
		return true
	}
	foreign := utf8.RuneCountInString(v.value) < len(v.value) || strings.Contains(v.value, `\u`)
	return foreign && digits.count(v.value) == 0 || isEscaped(v.value) || alnums.count(v.value) == 0
}

// isEscaped recognises text in another script, and C strings.
func isEscaped(value string) bool {
	return strings.HasPrefix(value, `\u`) || strings.HasPrefix(value, `\U`) || strings.HasSuffix(value, `\x00`)
}

// judgeText masks a few words that may be a passphrase, but not a message about one.
func judgeText(v setting) verdict {
	const subjects vocabulary = " password secret token key "
	if v.role >= signingRole && strings.Count(v.value, " ") < 8 && letters.count(v.value)*2 > len(v.value) && !subjects.hasAny(words(v.value)) {
		return doubtful
	}
	return harmless
}

// isVersion recognises what a manifest says of a package whose name ends in a keyword.
func isVersion(value string) bool {
	release, _, _ := strings.Cut(strings.TrimLeft(value, "<>=v"), "-")
	dots := strings.Count(release, ".")
	return dots > 0 && digits.count(release)+dots == len(release)
}

// namesSomething reports whether a value is an identifier: of a field, a variable, a message or a type.
func namesSomething(v setting) bool {
	const notValues vocabulary = " true false null nil none undefined yes no off on string str text varchar number int boolean bool object any " +
		"required optional hidden auto inherit include omit bearer basic empty unset disabled enabled write read env prompt unknown " +
		"secretstr bytes never always "
	parts := words(v.value)
	joined, name := strings.Join(parts, ""), strings.Join(v.name, "")
	switch {
	case notValues.has(strings.ToLower(v.value)):
		return true
	case strings.Contains(v.value, "_") && v.value == strings.ToUpper(v.value) && isWordy(v.value):
		return true
	case digits.count(v.value) > 0 && !strings.ContainsAny(v.value, "./|") || v.fallback:
		return false
	case strings.ContainsAny(v.value, "./:|[(,=<") && isWordy(v.value) || v.value[0] == '-' || v.value[0] == '#':
		return true
	case v.role == signingRole && joined == "secret":
		return len(v.name) == 1 && !v.inUse
	case joined != "" && strings.HasSuffix(name, joined):
		return true
	case v.role == signingRole:
		return len(v.name) > 1 && joined == name
	}
	return len(parts) > 1 && slices.Contains(parts, "password") && nameChars.covers(v.value) && !slices.Contains(parts, "secret")
}

// isPlaceholder reports whether a value asks to be replaced.
func isPlaceholder(value string) bool {
	const (
		anywhere vocabulary = " your example placeholder changeme changethis changeit replace redacted dummy sample xxx *** ... "
		whole    vocabulary = " change insert enter here todo tbd fixme fake mock test testing unused notset put fill foo bar "
	)
	repeats := strings.Count(value, value[:1]) == len(value)
	return repeats || anywhere.within(strings.ToLower(value)) || whole.hasAny(words(value)) || len(value) >= 12 && isPatterned(value) ||
		strings.HasPrefix(value, "__") || strings.HasSuffix(value, "-") || strings.HasSuffix(value, "_")
}

// isLabel reports whether a value is one capitalised word, as a form's label is in any language.
func isLabel(v setting) bool {
	first, size := utf8.DecodeRuneInString(v.value)
	return !v.inUse && !v.fallback && unicode.IsUpper(first) && !strings.ContainsFunc(v.value[size:], func(r rune) bool { return !unicode.IsLower(r) })
}

// isDefault reports whether a password is of the kind that a local container is started with.
func isDefault(value string) bool {
	return lowers.count(value)+strings.Count(value, "_")+strings.Count(value, "-") == len(value)
}
