package ir

import (
	"fmt"
	"strings"
)

var (
	shapeNames  = [...]string{"object", "list", "tuple"}
	callNames   = [...]string{"call", "new", "super"}
	spreadSigns = [...]string{"", "*", "**"}
)

// String prints the file for people who work on a front end.
func (f *File) String() string {
	var out strings.Builder
	for _, export := range f.Exports {
		fmt.Fprintf(&out, "export %s = %s\n", export.Name, f.varName(export.Var))
	}
	for _, class := range f.Classes {
		fmt.Fprintf(&out, "class %s%s", class.ID, f.annotations(class.Annotations))
		for _, base := range class.Bases {
			fmt.Fprintf(&out, " < %s", f.pathName(base))
		}
		for _, field := range class.Fields {
			fmt.Fprintf(&out, "\n  field %s%s", field.Name, f.typeName(field.Type))
		}
		out.WriteByte('\n')
	}
	for _, fn := range f.Funcs {
		f.printFunc(&out, fn)
	}
	return out.String()
}

func (f *File) printFunc(out *strings.Builder, fn *Func) {
	params := make([]string, len(fn.Params))
	for i, p := range fn.Params {
		params[i] = spreadSigns[p.Gathers] + f.varName(p.Var) + f.typeName(f.Vars[p.Var].Type) + f.annotations(p.Annotations)
	}
	fmt.Fprintf(out, "func %s(%s)%s%s\n", fn.ID, strings.Join(params, ", "), f.typeName(fn.Result), f.annotations(fn.Annotations))
	for i, block := range fn.Blocks {
		fmt.Fprintf(out, " b%d:", i)
		if block.Handler != 0 {
			fmt.Fprintf(out, " catch b%d", block.Handler)
		}
		out.WriteByte('\n')
		for v := block.First; v < block.Last; v++ {
			fmt.Fprintf(out, "  v%d: %s\n", v, f.instrText(fn, &fn.Instrs[v]))
		}
		switch block.Exit {
		case Jump:
			fmt.Fprintf(out, "  jump b%d\n", block.Then)
		case Branch:
			fmt.Fprintf(out, "  if v%d b%d else b%d\n", block.Value, block.Then, block.Else)
		case Return:
			fmt.Fprintf(out, "  return v%d\n", block.Value)
		case Throw:
			fmt.Fprintf(out, "  throw v%d\n", block.Value)
		}
	}
}

func (f *File) instrText(fn *Func, in *Instr) string {
	var parts []string
	for _, arg := range fn.Args(in) {
		parts = append(parts, strings.TrimPrefix(fmt.Sprintf("%s=%sv%d", arg.Name, spreadSigns[arg.Spread], arg.Value), "="))
	}
	args, place := "("+strings.Join(parts, ", ")+")", fmt.Sprintf("v%d", in.X)
	if in.Name != "" {
		place += "." + in.Name
	} else if in.Op != OpCall {
		place += fmt.Sprintf("[v%d]", in.Y)
	}
	switch in.Op {
	case OpConst:
		if Literal(in.Variant) == String {
			return fmt.Sprintf("%q", in.Name)
		}
		return "const " + in.Name
	case OpGet:
		return f.varName(Var(in.Ref))
	case OpSet:
		return fmt.Sprintf("%s = v%d", f.varName(Var(in.Ref)), in.X)
	case OpAddress:
		return "&" + f.varName(Var(in.Ref))
	case OpImport:
		return "import " + in.Name
	case OpName:
		return "name " + in.Name
	case OpLoad:
		return place
	case OpStore:
		return fmt.Sprintf("%s = v%d", place, in.Z)
	case OpAlloc:
		return shapeNames[in.Variant] + args + f.typeName(f.Types[in.Ref])
	case OpConcat:
		return "concat" + args
	case OpOperator:
		return fmt.Sprintf("v%d %s v%d", in.X, operatorSigns[in.Variant], in.Y)
	case OpMerge:
		return "merge" + args
	case OpCast:
		return fmt.Sprintf("v%d%s", in.X, f.typeName(f.Types[in.Ref]))
	case OpCall:
		return callNames[in.Variant] + " " + place + args
	case OpClosure:
		return "closure " + f.Funcs[in.Ref].ID
	case OpClass:
		return "class " + f.Classes[in.Ref].ID
	case OpCaught:
		return "caught"
	default:
		return "opaque" + args
	}
}

func (f *File) varName(v Var) string { return fmt.Sprintf("%s$%d", f.Vars[v].Name, v) }

func (f *File) pathName(p Path) string {
	names := p.Names
	if p.Var != 0 {
		names = append([]string{f.varName(p.Var)}, names...)
	} else if p.Import != "" {
		names = append([]string{"<" + p.Import + ">"}, names...)
	}
	return strings.Join(names, ".")
}

func (f *File) typeName(t *Type) string {
	switch {
	case t == nil:
		return ""
	case t.Scalar:
		return ": scalar"
	case t.Element != nil:
		return ": " + f.pathName(t.Path) + "[" + f.typeName(t.Element)[2:] + "]"
	default:
		return ": " + f.pathName(t.Path)
	}
}

func (f *File) annotations(list []Annotation) string {
	var out strings.Builder
	for _, a := range list {
		fmt.Fprintf(&out, " @%s%v", f.pathName(a.Path), a.Args)
	}
	return out.String()
}
