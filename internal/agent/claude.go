package agent

import (
	"encoding/json"
	"errors"
	"path/filepath"

	"stile/internal/guard"
)

// claude is Claude Code.
type claude struct{}

func (claude) Name() string { return "claude" }

func (claude) event(payload []byte) (guard.Event, error) {
	var p struct {
		Event          string `json:"hook_event_name"`
		Session        string `json:"session_id"`
		Dir            string `json:"cwd"`
		StopHookActive bool   `json:"stop_hook_active"`
	}
	switch err := json.Unmarshal(payload, &p); {
	case err != nil || p.Event == "":
		return guard.Event{}, errors.New("it is not an event of Claude Code")
	case p.Event != "Stop":
		return guard.Event{}, nil
	}
	dir, err := filepath.Abs(p.Dir)
	return guard.Event{Kind: guard.Stop, Session: p.Session, Dir: dir, Continued: p.StopHookActive}, err
}

func (claude) reply(v guard.Verdict) any {
	if v == (guard.Verdict{}) {
		return nil
	}
	reply := struct {
		Decision      string `json:"decision,omitempty"`
		Reason        string `json:"reason,omitempty"`
		SystemMessage string `json:"systemMessage,omitempty"`
	}{Reason: v.Block, SystemMessage: v.Tell}
	if v.Block != "" {
		reply.Decision = "block"
	}
	return reply
}
