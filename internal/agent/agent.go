// Package agent speaks each coding agent's hook protocol. An adapter only
// translates; every decision is made in package guard.
package agent

import (
	"context"
	"encoding/json"
	"errors"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"stile/internal/guard"
)

// maxPayload is generous, since an event about a write holds the whole file.
const maxPayload = 64 << 20

// Adapter translates between one agent and the guard.
type Adapter interface {
	// Name is the agent's name in `stile hook NAME`.
	Name() string
	// event reads a payload.
	event(payload []byte) (guard.Event, error)
	// reply returns what to write as JSON, or nil for nothing.
	reply(guard.Verdict) any
}

// Adapters returns one adapter for each supported agent.
func Adapters() []Adapter { return []Adapter{claude{}} }

// Answer reads one event and writes the agent's reply. It fails only if that cannot be written.
func Answer(ctx context.Context, a Adapter, g guard.Guard, in io.Reader, out io.Writer) error {
	reply := a.reply(g.Handle(ctx, func() (guard.Event, error) {
		payload, err := readPayload(in)
		if err != nil {
			return guard.Event{}, err
		}
		event, err := a.event(payload)
		event.Session = a.Name() + "/" + event.Session
		return event, err
	}))
	if reply == nil {
		return nil
	}
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(reply)
}

// readPayload reads one JSON value, without waiting for the agent to close the pipe.
func readPayload(in io.Reader) (json.RawMessage, error) {
	text := transform.NewReader(io.LimitReader(in, maxPayload), unicode.BOMOverride(transform.Nop))
	var payload json.RawMessage
	switch err := json.NewDecoder(text).Decode(&payload); {
	case errors.Is(err, io.EOF):
		return nil, errors.New("it is empty")
	case err != nil:
		return nil, errors.New("it is not JSON of at most 64 MiB")
	}
	return payload, nil
}
