package index

import (
	"stile/internal/code/lang"
	"stile/internal/code/taint"
)

// view is the index as one worker sees it from one file. It records what the file asks for.
type view struct {
	worker   *worker
	file     *file
	lookups  []uint64
	resolved map[[2]string]resolution
}

type resolution struct {
	name string
	own  bool
}

// answer is the result of a look-up, and the view that asked last.
type answer struct {
	hash  uint64
	decls []taint.Decl
	asker *view
}

func (w *worker) viewOf(f *file) *view {
	if w.views[f] == nil {
		w.views[f] = &view{worker: w, file: f, resolved: map[[2]string]resolution{}}
	}
	return w.views[f]
}

func (v *view) Outline() *taint.Outline { return v.worker.outlineOf(v.file) }

func (v *view) Lookup(key taint.Key) []taint.Decl {
	w := v.worker
	found := w.found[key]
	if found == nil {
		found = &answer{hash: hashKey(key)}
		w.keys.find(found.hash, func(index int32) {
			if decls := w.files[index].declarations()[key]; found.decls == nil {
				found.decls = decls[:len(decls):len(decls)]
			} else {
				found.decls = append(found.decls, decls...)
			}
		})
		w.found[key] = found
	}
	if found.asker != v {
		found.asker, v.lookups = v, append(v.lookups, found.hash)
	}
	return found.decls
}

func (v *view) Find(key string) []lang.Offer {
	return appendOffers(nil, v.Lookup(taint.Key{Kind: taint.KeyLink, Name: key}))
}

func (v *view) Resolve(from, specifier string) (string, bool) {
	key := [2]string{from, specifier}
	known, ok := v.resolved[key]
	if !ok {
		known.name, known.own = v.worker.Language.Resolve(v, from, specifier)
		v.resolved[key] = known
	}
	return known.name, known.own
}

func (v *view) Submodule(scope, name string) (string, bool) {
	return v.worker.Language.Submodule(v, scope, name)
}

// world is a view with the summaries that one unit may use.
type world struct {
	*view
	ask func(*unit) *solution
}

func (w world) Summary(name string) *taint.Summary {
	u := w.worker.unitNamed(name)
	return w.ask(u).summary(u.file.path)
}
