package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

const (
	flawedPing = `import subprocess
from flask import request

def ping():
    subprocess.run("ping -c 1 " + request.args["host"], shell=True)
`
	fixedPing = `import subprocess
from flask import request

def ping():
    subprocess.run(["ping", "-c", "1", "--", request.args["host"]])
`
	hookSettings = `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "stile hook claude"}]}]}}`
	blocked      = "Stile found 1 security flaw in the uncommitted changes. Fix"
)

// TestClaudeCode drives the real Claude Code against a scripted model on loopback.
func TestClaudeCode(t *testing.T) {
	claude, err := exec.LookPath(cmp.Or(os.Getenv("STILE_TEST_CLAUDE"), "claude"))
	if err != nil {
		if os.Getenv("CI")+os.Getenv("STILE_TEST_CLAUDE") != "" {
			t.Fatalf("Claude Code is required here: %v", err)
		}
		t.Skip("Claude Code is not installed: put claude on PATH, or set STILE_TEST_CLAUDE to its path")
	}

	t.Run("the flaw is blocked and the fix passes", func(t *testing.T) {
		requests, _, file := runClaude(t, claude, flawedPing, "", fixedPing)
		if len(requests) != 4 {
			t.Fatalf("the model was asked %d times, want 4: write, stop, fix, stop", len(requests))
		}
		for _, want := range []string{blocked, "Command injection at ping.py:5", "Flow: ping.py:5 «request.args", "Fix: "} {
			if strings.Contains(requests[1], want) || !strings.Contains(requests[2], want) {
				t.Errorf("%q should reach the model right after its first stop", want)
			}
		}
		if file != fixedPing {
			t.Errorf("ping.py is:\n%s", file)
		}
	})

	t.Run("a flaw that stays goes to the user", func(t *testing.T) {
		requests, output, _ := runClaude(t, claude, flawedPing)
		if len(requests) != 5 {
			t.Errorf("the model was asked %d times, want 5: write, stop, and once after each of 3 blocks", len(requests))
		}
		if !strings.Contains(output, "Stile has stopped asking") {
			t.Errorf("the user was not told:\n%s", output)
		}
	})
}

// runClaude runs one prompt in a new repository. The model writes each step to
// ping.py, and tries to stop at an empty step and after the last.
func runClaude(t *testing.T, claude string, steps ...string) (requests []string, output, file string) {
	home, project := t.TempDir(), t.TempDir()
	model := &scriptedModel{path: filepath.Join(project, "ping.py"), steps: steps}
	server := httptest.NewServer(model)
	defer server.Close()
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	run := func(program string, args ...string) string {
		command := exec.CommandContext(ctx, program, args...)
		command.Dir = project
		command.Env = append(isolated(home), "PATH="+os.Getenv("PATH"), "TMPDIR="+home,
			"ANTHROPIC_BASE_URL="+server.URL, "ANTHROPIC_API_KEY=dummy", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
			// Any request for another host ends at the scripted model, which refuses it.
			"HTTPS_PROXY="+server.URL, "HTTP_PROXY="+server.URL, "NO_PROXY=127.0.0.1")
		out, err := command.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", program, err, out)
		}
		return string(out)
	}
	if err := os.Mkdir(filepath.Join(home, ".claude"), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(home, ".claude", "settings.json"), []byte(hookSettings), 0o600); err != nil {
		t.Fatal(err)
	}
	run("git", "init", "-q")
	output = run(claude, "-p", "go", "--permission-mode", "acceptEdits", "--output-format", "stream-json", "--verbose")
	content, err := os.ReadFile(model.path)
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	model.mutex.Lock()
	defer model.mutex.Unlock()
	return model.requests, output, string(content)
}

// scriptedModel serves Anthropic's streaming Messages API, one step for each request that offers tools.
type scriptedModel struct {
	path  string
	steps []string

	mutex    sync.Mutex
	requests []string
}

type object = map[string]any

func (m *scriptedModel) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	var request struct{ Tools []any }
	if err != nil || r.URL.Path != "/v1/messages" || json.Unmarshal(body, &request) != nil {
		http.NotFound(w, r)
		return
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	turn := len(m.requests)
	block, delta, stop := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": "done"}, "end_turn"
	if len(request.Tools) > 0 {
		m.requests = append(m.requests, string(body))
		if turn < len(m.steps) && m.steps[turn] != "" {
			block = object{"type": "tool_use", "id": fmt.Sprint("toolu_", turn), "name": "Write", "input": object{}}
			delta = object{"type": "input_json_delta", "partial_json": marshal(object{"file_path": m.path, "content": m.steps[turn]})}
			stop = "tool_use"
		}
	}
	usage := object{"input_tokens": 1, "output_tokens": 1}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range []object{
		{"type": "message_start", "message": object{
			"id": fmt.Sprint("msg_", turn), "type": "message", "role": "assistant", "model": "scripted", "content": []any{}, "usage": usage,
		}},
		{"type": "content_block_start", "index": 0, "content_block": block},
		{"type": "content_block_delta", "index": 0, "delta": delta},
		{"type": "content_block_stop", "index": 0},
		{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": usage},
		{"type": "message_stop"},
	} {
		fmt.Fprintf(w, "event: %s\ndata: %s\n\n", event["type"], marshal(event))
	}
}

func marshal(value object) string {
	data, _ := json.Marshal(value) // Maps of strings and numbers always encode.
	return string(data)
}
