package osv

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"
)

const (
	listName    = "modified_id.csv"
	maxListSize = 256 << 20
	// A list is read for at least minRows, which for most ecosystems is all of it, and until
	// overlap before the newest known record, because the export lags behind the records' times.
	minRows = 50_000
	overlap = 48 * time.Hour
	// rebuildAfter bounds how long a change that is far down a list can go unseen.
	rebuildAfter = 30 * 24 * time.Hour

	// One request costs about as much as recordsPerRequest records of the archive.
	recordsPerRequest = 50
	// A refresh of up to fewChanges is quick, whatever the size of the archive.
	fewChanges  = 32
	connections = 8
)

// refresh brings an index's records up to date one by one, and counts the changes.
// Any error means that the archive is the better way.
func (u *update) refresh(ctx context.Context, old *Index) (records map[string]*record, changed int, err error) {
	if old.Source != u.source.String() || old.Unreadable > 0 || time.Since(old.Rebuilt) > rebuildAfter {
		return nil, 0, errors.New("the index is due to be rebuilt")
	}
	if records, err = old.readLedger(); err != nil {
		return nil, 0, err
	}
	ids, err := u.listChanges(ctx, records, time.UnixMicro(min(old.Newest.UnixMicro(), old.Updated.UnixMicro())).Add(-overlap))
	if err != nil {
		return nil, 0, err
	}
	if len(ids) == 0 && u.source.isLocal() {
		if info, err := os.Stat(u.source.localPath(archiveName)); err == nil && info.ModTime().After(old.Updated) {
			return nil, 0, errors.New("the archive was replaced without its list")
		}
	}
	fetched, err := u.fetchRecords(ctx, ids)
	if err != nil {
		return nil, 0, err
	}
	if err := old.readEntries(records, u.spool); err != nil {
		return nil, 0, err
	}
	for _, r := range fetched {
		records[r.id] = r
	}
	return records, len(ids), nil
}

// listChanges returns the IDs that the source has in another state than known. Its list is newest first.
func (u *update) listChanges(ctx context.Context, known map[string]*record, since time.Time) ([]string, error) {
	list, _, err := u.source.open(ctx, listName, maxListSize)
	if err != nil {
		return nil, err
	}
	defer list.Close()
	var changed []string
	listed, unlisted := map[string]bool{}, len(known)
	rows := bufio.NewScanner(list)
	for rows.Scan() {
		row := strings.TrimSpace(strings.TrimPrefix(rows.Text(), byteOrderMark))
		if row == "" {
			continue
		}
		stamp, id, _ := strings.Cut(row, ",")
		modified, err := time.Parse(time.RFC3339, stamp)
		switch {
		case err != nil || !isID(id):
			return nil, errors.New("the list has a row that is not a time and an ID")
		case len(listed) >= minRows && modified.Before(since):
			return changed, nil
		case listed[id]:
			continue
		case known[id] != nil:
			unlisted--
		}
		if listed[id] = true; !known[id].isFrom(modified) {
			changed = append(changed, id)
		}
		if len(changed) > max(fewChanges, len(known)/recordsPerRequest) {
			return nil, errors.New("the archive is cheaper")
		}
	}
	// A record that was deleted looks like a list that was cut short.
	if rows.Err() == nil && unlisted > 0 {
		return nil, errors.New("the list lacks records")
	}
	return changed, rows.Err()
}

// isFrom allows for a list that gives whole seconds. It is false for nil.
func (r *record) isFrom(listed time.Time) bool {
	return r != nil && (r.modified == listed.UnixMicro() || time.UnixMicro(r.modified).Truncate(time.Second).Equal(listed))
}

func (u *update) fetchRecords(ctx context.Context, ids []string) ([]*record, error) {
	if len(ids) > 0 {
		u.meter.start(Refreshing, int64(len(ids)))
	}
	records := make([]*record, len(ids))
	return records, u.inParallel(ctx, connections, len(ids), func(ctx context.Context, w *worker, i int) error {
		content, _, err := u.source.open(ctx, ids[i]+".json", maxRecordSize)
		if err != nil {
			return err
		}
		if err := w.fill(content); err != nil {
			return err
		}
		r, err := readRecord(w.order, w.buffer.Bytes())
		if err != nil || r.id != ids[i] {
			return fmt.Errorf("%s.json is not that record", ids[i])
		}
		records[i], err = u.spool.keep(r)
		return err
	})
}
