package ir

import (
	"hash/crc32"
	"strconv"
	"strings"
)

// An ID is the dotted names of the enclosing functions and classes. An anonymous
// function that is passed to a call along with a text, as a route's handler is,
// has a label made of those. Names that are still the same are numbered.
const (
	labelMark  = "~"
	numberMark = "#"
)

// PlainName returns an ID without labels, numbers or anonymous levels.
func PlainName(id string) string { return stripID(id, labelMark+numberMark) }

// LabelledName returns an ID without its numbers, which change when code is added before it.
func LabelledName(id string) string { return stripID(id, numberMark) }

func stripID(id, marks string) string {
	var parts []string
	for part := range strings.SplitSeq(id, ".") {
		// A name may start with a number mark of its own, as a private method's does.
		for at := strings.LastIndexAny(part, marks); at >= 0 && strings.Trim(part[at+1:], "0123456789") == ""; at = strings.LastIndexAny(part, marks) {
			part = part[:at]
		}
		if part != "" {
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, ".")
}

// nameAll gives each function and class its ID, in the order in which they were declared.
func (b *Builder) nameAll() {
	labels, taken := b.labels(), map[string]int{}
	unique := func(owner, name string, anonymous bool) string {
		id := strings.TrimPrefix(owner+"."+name, ".")
		if taken[id]++; taken[id] > 1 || anonymous {
			return id + numberMark + strconv.Itoa(taken[id])
		}
		return id
	}
	funcs := b.File.Funcs
	for _, declared := range b.order {
		switch fn, class := declared.fn, declared.class; {
		case class != nil:
			class.ID = unique(funcs[class.Owner].ID, class.Name, class.Name == "")
		case fn.Class != nil:
			fn.ID = unique(fn.Class.ID, fn.Name, fn.Name == "")
		default:
			fn.ID = unique(funcs[fn.Parent].ID, fn.Name+labels[fn.Index], fn.Name == "")
		}
	}
}

func (b *Builder) labels() map[int32]string {
	labels := map[int32]string{}
	for _, fn := range b.File.Funcs {
		for i := range fn.Instrs {
			if call := &fn.Instrs[i]; call.Op == OpCall {
				if text, ok := fn.leadingText(call); ok {
					b.label(fn, call, call.Name+" "+text, labels)
				}
			}
		}
	}
	return labels
}

// leadingText returns the text that is a call's first argument, or that of the call it is chained to.
func (f *Func) leadingText(call *Instr) (string, bool) {
	for _, in := range [...]*Instr{call, &f.Instrs[call.X]} {
		if args := f.Args(in); in.Op == OpCall && len(args) > 0 {
			if first := &f.Instrs[args[0].Value]; first.Op == OpConst && Literal(first.Variant) == String {
				return first.Name, true
			}
		}
	}
	return "", false
}

// label labels the anonymous functions among a call's arguments, also inside one wrapper.
func (b *Builder) label(fn *Func, call *Instr, text string, labels map[int32]string) {
	for _, arg := range fn.Args(call) {
		in := &fn.Instrs[arg.Value]
		if wrapped := fn.Args(in); in.Op == OpCall && len(wrapped) > 0 {
			in = &fn.Instrs[wrapped[0].Value]
		}
		if in.Op == OpClosure && b.File.Funcs[in.Ref].Name == "" && labels[in.Ref] == "" {
			labels[in.Ref] = labelMark + strconv.FormatUint(uint64(crc32.ChecksumIEEE([]byte(text))), 10)
		}
	}
}
