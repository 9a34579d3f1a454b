package manifest

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// requirement is a line of a requirements file.
type requirement struct {
	declared
	// via is what pip-compile or uv says brought it in.
	via []string
}

type include struct {
	target     string
	line       int
	constrains bool
}

// requirementsFile is a list for pip.
type requirementsFile struct {
	requirements []requirement
	includes     []include
	// compiled marks a file that a tool wrote, with every transitive dependency.
	compiled bool
	manager  Manager
}

// PythonName normalises the name of a Python package as PEP 503 says.
func PythonName(name string) string {
	parts := strings.FieldsFunc(strings.ToLower(name), func(c rune) bool { return c == '-' || c == '_' || c == '.' })
	return strings.Join(parts, "-")
}

// pythonPin returns the one version that a list of specifiers allows, or "".
func pythonPin(specifiers string) string {
	for specifier := range strings.SplitSeq(specifiers, ",") {
		if version, found := strings.CutPrefix(strings.Trim(specifier, " \t()"), "=="); found {
			return numbered(strings.TrimPrefix(strings.TrimLeft(version, "= \t"), "v"))
		}
	}
	return ""
}

// pythonSource classifies a path or URL.
func pythonSource(location string) source {
	if isArchive(location) || strings.Contains(location, "://") && !strings.HasPrefix(location, "file:") || strings.HasPrefix(location, "git") {
		return remote
	}
	return local
}

// pythonDependency reads a PEP 508 requirement, or a path or URL. It has no name if it is neither.
func pythonDependency(text string, line int) dependency {
	text, _, _ = strings.Cut(text, ";")
	text = strings.TrimSpace(text)
	end := 0
	for end < len(text) && consistsOf(text[end:end+1], "._-") {
		end++
	}
	d := dependency{name: PythonName(text[:end]), line: line}
	rest := strings.TrimSpace(text[end:])
	if strings.HasPrefix(rest, "[") {
		_, rest, _ = strings.Cut(rest, "]")
		rest = strings.TrimSpace(rest)
	}
	switch {
	case strings.HasPrefix(rest, "@"):
		d.source = pythonSource(strings.TrimSpace(rest[1:]))
	case isPath(text) || isArchive(text) || strings.ContainsAny(rest, `/\`) && !strings.Contains(text, " "):
		_, egg, _ := strings.Cut(text, "#egg=")
		d.name, _, _ = strings.Cut(egg, "&")
		d.source = pythonSource(text)
	case rest == "" || strings.ContainsAny(rest[:1], "=<>!~("):
		d.version = pythonPin(rest)
	default:
		d.name = ""
	}
	return d
}

func parseRequirements(text string) (*requirementsFile, error) {
	f := &requirementsFile{manager: pip}
	var logical strings.Builder
	number, start, inVia := 0, 0, false
	for line := range strings.Lines(text + "\n\n") {
		if number++; logical.Len() == 0 {
			start = number
		}
		code, comment, _ := strings.Cut(" "+strings.ReplaceAll(line, "\t", " "), " #")
		code, continues := strings.CutSuffix(strings.TrimSpace(code), `\`)
		if logical.WriteString(code); continues {
			continue
		}
		if logical.Len() > 0 {
			f.addLine(logical.String(), start)
			logical.Reset()
			inVia = false
		}
		inVia = f.addComment(comment, inVia)
	}
	return f, nil
}

func (f *requirementsFile) addLine(text string, line int) {
	text, options, _ := strings.Cut(text, " --")
	f.compiled = f.compiled || strings.Contains(options, "hash")
	if target, found := optionValue(text, "-r", "--requirement"); found {
		f.includes = append(f.includes, include{target, line, false})
	} else if target, found := optionValue(text, "-c", "--constraint"); found {
		f.includes = append(f.includes, include{target, line, true})
	} else if target, found := optionValue(text, "-e", "--editable"); found {
		d := pythonDependency(target, line)
		d.source = max(d.source, local)
		f.requirements = append(f.requirements, requirement{declared: declared{dependency: d}})
	} else if !strings.HasPrefix(text, "-") {
		f.requirements = append(f.requirements, requirement{declared: declared{dependency: pythonDependency(text, line)}})
	}
}

func optionValue(text string, spellings ...string) (string, bool) {
	for _, spelling := range spellings {
		if value, found := strings.CutPrefix(text, spelling); found {
			return strings.Trim(value, `= "'`), true
		}
	}
	return "", false
}

