package secrets

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// isReference reports whether a value stands for another: a variable, a template, a path or ciphertext.
func isReference(value string) bool {
	const (
		templates vocabulary = " ${ {{ $( #{ <% %( <? :// */ /* ENC( ENC[ arn: vault: ----- "
		formats   vocabulary = " %s %v %d %q {} {0} \\n "
	)
	// A long string of random symbols holds such pairs by chance.
	if strings.HasPrefix(value, "^") && strings.HasSuffix(value, "$") || strings.Contains(value, "A-Z") || strings.Contains(value, "0-9]") {
		return true // a regular expression
	}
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
		oneCase := uppers.count(value) == 0 || lowers.count(value) == 0
		return nameChars.covers(strings.NewReplacer("$", "", ":", "").Replace(value)) && (oneCase || digits.count(value) == 0)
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

// isAppPassword recognises Google's form: four groups of four letters.
func isAppPassword(value string) bool {
	const length, groups = 19, 4
	return len(value) == length && lowers.count(value) == groups*groups && value[4] == ' ' && value[9] == ' ' && value[14] == ' ' && !isMadeUp(value) && !isWordy(value)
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
		"secretstr bytes never always missing n/a pwd secrets passwords passed ok green x-oauth-basic "
	parts := words(v.value)
	joined, name := strings.Join(parts, ""), strings.Join(v.name, "")
	switch {
	case notValues.has(strings.ToLower(v.value)):
		return true
	case strings.Contains(v.value, "_") && v.value == strings.ToUpper(v.value) && isWordy(v.value):
		return true
	case digits.count(v.value) > 0 && !strings.ContainsAny(v.value, "./|") || v.fallback:
		return false
	case strings.ContainsAny(v.value, "./:|[(,=<") && isWordy(v.value) && !isCapitalisedWithDigits(v.value) || v.value[0] == '-' || v.value[0] == '#':
		return true
	case v.role == signingRole && joined == "secret":
		return len(v.name) == 1 && !v.inUse
	case joined != "" && strings.HasSuffix(name, joined):
		return true
	case v.role == signingRole:
		const objects vocabulary = " tls cert certs credentials creds password "
		return len(parts) > 1 && objects.has(parts[len(parts)-1]) // the name of a Kubernetes secret, or of one of its keys
	}
	return len(parts) > 1 && (slices.Contains(parts, "password") || slices.Contains(parts, "pwd")) && nameChars.covers(v.value) && !slices.Contains(parts, "secret")
}

// isCapitalisedWithDigits tells `Summer.Rain.2024` from a qualified name.
func isCapitalisedWithDigits(value string) bool {
	return uppers[value[0]] && digits.spanBack([]byte(value), 2) == 2
}

// isPlaceholder reports whether a value asks to be replaced.
func isPlaceholder(value string) bool {
	const (
		anywhere vocabulary = " your example placeholder changeme changethis changeit replace redacted dummy sample xxx *** ... "
		whole    vocabulary = " change insert enter here todo tbd fixme fake mock test testing unused notset put fill foo bar not "
	)
	repeats := strings.Count(value, value[:1]) == len(value)
	mixed := uppers.count(value) > 0 && digits.count(value) > 0 && !nameChars.covers(value)
	return repeats || anywhere.within(strings.ToLower(value)) || !mixed && whole.hasAny(words(value)) || len(value) >= 12 && isPatterned(value) ||
		strings.HasPrefix(value, "__") || strings.HasSuffix(value, "-") || strings.HasSuffix(value, "_")
}

// isStopgap recognises a working key that its author meant to replace, as in "dev-key-change-in-production".
func isStopgap(value string) bool {
	parts := words(value)
	return slices.Contains(parts, "production") && !slices.Contains(parts, "your")
}

// isLabel reports whether a value is one capitalised word, as a form's label is in any language.
func isLabel(v setting) bool {
	first, size := utf8.DecodeRuneInString(v.value)
	return !v.inUse && !v.fallback && !passOwners.hasAny(v.name) && unicode.IsUpper(first) && !strings.ContainsFunc(v.value[size:], func(r rune) bool { return !unicode.IsLower(r) })
}

// isDefault reports whether a password is of the kind that a local container is started with.
func isDefault(value string) bool {
	return lowers.count(value)+strings.Count(value, "_")+strings.Count(value, "-") == len(value)
}
