package install

import (
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"stile/internal/agent"
	"stile/internal/agent/splice"
)

const serverName = "stile"

var errForeignServer = errors.New(`it has an MCP server named "stile" that does not run Stile`)

// serverEntry returns the settings of the server that has Stile's name, or nil.
func serverEntry(path, key, text string) (map[string]any, error) {
	if isTOML(path) {
		return splice.Table{key, serverName}.Get(text)
	}
	doc := splice.ParseJSON(text)
	entry, _ := doc.Get(splice.Path{key, serverName}).(map[string]any)
	_, err := doc.Text()
	return entry, err
}

func isTOML(path string) bool { return filepath.Ext(path) == ".toml" }

func (s site) runsStile(entry map[string]any) bool {
	command, _ := entry["command"].(string)
	args, _ := entry["args"].([]any)
	return s.isStile(command) && len(args) > 0 && args[0] == "mcp"
}

// server registers the MCP server. In an entry that is there already, only the command is Stile's to change.
func (s site) server(a agent.Agent, path string) part {
	files := a.Files(s.Scope)
	table, place := splice.Table{files.ServersKey, serverName}, splice.Path{files.ServersKey, serverName}
	fresh := map[string]any{"command": s.program(), "args": []string{"mcp"}}
	maps.Copy(fresh, files.ServerExtras)

	p := s.part(a.Title, serverPart, path)
	p.add = func(text string) (string, error) {
		switch entry, err := serverEntry(path, files.ServersKey, text); {
		case err != nil:
			return "", err
		case entry == nil && isTOML(path):
			return table.Add(text, splice.Pair("command", fresh["command"]), splice.Pair("args", fresh["args"]))
		case entry == nil:
			return editJSON(text, func(doc *splice.JSON) { doc.Set(place, fresh) })
		case !s.runsStile(entry):
			return "", errForeignServer
		case entry["command"] == s.program():
			return text, nil
		case isTOML(path):
			return table.Replace(text, "command", s.program())
		default:
			return editJSON(text, func(doc *splice.JSON) { doc.Set(place.To("command"), s.program()) })
		}
	}
	p.remove = func(text string) (string, error) {
		switch entry, err := serverEntry(path, files.ServersKey, text); {
		case err != nil || !s.runsStile(entry):
			return text, err
		case isTOML(path):
			return table.Remove(text)
		default:
			return removeJSON(text, place)
		}
	}
	return p
}

func editJSON(text string, edit func(*splice.JSON)) (string, error) {
	doc := splice.ParseJSON(text)
	edit(doc)
	return doc.Text()
}

// removeJSON deletes values, given in the order of the document. It returns "" if they were all that the file said.
func removeJSON(text string, paths ...splice.Path) (string, error) {
	rest, err := editJSON(text, func(doc *splice.JSON) {
		for _, path := range slices.Backward(paths) {
			doc.Delete(path)
		}
	})
	switch skeleton := strings.Join(strings.Fields(rest), ""); {
	case len(paths) == 0:
		return text, err
	case skeleton == "{}" || skeleton == `{"version":1}`:
		return "", err
	default:
		return rest, err
	}
}
