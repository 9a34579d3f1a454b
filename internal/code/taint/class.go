package taint

import (
	"slices"
	"strings"

	"stile/internal/code/ir"
	"stile/internal/code/model"
)

const (
	// maxImplementers is how many overrides one call is followed into.
	maxImplementers = 8
	// maxClassesVisited bounds a walk up or down a hierarchy.
	maxClassesVisited = 256
)

// classInfo describes a class of the project or, with api set, a library's.
type classInfo struct {
	unit, scope, id string
	api             bool // unit is then the API's name
	flags           ir.ClassFlags
	// names are the fields of a record or a struct, or a structural interface's methods.
	names []string
}

// solveClass lists a class and all its bases, nearest first.
func (r *run) solveClass(class *ir.Class) *Summary {
	r.startSlice()
	own := classInfo{unit: r.unit, scope: r.outline.File.Scope, id: class.ID, flags: class.Flags}
	if class.Flags&(ir.Record|ir.Final) != 0 {
		for _, f := range class.Fields {
			own.names = append(own.names, f.Name)
		}
	} else if class.Flags&ir.Structural != 0 {
		for _, fn := range r.outline.File.Funcs {
			if fn.Class == class {
				own.names = append(own.names, fn.Name)
			}
		}
	}
	all := []classInfo{own}
	for _, path := range class.Bases {
		for _, a := range r.pathValue(path) {
			var bases []classInfo
			if a.kind == kindAPI {
				bases = []classInfo{{unit: a.name, api: true}}
			} else if a.kind == kindClass {
				bases = r.ancestry(a.name)
			}
			for _, base := range bases {
				if len(all) < maxClassesVisited && !inherits(all, base.unit) {
					all = append(all, base)
				}
			}
		}
	}
	return &Summary{ancestry: all}
}

func inherits(ancestry []classInfo, unit string) bool {
	return slices.ContainsFunc(ancestry, func(c classInfo) bool { return c.unit == unit })
}

func (r *run) ancestry(class string) []classInfo {
	if summary := r.summary(class); summary != nil {
		return summary.ancestry
	}
	return []classInfo{{unit: class}}
}

func (r *run) classInfo(class string) *classInfo { return &r.ancestry(class)[0] }

// member is what a name means on a class.
type member struct {
	decls []Decl
	// api is the member of a library base; inherited says whether there is such a base.
	api       *model.API
	inherited bool
}

func (r *run) findMember(class, name string) member { return r.findMemberIn(r.ancestry(class), name) }

func (r *run) findMemberIn(classes []classInfo, name string) member {
	var found member
	for i := range classes {
		class := &classes[i]
		if class.api {
			found.inherited = true
			if found.api == nil {
				found.api = r.models.API(class.unit).Member(name)
			}
			continue
		}
		if own := r.ownMembers(class, name); found.decls == nil {
			found.decls = slices.Clip(own)
		} else {
			for _, decl := range own {
				if !slices.ContainsFunc(found.decls, func(earlier Decl) bool { return hides(&earlier, &decl) }) {
					found.decls = append(found.decls, decl)
				}
			}
		}
		if len(found.decls) > 0 && found.decls[0].Flags&(ir.Overloaded|ir.Abstract) == 0 {
			break
		}
	}
	return found
}

// hides reports whether a member found earlier overrides one of a base class.
func hides(earlier, later *Decl) bool {
	return earlier.Key != later.Key && earlier.Kind == later.Kind && earlier.Flags&ir.Abstract == 0 &&
		(earlier.Flags&ir.Overloaded == 0 || earlier.Params == later.Params)
}

func (r *run) ownMembers(class *classInfo, name string) []Decl {
	path, _ := SplitUnit(class.unit)
	return nearest(r.world.Lookup(Key{keyMember, class.scope, class.id, name}), path)
}

