package install

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"stile/internal/agent"
	"stile/internal/agent/splice"
	"stile/internal/guard"
)

const onWindows = runtime.GOOS == "windows"

// command is the line of shell that runs a hook. Where Stile may be absent,
// or a failure would stop the agent, the line answers in Stile's place.
func (s site) command(a agent.Agent, kind guard.Kind) string {
	run := agent.Quote(s.program()) + " hook " + a.Name
	if onWindows || !s.Project && !a.Hooks.FailsClosed {
		return run
	}
	fallback := `echo "$1"`
	if a.Hooks.RepliesByExit {
		fallback = `{ [ $? = 2 ] && exit 2; echo "$1"; }`
	}
	// As one simple command it means the same in any shell, whatever an agent adds to the line.
	return "sh -c " + agent.Quote(run+" || "+fallback) + " sh " + agent.Quote(a.Absent(kind))
}

func (s site) powerShellCommand(a agent.Agent) string {
	if s.Project {
		return fmt.Sprintf("if (Get-Command stile -ErrorAction Ignore) { stile hook %s; exit $LASTEXITCODE } else { [Console]::Error.WriteLine('Stile is not installed, so this code was not checked.') }", a.Name)
	}
	return fmt.Sprintf("& '%s' hook %s; exit $LASTEXITCODE", strings.ReplaceAll(s.program(), "'", "''"), a.Name)
}

// isOurs recognises the lines that command writes. A longer line of the user's that also runs Stile stays theirs.
func (s site) isOurs(a agent.Agent, line string) bool {
	run, wrapped := strings.CutPrefix(line, "sh -c '")
	if wrapped {
		run, _, _ = strings.Cut(strings.ReplaceAll(run, `'\''`, "'"), " || ")
	}
	word, found := strings.CutSuffix(run, " hook "+a.Name)
	program := strings.ReplaceAll(strings.Trim(word, `'"`), `'\''`, "'")
	return found && s.isStile(program) && (word == agent.Quote(program) || word == `"`+program+`"` || !strings.ContainsAny(word, " ;&|"))
}

func commandKey(a agent.Agent) string { return cmp.Or(a.Hooks.ShellKey, "command") }

// registration is one of Stile's hooks in a JSON file.
type registration struct {
	event, command string
	// hook leads to the hook, and whole to the largest value that holds nothing else.
	hook, whole splice.Path
}

func (s site) registrations(a agent.Agent, doc *splice.JSON) []registration {
	var found []registration
	for _, event := range doc.Steps(splice.Path{"hooks"}) {
		for _, i := range doc.Steps(splice.Path{"hooks", event}) {
			entry := splice.Path{"hooks", event, i}
			hooks := []splice.Path{entry}
			for _, j := range doc.Steps(entry.To("hooks")) {
				hooks = append(hooks, entry.To("hooks", j))
			}
			for _, hook := range hooks {
				r := registration{event: fmt.Sprint(event), hook: hook, whole: hook}
				if len(hooks) == 2 {
					r.whole = entry
				}
				if r.command, _ = doc.Get(hook.To(commandKey(a))).(string); s.isOurs(a, r.command) {
					found = append(found, r)
				}
			}
		}
	}
	return found
}

func (s site) hooks(a agent.Agent) []part {
	if a.Hooks.Layout == agent.Scripts {
		var parts []part
		for _, event := range a.Hooks.Events {
			parts = append(parts, s.script(a, event))
		}
		return parts
	}
	p := s.part(a.Title, hooksPart, a.Files(s.Scope).Hooks)
	p.add = func(text string) (string, error) {
		return editJSON(text, func(doc *splice.JSON) {
			if version := (splice.Path{"version"}); a.Hooks.Versioned && doc.Get(version) == nil {
				doc.Set(version, 1)
			}
			for _, event := range a.Hooks.Events {
				s.register(a, event, doc)
			}
		})
	}
	p.remove = func(text string) (string, error) {
		var paths []splice.Path
		for _, r := range s.registrations(a, splice.ParseJSON(text)) {
			paths = append(paths, r.whole)
		}
		return removeJSON(text, paths...)
	}
	return []part{p}
}

// register mends a hook where it is, since Codex keeps its trust in the hooks after it by their position.
func (s site) register(a agent.Agent, event agent.HookEvent, doc *splice.JSON) {
	commands := map[string]any{commandKey(a): s.command(a, event.Kind)}
	if key := a.Hooks.PowerShellKey; key != "" && (onWindows || s.Project) {
		commands[key] = s.powerShellCommand(a)
	}
	ours := slices.DeleteFunc(s.registrations(a, doc), func(r registration) bool { return r.event != event.Name })
	if len(ours) == 0 {
		entry := commands
		maps.Copy(entry, a.Hooks.Extras)
		if a.Hooks.Layout == agent.Grouped {
			entry = map[string]any{"hooks": []any{entry}}
		}
		if event.Matcher != "" {
			entry["matcher"] = event.Matcher
		}
		doc.Append(splice.Path{"hooks", event.Name}, entry)
		return
	}
	for _, repeat := range slices.Backward(ours[1:]) {
		doc.Delete(repeat.whole)
	}
	for _, key := range slices.Sorted(maps.Keys(commands)) {
		doc.Set(ours[0].hook.To(key), commands[key])
	}
}

const scriptMarker = "# Written by stile install, which replaces this file."

// script is a whole file. An agent takes one for each event, so Stile cannot add to the user's own.
func (s site) script(a agent.Agent, event agent.HookEvent) part {
	p := s.part(a.Title, hooksPart, filepath.Join(a.Files(s.Scope).Hooks, event.Name))
	content := "#!/bin/sh\n" + scriptMarker + "\nexec " + s.command(a, event.Kind) + "\n"
	if onWindows {
		p.path, content = p.path+".ps1", scriptMarker+"\n"+s.powerShellCommand(a)+"\n"
	}
	p.executable = true
	p.add = func(text string) (string, error) {
		switch {
		case text == "" || strings.Contains(text, scriptMarker):
			return content, nil
		case strings.Contains(text, " hook "+a.Name):
			return text, nil
		default:
			return "", fmt.Errorf("it is your own script, and %s runs only one; make it pass its input to `stile hook %s` and print the reply", a.Title, a.Name)
		}
	}
	p.remove = func(text string) (string, error) {
		if strings.Contains(text, scriptMarker) {
			return "", nil
		}
		return text, nil
	}
	return p
}
