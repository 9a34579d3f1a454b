package ir

import (
	"errors"
	"fmt"
)

// Verify checks what the solver takes for granted about a file of size bytes.
func (f *File) Verify(size int) error {
	for _, export := range f.Exports {
		if export.Var == 0 || f.Vars[export.Var].Owner != 0 {
			return fmt.Errorf("%s: export %s is not a top-level variable", f.Path, export.Name)
		}
	}
	for _, fn := range f.Funcs {
		if err := f.verifyFunc(fn, size); err != nil {
			return fmt.Errorf("%s: func %s: %w", f.Path, fn.ID, err)
		}
	}
	return nil
}

func (f *File) verifyFunc(fn *Func, size int) error {
	next := Value(1)
	for i, block := range fn.Blocks {
		if block.First != next || block.Value >= block.Last {
			return fmt.Errorf("b%d does not follow the block before it, or ends on a later value", i)
		}
		if block.Exit <= Branch && block.Then <= 0 || block.Exit == Branch && block.Else <= 0 {
			return fmt.Errorf("b%d jumps to no block", i)
		}
		next = block.Last
	}
	for v := Value(1); v < next; v++ {
		if err := f.verifyInstr(fn, v, size); err != nil {
			return fmt.Errorf("v%d: %w", v, err)
		}
	}
	return nil
}

func (f *File) verifyInstr(fn *Func, v Value, size int) error {
	in := &fn.Instrs[v]
	operands := []Value{in.X, in.Y, in.Z}
	for _, arg := range fn.Args(in) {
		operands = append(operands, arg.Value)
	}
	for _, operand := range operands {
		if operand >= v || fn.Instrs[operand].Op == OpSet || fn.Instrs[operand].Op == OpStore {
			return fmt.Errorf("v%d is not a value of this function yet", operand)
		}
	}
	if in.Span.Start > in.Span.End || int(in.Span.End) > size {
		return errors.New("its span is outside the file")
	}
	switch in.Op {
	case OpGet, OpSet, OpAddress:
		if in.Ref == 0 || !f.Encloses(f.Vars[in.Ref].Owner, fn) {
			return errors.New("its variable is not in scope")
		}
	case OpClass:
		if !f.Encloses(f.Classes[in.Ref].Owner, fn) {
			return errors.New("its class is not in scope")
		}
	case OpCall:
		if in.Span.End == 0 {
			return errors.New("a call has no span")
		}
	default:
	}
	return nil
}

// Encloses reports whether the function of index outer is fn or contains it.
func (f *File) Encloses(outer int32, fn *Func) bool {
	for fn.Index > outer {
		fn = f.Funcs[fn.Parent]
	}
	return fn.Index == outer
}