// classMember adds what a class says of a field to what the field was found to hold.
func (r *run) classMember(owner value, class *atom, name string, held value) value {
	if isElement(name) || isPosition(name) {
		name = ir.Element
	} else if isInternal(name) {
		return held
	}
	found := r.findMember(class.name, name)
	if i := slices.IndexFunc(found.decls, func(d Decl) bool { return d.Kind == declSlot }); i >= 0 {
		return r.fieldValue(class, found.decls[i].Unit, held)
	}
	for _, decl := range found.decls {
		method := methodAtom(class, decl.Unit)
		if decl.Flags&ir.Getter != 0 {
			return r.callFunction(&method, &call{receiver: argument{value: owner}})
		}
		if class.kind == kindInstance || decl.Flags&ir.Static != 0 {
			method = r.bind(method, owner, nil)
		}
		held = r.with(r.keep(held, func(a *atom) bool { return !a.carries() }), method)
	}
	if len(found.decls) == 0 && len(found.api.Rows(model.Reads)) > 0 {
		return r.applyRead(owner, found.api)
	}
	if len(found.decls) == 0 && found.api != nil {
		return r.with(held, r.apiValue(found.api, 0, 0)...)
	}
	return held
}

func methodAtom(class *atom, unit string) atom {
	method := atom{kind: kindFunc, name: unit, loc: class.loc}
	if class.kind == kindClass {
		method.flags = flagOnClass
	}
	return method
}

// fieldValue adds a field's slot to what the field was found to hold.
func (r *run) fieldValue(class *atom, unit string, held value) value {
	slot := r.summary(unit)
	switch {
	case slot == nil:
		return held
	case slot.flags&summaryScalar != 0:
		return r.with(r.asScalar(held), r.keep(r.shapeOf(r.namedRoot(rootGlobal, unit)), (*atom).isType)...)
	case slot.flags&summaryHinted != 0:
		return r.mark(held, 0, flagHinted)
	case class.kind == kindClass:
		return r.global(unit)
	case slot.flags&summaryStatic != 0 && !held.any(func(a *atom) bool { return a.kind != kindRef || r.isObject(a.loc) }):
		return r.with(held, r.global(unit)...)
	}
	for i := range held {
		if a := &held[i]; a.kind == kindRef && r.isSymbolic(a.loc) && strings.HasSuffix(unit, separator+r.locs[a.loc].field) {
			return r.withShapeOf(held, unit, a.loc)
		}
	}
	shape := r.shapeOf(r.namedRoot(rootGlobal, unit))
	if len(held) == 0 {
		return shape
	}
	return r.withTypes(held, r.keep(shape, func(a *atom) bool { return a.kind == kindAPI || a.has(flagDeclared) }))
}

// overrides returns the methods of a declared class's subclasses. An unknown atom says that there are too many.
func (r *run) overrides(class, name string, own []Decl) value {
	if r.classInfo(class).flags&ir.Final != 0 {
		return nil
	}
	others := slices.ContainsFunc(r.world.Lookup(Key{Kind: keyNamed, Name: name}), func(d Decl) bool {
		return d.Unit != "" && d.Flags&(ir.Abstract|ir.Static) == 0 && !slices.ContainsFunc(own, func(o Decl) bool { return o.Unit == d.Unit })
	})
	if !others {
		return nil
	}
	path, id := SplitUnit(class)
	if summary := r.summary(JoinUnit(path, unitDispatch+id[len(unitClass):]+separator+name)); summary != nil {
		return summary.results[0]
	}
	return nil
}

// solveDispatch finds the subclasses that have their own form of a method, as kindInstance atoms.
func (r *run) solveDispatch(class, name string) *Summary {
	candidates := r.subclasses
	if r.classInfo(class).flags&ir.Structural != 0 {
		candidates = func(class string) []string { return r.implementers(class, name) }
	}
	var found value
	var units []string
	for _, sub := range candidates(class) {
		decls := r.findMember(sub, name).decls
		i := slices.IndexFunc(decls, func(d Decl) bool { return d.Kind == declFunc && d.Flags&ir.Abstract == 0 })
		if i < 0 || slices.Contains(units, decls[i].Unit) {
			continue
		}
		units = append(units, decls[i].Unit)
		if found = append(found, atom{kind: kindInstance, name: sub}); len(found) > maxImplementers {
			found = value{{}}
			break
		}
	}
	return &Summary{results: []value{found}}
}

