package agent

import (
	"bytes"
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"stile/internal/guard"
)

func TestClaudeEvent(t *testing.T) {
	dir := t.TempDir()
	quoted, err := json.Marshal(dir)
	if err != nil {
		t.Fatal(err)
	}
	payload, err := readPayload(strings.NewReader("\ufeff" + `{"session_id": "s", "cwd": ` + string(quoted) +
		`, "hook_event_name": "Stop", "stop_hook_active": true, "effort": {"level": "medium"}}` + "\r\n"))
	if err != nil {
		t.Fatal(err)
	}
	got, err := claude{}.event(payload)
	if want := (guard.Event{Kind: guard.Stop, Session: "s", Dir: dir, Continued: true}); !reflect.DeepEqual(got, want) || err != nil {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestClaudeAnswersAnyInput(t *testing.T) {
	const unread = `{"systemMessage":"Stile did not check this turn's code: the hook's input could not be read: `
	for payload, want := range map[string]string{
		`{"hook_event_name": "SessionStart"}`:   "",
		`{"hook_event_name": "SubagentStop"}`:   "",
		``:                                      unread + `it is empty."}`,
		`{"hook_event_name": "St`:               unread + `it is not JSON of at most 64 MiB."}`,
		`[]`:                                    unread + `it is not an event of Claude Code."}`,
		`null`:                                  unread + `it is not an event of Claude Code."}`,
		`{"hook_event_name": "Stop", "cwd": 1}`: unread + `it is not an event of Claude Code."}`,
	} {
		var out bytes.Buffer
		err := Answer(t.Context(), claude{}, guard.Guard{}, strings.NewReader(payload), &out)
		if got := strings.TrimSpace(out.String()); got != want || err != nil {
			t.Errorf("%s: got %s, %v", payload, got, err)
		}
	}
}
