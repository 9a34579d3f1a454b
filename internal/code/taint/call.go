package taint

import (
	"slices"

	"stile/internal/code/ir"
	"stile/internal/code/model"
)

type argument struct {
	value  value
	name   string
	spread ir.Spread
	// from is the instruction that yields it, if the running function wrote the call.
	from ir.Value
}

func (a *argument) isPlain() bool { return a.name == "" && a.spread == ir.NoSpread }

// call is a call being resolved. With a name, it is of a method of the receiver.
type call struct {
	kind     ir.CallKind
	receiver argument
	name     string
	args     []argument
}

func plainCall(values ...value) *call {
	c := &call{args: make([]argument, len(values))}
	for i, v := range values {
		c.args[i].value = v
	}
	return c
}

func (r *run) executeCall(in *ir.Instr) value {
	written := r.fn.Args(in)
	c := &call{kind: ir.CallKind(in.Variant), name: in.Name, args: carve(&r.args, len(written))}
	for _, arg := range written {
		c.args = r.appendArgument(c.args, argument{r.operand(arg.Value), arg.Name, arg.Spread, arg.Value})
	}
	target := r.argument(in.X)
	if in.Name == "" {
		return r.callValue(target.value, c)
	}
	c.receiver = target
	if c.kind == ir.Super {
		return r.callSuper(c)
	}
	return r.callMethod(c)
}

// appendArgument adds an argument, writing out a spread list whose elements are known.
func (r *run) appendArgument(args []argument, arg argument) []argument {
	if arg.spread == ir.SpreadElements {
		if items, known := r.elements(arg.value); known {
			return append(args, plainCall(items...).args...)
		}
	}
	return append(args, arg)
}

func (a *atom) isCallable() bool {
	switch a.kind {
	case kindFunc, kindClass, kindResolver:
		return true
	default:
		return a.kind == kindAPI && a.name != "" && a.isType()
	}
}

// callValue calls whatever a value may be.
func (r *run) callValue(callee value, c *call) value {
	if r.nesting >= maxNesting {
		return r.callUnknown(nil, c)
	}
	targets := r.with(r.keep(callee, (*atom).isCallable), r.invokers(callee)...)
	for i := range callee {
		if a := &callee[i]; a.kind == kindModule {
			whole := r.declValues(r.exported(a.name, ir.Whole))
			if len(whole) == 0 {
				whole = r.moduleMember(a.name, ir.Default)
			}
			targets = r.with(targets, r.keep(whole, (*atom).isCallable)...)
		}
	}
	if targets.has(kindFunc) {
		// A function's declared type, or the library call that it passed through, adds nothing.
		targets = r.keep(targets, func(a *atom) bool { return a.kind != kindAPI || a.has(flagNamespace) })
	}
	if len(targets) > 0 {
		return r.either(len(targets), func(i int) value { return r.callTarget(&targets[i], c) })
	}
	if callee.any(r.isOpenRef) {
		if result, ok := r.postpone(deferredCall{callee: callee, call: *c}); ok {
			return result
		}
	}
	return r.with(r.callUnknown(callee, c), foreign(callee)...)
}

// invokers returns the methods that run when the instances among v are called.
func (r *run) invokers(v value) value {
	var methods value
	for i := range v {
		if a := &v[i]; a.kind == kindInstance && a.isType() {
			for _, decl := range r.findMember(a.name, ir.Invoke).decls {
				methods = r.add(methods, r.bind(methodAtom(a, decl.Unit), v, nil))
			}
		}
	}
	return methods
}

// foreign says that what a library without a model returns is the library's too.
func foreign(from value) value {
	if from.any(func(a *atom) bool { return a.kind == kindAPI && a.isType() }) {
		return foreignValue
	}
	return nil
}

var foreignValue = value{{kind: kindAPI}}

func (r *run) callTarget(target *atom, c *call) value {
	switch target.kind {
	case kindClass:
		return r.construct(target, c)
	case kindAPI:
		return r.callLibrary(r.models.API(target.name), c, target.safe)
	case kindResolver:
		if given, _ := r.positional(c, 0); target.loc == 0 {
			r.throw(given.value, false)
		} else {
			r.setField(r.ref(target.loc), fieldAdded, given.value)
		}
		return nil
	}
	if c.kind != ir.New {
		return r.callFunction(target, c)
	}
	made := *c
	made.kind, made.receiver = ir.Plain, argument{value: r.ref(r.newObject())}
	return r.gather(made.receiver.value, r.callFunction(target, &made))
}

