package taint

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"stile/internal/code/ir"
	"stile/internal/code/model"
	"stile/internal/finding"
)

// maxPendingSinks bounds the sinks that one summary says its inputs reach.
const maxPendingSinks = 512

// pendingSink is a sink that something from a caller reaches.
type pendingSink struct {
	sink  int
	site  Site
	value value
	// given are the outcomes of deferred calls on every way to it.
	given value
}

// checkSinksOf checks a library call's sinks, or leaves them to a caller that knows whether they apply.
func (r *run) checkSinksOf(api, named *model.API, c *call, hardened model.Mask) {
	rows := rowsOf(api, named, model.Sinks)
	if slices.ContainsFunc(rows, func(row *model.Row) bool { return r.isUndecided(row, c) || r.hasOpenProgram(row, c) }) {
		waiting := deferredCall{call: *c, sinksOnly: true, needsData: true, callee: r.one(apiAtom(api, 0, hardened))}
		if _, ok := r.postpone(waiting); ok {
			return
		}
	}
	r.checkSinks(rows, c, hardened)
}

func (r *run) checkSinks(rows []*model.Row, c *call, hardened model.Mask) {
	for _, row := range rows {
		sink := r.models.Sinks[row.Sink]
		if hardened&sink.Mask() != 0 || !r.holds(row, c) {
			continue
		}
		args := r.ports(c, row.Ports)
		if len(sink.Shells) > 0 {
			args = r.executed(args, sink.Shells)
		}
		var doubt flags
		if slices.ContainsFunc(sink.Hooks, func(field string) bool { return len(r.world.Lookup(Key{Kind: keyHeld, Name: field})) > 0 }) {
			doubt = flagGuessed
		}
		for _, arg := range args {
			r.reach(row.Sink, r.site, r.mark(r.elementOf(arg), 0, doubt))
		}
	}
}

// hasOpenProgram reports whether only a caller can say what a command's program is.
func (r *run) hasOpenProgram(row *model.Row, c *call) bool {
	if len(r.models.Sinks[row.Sink].Shells) == 0 {
		return false
	}
	words := r.words(r.ports(c, row.Ports))
	return len(words) > 0 && words[0].any(r.isOpenRef)
}

// words flattens a command into its program and arguments. A list in unknown order gives one word.
func (r *run) words(args []argument) []value {
	var words []value
	for _, arg := range args {
		// A copy of a list that is only a parameter has that list's words.
		if copied := r.storedField(r.onlyRef(arg.value), fieldSpread); len(copied) > 0 && r.locs[r.onlyRef(arg.value)].children == 1 {
			arg.value = copied
		}
		if !r.isList(arg.value) && arg.spread == ir.NoSpread {
			words = append(words, arg.value)
			continue
		}
		if first := r.load(arg.value, "0"); r.isList(arg.value) && len(words) == 0 {
			if stored := r.firstWord(arg.value); stored != nil {
				first = stored
			}
			words = append(words, first)
		}
		words = append(words, r.load(arg.value, ir.Element))
	}
	return words
}

// firstWord is what lists hold at their first position, without what was appended to them later.
func (r *run) firstWord(lists value) value {
	var first value
	for i := range lists {
		if lists[i].kind == kindRef {
			first = r.gather(first, r.mark(r.storedField(lists[i].loc, "0"), lists[i].safe, 0))
		}
	}
	return first
}

