package ir

import "slices"

// Operator is the operation of an OpOperator.
type Operator uint8

// The operators. Not is the only unary one: negation is a Subtract from zero.
const (
	Add Operator = iota // numbers, text or lists, whichever the operands are
	Subtract
	Multiply
	Divide
	Remainder
	Arithmetic // any other operator that yields a number or a Boolean
	Equal
	NotEqual
	Less
	LessOrEqual
	Greater
	GreaterOrEqual
	Not
)

var operatorSigns = [...]string{"+", "-", "*", "/", "%", "arithmetic", "==", "!=", "<", "<=", ">", ">=", "not"}

// OperatorOf returns the binary operator that C writes with a sign, or Arithmetic if the IR has none of its own.
func OperatorOf(sign string) Operator {
	if operator := slices.Index(operatorSigns[:Not], sign); operator >= 0 {
		return Operator(operator)
	}
	return Arithmetic
}