// callMethod resolves a method by what the receiver holds and by its types.
func (r *run) callMethod(c *call) value {
	var targets, held value
	typed, abstract := false, true
	for i := range c.receiver.value {
		switch a := &c.receiver.value[i]; {
		case a.kind == kindRef:
			held = r.gather(held, r.storedMethod(a, c.name))
		case a.kind == kindModule:
			typed, held = true, r.gather(held, r.moduleMember(a.name, c.name))
		case a.kind == kindFunc && a.has(flagAnyMethod):
			targets, abstract = r.add(targets, *a), false
		case a.kind == kindAPI && a.isType():
			typed = true
			if member := r.models.API(a.name).Member(c.name); member != nil {
				targets, abstract = r.add(targets, apiAtom(member, a.flags&flagNamespace, a.safe)), false
			}
		case a.kind == kindClass || a.kind == kindInstance && a.isType():
			found := r.methodsOf(a, c)
			typed, abstract = typed || found.inherited, abstract && !found.concrete
			targets, held = r.with(targets, found.targets...), r.gather(held, found.held)
		}
	}
	switch {
	case len(held) > 0 && (len(targets) == 0 || held.has(kindFunc)):
		if held.any(func(a *atom) bool { return a.isCallable() || a.kind == kindModule || a.kind == kindInstance }) ||
			held.any(r.isOpenRef) && r.models.Named(c.name) == nil {
			return r.callValue(held, c)
		}
	case len(targets) > 0 && abstract:
		return r.callAbstract(targets, c)
	case len(targets) > 0:
		return r.either(len(targets), func(i int) value { return r.callTarget(&targets[i], c) })
	}
	if typed {
		return r.callLibrary(nil, c, 0)
	}
	return r.callUntyped(c)
}

// storedMethod is a function that a field holds, as far as this function or a slot knows.
func (r *run) storedMethod(ref *atom, name string) value {
	if v, ok := r.stored(r.findChild(ref.loc, name)); ok {
		return v
	}
	if r.shapeOf(ref.loc); len(r.locs[ref.loc].statics) > 0 || len(r.storedField(ref.loc, fieldSpread)) > 0 {
		return r.keep(r.readField(ref.loc, name), (*atom).describes)
	}
	return nil
}

// methods is what a class offers for a call.
type methods struct {
	targets value
	held    value // what a field of that name holds
	// concrete is set if any target has a body, and inherited if a library base may have the method.
	concrete, inherited bool
}

func (r *run) methodsOf(class *atom, c *call) methods {
	found := r.findMember(class.name, c.name)
	out := methods{inherited: found.inherited}
	decls := r.overloadsFor(found.decls, c)
	add := func(owner *atom, decls []Decl) {
		for _, decl := range decls {
			if decl.Flags&ir.Abstract == 0 {
				out.targets, out.concrete = r.add(out.targets, methodAtom(owner, decl.Unit)), true
			}
		}
	}
	add(class, decls)
	if class.has(flagDeclared) {
		for _, sub := range r.overrides(class.name, c.name, found.decls) {
			if sub.kind == kindInstance {
				add(&sub, r.overloadsFor(r.findMember(sub.name, c.name).decls, c))
			} else if !out.concrete {
				out.inherited = true
				return out
			}
		}
	}
	switch {
	case out.concrete:
	case len(decls) > 0 && found.api == nil:
		out.targets = r.one(methodAtom(class, decls[0].Unit))
	case found.api != nil:
		out.targets, out.concrete = r.one(apiAtom(found.api, 0, 0)), true
	case len(found.decls) > 0:
		if out.held = r.load(c.receiver.value, c.name); !out.held.has(kindFunc) {
			r.callHeld(class, c)
		}
	}
	return out
}

// callHeld follows untrusted arguments into the functions that literals of a class put in the field that is called.
func (r *run) callHeld(class *atom, c *call) {
	const maxHeld = 16
	if r.slice != nil || !r.passesData(c) {
		return
	}
	name := simpleName(r.classInfo(class.name).id)
	held := slices.DeleteFunc(slices.Clone(r.world.Lookup(Key{Kind: keyHeld, Name: c.name})), func(d Decl) bool { return d.Value != name || name == "" })
	if len(held) > maxHeld {
		return
	}
	before := r.fork()
	for _, decl := range held {
		r.callFunction(&atom{kind: kindFunc, name: decl.Unit}, &call{args: c.args})
		r.state = before
	}
}