// addComment reads the annotations of a compiled file, and returns whether a list after "via" goes on.
func (f *requirementsFile) addComment(comment string, inVia bool) bool {
	text := strings.TrimSpace(comment)
	if len(f.requirements) == 0 {
		if strings.HasPrefix(text, "uv export") {
			f.compiled, f.manager = true, uv
		} else if strings.Contains(text, "pip-compile") || strings.HasPrefix(text, "uv pip compile") {
			f.compiled, f.manager = true, pipCompile
		}
		return false
	}
	parents, starts := strings.CutPrefix(text+" ", "via ")
	if !starts && (!inVia || !strings.HasPrefix(comment, "  ")) {
		return false
	}
	last := &f.requirements[len(f.requirements)-1]
	for parent := range strings.SplitSeq(parents, ",") {
		if parent = strings.TrimSpace(parent); parent != "" {
			last.via = append(last.via, parent)
		}
	}
	return true
}

// directness takes a line that someone wrote as direct. In a compiled file the annotations tell:
// what has no entry of its own, such as "-r requirements.in", is the project.
func (f *requirementsFile) directness(r requirement, listed map[string]bool) Directness {
	switch {
	case slices.ContainsFunc(r.via, func(parent string) bool { return !listed[PythonName(parent)] && !strings.HasPrefix(parent, "-c") }):
		return Direct
	case len(r.via) > 0:
		return Transitive
	case f.compiled:
		return Unknown
	}
	return Direct
}

// mayBeIncluded reports whether a name is one that an included requirements file may have.
// The limit lets Affected tell, without reading anything, which changes matter.
func mayBeIncluded(file string) bool {
	return slices.Contains([]string{".txt", ".in", ".pip", ".lock", ".reqs"}, path.Ext(nameOf(file))) ||
		strings.Contains(strings.ToLower(file), "requirements") || strings.Contains(nameOf(file), "constraints")
}

// isForDevelopment reports whether a word of a name, such as that of a file or group, says so.
func isForDevelopment(name string) bool {
	return slices.ContainsFunc(strings.Split(PythonName(name), "-"), func(word string) bool {
		return slices.Contains([]string{"dev", "develop", "development", "test", "tests", "testing", "lint", "doc", "docs", "ci"}, word)
	})
}

func areForDevelopment(groups []string) bool {
	return len(groups) > 0 && !slices.ContainsFunc(groups, func(group string) bool { return !isForDevelopment(group) })
}

// pins holds the versions that the requirements files of each folder fix.
type pins struct {
	// pinned is keyed by folder and name, and compiled holds the versions that a tool wrote there.
	pinned   map[[2]string]bool
	compiled map[[2]string]string
}

func newPins() pins { return pins{map[[2]string]bool{}, map[[2]string]string{}} }

func (p pins) add(dir string, f *requirementsFile) {
	for _, r := range f.requirements {
		if key := [2]string{dir, r.name}; r.version != "" {
			if p.pinned[key] = true; f.compiled {
				p.compiled[key] = r.version
			}
		}
	}
}

// settles reports whether a range in a file is pinned beside it.
func (p pins) settles(file string, d declared) bool {
	return d.version == "" && d.source == registry && p.pinned[[2]string{path.Dir(file), d.name}]
}

// compiledFrom reports whether a compiled file beside a manifest serves as its lockfile for d.
func (p pins) compiledFrom(file string, d declared) bool {
	version, found := p.compiled[[2]string{path.Dir(file), d.name}]
	return found && sameVersion(version, cmp.Or(d.version, version))
}
