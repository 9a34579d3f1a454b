package taint

import (
	"slices"

	"stile/internal/code/ir"
)

// Summary is all that other units know of one. Its values refer to its own
// table of locations. It never changes once made.
type Summary struct {
	// name is a function's dotted name, for threat models.
	name      string
	flags     summaryFlags
	funcFlags ir.FuncFlags
	params    []summaryParam
	class     classInfo

	locs []summaryLoc // locs[0] is unused, and a parent comes before its children
	// cells are the fields of its objects, grouped by object.
	cells    []cell
	results  []value
	thrown   value
	facts    value // what holds once it has returned
	writes   []cell
	sinks    []pendingSink
	deferred []deferredCall
}

type summaryFlags uint8

const (
	summaryNoReturn summaryFlags = 1 << iota
	summaryFixed                 // a slot that nothing can change, so its shape is all there is to it
	summaryStatic                // a field that belongs to its class
	summaryScalar                // a field that cannot carry an injection
	summaryHinted                // a field that is only declared to be so
)

type summaryParam struct {
	name    string
	gathers ir.Spread
	// bindable is set if a framework would fill it from a request.
	bindable bool
	site     Site
}

type summaryLoc struct {
	parent locID
	root   rootKind
	index  int32
	field  string
	site   Site
	// An object's fields are cells[firstCell:lastCell].
	firstCell, lastCell int32
}

// cell is a value that was stored in a field of owner, or with no field in owner itself.
type cell struct {
	owner locID
	field string
	value value
}

func (s *Summary) cellsOf(object locID) []cell {
	return s.cells[s.locs[object].firstCell:s.locs[object].lastCell]
}

// Limits on what a summary says of the heap. Beyond them, an object stands for the data in it.
const (
	maxFunctionCells = 192
	maxSlotCells     = 4096
	maxExportDepth   = 6
	maxWrites        = 64
	// maxPlainCells bounds the fields of one object that hold nothing but a constant.
	maxPlainCells = 12
)

// exporter copies values out of a run, into a summary.
type exporter struct {
	r       *run
	summary *Summary
	ids     map[locID]locID
	room    int
	// keep, if set, says which atoms to copy. It may change them.
	keep func(*atom) bool
}

func (r *run) newExporter(room int) *exporter {
	return &exporter{r: r, summary: &Summary{locs: make([]summaryLoc, 1, 8)}, ids: map[locID]locID{}, room: room}
}

func (e *exporter) finish() *Summary { return e.summary }

func (e *exporter) loc(id locID, depth int) locID {
	if known, ok := e.ids[id]; ok || id == 0 {
		return known
	}
	loc := e.r.locs[id]
	out := summaryLoc{parent: e.loc(loc.parent, depth), root: loc.root, index: loc.index, field: loc.field}
	if loc.parent != 0 && loc.root != rootSource && loc.root != rootGlobal {
		out.site = loc.site
	}
	e.summary.locs = append(e.summary.locs, out)
	exported := locID(len(e.summary.locs) - 1)
	e.ids[id] = exported
	if loc.root == rootObject {
		cells := e.cells(id, exported, depth+1)
		object := &e.summary.locs[exported]
		object.firstCell, object.lastCell = int32(len(e.summary.cells)), int32(len(e.summary.cells)+len(cells))
		e.summary.cells = append(e.summary.cells, cells...)
	}
	return exported
}

func (e *exporter) cells(object, owner locID, depth int) []cell {
	r := e.r
	var children []locID
	for c := r.locs[object].firstChild; c != 0; c = r.locs[c].nextSibling {
		children = append(children, c)
	}
	var cells []cell
	plain := 0
	for _, c := range slices.Backward(children) {
		v, ok := r.stored(c)
		field := r.locs[c].field
		if !v.any(func(a *atom) bool { return a.kind > kindText }) && !isInternal(field) && e.keep == nil {
			plain++
			ok = ok && plain <= maxPlainCells
		}
		if ok {
			e.room--
			cells = append(cells, cell{owner, field, e.value(v, depth)})
		}
	}
	return cells
}