// callAbstract calls a method that nothing in the project implements: a generated
// repository or client, an interface that a library's type meets, or one for lambdas.
func (r *run) callAbstract(targets value, c *call) value {
	declared := r.callFunction(&targets[0], c)
	if c.receiver.value.any(func(a *atom) bool { return r.isOpenRef(a) && r.locs[a.loc].depth == 0 }) {
		if result, ok := r.postpone(deferredCall{call: *c}); ok {
			return r.with(result, declared...)
		}
	}
	r.checkSinks(r.models.Named(c.name).Rows(model.Sinks), c, 0)
	return r.with(declared, r.derive(hashText(c.name), 0, 0, r.keep(c.receiver.value, r.isSourceAtom))...)
}

func (r *run) callSuper(c *call) value {
	fn := r.fn
	for fn.Class == nil && fn.Index != 0 {
		fn = r.outline.File.Funcs[fn.Parent]
	}
	class := r.receiverType(fn)
	if len(class) == 0 {
		return r.callUnknown(nil, c)
	}
	own := atom{kind: kindInstance, loc: class[0].loc}
	bases := r.ancestry(class[0].name)[1:]
	found := r.findMemberIn(bases, c.name)
	c.kind = ir.Plain
	switch decls := r.overloadsFor(found.decls, c); {
	case len(decls) > 0:
		return r.either(len(decls), func(i int) value {
			method := methodAtom(&own, decls[i].Unit)
			return r.callFunction(&method, c)
		})
	case c.name == ir.Constructor:
		r.constructByDefault(bases, c)
		return nil
	default:
		return r.callLibrary(found.api, c, 0)
	}
}

// callUntyped calls a method on a receiver of no known type. A caller may know
// more; failing that, the method's name is all there is to go by.
func (r *run) callUntyped(c *call) value {
	named := r.models.Named(c.name)
	modelled := named != nil && !onlyRows(named, model.Sinks)
	open := c.receiver.value.any(r.isOpenRef)
	var namesakes []Decl
	if !isInternal(c.name) && (open || !modelled) {
		namesakes = r.world.Lookup(Key{Kind: keyNamed, Name: c.name})
	}
	if len(namesakes) > 0 {
		r.use(MethodUse(c.name))
	}
	if open && (len(namesakes) > 0 || r.models.Notable(c.name) || !modelled && r.passesData(c)) {
		if result, ok := r.postpone(deferredCall{call: *c, needsData: len(namesakes) == 0}); ok {
			// A schema that only a caller knows decides what is left of the data.
			if rows := named.Rows(model.Behaviors); modelled && (len(rows) == 0 || rows[0].Op != model.OpConform) {
				return r.gather(r.libraryResult(nil, named, c), result)
			}
			return result
		}
	}
	if !modelled && !c.receiver.value.any(func(a *atom) bool { return a.isText() || a.kind == kindData || r.isSourceAtom(a) }) {
		r.guessMethod(namesakes, c)
	}
	return r.callLibrary(nil, c, 0)
}

func onlyRows(api *model.API, section model.Section) bool {
	for other := range model.SectionCount {
		if other != section && len(api.Rows(other)) > 0 {
			return false
		}
	}
	return true
}

func (r *run) passesData(c *call) bool {
	return slices.ContainsFunc(c.args, func(arg argument) bool {
		return arg.value.any(func(a *atom) bool { return a.carries() || a.kind == kindFunc })
	})
}

// guessMethod follows untrusted arguments into the few methods that have the call's name.
func (r *run) guessMethod(namesakes []Decl, c *call) {
	const maxGuesses = 3
	guessed := *c
	guessed.receiver, guessed.args = argument{}, slices.Clone(c.args)
	untrusted := false
	for i := range guessed.args {
		untrusted = untrusted || !r.isTrusted(guessed.args[i].value)
		guessed.args[i].value = r.mark(guessed.args[i].value, 0, flagGuessed)
	}
	candidates := slices.DeleteFunc(slices.Clone(namesakes), func(d Decl) bool {
		return d.Unit == "" || d.Flags&(ir.Abstract|ir.Getter) != 0 || d.Params < len(c.args) && !d.Variadic
	})
	if !untrusted || len(candidates) > maxGuesses || r.slice != nil {
		return
	}
	before := r.fork()
	for _, decl := range candidates {
		r.callFunction(&atom{kind: kindFunc, name: decl.Unit}, &guessed)
		r.state = before
	}
}

