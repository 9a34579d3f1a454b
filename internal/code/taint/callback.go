package taint

import (
	"stile/internal/code/ir"
	"stile/internal/code/model"
)

// functionBehavior applies the behaviors that call or wrap a function.
func (r *run) functionBehavior(op model.Op, o operands, c *call) value {
	switch first := o.at(0); op {
	case model.OpCall:
		// What a parameter holds is for its caller to say, whatever library type it is declared with.
		if first.any(r.isOpenRef) {
			first = r.keep(first, func(a *atom) bool { return a.kind != kindAPI })
		}
		return r.callValue(first, &call{args: append(keywordsOf(c), o.from(1)...)})
	case model.OpCallOn:
		return r.callValue(first, &call{receiver: argument{value: o.at(1)}, args: o.from(2)})
	case model.OpApply:
		args := r.appendArgument(nil, argument{value: o.at(2), spread: ir.SpreadElements})
		return r.callValue(first, &call{receiver: argument{value: o.at(1)}, args: args})
	case model.OpBind:
		return r.bindAll(first, o.at(1), o.from(2))
	case model.OpPartial:
		return r.bindAll(first, nil, o.from(1))
	case model.OpThen:
		if len(o) < 2 {
			return first
		}
		return r.callSometimes(o.at(1), first)
	case model.OpPromise:
		settled := r.newObject()
		r.callSometimes(first, r.one(atom{kind: kindResolver, loc: settled}), r.one(atom{kind: kindResolver}))
		// The object catches what is passed later, by a call that only a caller can resolve.
		return r.with(r.soften(r.storedField(settled, fieldAdded)), atom{kind: kindRef, loc: settled})
	case model.OpCatch:
		thrown, _ := r.stored(locThrown)
		return r.gather(first, r.callSometimes(o.at(1), thrown))
	case model.OpKeep:
		return r.refine(first, r.conditions(r.callSometimes(o.at(1), first), true))
	default:
		return r.iterate(op, o)
	}
}

func keywordsOf(c *call) []argument {
	var keywords []argument
	for _, arg := range c.args {
		if arg.name != "" || arg.spread == ir.SpreadFields {
			keywords = append(keywords, arg)
		}
	}
	return keywords
}

func (r *run) bindAll(functions, receiver value, args []argument) value {
	return r.edit(functions, func(a *atom) {
		if a.kind == kindFunc {
			*a = r.bind(*a, receiver, args)
		}
	})
}

// callSometimes calls a function that may never be called.
func (r *run) callSometimes(fn value, args ...value) (result value) {
	r.maybe(func() { result = r.callValue(fn, plainCall(args...)) })
	return result
}

// iterate applies the behaviors that call a function with each element of a collection.
func (r *run) iterate(op model.Op, o operands) value {
	collection, fn := o.at(0), o.at(1)
	element := r.load(collection, ir.Element)
	if op == model.OpReduce {
		return r.join(o.at(2), r.callSometimes(fn, r.gather(o.at(2), r.derive(r.salt(), 0, 0, element)), element))
	}
	var result, checked value
	r.maybe(func() {
		result = r.callValue(fn, plainCall(append([]value{element}, valuesOf(o.from(2))...)...))
		checked = r.forEveryElement(r.facts)
	})
	passed := r.conditions(result, true)
	switch op {
	case model.OpTransform:
		return r.listOf(result)
	case model.OpFilter:
		return r.listOf(r.refine(element, passed))
	case model.OpFind:
		return r.with(r.refine(element, passed), r.whenTrue(passed)...)
	case model.OpSome:
		// What holds for one element says nothing of the rest.
		about := r.checked(element, r.models.All, 0)
		return r.whenTrue(r.keep(passed, func(fact *atom) bool { return !about.any(func(a *atom) bool { return a.loc == fact.loc }) }))
	case model.OpEvery:
		if safe := r.refine(element, passed).safety(); safe != 0 {
			return r.checked(collection, safe, flagTruthy)
		}
		return nil
	default:
		r.learn(checked)
		return collection
	}
}

func (r *run) whenTrue(facts value) value {
	return r.edit(facts, func(a *atom) { a.flags |= flagTruthy })
}
