package taint

import (
	"slices"
	"strings"

	"stile/internal/code/ir"
)

// overloadsFor returns the functions among decls that a call may mean.
func (r *run) overloadsFor(decls []Decl, c *call) []Decl {
	if len(decls) == 1 && decls[0].Kind == declFunc && decls[0].Flags&ir.Getter == 0 {
		return decls
	}
	var functions, fitting []Decl
	for _, decl := range decls {
		if decl.Kind == declFunc && decl.Flags&ir.Getter == 0 {
			functions = append(functions, decl)
			if decl.accepts(c) {
				fitting = append(fitting, decl)
			}
		}
	}
	if len(fitting) == 0 {
		return functions
	}
	// Where some overloads name an argument's very type, the others are not meant.
	for i := 0; i < len(c.args) && len(fitting) > 1; i++ {
		names := r.typeNames(c.args[i].value)
		differs := func(d Decl) bool { return i >= len(d.Names) || !slices.Contains(names, d.Names[i]) }
		if exact := slices.DeleteFunc(slices.Clone(fitting), differs); len(exact) > 0 {
			fitting = exact
		}
	}
	return fitting
}

func (d *Decl) accepts(c *call) bool {
	return d.Flags&ir.Overloaded == 0 || d.Params == len(c.args) || d.Variadic && d.Params < len(c.args) ||
		slices.ContainsFunc(c.args, func(arg argument) bool { return arg.spread != ir.NoSpread })
}

// textTypeName is the name that a declaration gives to the type of a text.
const textTypeName = "String"

// typeNames returns the simple names of a value's types.
func (r *run) typeNames(v value) []string {
	var names []string
	for i := range v {
		switch a := &v[i]; {
		case !a.isType() || a.name == "":
		case a.kind == kindInstance:
			names = append(names, simpleName(r.classInfo(a.name).id))
		default:
			for path := range strings.SplitSeq(a.name, "|") {
				names = append(names, simpleName(path))
			}
		}
	}
	if names == nil && v.any((*atom).isText) {
		return []string{textTypeName}
	}
	return names
}

// parameterTypeNames returns the simple name of each parameter's type, which is empty where it has none.
func (o *Outline) parameterTypeNames(fn *ir.Func) []string {
	names := make([]string, len(fn.Params))
	for i, p := range fn.Params {
		if t := o.File.Vars[p.Var].Type; t != nil {
			names[i] = o.declaredName(t.Path)
		}
	}
	return names
}
