package taint

import (
	"strconv"

	"stile/internal/code/ir"
	"stile/internal/code/model"
)

const (
	// maxPositions is how many positions of a list are told apart.
	maxPositions = 16
	// maxObjectDepth is how far into nested objects their data is sought.
	maxObjectDepth = 6
)

func standsForMany(field string) bool { return isElement(field) || field == ir.Key }

func isElement(field string) bool { return field == ir.Element || field == fieldIterated }

// startsEmpty reports whether a field holds only what the running function put there.
func startsEmpty(field string) bool {
	return field == fieldAdded || field == fieldKeys || field == fieldSpread
}

func (r *run) newObject() locID { return r.newRoot(rootObject) }

// read returns a field of what a kindRef atom refers to.
func (r *run) read(ref *atom, field string) value {
	v := r.readField(ref.loc, field)
	if ref.trace != nil {
		v = r.edit(v, func(a *atom) { r.inheritTrace(a, ref) })
	}
	return r.mark(r.soften(v), ref.safe, ref.flags&flagGuessed)
}

// inheritTrace gives a field the trace of what it was read from. The first step
// grows to the whole expression, from request.args to request.args["id"].
func (r *run) inheritTrace(field, parent *atom) {
	switch {
	case !field.carries() || field.trace != nil:
	case r.isSourceAtom(parent) && parent.trace.length == 1 && r.continues(parent.trace.site):
		field.trace = field.trace.then(r.site)
	default:
		field.trace = parent.trace
	}
}

// continues reports whether the current site is a longer form of the expression at another.
func (r *run) continues(site Site) bool {
	if r.nesting > 0 {
		return site.Unit == r.site.Unit
	}
	return int(r.at) < len(r.fn.Instrs) && site == r.siteAt(int(r.fn.Instrs[r.at].X))
}

func (r *run) readField(id locID, field string) value {
	switch field {
	case ir.Element:
		return r.readElements(id)
	case fieldIterated:
		if r.findChild(id, fieldLength) != 0 || r.isSymbolic(id) && r.findChild(id, fieldAdded) != 0 {
			return r.readElements(id)
		}
		fallthrough
	case ir.Key:
		return r.gather(r.gather(r.storedField(id, fieldKeys), r.readSpread(id, field)), r.unwritten(id, field))
	}
	cell := r.findChild(id, field)
	if v, ok := r.stored(cell); ok {
		return r.withOwnShape(v, cell)
	}
	v := r.unwritten(id, field)
	if !isInternal(field) {
		v = r.gather(r.gather(v, r.storedField(id, fieldAdded)), r.readSpread(id, field))
	}
	return v
}

// withOwnShape adds a location's shape to its stored value, if that may still be the original one.
func (r *run) withOwnShape(v value, id locID) value {
	if r.isSymbolic(id) && v.any(func(a *atom) bool { return a.kind == kindRef && a.loc == id }) {
		return r.with(v, r.shapeOf(id)...)
	}
	return v
}

// unwritten is what a field holds before the running function stores anything there.
func (r *run) unwritten(id locID, field string) value {
	switch {
	case r.isObject(id):
		return nil
	case r.locs[id].depth >= maxFieldDepth:
		return r.one(atom{kind: kindData, loc: id, via: hashText(field) | 1})
	default:
		cell := r.child(id, field)
		return r.with(r.ref(cell), r.shapeOf(cell)...)
	}
}

func (r *run) readSpread(id locID, field string) value {
	spread := r.storedField(id, fieldSpread)
	if len(spread) == 0 || r.nesting >= maxNesting {
		return nil
	}
	r.nesting++
	defer func() { r.nesting-- }()
	return r.load(spread, field)
}

func (r *run) readElements(id locID) value {
	v := r.gather(r.unwritten(id, ir.Element), r.readSpread(id, ir.Element))
	for c := r.locs[id].firstChild; c != 0; c = r.locs[c].nextSibling {
		if field := r.locs[c].field; !isInternal(field) || field == fieldAdded {
			element, _ := r.stored(c)
			v = r.gather(v, element)
			r.steps++
		}
	}
	if v.has(kindConst) {
		return r.join(v, nil)
	}
	return v
}

