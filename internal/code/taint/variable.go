package taint

import "stile/internal/code/ir"

// Locations that every run has. A function's locals follow them.
const (
	locThrown locID = iota + 1
	locFirstLocal
)

func (r *run) getVariable(id ir.Var) value {
	v, declared := &r.outline.vars[id], &r.outline.File.Vars[id]
	switch {
	case v.binding != assigned:
		return r.staticValue(id)
	case r.slice != nil:
		return r.slice.variable(id)
	case !declared.Cell:
		held, _ := r.stored(locFirstLocal + locID(v.index))
		return held
	case declared.Owner == 0:
		return r.global(v.unit)
	}
	frame := r.frameOf(declared.Owner)
	held := r.readField(frame, declared.Name)
	if v.late || v.sets > 1 {
		held = r.soften(held)
	}
	if held.any(r.isOpenRef) && !r.isObject(frame) {
		return r.withShapeOf(held, v.unit, r.child(frame, declared.Name))
	}
	return held
}

// staticValue is what a variable is known to be anywhere in its file.
func (r *run) staticValue(id ir.Var) value {
	switch v := &r.outline.vars[id]; v.binding {
	case boundFunc:
		return r.closure(v.index)
	case boundClass:
		return r.classValue(v.index)
	case boundAlias:
		return r.aliasValue(r.path, v.alias.specifier, v.alias.names)
	default:
		if v.unit == "" {
			return nil
		}
		if r.outline.File.Vars[id].Owner == 0 {
			return r.global(v.unit)
		}
		return r.shapeOf(r.namedRoot(rootGlobal, v.unit))
	}
}

func (r *run) setVariable(id ir.Var, held value) {
	v, declared := &r.outline.vars[id], &r.outline.File.Vars[id]
	held = r.typed(held, declared.Type)
	switch {
	case v.binding != assigned:
	case r.slice != nil:
		r.slice.assign(id, held)
	case !declared.Cell:
		r.write(locFirstLocal+locID(v.index), held)
	case declared.Owner == 0:
		r.write(r.namedRoot(rootGlobal, v.unit), held)
	default:
		r.write(r.child(r.frameOf(declared.Owner), declared.Name), held)
	}
}

// global reads a top-level variable or a static field.
func (r *run) global(unit string) value {
	id := r.namedRoot(rootGlobal, unit)
	if held, ok := r.stored(id); ok {
		return r.soften(r.withOwnShape(held, id))
	}
	shape := r.shapeOf(id)
	if slot := r.summary(unit); slot != nil && slot.flags&summaryFixed != 0 {
		return shape
	}
	return r.with(shape, atom{kind: kindRef, loc: id})
}

// frameOf returns the place that holds the captured variables of an enclosing
// function, or of this one. It is zero where no such place can be named.
func (r *run) frameOf(owner int32) locID {
	if owner == 0 || r.slice != nil || !r.outline.File.Encloses(owner, r.fn) {
		return 0
	}
	if owner == r.fn.Index {
		return r.frame
	}
	frame := r.namedRoot(rootEnv, "")
	for fn := r.outline.File.Funcs[r.fn.Parent]; fn.Index != owner; fn = r.outline.File.Funcs[fn.Parent] {
		frame = r.child(frame, fieldOuter)
	}
	return frame
}

func (r *run) closure(index int32) value {
	fn := r.outline.File.Funcs[index]
	a := atom{kind: kindFunc, name: r.outline.Functions[index]}
	if fn.Flags&ir.AnyMethod != 0 {
		a.flags = flagAnyMethod
	}
	if r.outline.usesEnv[index] {
		// A slot cannot hold a closure's variables, so a call of it is left to a caller.
		if a.loc = r.frameOf(fn.Parent); a.loc == 0 {
			return r.one(atom{})
		}
	}
	return r.one(a)
}

func (r *run) classValue(index int32) value {
	class := r.outline.File.Classes[index]
	if class.Flags&ir.Partial != 0 {
		return r.declValues(nearest(r.world.Lookup(Key{Kind: keyClass, Scope: r.outline.File.Scope, Class: class.ID}), r.path))
	}
	return r.one(atom{kind: kindClass, name: r.outline.classes[index], loc: r.frameOf(class.Owner)})
}

// receiverType is what a function knows of its receiver.
func (r *run) receiverType(fn *ir.Func) value {
	if fn.Class == nil {
		return nil
	}
	class := r.classValue(fn.Class.Index)
	if fn.Flags&ir.Static != 0 {
		return class
	}
	return r.edit(class, func(a *atom) { a.kind, a.flags = kindInstance, flagDeclared })
}
