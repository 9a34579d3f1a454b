package index

import (
	"slices"

	"stile/internal/code/lang"
	"stile/internal/code/taint"
)

// view is the index as one worker sees it from one file. It records what the file asks for.
type view struct {
	worker  *worker
	file    *file
	lookups []uint64
}

// answer is the result of a look-up, and the view that asked last.
type answer struct {
	decls []taint.Decl
	asker *view
}

// resolution is what an import names, and the look-ups that told.
type resolution struct {
	name    string
	own     bool
	lookups []uint64
	asker   *view
}

func (w *worker) viewOf(f *file) *view {
	if w.views[f] == nil {
		w.views[f] = &view{worker: w, file: f}
	}
	return w.views[f]
}

func (v *view) Outline() *taint.Outline { return v.worker.outlineOf(v.file) }

func (v *view) Lookup(key taint.Key) []taint.Decl {
	w, hash := v.worker, hashKey(key)
	found, known := w.found[hash]
	if !known {
		w.keys.find(hash, func(index int32) {
			if decls := w.files[index].declared(hash); found.decls == nil {
				found.decls = decls
			} else {
				found.decls = append(found.decls, decls...)
			}
		})
	}
	if found.asker != v {
		v.record(hash)
		// Most look-ups miss, which the table tells as quickly as a map would.
		if found.decls != nil {
			w.found[hash] = answer{found.decls, v}
		}
	}
	return found.decls
}

func (v *view) record(hashes ...uint64) {
	// Dropping repeats before growing keeps the list about as long as the set.
	if len(v.lookups) >= 64 && len(v.lookups)+len(hashes) > cap(v.lookups) {
		slices.Sort(v.lookups)
		v.lookups = slices.Compact(v.lookups)
		v.lookups = slices.Grow(v.lookups, len(v.lookups))
	}
	v.lookups = append(v.lookups, hashes...)
}

func (v *view) Find(key string) []lang.Offer {
	return appendOffers(nil, v.Lookup(taint.Key{Kind: taint.KeyLink, Name: key}))
}

func (v *view) Resolve(from, specifier string) (string, bool) {
	w, key := v.worker, [2]string{from, specifier}
	known := w.resolved[key]
	if known == nil {
		known = &resolution{}
		if linked, ok := w.byPath[from].resolved[specifier]; ok {
			*known = linked
		} else {
			recorder := &view{worker: w}
			known.name, known.own = w.Language.Resolve(recorder, from, specifier)
			known.lookups = recorder.lookups
		}
		w.resolved[key] = known
	}
	if known.asker != v {
		known.asker = v
		v.record(known.lookups...)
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
