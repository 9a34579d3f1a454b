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
	sites   map[taint.Site]bool
	// searching gets the look-ups in their place, while a search to be remembered runs.
	searching *[]uint64
}

// resolution is what an import names, and the look-ups that told.
type resolution struct {
	name    string
	own     bool
	lookups []uint64
}

func (w *worker) viewOf(f *file) *view {
	if w.views[f] == nil {
		w.views[f] = &view{worker: w, file: f, sites: map[taint.Site]bool{}}
	}
	return w.views[f]
}

func (v *view) Outline() *taint.Outline { return v.worker.outlineOf(v.file) }

func (v *view) Lookup(key taint.Key) []taint.Decl {
	w, hash := v.worker, hashKey(key)
	v.record(hash)
	decls, known := w.found[hash]
	if !known {
		w.keys.find(hash, func(index int32) { decls = w.files[index].appendDecls(decls, key, hash) })
		// Most look-ups miss, which the table tells as quickly as a map would.
		if decls != nil {
			w.found[hash] = decls
		}
	}
	return slices.Clip(decls)
}

// recentLookup is an entry of a small table that spares a view most repeats.
type recentLookup struct {
	hash uint64
	view *view
}

func (v *view) record(hashes ...uint64) {
	if v.searching != nil {
		*v.searching = append(*v.searching, hashes...)
		return
	}
	for _, hash := range hashes {
		if recent := &v.worker.recent[hash%uint64(len(v.worker.recent))]; *recent != (recentLookup{hash, v}) {
			*recent, v.lookups = recentLookup{hash, v}, append(v.lookups, hash)
		}
	}
}

// remembered is what a search found, and the look-ups that told.
type remembered struct {
	decls   []taint.Decl
	lookups []uint64
}

func (v *view) Remember(key taint.Key, search func() []taint.Decl) []taint.Decl {
	hash := hashKey(key)
	found, known := v.worker.searches[hash]
	if !known {
		v.searching = &found.lookups
		defer func() { v.searching = nil }()
		found.decls = search()
		v.searching, v.worker.searches[hash] = nil, found
	}
	v.record(found.lookups...)
	return found.decls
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
			known.name, known.own = w.Language.Resolve(&view{worker: w, searching: &known.lookups}, from, specifier)
		}
		w.resolved[key] = known
	}
	v.record(known.lookups...)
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