// setField stores into each thing that target refers to. It replaces the old
// value only if there is exactly one such thing.
func (r *run) setField(target value, field string, v value) {
	only := r.onlyRef(target)
	for i := range target {
		a := &target[i]
		switch {
		case a.kind != kindRef || r.locs[a.loc].depth >= maxFieldDepth:
		case field == ir.Element:
			r.addAnywhere(a.loc, v)
		case startsEmpty(field):
			r.addTo(r.child(a.loc, field), v)
		case a.loc == only:
			r.write(r.child(a.loc, field), v)
		default:
			r.write(r.child(a.loc, field), r.join(r.readField(a.loc, field), v))
		}
	}
}

// onlyRef returns the one place that v refers to, or zero.
func (r *run) onlyRef(v value) locID {
	var only locID
	for i := range v {
		if a := &v[i]; a.kind == kindRef {
			if only != 0 || r.locs[a.loc].many {
				return 0
			}
			only = a.loc
		}
	}
	return only
}

func (r *run) addTo(cell locID, v value) {
	if len(v) > 0 {
		old, _ := r.stored(cell)
		r.write(cell, r.gather(old, v))
	}
}

// addAnywhere stores under a key that is not known, so any field may now hold v.
func (r *run) addAnywhere(id locID, v value) {
	if len(v) == 0 {
		return
	}
	if r.locs[id].children <= maxPositions+2 {
		for c := r.locs[id].firstChild; c != 0; c = r.locs[c].nextSibling {
			if old, ok := r.stored(c); ok && !isInternal(r.locs[c].field) {
				r.write(c, r.join(old, v))
			}
		}
	}
	r.addTo(r.child(id, fieldAdded), v)
	if cell := r.findChild(id, fieldLength); cell != 0 {
		r.write(cell, r.one(atom{}))
	}
}

// lengthOf returns the number of elements of a list whose positions are all known.
func (r *run) lengthOf(list value) (int, bool) {
	id := r.onlyRef(list)
	if id == 0 || !r.isObject(id) || list.has(kindData) {
		return 0, false
	}
	return r.storedField(id, fieldLength).integer()
}

func (v value) integer() (int, bool) {
	if c := v.literal(); c != nil && c.literal == ir.Number {
		n, err := strconv.Atoi(c.name)
		return n, err == nil
	}
	return 0, false
}

func (r *run) number(n int) value { return r.literal(ir.Number, strconv.Itoa(n)) }

// elements returns the elements of a list in order, if they are known.
func (r *run) elements(list value) ([]value, bool) {
	length, known := r.lengthOf(list)
	items := make([]value, length)
	for i := range items {
		items[i] = r.load(list, strconv.Itoa(i))
	}
	return items, known
}

func (r *run) isList(v value) bool {
	return v.any(func(a *atom) bool {
		return a.kind == kindRef && r.isObject(a.loc) && r.findChild(a.loc, fieldLength) != 0
	})
}

func (r *run) newList(items ...value) value {
	id := r.newObject()
	r.write(r.child(id, fieldLength), r.number(0))
	list := r.ref(id)
	for _, item := range items {
		r.push(list, item)
	}
	return list
}

// listOf makes a list of unknown length.
func (r *run) listOf(element value) value {
	list := r.newList()
	r.pushUnplaced(list, element)
	return list
}

func (r *run) push(list, item value) {
	if length, known := r.lengthOf(list); known && length < maxPositions {
		r.setField(list, strconv.Itoa(length), item)
		r.setField(list, fieldLength, r.number(length+1))
		return
	}
	r.pushUnplaced(list, item)
	if r.isObject(r.onlyRef(list)) {
		r.setField(list, fieldLength, r.one(atom{kind: kindTruth, flags: flagTruthy}))
	}
}

// pushUnplaced adds an element after those whose positions are known.
func (r *run) pushUnplaced(list, item value) {
	r.setField(list, fieldAdded, item)
	for i := range list {
		if a := &list[i]; a.kind == kindRef && r.isObject(a.loc) {
			r.write(r.child(a.loc, fieldLength), r.one(atom{}))
		}
	}
}

// extend appends the elements of one collection to another.
func (r *run) extend(list, other value) {
	items, known := r.elements(other)
	if !known {
		r.pushUnplaced(list, r.load(other, ir.Element))
	}
	for _, item := range items {
		r.push(list, item)
	}
}

