package taint

import (
	"slices"
	"strings"

	"stile/internal/code/ir"
	"stile/internal/code/model"
)

// handlerArgument is what a library passes for one parameter of a handler.
func (r *run) handlerArgument(e entry, position int, p *summaryParam) value {
	passed := e.row.Rest
	if position < len(e.row.Parameters) && p.gathers == ir.NoSpread {
		passed = &e.row.Parameters[position]
	} else if passed == nil || !p.bindable || isConverted(e, p.name) ||
		e.row.InPath && p.gathers == ir.NoSpread && strings.HasPrefix(e.path, "/") && !strings.Contains(e.path+e.paths, p.name) {
		return nil
	}
	var v value
	if passed.Type != "" {
		v = r.apiValue(r.models.Lookup(passed.Type), 0, 0)
	}
	if passed.Source != "" {
		source := r.one(r.labelledSource(passed.Source, p.site.Unit))
		if p.gathers == ir.NoSpread && p.name != "" {
			source = r.load(source, p.name)
		}
		v = r.with(v, source...)
	}
	return v
}

// isConverted reports whether a route's path turns a parameter into something harmless.
func isConverted(e entry, name string) bool {
	return e.row.SafeInPath != nil && slices.ContainsFunc(e.row.SafeInPath().FindAllStringSubmatch(e.path, -1), func(match []string) bool {
		return slices.Contains(match[1:], name)
	})
}

// callHandlers calls the functions that a call registers, as the library will. It returns them, as a decorator would.
func (r *run) callHandlers(row *model.Row, c *call) value {
	e := entry{row: row.Handler, method: httpMethod(row.Handler, c.name)}
	for _, arg := range r.ports(c, row.Handler.PathPorts) {
		if path := arg.value.literal(); path != nil {
			e.path = path.name
		}
	}
	var handlers value
	for _, arg := range r.ports(c, row.Ports) {
		given := r.elementOf(arg)
		if r.isList(given) {
			given = r.load(given, ir.Element)
		}
		functions := r.keep(given, func(a *atom) bool { return a.kind == kindFunc })
		handlers = r.with(handlers, functions...)
		if len(functions) == 0 && given.any(r.isOpenRef) && len(row.Handler.Parameters) > 0 {
			r.callValue(r.keep(given, r.isOpenRef), r.handlerCall(e, make([]summaryParam, len(row.Handler.Parameters))))
		}
	}
	var results value
	for i := range handlers {
		if r.slice == nil {
			results = r.gather(results, r.callHandler(e, &handlers[i]))
		}
	}
	if row.Handler.Provides {
		// A generator provides what it yields.
		return r.with(results, r.keep(r.load(results, ir.Element), (*atom).isType)...)
	}
	return handlers
}

func (r *run) handlerCall(e entry, params []summaryParam) *call {
	site := r.site
	c := &call{}
	for i := range params {
		p := &params[i]
		if r.site = site; p.site.Unit != "" {
			r.site = p.site
		}
		if p.gathers == ir.SpreadElements {
			for j := i; j < len(e.row.Parameters); j++ {
				c.args = append(c.args, argument{value: r.handlerArgument(e, j, &summaryParam{site: p.site})})
			}
			continue
		}
		c.args = append(c.args, argument{value: r.handlerArgument(e, i, p), spread: p.gathers})
	}
	r.site = site
	return c
}

func (r *run) callHandler(e entry, fn *atom) value {
	summary := r.summary(fn.name)
	if summary == nil {
		r.use(fn.name)
		return nil
	}
	if e.row.IsRoute {
		route := Route{e.method, e.path, fn.name, r.site}
		if !slices.Contains(r.output.Routes[max(0, len(r.output.Routes)-maxAtoms):], route) {
			r.output.Routes = append(r.output.Routes, route)
		}
	}
	before := r.fork()
	result := r.callFunction(fn, r.handlerCall(e, summary.params))
	if e.row.Returns != nil && r.live {
		// The summary does not say where it returns, so the finding goes where the text was last touched.
		for _, a := range r.returnedText(e.row, result) {
			if t := a.trace; t != nil && t.site == r.site && t.before != nil {
				a.trace = t.before
			}
			if a.trace != nil {
				r.reach(e.row.ReturnSink, a.trace.site, r.one(a))
			}
		}
	}
	if e.row.IsRoute || !r.live {
		// One request does not see what another checked or stored.
		r.state = before
	} else {
		r.state, _ = r.joinStates(before, r.state)
	}
	return result
}

func (r *run) returnedText(row *model.HandlerRow, result value) value {
	// A body may be returned together with its status.
	if items, known := r.elements(result); known && len(items) > 1 && len(items) <= 3 {
		if _, isStatus := items[1].integer(); isStatus {
			result = items[0]
		}
		if kind := r.load(items[len(items)-1], "Content-Type").literal(); kind != nil && !strings.Contains(kind.name, "html") {
			return nil
		}
	}
	if row.ReturnMatch != nil && !r.passes(&model.Test{Pattern: row.ReturnMatch}, result) {
		return nil
	}
	return r.textIn(result)
}

// checkReturn treats what a handler returns as a sink, where its rows say so.
func (r *run) checkReturn(result value) {
	for _, e := range r.entries() {
		if returns := e.row.Returns; returns != nil && len(result) > 0 && r.returnsApply(e.row) {
			r.reach(e.row.ReturnSink, r.site, r.returnedText(e.row, result))
		}
	}
}

func (r *run) returnsApply(row *model.HandlerRow) bool {
	annotations := r.fn.Annotations
	if r.fn.Class != nil {
		annotations = slices.Concat(annotations, r.fn.Class.Annotations)
	}
	barred := row.ReturnBar != nil && slices.ContainsFunc(annotations, func(a ir.Annotation) bool {
		return slices.ContainsFunc(a.Args, func(arg ir.AnnotationArg) bool { return row.ReturnBar().MatchString(arg.Text) })
	})
	return !barred && (len(row.Returns.Annotation) == 0 || r.annotated(annotations, row.Returns.Annotation) != nil)
}
