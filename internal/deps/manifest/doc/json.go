package doc

import (
	"bytes"
	"errors"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/jsonc"
)

// JSON reads an object, which may have comments and trailing commas.
func JSON(text string) (*Node, error) {
	root, err := strictJSON(text)
	if err != nil && !errors.Is(err, errTooComplex) {
		return strictJSON(string(jsonc.ToJSON([]byte(text))))
	}
	return root, err
}

type jsonReader struct {
	builder
	decoder *jsontext.Decoder
}

func strictJSON(text string) (*Node, error) {
	r := jsonReader{builder{text: text}, jsontext.NewDecoder(bytes.NewBufferString(text), jsontext.AllowDuplicateNames(true))}
	root := &Node{Line: 1}
	isObject := r.decoder.PeekKind() == '{'
	err := r.value(root, 0)
	if errors.Is(err, errTooComplex) {
		return nil, err
	}
	end := int(r.decoder.InputOffset())
	if err != nil || !isObject || strings.TrimSpace(text[end:]) != "" {
		return nil, invalid("JSON", r.lineAt(end))
	}
	return root, nil
}

func (r *jsonReader) value(node *Node, depth int) (err error) {
	kind := r.decoder.PeekKind()
	if kind == '{' || kind == '[' {
		_, err = r.decoder.ReadToken()
	} else {
		node.Text, err = r.scalar()
	}
	if node.Line == 0 {
		node.Line = r.lineAt(int(r.decoder.InputOffset()))
	}
	if err != nil || kind != '{' && kind != '[' {
		return err
	}
	return r.children(node, kind == '{', depth)
}

func (r *jsonReader) children(parent *Node, keyed bool, depth int) (err error) {
	for next := r.decoder.PeekKind(); next != '}' && next != ']'; next = r.decoder.PeekKind() {
		if r.full(depth) {
			return errTooComplex
		}
		child := r.add(parent, "", 0)
		if keyed {
			if child.Key, err = r.scalar(); err != nil {
				return err
			}
			child.Line = r.lineAt(int(r.decoder.InputOffset()))
		}
		if err = r.value(child, depth+1); err != nil {
			return err
		}
	}
	_, err = r.decoder.ReadToken()
	return err
}

// scalar shares the memory of the text where it can. Null is empty.
func (r *jsonReader) scalar() (string, error) {
	raw, err := r.decoder.ReadValue()
	if err != nil || raw[0] == 'n' {
		return "", err
	}
	end := int(r.decoder.InputOffset())
	switch written := r.text[end-len(raw) : end]; {
	case raw[0] != '"':
		return written, nil
	case !strings.Contains(written, `\`):
		return written[1 : len(written)-1], nil
	}
	unquoted, err := jsontext.AppendUnquote(nil, raw)
	return string(unquoted), err
}
