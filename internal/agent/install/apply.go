package install

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// Outcome is what happened, or would happen, to one part.
type Outcome struct {
	Owner, What, Path string
	// Changed is set if the file was written or deleted.
	Changed bool
	// Created and Deleted say that of the whole file.
	Created, Deleted bool
	// Err is why the file was left alone.
	Err error
}

// Preview returns what Apply would do.
func (p *Plan) Preview() []Outcome { return p.run(false) }

// Apply reads each file afresh, and goes on past one that it cannot handle.
func (p *Plan) Apply() []Outcome { return p.run(true) }

// run is one pass over the parts.
type run struct {
	*ledger
	writes, reverse bool
	// pending holds what a preview would have written.
	pending map[string]string
}

func (p *Plan) run(writes bool) []Outcome {
	r := run{ledger: loadLedger(p.StateDir), writes: writes, reverse: p.Reverse, pending: map[string]string{}}
	outcomes := make([]Outcome, len(p.parts))
	for i := range p.parts {
		if p.Reverse { // Parts that share a file come out in the opposite order.
			i = len(p.parts) - 1 - i
		}
		pt := p.parts[i]
		outcomes[i] = Outcome{Owner: pt.owner, What: pt.what, Path: pt.path}
		if err := r.handle(pt, &outcomes[i]); err != nil {
			outcomes[i] = Outcome{Owner: pt.owner, What: pt.what, Path: pt.path, Err: reason(err)}
		}
	}
	if !writes {
		return outcomes
	}
	if p.Reverse {
		r.removeEmptyDirs()
	}
	if err := r.save(); err != nil {
		outcomes = append(outcomes, Outcome{Owner: "Stile", What: "record", Path: r.stored.path, Err: reason(err)})
	}
	return outcomes
}

// reason leaves out the path, which an outcome has.
func reason(err error) error {
	if path, ok := errors.AsType[*fs.PathError](err); ok {
		return path.Err
	}
	return err
}

func (r run) handle(p part, o *Outcome) error {
	f, err := p.open()
	if err != nil {
		return err
	}
	before, previewed := r.pending[f.path]
	if !previewed {
		before = f.text
	}
	existed, key := f.info != nil || previewed, p.what+" "+f.path
	edit := p.add
	if r.reverse {
		edit = p.remove
	}
	after, err := edit(before)
	if err != nil {
		return err
	}
	mended := false
	if r.reverse && after != before {
		after, mended = r.Mends[key].apply(after)
	}
	if after == before {
		return r.checkMode(p, f, false)
	}
	if err := r.checkMode(p, f, true); err != nil {
		return err
	}
	o.Changed, o.Created, o.Deleted = true, !existed, after == "" && !mended
	if !r.writes {
		r.pending[f.path] = after
		return nil
	}
	if err := r.store(p, f, after, o.Deleted); err != nil {
		return err
	}
	r.remember(p, f, key, after)
	return nil
}

// checkMode refuses what would take a change of the user's permissions.
func (r run) checkMode(p part, f file, changes bool) error {
	switch {
	case f.info == nil:
		return nil
	case changes && f.info.Mode().Perm()&0o200 == 0:
		return errors.New("it is read-only")
	case p.executable && !r.reverse && !onWindows && f.info.Mode().Perm()&0o100 == 0:
		return errors.New("it is not executable, so it never runs; use chmod +x, or remove it")
	default:
		return nil
	}
}

func (r run) store(p part, f file, text string, deleted bool) error {
	if deleted {
		return os.Remove(f.path)
	}
	dirMode, mode := fs.FileMode(0o700), fs.FileMode(0o600)
	if p.project != "" || p.what == gitHookPart {
		dirMode, mode = 0o755, 0o644
	}
	if p.executable {
		mode = dirMode
	}
	r.Dirs = append(r.Dirs, missingDirs(f.path)...)
	if err := os.MkdirAll(filepath.Dir(f.path), dirMode); err != nil {
		return err
	}
	return f.write(text, mode)
}

// remember notes what removing the part would not give back.
func (r run) remember(p part, f file, key, after string) {
	r.CursorRules = slices.DeleteFunc(r.CursorRules, func(top string) bool { return top == p.offeredIn })
	if r.reverse {
		delete(r.Mends, key)
		return
	}
	if p.offeredIn != "" {
		r.CursorRules = append(r.CursorRules, p.offeredIn)
	}
	if rest, _ := p.remove(f.text); rest != f.text {
		return // This is an update, and the first install's note holds.
	}
	delete(r.Mends, key)
	if stripped, _ := p.remove(after); f.info != nil && (stripped != f.text || stripped == "") {
		r.Mends[key] = newMend(stripped, f.text)
	}
}
