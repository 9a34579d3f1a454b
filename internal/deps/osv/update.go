package osv

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"
)

const (
	maxUpdateTime = 30 * time.Minute
	lockPoll      = 50 * time.Millisecond
)

// Outcome is what an update did.
type Outcome struct {
	Status
	// Whole is set if the archive was read. Otherwise Changed records were fetched one by one.
	Whole   bool `json:"whole"`
	Changed int  `json:"changed"`
}

func (o Outcome) String() string {
	text := fmt.Sprintf("%s: %s", o.Ecosystem, count(int64(o.Records), "record"))
	if o.Unreadable > 0 {
		text += fmt.Sprintf(", and %d that could not be read", o.Unreadable)
	}
	if !o.Whole {
		text += fmt.Sprintf(", %d changed", o.Changed)
	}
	return text
}

// Update brings an ecosystem's index up to date, record by record if that is cheaper. On any failure the old index stands.
func (s Store) Update(ctx context.Context, ecosystem string) (Outcome, error) {
	return s.exclusively(ctx, ecosystem, (*update).run)
}

// Rebuild is Update from the whole archive.
func (s Store) Rebuild(ctx context.Context, ecosystem string) (Outcome, error) {
	return s.exclusively(ctx, ecosystem, (*update).rebuild)
}

// update is one attempt on one ecosystem.
type update struct {
	ecosystem string
	path      string
	source    source
	meter     *meter
	lock      *flock.Flock
	// size is about what the records read so far will take in the index.
	size atomic.Int64
}

func (s Store) newUpdate(ecosystem string) (*update, error) {
	path, err := s.path(ecosystem)
	if err != nil {
		return nil, err
	}
	from, err := s.source(ecosystem)
	if err != nil {
		return nil, err
	}
	return &update{ecosystem: ecosystem, path: path, source: from, meter: newMeter(ecosystem, s.Progress), lock: flock.New(path + lockSuffix)}, nil
}

// exclusively does work under the ecosystem's lock, which the system releases if the process dies.
func (s Store) exclusively(ctx context.Context, ecosystem string, work func(*update, context.Context) (Outcome, error)) (Outcome, error) {
	u, err := s.newUpdate(ecosystem)
	if err != nil {
		return Outcome{}, err
	}
	if err := os.MkdirAll(s.Dir, 0o700); err != nil {
		return Outcome{}, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, maxUpdateTime, fmt.Errorf("it took more than %v", maxUpdateTime))
	defer cancel()
	locked, err := u.lock.TryLock()
	if err == nil && !locked {
		u.meter.start(Waiting, 0)
		_, err = u.lock.TryLockContext(ctx, lockPoll)
	}
	if err != nil {
		return Outcome{}, err
	}
	defer u.lock.Close()
	return work(u, ctx)
}

func (u *update) run(ctx context.Context) (Outcome, error) {
	started := time.Now()
	old, err := openIndex(u.path, u.ecosystem)
	if err != nil {
		return u.rebuild(ctx)
	}
	records, changed, err := u.refresh(ctx, old)
	old.Close()
	// A server that cannot be reached for one file would keep the user waiting for the other too.
	if _, unreachable := errors.AsType[unanswered](err); unreachable {
		return Outcome{}, fmt.Errorf("%s: %w", u.source, err)
	} else if err != nil {
		return u.rebuild(ctx)
	}
	old.Updated = started
	status, err := u.publish(old.description, records)
	return Outcome{Status: status, Changed: changed}, err
}

func (u *update) rebuild(ctx context.Context) (Outcome, error) {
	started := time.Now()
	u.size.Store(0)
	records, unreadable, err := u.readWhole(ctx)
	if err != nil {
		return Outcome{}, fmt.Errorf("%s/%s: %w", u.source, archiveName, err)
	}
	status := Status{Ecosystem: u.ecosystem, Unreadable: unreadable, Updated: started, Source: u.source.String()}
	status, err = u.publish(description{Status: status, Rebuilt: started}, records)
	return Outcome{Status: status, Whole: true}, err
}

// account refuses a record that would make the index too large.
func (u *update) account(r *record) error {
	size := 0
	for _, e := range r.entries {
		size += len(r.id) + len(e.name) + len(e.advisory) + checksumSize + 4*slotSize
	}
	if u.size.Add(int64(size)) > maxIndexSize {
		return fmt.Errorf("as an index, %w", tooLarge(maxIndexSize))
	}
	return nil
}

// publish swaps the new index in once all of it is on disk.
func (u *update) publish(d description, records map[string]*record) (Status, error) {
	// The lock makes the name ours, and the next update overwrites what a kill leaves.
	file, err := os.Create(u.path + draftSuffix)
	if err != nil {
		return Status{}, err
	}
	defer os.Remove(file.Name())
	d, err = writeIndex(file, d, records)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return Status{}, err
	}
	if err := os.Rename(file.Name(), u.path); err != nil {
		return Status{}, err
	}
	for _, suffix := range []string{failureSuffix, damagedSuffix, downloadSuffix} {
		os.Remove(u.path + suffix)
	}
	return d.Status, nil
}
