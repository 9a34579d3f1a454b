package shell

import (
	"slices"
	"strings"
)

// options are a program's arguments, sorted into flags and operands.
type options struct {
	flags    []flag
	operands []string
}

type flag struct{ name, value string }

// parseOptions reads flags wherever they stand. Valued lists, with spaces between, those that take a value.
func parseOptions(args []string, valued string) options { return readOptions(args, valued, false) }

// leadingOptions reads flags up to the first operand, such as a subcommand, and leaves the rest as operands.
func leadingOptions(args []string, valued string) options { return readOptions(args, valued, true) }

func readOptions(args []string, valued string, leading bool) (o options) {
	takesValue := strings.Fields(valued)
	for ; len(args) > 0; args = args[1:] {
		arg := args[0]
		switch isOperand := len(arg) < 2 || arg[0] != '-'; {
		case arg == "--":
			o.flags, o.operands = append(o.flags, flag{name: arg}), append(o.operands, args[1:]...)
			return o
		case isOperand && leading:
			o.operands = args
			return o
		case isOperand:
			o.operands = append(o.operands, arg)
		case o.addFlags(arg, takesValue) && len(args) > 1:
			o.flags[len(o.flags)-1].value, args = args[1], args[1:]
		}
	}
	return o
}

// addFlags takes one argument, which may be a cluster such as -am, and reports whether the next is its value.
func (o *options) addFlags(arg string, takesValue []string) bool {
	name, value, joined := strings.Cut(arg, "=")
	o.flags = append(o.flags, flag{name, value})
	if valued := slices.Contains(takesValue, name); valued || arg[1] == '-' {
		return valued && !joined
	}
	for i := 1; i < len(arg); i++ {
		letter := "-" + arg[i:i+1]
		if slices.Contains(takesValue, letter) {
			o.flags = append(o.flags, flag{letter, arg[i+1:]})
			return i+1 == len(arg)
		}
		o.flags = append(o.flags, flag{name: letter})
	}
	return false
}

func (o options) has(names ...string) bool {
	return slices.ContainsFunc(o.flags, func(f flag) bool { return slices.Contains(names, f.name) })
}

// value returns the last value of any of the flags.
func (o options) value(names ...string) (value string) {
	for _, f := range o.flags {
		if slices.Contains(names, f.name) {
			value = f.value
		}
	}
	return value
}