// executed returns the words of a command that are run, as opposed to passed as data.
func (r *run) executed(args []argument, shells []string) []argument {
	words := r.words(args)
	if len(words) == 0 {
		return nil
	}
	isShell := words[0].any(func(a *atom) bool {
		program := strings.ToLower(path.Base(strings.ReplaceAll(a.name, `\`, "/")))
		return a.isText() && (slices.Contains(shells, program) || slices.Contains(shells, strings.TrimSuffix(program, ".exe")))
	})
	if !isShell {
		return plainCall(words[0]).args
	}
	return plainCall(script(words)...).args
}

// script returns the words that a shell runs. After "-c TEXT" or a script's path, the rest are only its parameters.
func script(words []value) []value {
	for i, word := range words[1:] {
		switch c := word.literal(); {
		case c == nil:
			return words
		case strings.HasPrefix(c.name, "-") && strings.HasSuffix(c.name, "c") && len(c.name) <= 4 && i+2 < len(words):
			return words[:i+3]
		case strings.Contains(c.name, ".") && i == 0:
			return words[:1]
		}
	}
	return words
}

// reach records that a value is handed to a sink.
func (r *run) reach(index int, site Site, v value) {
	if len(v) == 0 || r.slice != nil {
		return
	}
	sink := r.models.Sinks[index]
	if sink.TextOnly {
		v = r.refine(r.textIn(v), r.facts)
	} else {
		v = r.contents(v)
	}
	var symbolic value
	for _, a := range v {
		switch {
		case a.safe&sink.Mask() != 0:
		case r.isSourceAtom(&a):
			r.report(index, site, &a)
		default:
			symbolic = r.add(symbolic, a)
		}
	}
	if len(symbolic) == 0 {
		return
	}
	key := childKey{locID(mix(site.ID, uint32(index))>>2) | 1<<30, site.Unit}
	switch at := int(r.wide[key]) - 1; {
	case at >= 0 && at < len(r.sinks) && r.sinks[at].site == site && r.sinks[at].sink == index:
		r.sinks[at].value, r.sinks[at].given = r.with(r.sinks[at].value, symbolic...), r.commonFacts(r.sinks[at].given, r.outcomes())
	case len(r.sinks) < maxPendingSinks:
		r.sinks = append(r.sinks, pendingSink{index, site, symbolic, r.outcomes()})
		r.wide[key] = locID(len(r.sinks))
	default:
		r.output.Incomplete = true
	}
}

// textIn returns the data of v that may be text.
func (r *run) textIn(v value) value {
	return r.keep(r.withBuiltText(v), func(a *atom) bool {
		loc := &r.locs[a.loc]
		switch {
		case !a.carries() || loc.root == rootObject:
			return false
		case a.kind == kindData:
			return !a.has(flagOpaque)
		default:
			return loc.root != rootSource || loc.index == 0
		}
	})
}

func (r *run) report(index int, site Site, a *atom) {
	r.addFlow(index, site, a, Flow{Label: r.labelOf(a.loc), Name: r.fieldPath(a.loc)})
}

func (r *run) labelOf(source locID) string {
	label, _, _ := strings.Cut(r.locs[r.rootOf(source)].field, "\x00")
	return label
}

// fieldPath names a location by its fields below the root.
func (r *run) fieldPath(id locID) string {
	var fields []string
	for ; r.locs[id].parent != 0; id = r.locs[id].parent {
		if field := r.locs[id].field; !isInternal(field) && !isPosition(field) {
			fields = append(fields, field)
		}
	}
	slices.Reverse(fields)
	return strings.Join(fields, ".")
}

// addFlow keeps the best flow for each source and sink.
func (r *run) addFlow(index int, site Site, a *atom, flow Flow) {
	sink := r.models.Sinks[index]
	flow.Sink, flow.Unit = index, r.unit
	flow.Guessed = a.has(flagGuessed) || a.has(flagHinted) && sink.Mask()&r.models.Numbers == 0 || sink.Confidence == finding.MediumConfidence ||
		a.has(flagUnsureHost) && sink.Mask()&r.models.URL != 0
	flow.Trace = append(flow.Trace, a.trace.sites()...)
	flow.Trace = append(flow.Trace, site)
	key := flowKey{flow.Trace[0], site, sink.RuleIndex, flow.Name}
	if at, known := r.flows[key]; !known {
		if r.flows == nil {
			r.flows = map[flowKey]int{}
		}
		r.flows[key] = len(r.output.Flows)
		r.output.Flows = append(r.output.Flows, flow)
	} else if r.output.Flows[at].Guessed && !flow.Guessed {
		r.output.Flows[at] = flow
	}
}

type flowKey struct {
	source, sink Site
	rule         int
	name         string
}

// reportParameters notes the sinks that a function's own parameters reach, in case nothing calls it.
func (r *run) reportParameters() {
	for _, pending := range r.sinks {
		wanted := r.models.Rules[r.models.Sinks[pending.sink].RuleIndex].Parameters
		for i := range pending.value {
			a := &pending.value[i]
			root := &r.locs[r.rootOf(a.loc)]
			if root.root != rootParam || a.has(flagHinted) || !r.everyParameter && (wanted == "" || wanted == "built" && !a.has(flagBuilt)) {
				continue
			}
			param := &r.fn.Params[root.index]
			flow := Flow{Helper: r.unit, Name: cmp.Or(param.Name, r.fieldPath(a.loc)), Trace: []Site{r.paramSite(int(root.index))}}
			if r.fn.Class != nil {
				flow.Method = r.fn.Name
			}
			r.addFlow(pending.sink, pending.site, a, flow)
		}
	}
}
