package agent

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"unicode/utf8"

	"stile/internal/guard"
)

// deliver sends a payload to a registration whose guard has one verdict for all that it cares about.
func deliver(t *testing.T, h Hook, registration, payload string, v guard.Verdict) (guard.Event, Reply) {
	t.Helper()
	var event guard.Event
	var err error
	if h.Agent, err = Named(registration); err != nil {
		t.Fatal(err)
	}
	h.Handle = func(_ context.Context, read func() (guard.Event, error)) guard.Verdict {
		if event, err = read(); err != nil {
			t.Errorf("%s: %v", payload, err)
		}
		if event.Kind == guard.Other {
			return guard.Verdict{}
		}
		return v
	}
	reply := h.Answer(t.Context(), strings.NewReader(payload))
	return event, reply
}

func describe(e guard.Event) string {
	words := []string{e.Agent, e.Session, []string{"other", "start", "prompt", "write", "shell", "stop"}[e.Kind]}
	if e.Kind == guard.Other {
		return e.Agent + " other"
	}
	words = slices.Concat(words, []string{e.Dir}, e.MoreDirs, e.Paths)
	if e.Kind == guard.BeforeShell {
		words = append(words, fmt.Sprintf("%q in %s", e.Command, e.CommandDir))
	}
	for _, flag := range []struct {
		set  bool
		name string
	}{{e.Resumed, "resumed"}, {e.Continued, "continued"}, {e.Interrupted, "interrupted"}, {e.CanBlock, "blocks"}, {e.CanInform, "informs"}} {
		if flag.set {
			words = append(words, flag.name)
		}
	}
	return filepath.ToSlash(strings.Join(words, " "))
}

// TestExchanges plays testdata/exchanges.txt, which explains its own format.
func TestExchanges(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the payloads hold Unix paths")
	}
	data, err := os.ReadFile("testdata/exchanges.txt")
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir("/")
	var registration, payload string
	for line := range strings.Lines(string(data)) {
		word, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		var got string
		switch word {
		case "", "#":
			continue
		case "to":
			registration, payload, _ = strings.Cut(rest, " ")
			continue
		case "is":
			event, _ := deliver(t, Hook{}, registration, payload, guard.Verdict{})
			got = describe(event)
		default:
			only := func(letter string) string { return strings.Repeat(letter, strings.Count(word, letter)) }
			_, reply := deliver(t, Hook{}, registration, payload, guard.Verdict{Block: only("B"), Inform: only("I"), Tell: only("T")})
			if got = strings.TrimSpace(reply.Stdout); reply.Stderr != "" || reply.ExitCode != 0 {
				got = strings.TrimSpace(fmt.Sprintf("%s stderr %q exit %d", got, reply.Stderr, reply.ExitCode))
			}
		}
		if got != rest {
			t.Errorf("to %s %s\n got %s %s\nwant %[3]s %[5]s", registration, payload, word, got, rest)
		}
	}
}

func TestABadPayloadIsSaidAndStopsNothing(t *testing.T) {
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	for _, a := range All() {
		for _, payload := range []string{"", `{"hook_event_name": "St`, "[]", "null", "{}", `{"cwd": 1}`, "\x00\xff"} {
			reply := Hook{Agent: a, Handle: guard.Guard{}.Handle}.Answer(t.Context(), strings.NewReader(payload))
			if reply.ExitCode != 0 || !strings.Contains(reply.Stdout, "did not check") || a.Name != "windsurf" && !json.Valid([]byte(reply.Stdout)) {
				t.Errorf("%s, %q: got %+v", a.Name, payload, reply)
			}
		}
	}
}

func TestEveryTrialIsAStopWhoseFindingsShow(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	for _, a := range All() {
		event, reply := deliver(t, Hook{}, a.Name, "\ufeff"+a.TrialStop(dir)+"\r\n", guard.Verdict{Block: strings.Repeat("é", 3*maxMessage)})
		if event.Kind != guard.Stop || event.Agent != a.Name || event.Dir != dir {
			t.Errorf("%s: got %+v", a.Name, event)
		}
		if n := strings.Count(reply.Stdout, "é"); n == 0 || n > 2*maxMessage || !utf8.ValidString(reply.Stdout) {
			t.Errorf("%s: %d characters were passed on", a.Name, n)
		}
	}
}

func TestTwoRegistrationsAnswerOnce(t *testing.T) {
	const stop = `{"cursor_version": "3", "hook_event_name": "stop", "conversation_id": "c", "workspace_roots": ["/w"], "loop_count": 1}`
	h := Hook{StateDir: t.TempDir()}
	for range 2 { // The same bytes again are the next stop.
		if _, reply := deliver(t, h, "cursor", stop, guard.Verdict{Block: "B"}); !strings.Contains(reply.Stdout, `"B"`) {
			t.Errorf("the first got %+v", reply)
		}
		if _, reply := deliver(t, h, "claude", stop, guard.Verdict{Block: "B"}); reply.Stdout != "{}\n" {
			t.Errorf("the second got %+v", reply)
		}
	}
	if cursor().LastFired(h.StateDir).IsZero() || !claude().LastFired(h.StateDir).IsZero() {
		t.Error("only Cursor has fired")
	}

	var answers atomic.Int32
	var group sync.WaitGroup
	for i := range 8 {
		group.Go(func() {
			_, reply := deliver(t, Hook{StateDir: h.StateDir, Program: fmt.Sprint(i)}, "claude", claude().TrialStop("/w"), guard.Verdict{Block: "B"})
			answers.Add(int32(min(len(reply.Stdout), 1)))
		})
	}
	if group.Wait(); answers.Load() != 1 {
		t.Errorf("%d answers at one time", answers.Load())
	}
}
