package manifest

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// gemLine is a name that a Gemfile.lock depends on.
type gemLine struct {
	name string
	// owner is the entry under which it stands, or -1 in the list of direct dependencies.
	owner int
}

func parseGemfileLock(text string) (*lockfile, error) {
	l := &lockfile{manager: bundler}
	var uses []gemLine
	byName, sections := map[string]int{}, map[string]bool{}
	sources := map[string]source{"GEM": registry, "PATH": local, "GIT": remote, "SVN": remote, "PLUGIN SOURCE": remote}
	section, number := "", 0
	for line := range strings.Lines(text) {
		number++
		content := strings.TrimSpace(line)
		name, detail, _ := strings.Cut(strings.TrimSuffix(content, "!"), " ")
		from, hasSpecs := sources[section]
		switch indent := len(line) - len(strings.TrimLeft(line, " ")); {
		case content == "":
		case indent == 0:
			section, sections[content] = content, true
		case hasSpecs && indent == 4:
			if !strings.HasSuffix(detail, ")") {
				l.lacksRest(number)
				continue
			}
			// A platform may follow the version.
			version, _, _ := strings.Cut(strings.Trim(detail, "()"), "-")
			byName[name] = l.addNamed(dependency{name: name, version: numbered(version), line: number, source: from}, Transitive)
		case hasSpecs && indent == 6 && len(l.entries) > 0:
			uses = append(uses, gemLine{name, len(l.entries) - 1})
		case section == "DEPENDENCIES":
			uses = append(uses, gemLine{name, -1})
		}
	}
	if !sections["DEPENDENCIES"] {
		l.lacks("the DEPENDENCIES section")
	}
	l.addGemUses(uses, byName)
	return l, nil
}

func (l *lockfile) addGemUses(uses []gemLine, byName map[string]int) {
	for _, use := range uses {
		switch to, found := byName[use.name]; {
		case !found:
			// Bundler itself, and gems for other platforms, are listed but not installed.
			l.addNamed(dependency{name: use.name, source: local}, Transitive)
		case use.owner < 0:
			l.markDirect(to, false)
		default:
			l.needOrUse(use.owner, to, false)
		}
	}
	// A gem has an entry for each platform, and byName holds only the last.
	for i, e := range l.entries {
		if last, found := byName[e.name]; found && last != i {
			l.need(last, i)
			l.entries[i].direct = l.entries[last].direct
		}
	}
}

var (
	gemCall = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^gem[ (]+["']([^"']+)["'](?:\s*,\s*["']=?\s*([^"']+)["'])?`)
	})
	gemOption = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\b(git|github|path|groups?)(?::|\s*=>)\s*(\[[^\]]*\]|%i\[[^\]]*\]|[^,]*)`)
	})
	rubyOpener = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(if|unless|case|begin|def|while)\b|\bdo(\s*\|[^|]*\|)?$`)
	})
)

// parseGemfile reads the literal calls of a Gemfile, and runs nothing.
func parseGemfile(text string) (*manifest, error) {
	m := &manifest{manager: bundler}
	blocks := []declared{{}} // what each open block implies for its gems
	number := 0
	for line := range strings.Lines(text) {
		number++
		line, _, _ = strings.Cut(" "+line, " #")
		line = strings.TrimSpace(line)
		word, rest, _ := strings.Cut(strings.Replace(line, "(", " ", 1), " ")
		d := blocks[len(blocks)-1]
		d.line = number
		switch {
		case word == "gem":
			m.declared = append(m.declared, gemDependency(d, line))
		case word == "gemspec" || word == "eval_gemfile":
			// They bring in gems that only the lockfile shows.
			m.delegates = true
		case word == "end" && len(blocks) > 1:
			blocks = blocks[:len(blocks)-1]
		case rubyOpener().MatchString(line):
			d.applyGemOption(word, strings.TrimSuffix(rest, "do"))
			d.conditional = d.conditional || slices.Contains([]string{"if", "unless", "case", "def"}, word)
			blocks = append(blocks, d)
		}
	}
	return m, nil
}

func gemDependency(d declared, line string) declared {
	if call := gemCall().FindStringSubmatch(line); call != nil && !strings.Contains(call[1], "#") {
		d.name, d.version = call[1], numbered(call[2])
	}
	for _, option := range gemOption().FindAllStringSubmatch(line, -1) {
		d.applyGemOption(option[1], option[2])
	}
	d.conditional = d.conditional || d.name == "" || strings.Contains(line, " if ") || strings.Contains(line, " unless ")
	return d
}

func (d *declared) applyGemOption(option, value string) {
	switch option {
	case "git", "github":
		d.source = remote
	case "path":
		d.source = local
	case "group", "groups":
		value, _, _ = strings.Cut(strings.TrimPrefix(value, "%i"), "optional")
		groups := strings.FieldsFunc(value, func(c rune) bool { return strings.ContainsRune(` ,:[]()"'`, c) })
		d.dev = areForDevelopment(groups)
	}
}
