package code

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"slices"
	"strings"

	"stile/internal/cache"
	"stile/internal/code/lang"
	"stile/internal/code/model"
	"stile/rules"
)

// everyUncalled, as an untrusted name, stands for every function that nothing calls.
const everyUncalled = "*"

// Rules returns the built-in rules and those of a threat model, which may be nil.
// The error says what is wrong with the threat model.
func Rules(threatModel *model.File) ([]model.Rule, error) {
	files, err := model.ParseAll(rules.Files, "*.yaml")
	if err != nil {
		return nil, err
	}
	language := ""
	if threatModel != nil {
		language = threatModel.Language
	}
	if language != "" && !slices.ContainsFunc(languages, func(l lang.Language) bool { return l.Name() == language }) {
		return nil, fmt.Errorf("language is %q, not one of python, javascript, go, java", language)
	}
	set, err := model.Compile(language, files, threatModel)
	return set.Rules, err
}

// loadModels compiles a language's models. Reading YAML is most of that, so its result is cached.
func loadModels(language string, threatModel *model.File, store *cache.Store) (*model.Set, error) {
	var files []*model.File
	name := language + "-models"
	if cached := store.Get(name); cached == nil || gob.NewDecoder(bytes.NewReader(cached)).Decode(&files) != nil {
		files = nil
		for _, pattern := range []string{"*.yaml", language + "/*.yaml"} {
			parsed, err := model.ParseAll(rules.Files, pattern)
			if err != nil {
				return nil, err
			}
			files = append(files, parsed...)
		}
		var encoded bytes.Buffer
		if store != nil && gob.NewEncoder(&encoded).Encode(files) == nil {
			store.Put(name, encoded.Bytes())
		}
	}
	return model.Compile(language, files, threatModel)
}

// withUntrusted returns a threat model in which the named parameters are sources too.
func withUntrusted(threatModel *model.File, language string, names []string) *model.File {
	var merged model.File
	if threatModel != nil {
		merged = *threatModel
	}
	if merged.Language != "" && merged.Language != language {
		merged = model.File{Rules: merged.Rules}
	}
	merged.Sources = slices.Clone(merged.Sources)
	for _, name := range names {
		if name == everyUncalled {
			continue
		}
		// "a.b" may be the function b of a, or the parameter b of the function a.
		whole := model.Source{Function: model.Strings{name}, Parameter: model.Strings{"*"}, Label: "untrusted parameter", Mark: name}
		merged.Sources = append(merged.Sources, whole)
		if dot := strings.LastIndexByte(name, '.'); dot > 0 {
			whole.Function, whole.Parameter = model.Strings{name[:dot]}, model.Strings{name[dot+1:]}
			merged.Sources = append(merged.Sources, whole)
		}
	}
	return &merged
}