// bind returns a function that remembers a receiver and first arguments.
func (r *run) bind(fn atom, receiver value, args []argument) atom {
	holder := r.ref(r.newObject())
	c := r.unbind(&fn, &call{receiver: argument{value: receiver}, args: args})
	r.setField(holder, fieldThis, c.receiver.value)
	if len(c.args) > 0 {
		r.setField(holder, fieldArgs, r.gatherElements(c.args))
	}
	fn.via = uint32(holder[0].loc)
	return fn
}

// unbind adds what a function remembers to a call of it.
func (r *run) unbind(fn *atom, c *call) *call {
	if fn.via == 0 {
		return c
	}
	holder, bound := locID(fn.via), *c
	if this := r.readField(holder, fieldThis); len(this) > 0 {
		bound.receiver = argument{value: this}
	}
	if first := r.storedField(holder, fieldArgs); len(first) > 0 {
		bound.args = append(r.appendArgument(nil, argument{value: first, spread: ir.SpreadElements}), c.args...)
	}
	return &bound
}

// callFunction calls a function of the project through its summary.
func (r *run) callFunction(fn *atom, c *call) value {
	if fn.name != r.unit {
		r.called[fn.name] = true
		r.use(fn.name)
	}
	c = r.unbind(fn, c)
	summary := r.summary(fn.name)
	if summary == nil {
		// The first round of a cycle: a guess here would feed itself in every later one.
		return nil
	}
	if r.nesting >= maxNesting || r.exhausted() || slices.Contains(r.applying, summary) {
		return r.derive(r.salt(), flagOpaque, 0, c.values()...)
	}
	if api := r.models.Project(summary.name); api != nil {
		return r.callLibrary(api, c, 0)
	}
	if summary.funcFlags&(ir.ExplicitReceiver|ir.Static) == ir.ExplicitReceiver && fn.has(flagOnClass) && len(c.args) > 0 {
		c = &call{receiver: c.args[0], args: c.args[1:]}
	}
	return r.instantiate(summary, fn, c)
}

func (c *call) values() []value {
	values := make([]value, 1, len(c.args)+1)
	values[0] = c.receiver.value
	for i := range c.args {
		values = append(values, c.args[i].value)
	}
	return values
}

func (r *run) use(mark string) {
	if key := (childKey{field: mark}); r.wide[key] == 0 && r.slice == nil {
		r.wide[key] = 1
		r.output.Uses = append(r.output.Uses, mark)
	}
}

// callUnknown stands in for a call that nothing describes. Its result is made
// from its receiver and arguments, and it may call any function with them.
func (r *run) callUnknown(callee value, c *call) value {
	salt := hashText(c.name)
	if len(c.args) > 0 {
		salt = r.salt()
	}
	data := r.derive(salt, flagOpaque, 0, append(c.values(), r.keep(callee, r.isSourceAtom))...)
	result := r.with(data, r.callBack(c, data)...)
	// What takes only a function and options is most often a decorator.
	if len(c.args) > 0 && !c.receiver.value.any((*atom).carries) || len(c.args) == 1 {
		result = r.with(result, r.keep(c.args[0].value, func(a *atom) bool { return a.kind == kindFunc || a.kind == kindClass })...)
	}
	return result
}

// callBack runs the functions among a call's arguments with data, and returns the data that they give back.
func (r *run) callBack(c *call, data value) value {
	if r.slice != nil {
		return nil
	}
	var results value
	for _, arg := range c.args {
		functions := r.with(r.keep(arg.value, func(a *atom) bool { return a.kind == kindFunc || a.kind == kindResolver }), r.invokers(arg.value)...)
		for i := range functions {
			fn := &functions[i]
			r.maybe(func() {
				result := r.callTarget(fn, &call{args: []argument{{value: data, spread: ir.SpreadElements}}})
				results = r.with(results, r.derive(r.salt(), flagOpaque, 0, result)...)
			})
		}
	}
	return results
}
