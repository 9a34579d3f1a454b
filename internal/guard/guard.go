// Package guard decides what a coding agent's hook should do. It knows no
// agent: adapters turn payloads into events, and verdicts into replies.
package guard

import (
	"context"
	"errors"
	"fmt"
	"time"

	"stile/internal/config"
	"stile/internal/finding"
	"stile/internal/scan"
)

// Guard judges events.
type Guard struct {
	// Scan runs a scan where it cannot take this process down, and keeps the context's deadline.
	Scan func(context.Context, scan.Request) (finding.Result, error)
	// StateDir is where sessions are remembered. If it is empty, none is.
	StateDir string
}

// Handle reads an event and judges it. It fails open: whatever goes wrong
// becomes a verdict that lets the agent go on and tells the user why.
func (g Guard) Handle(ctx context.Context, read func() (Event, error)) (verdict Verdict) {
	defer func() {
		if cause := recover(); cause != nil {
			verdict = Verdict{Tell: unchecked(crash(cause))}
		}
	}()
	c := call{Guard: g, start: time.Now()}
	user, err := config.LoadUser()
	c.user, c.settings = user, user.With(&config.Project{})
	if err != nil {
		c.notices = []string{"Some of your settings were not used: " + err.Error()}
	}
	c.event, err = beforeDeadline(ctx, &c, func(context.Context) (Event, error) { return read() })
	switch {
	case err != nil:
		return Verdict{Tell: unchecked(fmt.Errorf("the hook's input could not be read: %w", err))}
	case c.event.Kind == Stop:
		return c.stop(ctx)
	default:
		return Verdict{}
	}
}

// call is the state of one call of a hook.
type call struct {
	Guard
	start    time.Time
	event    Event
	user     config.User
	settings config.Layer
	notices  []string
}

// withDeadline counts hook.timeout from the start of the call. A project's settings can lengthen it on the way.
func (c *call) withDeadline(ctx context.Context) (context.Context, context.CancelFunc) {
	timeout := time.Duration(c.settings.Hook.Timeout)
	return context.WithDeadlineCause(ctx, c.start.Add(timeout), fmt.Errorf("it gave up after %s (hook.timeout)", timeout))
}

// beforeDeadline runs work that may ignore its context, such as a read from a pipe, and abandons it at the deadline.
func beforeDeadline[T any](ctx context.Context, c *call, work func(context.Context) (T, error)) (T, error) {
	ctx, cancel := c.withDeadline(ctx)
	defer cancel()
	type outcome struct {
		value T
		err   error
	}
	done := make(chan outcome, 1)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				done <- outcome{err: crash(cause)}
			}
		}()
		value, err := work(ctx)
		done <- outcome{value, err}
	}()
	var o outcome
	select {
	case o = <-done:
	case <-ctx.Done():
	}
	if ctx.Err() != nil {
		o.err = context.Cause(ctx)
	}
	return o.value, o.err
}

func crash(cause any) error { return fmt.Errorf("it crashed: %v", cause) }

func isNoRepository(err error) bool {
	start, ok := errors.AsType[*scan.StartError](err)
	return ok && start.NoRepository
}
