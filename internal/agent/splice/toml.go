package splice

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// Table is the keys of a TOML table. It is found by its header and not by marker comments,
// since programs that edit the file put their own tables between those.
type Table []string

// Get returns the table's values, or nil if there is no such table.
func (t Table) Get(text string) (map[string]any, error) {
	if strings.ContainsRune(text, 0) {
		return nil, errNotUTF8
	}
	var values map[string]any
	if err := toml.Unmarshal([]byte(strings.TrimPrefix(text, bom)), &values); err != nil {
		place := ""
		if decode, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := decode.Position()
			place = fmt.Sprintf("line %d: ", line)
		}
		return nil, errors.New("it is not valid TOML: " + place + strings.TrimPrefix(err.Error(), "toml: "))
	}
	for _, key := range t {
		values, _ = values[key].(map[string]any)
	}
	return values, nil
}

// Add puts the table at the end. Its lines are the pairs of keys and values.
func (t Table) Add(text string, lines ...string) (string, error) {
	text = appended(text, "["+strings.Join(t, ".")+"]\n"+strings.Join(lines, "\n")+"\n")
	if _, err := t.Get(text); err != nil {
		return "", t.errInline()
	}
	return text, nil
}

// Pair returns the line that sets a key to a string, or to a list of strings.
func Pair(key string, value any) string { return key + " = " + encode(value, "", "") }

// Replace sets a key that the table already has.
func (t Table) Replace(text, key string, value any) (string, error) {
	for _, s := range statements(text) {
		if slices.Equal(s.keys, append(slices.Clone(t), key)) && len(s.table) == len(t) {
			return text[:s.start] + Pair(key, value) + newline(text) + text[s.end:], nil
		}
	}
	return "", t.errInline()
}

// Remove takes out the table and those within it. Comments on lines of their own stay.
func (t Table) Remove(text string) (string, error) {
	for _, s := range slices.Backward(statements(text)) {
		if len(s.keys) >= len(t) && slices.Equal(s.keys[:len(t)], t) {
			text = without(text, s.start, s.end)
		}
	}
	if values, err := t.Get(text); values != nil || err != nil {
		return "", t.errInline()
	}
	return text, nil
}

func (t Table) errInline() error {
	return fmt.Errorf("its %s is written inline; give each entry a [%[1]s.NAME] header", t[0])
}

// statement is the lines of a header or a pair.
type statement struct {
	table, keys []string
	start, end  int
}

func statements(text string) []statement {
	body := strings.TrimPrefix(text, bom)
	var parser unstable.Parser
	parser.Reset([]byte(body))
	var all []statement
	var table []string
	for parser.NextExpression() {
		node := parser.Expression()
		var keys []string
		var last unstable.Range
		for it := node.Key(); it.Next(); {
			keys, last = append(keys, string(it.Node().Data)), it.Node().Raw
		}
		if node.Kind == unstable.KeyValue {
			keys, last = slices.Concat(table, keys), node.Raw
		} else {
			table = keys
		}
		start, end := lineStart(body, int(last.Offset)), len(body)
		if i := strings.IndexByte(body[last.Offset+last.Length:], '\n'); i >= 0 {
			end = int(last.Offset+last.Length) + i + 1
		}
		mark := len(text) - len(body)
		all = append(all, statement{table, keys, mark + start, mark + end})
	}
	return all
}
