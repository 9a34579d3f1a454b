package taint

import (
	"slices"

	"stile/internal/code/ir"
	"stile/internal/code/model"
)

// Middleware leaves values on a request for whatever runs after it, and no call
// joins the two. So each function that may leave one is declared by its key, and
// a function that reads the key gets what the summaries of all those say.

// maxSharers bounds the functions that are asked for one key.
const maxSharers = 16

// sharers declares the functions that may leave a value for others.
func (o *Outline) sharers(add func(Key, Decl)) {
	for _, fn := range o.File.Funcs {
		var keys []string
		for i := range fn.Instrs {
			if key := o.sharedKey(fn, &fn.Instrs[i]); key != "" && len(keys) < maxWrites && !slices.Contains(keys, key) {
				keys = append(keys, key)
				add(Key{Kind: keyShared, Name: key}, Decl{Kind: declFunc, Unit: o.Functions[fn.Index]})
			}
		}
	}
}

// sharedKey returns the key that an instruction may leave a value under.
func (o *Outline) sharedKey(fn *ir.Func, in *ir.Instr) string {
	if in.Op == ir.OpCall {
		if position, shares := o.models.SharedKey(in.Name); shares && position < len(fn.Args(in)) {
			return o.keyName(fn, fn.Args(in)[position].Value)
		}
	}
	if in.Op != ir.OpStore || !o.models.SharesFields {
		return ""
	}
	base := &fn.Instrs[in.X]
	if base.Op == ir.OpLoad {
		base = &fn.Instrs[base.X]
	}
	if base.Op != ir.OpGet {
		return ""
	}
	owner := o.File.Funcs[o.File.Vars[base.Ref].Owner]
	if o.vars[base.Ref].binding == boundAlias || slices.ContainsFunc(owner.Params, func(p ir.Param) bool { return p.Var == ir.Var(base.Ref) }) {
		return in.Name
	}
	return ""
}

// keyName is a key as it is written: its text, or the name of its constant or its type.
func (o *Outline) keyName(fn *ir.Func, key ir.Value) string {
	switch in := &fn.Instrs[key]; {
	case in.Op == ir.OpGet:
		return o.File.Vars[in.Ref].Name
	case in.Op == ir.OpAlloc && in.Ref != 0:
		return o.declaredName(o.File.Types[in.Ref].Path)
	case in.Op == ir.OpCall && len(fn.Args(in)) == 1:
		return o.keyName(fn, fn.Args(in)[0].Value)
	default:
		return in.Name
	}
}

// sharesFields reports whether an atom is a library object whose fields are shared, or extends one.
func (r *run) sharesFields(a *atom) bool {
	shares := func(api string) bool {
		rows := r.models.API(api).Rows(model.Shares)
		return len(rows) > 0 && len(rows[0].Share.Key) == 0
	}
	switch {
	case !r.models.SharesFields || !a.isType():
		return false
	case a.kind == kindAPI:
		return shares(a.name)
	default:
		return slices.ContainsFunc(r.ancestry(a.name), func(base classInfo) bool { return base.api && shares(base.unit) })
	}
}

// applyShare leaves a call's value under its key, or adds what others left there to its result.
func (r *run) applyShare(row *model.ShareRow, c *call, result value) value {
	keys := r.ports(c, row.Key)
	if len(keys) == 0 {
		return result
	}
	key, _ := r.fieldOf(nil, keys[0].value)
	if keys[0].from != ir.None {
		key = r.outline.keyName(r.fn, keys[0].from)
	}
	switch {
	case len(row.Value) > 0:
		r.share(key, r.anyOf(valuesOf(r.ports(c, row.Value))))
	case len(row.Args) > 0:
		r.maybe(func() { r.callValue(r.shared(key), &call{args: r.ports(c, row.Args)}) })
	default:
		return r.gather(result, r.shared(key))
	}
	return result
}

// share leaves a value for others, if it is untrusted. Of any other, only functions and library types are kept.
func (r *run) share(key string, v value) {
	if r.slice != nil || len(r.shares) >= maxWrites {
		return
	}
	if r.isTrusted(v) {
		v = r.keep(v, func(a *atom) bool { return a.kind == kindFunc || a.kind == kindAPI && a.name != "" })
	}
	if len(v) > 0 {
		r.shares = append(r.shares, cell{field: key, value: v})
	}
}

// shared returns what other functions leave under a key, apart from what their callers give them.
func (r *run) shared(key string) value {
	if r.slice != nil || key == "" {
		return nil
	}
	var v value
	sharers := r.world.Lookup(Key{Kind: keyShared, Name: key})
	for _, decl := range sharers[:min(len(sharers), maxSharers)] {
		if decl.Unit == r.unit {
			continue
		}
		summary := r.summary(decl.Unit)
		if summary == nil {
			continue
		}
		b := instance{r: r, summary: summary, fn: &atom{}, call: &call{}, site: r.site}
		for _, left := range summary.shares {
			if left.field == key {
				v = r.gather(v, b.value(left.value))
			}
		}
	}
	return r.keep(v, (*atom).informs)
}
