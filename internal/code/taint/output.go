package taint

// Output is what solving a function adds to the result of a scan.
type Output struct {
	Flows  []Flow
	Routes []Route
	// Uses are the functions that it calls, by unit, and the marks below.
	Uses []string
	// Incomplete is set if the function was too large or tangled to follow to its end.
	Incomplete bool
}

// MethodUse marks a call of a method whose receiver is not known.
func MethodUse(name string) string { return "." + name }

// ParameterUse marks that a threat model's row found a parameter.
func ParameterUse(mark string) string { return ":" + mark }

// Flow is untrusted data that reaches a sink.
type Flow struct {
	Sink int // index in model.Set.Sinks
	// Trace starts at the source and ends at the sink.
	Trace []Site
	// Label and Name say what the source is: a "query parameter" called "sort".
	Label, Name string
	// Guessed flows rest on a guess about a type or a URL.
	Guessed bool
	// Helper is set if the source is only a parameter of this function. It
	// counts if nothing calls the function, or a method that may be it.
	Helper, Method string
}

// Route is a function that answers requests.
type Route struct {
	Method, Path string // empty where not known
	Handler      string
	Site         Site
}
