package javascript

import "stile/internal/code/ir"

// maxWrappers is how many variables and calls may lie between an export and its function.
const maxWrappers = 8

// exportMarker finds the functions behind a file's exports.
type exportMarker struct {
	file     *ir.File
	assigned []ir.Value // the last top-level value of each variable
	visited  map[ir.Value]bool
}

// markExported sets Func.Export, and gives the exported functions the file's directives.
func markExported(file *ir.File, directives []ir.Annotation) {
	if len(file.Exports) == 0 {
		return
	}
	m := exportMarker{file, make([]ir.Value, len(file.Vars)), map[ir.Value]bool{}}
	for _, in := range file.Funcs[0].Instrs {
		if in.Op == ir.OpSet {
			m.assigned[in.Ref] = in.X
		}
	}
	for _, export := range file.Exports {
		name := export.Name
		if name == ir.Whole {
			name = ir.Default
		}
		m.mark(m.assigned[export.Var], name, maxWrappers)
	}
	for _, fn := range file.Funcs {
		if fn.Export != "" {
			fn.Annotations = append(fn.Annotations, directives...)
		}
	}
}

func (m *exportMarker) mark(value ir.Value, name string, depth int) {
	if depth == 0 || m.visited[value] {
		return
	}
	top := m.file.Funcs[0]
	switch in := &top.Instrs[value]; in.Op {
	case ir.OpClosure:
		// A second name, as in "export const GET = handler", is there because it means something.
		if fn := m.file.Funcs[in.Ref]; fn.Export == "" || fn.Export == fn.Name {
			fn.Export = name
		}
	case ir.OpGet:
		m.mark(m.assigned[in.Ref], name, depth-1)
	case ir.OpCast:
		m.mark(in.X, name, depth-1)
	case ir.OpCall:
		m.visited[value] = true
		for _, arg := range top.Args(in) {
			m.mark(arg.Value, name, depth-1)
		}
	default:
	}
}
