package taint

import (
	"slices"

	"stile/internal/code/ir"
	"stile/internal/code/model"
)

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