func (r *run) subclasses(class string) []string {
	found := []string{class}
	for i := 0; i < len(found) && len(found) < maxClassesVisited; i++ {
		for _, decl := range r.world.Lookup(Key{Kind: keyDerived, Name: simpleName(r.classInfo(found[i]).id)}) {
			if inherits(r.ancestry(decl.Unit), class) && !slices.Contains(found, decl.Unit) {
				found = append(found, decl.Unit)
			}
		}
	}
	return found[1:]
}

// implementers returns the classes that declare the named method and have all the others of an interface.
func (r *run) implementers(iface, name string) []string {
	var methods, found []string
	for _, class := range r.ancestry(iface) {
		methods = append(methods, class.names...)
	}
	wanted := r.findMember(iface, name).decls
	for _, method := range r.world.Lookup(Key{Kind: keyNamed, Name: name}) {
		fits := len(wanted) == 0 || wanted[0].Params == method.Params && (wanted[0].Flags^method.Flags)&ir.Void == 0
		if !fits || len(method.Names) == 0 || method.Flags&ir.Abstract != 0 || len(found) > maxImplementers {
			continue
		}
		for _, class := range nearest(r.world.Lookup(Key{Kind: keyClass, Scope: method.Value, Class: method.Names[0]}), method.Path) {
			if !slices.ContainsFunc(methods, func(m string) bool { return r.lacks(class.Unit, m) }) {
				found = append(found, class.Unit)
			}
		}
	}
	return found
}

func (r *run) lacks(class, method string) bool {
	found := r.findMember(class, method)
	return len(found.decls) == 0 && !found.inherited
}

// construct makes an instance of a class of the project.
func (r *run) construct(class *atom, c *call) value {
	ancestry := r.ancestry(class.name)
	self := atom{kind: kindInstance, name: class.name, loc: class.loc}
	found := r.findMemberIn(ancestry, ir.Constructor)
	record := slices.ContainsFunc(ancestry, func(c classInfo) bool { return c.flags&ir.Record != 0 })
	if len(found.decls) == 0 && !record && c.kind != ir.New && len(c.args) == 1 && c.args[0].isPlain() {
		return r.converted(c.args[0].value, self)
	}
	this := r.with(r.ref(r.newObject()), self)
	for _, base := range slices.Backward(ancestry) {
		if !base.api {
			r.callMethods(&self, r.ownMembers(&base, ir.Initializer), &call{receiver: argument{value: this}})
		}
	}
	made := *c
	made.receiver, made.kind = argument{value: this}, ir.Plain
	if constructors := r.overloadsFor(found.decls, c); len(constructors) > 0 && (!record || constructors[0].accepts(c)) {
		r.callMethods(&self, constructors, &made)
	} else {
		r.constructByDefault(ancestry, &made)
	}
	return this
}

func (r *run) converted(v value, to atom) value {
	if r.classInfo(to.name).flags&ir.Enum != 0 {
		v = r.asScalar(v)
	}
	to.flags = flagDeclared
	return r.withTypes(v, r.one(to))
}

// constructByDefault stands in for a constructor that is generated or a library's: arguments become fields.
func (r *run) constructByDefault(ancestry []classInfo, c *call) {
	var fields []string
	for _, class := range slices.Backward(ancestry) {
		if class.api {
			if api := r.models.API(class.unit); len(api.Rows(model.Sinks)) > 0 {
				r.callLibrary(api, c, 0)
			}
		} else if class.flags&ir.Record != 0 {
			fields = append(fields, class.names...)
		}
	}
	for i, arg := range c.args {
		switch this := c.receiver.value; {
		case arg.spread == ir.SpreadFields:
			r.assign(this, arg.value)
		case arg.name != "":
			r.setField(this, arg.name, arg.value)
		case i < len(fields) && arg.isPlain():
			r.setField(this, fields[i], arg.value)
		default:
			r.setField(this, fieldAdded, arg.value)
		}
	}
}

func (r *run) callMethods(class *atom, decls []Decl, c *call) {
	if len(decls) > 0 {
		r.either(len(decls), func(i int) value {
			method := methodAtom(class, decls[i].Unit)
			return r.callFunction(&method, c)
		})
	}
}
