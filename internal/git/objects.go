package git

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"sync"
)

var (
	// ErrTooLarge means that a blob is over the caller's limit.
	ErrTooLarge = errors.New("the blob is too large")
	// ErrMissing means that the repository lacks a blob, as a partial clone may.
	ErrMissing = errors.New("its content is missing from this clone")
)

// objectReader is one `git cat-file --batch`, started when first needed.
type objectReader struct {
	mutex sync.Mutex
	cmd   *exec.Cmd
	in    io.Writer
	out   *bufio.Reader
}

// Blob reads a blob of at most limit bytes. It is safe to call from several goroutines.
func (r *Repo) Blob(ctx context.Context, id ID, limit int) ([]byte, error) {
	o := &r.objects
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if o.cmd == nil {
		if err := o.start(r.command(ctx, "cat-file", "--batch")); err != nil {
			return nil, fmt.Errorf("running git: %w", err)
		}
	}
	_, _ = fmt.Fprintln(o.in, id) // a failure shows as no answer
	header, _ := o.out.ReadString('\n')
	if header == id.String()+" missing\n" {
		return nil, ErrMissing
	}
	content, err := o.readBody(id, header, limit)
	if err != nil {
		o.stop() // its output is no longer in step with our requests
	}
	return content, err
}

// Close ends the process that Blob may have started.
func (r *Repo) Close() {
	r.objects.mutex.Lock()
	defer r.objects.mutex.Unlock()
	r.objects.stop()
}

func (o *objectReader) start(cmd *exec.Cmd) error {
	in, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	o.cmd, o.in, o.out = cmd, in, bufio.NewReader(out)
	return nil
}

func (o *objectReader) stop() {
	if o.cmd != nil {
		_ = o.cmd.Process.Kill()
		_ = o.cmd.Wait()
		o.cmd = nil
	}
}

func (o *objectReader) readBody(id ID, header string, limit int) ([]byte, error) {
	var size int
	if _, err := fmt.Sscanf(header, id.String()+" blob %d\n", &size); err != nil {
		return nil, ErrMissing
	}
	if size > limit {
		return nil, ErrTooLarge
	}
	content := make([]byte, size+len("\n"))
	if _, err := io.ReadFull(o.out, content); err != nil {
		return nil, fmt.Errorf("reading blob %s: %w", id, err)
	}
	return content[:size], nil
}