func (e *exporter) value(v value, depth int) value {
	r := e.r
	full := depth >= maxExportDepth || e.room <= 0
	var out value
	for _, a := range r.refine(v, r.facts) {
		_, exported := e.ids[a.loc]
		switch {
		case e.keep != nil && !e.keep(&a):
		case a.isOutcome(), a.kind == kindWhen && a.loc != 0 && (r.isObject(a.loc) || r.locs[a.loc].root == rootGlobal):
		case full && !exported && a.kind == kindRef && r.isObject(a.loc):
			out = append(out, e.value(r.contents(r.one(a)), depth)...)
		default:
			if full && !exported && r.isObject(a.loc) {
				a.loc = 0
			}
			if a.loc = e.loc(a.loc, depth); a.kind == kindFunc {
				a.via = uint32(e.loc(locID(a.via), depth))
			}
			out = append(out, a)
		}
	}
	return out
}

func (e *exporter) given(outcomes value) value {
	const most = 6
	out := slices.Clone(outcomes[max(0, len(outcomes)-most):])
	for i := range out {
		out[i].loc = e.loc(out[i].loc, 0)
	}
	return out
}

func (r *run) exportFunction(results []value) *Summary {
	e := r.newExporter(maxFunctionCells)
	s := e.summary
	s.name, s.funcFlags = r.dottedName(), r.fn.Flags
	for i, p := range r.fn.Params {
		s.params = append(s.params, summaryParam{p.Name, p.Gathers, r.isBindable(i), r.siteOf(p.Span)})
	}
	returns := r.live
	if returns {
		for _, result := range results {
			s.results = append(s.results, e.value(result, 0))
		}
		s.facts = e.value(r.keep(r.facts, func(fact *atom) bool { return r.locs[fact.loc].root != rootDeferred }), 0)
		e.writes()
	} else {
		s.flags |= summaryNoReturn
	}
	// What was learnt on the way out does not hold where the rest happened.
	r.facts = nil
	s.thrown = e.value(r.uncaught, 0)
	for _, pending := range r.sinks {
		s.sinks = append(s.sinks, pendingSink{pending.sink, pending.site, e.value(pending.value, 0), e.given(pending.given)})
	}
	e.deferred()
	return e.finish()
}

func (r *run) dottedName() string { return r.outline.File.Module + "." + FunctionName(r.unit) }

func (e *exporter) writes() {
	r := e.r
	for _, id := range r.writes {
		loc := r.locs[id]
		v, ok := r.stored(id)
		switch {
		case !ok || loc.root == rootDeferred || len(e.summary.writes) >= maxWrites:
		case loc.root == rootReceiver && loc.depth == 1 && r.fn.Flags&ir.CopiesReceiver != 0:
		case loc.root == rootGlobal && !r.contents(v).any(func(a *atom) bool { return r.locs[a.loc].root != rootGlobal }):
		case loc.parent == 0:
			e.summary.writes = append(e.summary.writes, cell{owner: e.loc(id, 0), value: e.value(v, 0)})
		default:
			e.summary.writes = append(e.summary.writes, cell{e.loc(loc.parent, 0), loc.field, e.value(v, 0)})
		}
	}
}

// deferred copies the calls that can still matter, last first since a call's result may feed later ones.
func (e *exporter) deferred() {
	r := e.r
	e.room = max(e.room, maxFunctionCells/2)
	for _, d := range slices.Backward(r.deferred) {
		if _, used := e.ids[d.result]; !used && d.needsData && !r.passesData(&d.call) {
			continue
		}
		out := deferredCall{site: d.site, result: e.loc(d.result, 0), sinksOnly: d.sinksOnly, callee: e.value(d.callee, 0)}
		out.given = e.given(d.given)
		out.kind, out.name, out.receiver.value = d.kind, d.name, e.value(d.receiver.value, 0)
		for _, arg := range d.args {
			out.args = append(out.args, argument{value: e.value(arg.value, 0), name: arg.name, spread: arg.spread})
		}
		e.summary.deferred = append(e.summary.deferred, out)
	}
	slices.Reverse(e.summary.deferred)
}