// assign copies the fields of source into target.
func (r *run) assign(target, source value) {
	id := r.onlyRef(source)
	if id != 0 && r.isObject(id) && !source.has(kindData) && r.locs[id].children <= 4*maxPositions {
		for c := r.locs[id].firstChild; c != 0; c = r.locs[c].nextSibling {
			if v, ok := r.stored(c); ok {
				r.setField(target, r.locs[c].field, r.mark(v, source.safety(), 0))
			}
		}
		return
	}
	source = r.keep(source, func(a *atom) bool { return a.carries() || a.kind == kindModule })
	if only := r.onlyRef(target); only != 0 && r.locs[only].children <= 4*maxPositions {
		for c := r.locs[only].firstChild; c != 0; c = r.locs[c].nextSibling {
			if old, ok := r.stored(c); ok && !isInternal(r.locs[c].field) {
				r.write(c, r.join(old, r.load(source, r.locs[c].field)))
			}
		}
	}
	r.setField(target, fieldSpread, source)
}

// safety returns the rules that all of v's data is safe for.
func (v value) safety() model.Mask {
	safe, found := ^model.Mask(0), false
	for i := range v {
		if v[i].carries() {
			safe, found = safe&v[i].safe, true
		}
	}
	if !found {
		return 0
	}
	return safe
}

// contents returns the data that v holds, however deep, as kindData atoms.
func (r *run) contents(v value) value {
	r.visit++
	return r.refine(r.collect(nil, v, &atom{}, 0), r.facts)
}

func (r *run) collect(out, v value, holder *atom, depth int) value {
	for _, a := range v {
		if !a.carries() {
			continue
		}
		a.safe, a.flags = a.safe|holder.safe, a.flags|holder.flags&flagGuessed
		a.trace = a.trace.followedBy(holder.trace)
		if a.safe&r.models.All == r.models.All {
			continue
		}
		if a.kind == kindRef && r.locs[a.loc].firstChild != 0 && depth < maxObjectDepth {
			out = r.collectFields(out, a.loc, &a, depth+1)
		}
		if !r.isObject(a.loc) && (r.locs[a.loc].root != rootGlobal || r.isReassigned(a.loc)) {
			a.kind = kindData
			out = r.add(out, a)
		}
	}
	return out
}

// isReassigned reports whether a location is a global that functions assign. Only
// such a one is taken to hold what a caller put there, beyond what a slot says.
func (r *run) isReassigned(global locID) bool {
	if r.locs[global].parent != 0 {
		return false
	}
	slot := r.summary(r.locs[global].field)
	return slot != nil && slot.flags&summaryReassigned != 0
}

func (r *run) collectFields(out value, id locID, ref *atom, depth int) value {
	if r.locs[id].visited == r.visit {
		return out
	}
	r.locs[id].visited = r.visit
	// Only an object's trace is the way that its contents took.
	holder := atom{safe: ref.safe, flags: ref.flags}
	if r.isObject(id) {
		holder.trace = ref.trace
	} else if len(r.writes) == 0 {
		return out
	}
	for c := r.locs[id].firstChild; c != 0; c = r.locs[c].nextSibling {
		r.steps++
		if v, ok := r.stored(c); ok {
			out = r.collect(out, v, &holder, depth)
		} else if r.locs[c].firstChild != 0 {
			out = r.collectFields(out, c, &holder, depth)
		}
	}
	return out
}

// derive returns something made from the contents of the given values. The
// salt names the way, so that making it twice gives the same thing.
func (r *run) derive(salt uint32, set, unset flags, from ...value) value {
	r.visit++
	var out value
	for _, v := range from {
		out = r.collect(out, v, &atom{}, 0)
	}
	out = r.refine(out, r.facts)
	for i := range out {
		a := &out[i]
		a.via, a.flags = mix(a.via, salt), a.flags&^(unset|flagHost|flagOpaque)|set
		a.safe &^= startsWithSlash | notTwoSlashes
	}
	return out
}

// scalar returns a number or a Boolean computed from the given values.
func (r *run) scalar(from ...value) value {
	if r.models.Numbers == 0 {
		return nil
	}
	return r.mark(r.derive(r.salt(), 0, 0, from...), r.models.All&^r.models.Numbers, 0)
}

// asScalar is v where it is known to be a number or a Boolean. Its constants and truth stay.
func (r *run) asScalar(v value) value {
	plain := r.keep(v, func(a *atom) bool {
		return a.kind == kindConst || a.kind == kindUnknown || a.kind == kindWhen || a.kind == kindTruth || a.kind == kindAPI && r.isScalarType(a)
	})
	if len(plain) < len(v) && plain.has(kindConst) && v.literal() == nil {
		plain = r.with(plain, atom{})
	}
	return r.with(plain, r.scalar(v)...)
}

// salt names the current site as a way of making a value.
func (r *run) salt() uint32 { return r.site.ID }
