package guard

// Kind is the moment in an agent's work at which a hook runs.
type Kind int

// The kinds of event.
const (
	// Other is any event that the guard has no opinion on.
	Other Kind = iota
	// Start is the beginning of a conversation, or its return after a resume or a compaction.
	Start
	// Prompt is the beginning of a turn. Some agents also send it for the message that a block makes them go on with.
	Prompt
	// AfterWrite follows a tool that wrote files.
	AfterWrite
	// BeforeShell precedes a shell command.
	BeforeShell
	// Stop is the end of a turn.
	Stop
)

// Event is one call of a hook.
type Event struct {
	Kind Kind
	// Agent names the agent that sent the event, whichever agent's registration delivered it.
	Agent string
	// Session tells one conversation from every other, of any agent.
	Session string
	// Delivery is the same for every registration that delivers this event. A later event can have it too,
	// since some agents send the same bytes at each stop. If it is empty, nothing is a repeat.
	Delivery string
	// Dir is the agent's working directory, as an absolute path.
	Dir string
	// MoreDirs are the other folders of a workspace that has several.
	MoreDirs []string

	// Resumed is set at a Start that continues a conversation, after a resume or a compaction.
	Resumed bool
	// Paths are the absolute paths that an AfterWrite created, changed or removed. They can lie outside the project.
	Paths []string
	// Command is the text of a BeforeShell's command.
	Command string
	// CommandDir is the absolute path of the folder in which Command starts.
	CommandDir string
	// Continued is set at a Stop if the agent says that a hook already made it go on in this turn.
	Continued bool
	// Interrupted is set at a Stop if the user or an error cut the turn short.
	Interrupted bool

	// CanBlock is set if the agent obeys a Verdict's Block at this event.
	CanBlock bool
	// CanInform is set if a Verdict's Inform reaches the model at this event.
	CanInform bool
	// MaxMessage is the most characters that the agent takes in one text of a Verdict. Zero means no cap.
	MaxMessage int
}

// Verdict is the answer to an event. Its zero value is silence. It has no way to approve anything.
type Verdict struct {
	// Block, if set, is why the command is refused or the turn must go on. It is written for the model.
	Block string
	// Inform is what the model should know. It stops nothing.
	Inform string
	// Tell is what the user should read.
	Tell string
}
