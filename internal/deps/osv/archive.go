package osv

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

const archiveName = "all.zip"

// Limits on an archive. Each is several times what the largest ecosystem needs.
const (
	maxArchiveSize   = 2 << 30
	maxDirectorySize = 128 << 20
	maxUnpackedSize  = 16 << 30
	maxRecordSize    = 16 << 20
)

// readWhole fetches the ecosystem's archive, and returns its records and how many more it could not read.
func (u *update) readWhole(ctx context.Context) (records map[string]*record, unreadable int, err error) {
	var local string
	if u.source.isLocal() {
		local = u.source.localPath(archiveName)
	} else {
		local = u.path + downloadSuffix
		defer os.Remove(local)
		if err := u.download(ctx, local); err != nil {
			return nil, 0, err
		}
	}
	file, size, err := openRegular(local)
	if err != nil {
		return nil, 0, err
	}
	defer file.Close()
	members, err := listMembers(file, size)
	if err != nil {
		return nil, 0, err
	}
	read, err := u.readMembers(ctx, members)
	if err != nil {
		return nil, 0, err
	}
	return u.collect(read)
}

func (u *update) download(ctx context.Context, to string) error {
	u.meter.start(Downloading, 0)
	body, size, err := u.source.open(ctx, archiveName, maxArchiveSize)
	if err != nil {
		return err
	}
	defer body.Close()
	file, err := os.Create(to)
	if err != nil {
		return err
	}
	u.meter.expect(size)
	if _, err = io.Copy(io.MultiWriter(file, u.meter), body); errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("the download was cut short")
	}
	return errors.Join(err, file.Close())
}

// rationed fails once its allowance of bytes has been read.
type rationed struct {
	io.ReaderAt
	allowance atomic.Int64
}

func (r *rationed) ReadAt(buffer []byte, offset int64) (int, error) {
	if r.allowance.Add(-int64(len(buffer))) < 0 {
		return 0, errors.New("it lists too many files")
	}
	return r.ReaderAt.ReadAt(buffer, offset)
}

// listMembers returns the files of an archive that should be records.
func listMembers(file io.ReaderAt, size int64) ([]*zip.File, error) {
	if size > maxArchiveSize {
		return nil, tooLarge(maxArchiveSize)
	}
	data := &rationed{ReaderAt: file}
	data.allowance.Store(maxDirectorySize)
	archive, err := zip.NewReader(data, size)
	if err != nil {
		return nil, fmt.Errorf("the archive is damaged: %w", err)
	}
	data.allowance.Store(maxUnpackedSize)
	members := slices.DeleteFunc(archive.File, func(f *zip.File) bool {
		// macOS adds a hidden twin to each file that it zips.
		return !strings.EqualFold(path.Ext(f.Name), ".json") || strings.HasPrefix(path.Base(f.Name), ".")
	})
	// The reader of a member holds it to its declared size.
	var unpacked uint64
	for _, f := range members {
		if unpacked += min(f.UncompressedSize64, maxRecordSize); unpacked > maxUnpackedSize {
			return nil, fmt.Errorf("unpacked, %w", tooLarge(maxUnpackedSize))
		}
	}
	return members, nil
}

// readMembers returns a record for each member, or nil for one that is intact but no record.
func (u *update) readMembers(ctx context.Context, members []*zip.File) ([]*record, error) {
	u.meter.start(Indexing, int64(len(members)))
	records := make([]*record, len(members))
	return records, u.inParallel(ctx, runtime.GOMAXPROCS(0), len(members), func(_ context.Context, w *worker, i int) error {
		member := members[i]
		members[i] = nil // frees memory as fast as the records take it
		if member.UncompressedSize64 > maxRecordSize {
			return nil
		}
		content, err := member.Open()
		if err == nil {
			err = w.fill(content)
		}
		if err != nil {
			return fmt.Errorf("the archive is damaged at %.100q: %w", member.Name, err)
		}
		if read, invalid := readRecord(w.order, w.buffer.Bytes()); invalid == nil {
			records[i], err = u.spool.keep(read)
		}
		return err
	})
}

// collect keeps the newest record of each ID. An archive with nothing to say would make every package look clean.
func (u *update) collect(read []*record) (records map[string]*record, unreadable int, err error) {
	records = make(map[string]*record, len(read))
	relevant := false
	for _, r := range read {
		if r == nil {
			unreadable++
		} else if twin := records[r.id]; twin == nil || twin.modified < r.modified {
			records[r.id], relevant = r, relevant || len(r.entries) > 0 || r.withdrawn
		}
	}
	switch {
	case unreadable > len(records):
		return nil, 0, fmt.Errorf("the archive is damaged: %d of its %d files are not OSV records", unreadable, len(read))
	case !relevant:
		return nil, 0, fmt.Errorf("the archive has no advisory for %s", u.ecosystem)
	}
	return records, unreadable, nil
}

// worker is what one goroutine needs to read records.
type worker struct {
	order  *Order
	buffer bytes.Buffer
}

func (w *worker) fill(content io.ReadCloser) error {
	defer content.Close()
	w.buffer.Reset()
	_, err := w.buffer.ReadFrom(content)
	return err
}

// inParallel does count steps, and shows their progress. It stops at the first error.
func (u *update) inParallel(ctx context.Context, workers, count int, step func(ctx context.Context, w *worker, i int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	var taken atomic.Int64
	for range workers {
		group.Go(func() error {
			w := &worker{order: NewOrder(u.ecosystem)}
			for i := int(taken.Add(1)); i <= count && ctx.Err() == nil; i = int(taken.Add(1)) {
				if err := step(ctx, w, i-1); err != nil {
					return err
				}
				u.meter.add(1)
			}
			return context.Cause(ctx)
		})
	}
	return group.Wait()
}
