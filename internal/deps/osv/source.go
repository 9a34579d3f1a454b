package osv

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"time"
)

// DefaultURL is OSV's public export.
const DefaultURL = "https://storage.googleapis.com/osv-vulnerabilities"

const (
	// defaultPatience is how long a server may be silent, before its answer or during it.
	defaultPatience = 10 * time.Second
	maxRedirects    = 5
)

// source is one ecosystem's folder in an export.
type source struct {
	folder   *url.URL
	patience time.Duration
}

func (s Store) source(ecosystem string) (source, error) {
	root, err := url.Parse(s.URL)
	switch {
	case err != nil:
		return source{}, errors.New("the address of the advisory data is not a URL")
	case root.Scheme == "file":
		if root.Host != "" && root.Host != "localhost" || root.Path == "" {
			return source{}, fmt.Errorf("%s is not an absolute path; write file:///path", redact(root))
		}
	case root.Scheme != "http" && root.Scheme != "https" || root.Host == "":
		return source{}, errors.New("the address of the advisory data must start with https://, http:// or file://")
	case s.Offline:
		return source{}, fmt.Errorf("%s cannot be reached in offline mode", redact(root))
	}
	root.Path = cmp.Or(root.Path, "/")
	return source{root.JoinPath(ecosystem), cmp.Or(s.patience, defaultPatience)}, nil
}

// redact leaves out the parts of a URL that can hold a credential.
func redact(u *url.URL) string {
	return (&url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path}).String()
}

func (s source) String() string { return redact(s.folder) }

func (s source) isLocal() bool { return s.folder.Scheme == "file" }

// localPath is the path of a file in a local source.
func (s source) localPath(name string) string {
	path := s.folder.Path
	if filepath.VolumeName(path[1:]) != "" {
		path = path[1:]
	}
	return filepath.Join(filepath.FromSlash(path), name)
}

// open returns a file of the source and its size, or -1 if that is not known. Reading fails past limit bytes.
func (s source) open(ctx context.Context, name string, limit int64) (body io.ReadCloser, size int64, err error) {
	if s.isLocal() {
		body, size, err = openRegular(s.localPath(name))
	} else {
		body, size, err = s.get(ctx, name)
	}
	if err != nil {
		return nil, 0, err
	}
	if size > limit {
		body.Close()
		return nil, 0, tooLarge(limit)
	}
	return http.MaxBytesReader(nil, body, limit), size, nil
}

func tooLarge(limit int64) error {
	return fmt.Errorf("it is larger than the limit of %d MiB", limit>>20)
}

// openRegular refuses a pipe or a device, on which opening or reading could wait for ever.
func openRegular(path string) (*os.File, int64, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, 0, fmt.Errorf("%s is not a regular file", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, 0, err
	}
	info, err := file.Stat()
	if err != nil {
		file.Close()
		return nil, 0, err
	}
	return file, info.Size(), nil
}

// refusal is an HTTP status other than OK. A 404 is an fs.ErrNotExist, as in a mirror on disk.
type refusal int

func (r refusal) Error() string {
	return fmt.Sprintf("the server answered %d %s", int(r), http.StatusText(int(r)))
}

func (r refusal) Is(target error) bool { return r == http.StatusNotFound && target == fs.ErrNotExist }

func (s source) get(ctx context.Context, name string) (io.ReadCloser, int64, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	body := &watchedBody{ReadCloser: http.NoBody, ctx: ctx, cancel: cancel, patience: s.patience}
	body.silence = time.AfterFunc(s.patience, func() { cancel(fmt.Errorf("the server was silent for %v", s.patience)) })
	request := &http.Request{Method: http.MethodGet, URL: s.folder.JoinPath(name), Header: http.Header{"User-Agent": {"stile"}}}
	client := http.Client{CheckRedirect: checkRedirect}
	response, err := client.Do(request.WithContext(ctx)) //nolint:bodyclose // Closing body closes it.
	if err == nil {
		body.ReadCloser = response.Body
		if response.StatusCode == http.StatusOK {
			return body, response.ContentLength, nil
		}
		err = refusal(response.StatusCode)
	}
	defer body.Close()
	// The wrapper repeats the URL, with its query.
	if failure, wrapped := errors.AsType[*url.Error](err); wrapped {
		err = unanswered{cmp.Or(context.Cause(ctx), failure.Err)}
	}
	return nil, 0, err
}

// unanswered is the failure of a request that got no response at all.
type unanswered struct{ error }

func (u unanswered) Unwrap() error { return u.error }

func checkRedirect(next *http.Request, earlier []*http.Request) error {
	if len(earlier) > maxRedirects {
		return errors.New("the server redirects too often")
	}
	if earlier[0].URL.Scheme == "https" && next.URL.Scheme != "https" {
		return errors.New("the server redirects from https to a plain connection")
	}
	return nil
}

// watchedBody is a response that fails when the server falls silent.
type watchedBody struct {
	io.ReadCloser
	ctx      context.Context
	cancel   context.CancelCauseFunc
	silence  *time.Timer
	patience time.Duration
}

func (b *watchedBody) Read(buffer []byte) (int, error) {
	b.silence.Reset(b.patience)
	defer b.silence.Stop()
	n, err := b.ReadCloser.Read(buffer)
	if err != nil && !errors.Is(err, io.EOF) {
		err = cmp.Or(context.Cause(b.ctx), err)
	}
	return n, err
}

func (b *watchedBody) Close() error {
	b.silence.Stop()
	defer b.cancel(nil)
	return b.ReadCloser.Close()
}
