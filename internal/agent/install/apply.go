package install

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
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
		} else if pt.offeredIn != "" {
			r.CursorRules = listed(r.CursorRules, pt.offeredIn, !p.Reverse)
		} else if pt.what == hooksPart && pt.project == "" {
			r.Guarded = listed(r.Guarded, pt.owner, !p.Reverse)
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
	existed := f.info != nil || previewed
	edit := p.add
	if r.reverse {
		edit = p.remove
	}
	after, err := edit(before)
	if err != nil {
		return err
	}
	if err := r.checkMode(p, f, after != before); err != nil || after == before {
		return err
	}
	// original is the file as it would be had Stile never touched it.
	original, hadOriginal := before, existed
	if stripped := p.strip(before); stripped != before {
		original, hadOriginal = r.Mends[f.path].apply(stripped)
	}
	stripped := p.strip(after)
	if stripped == after && r.reverse {
		after, stripped, hadOriginal, o.Deleted = original, original, false, original == "" && !hadOriginal
	}
	o.Changed, o.Created = true, !existed
	if !r.writes {
		r.pending[f.path] = after
		return nil
	}
	if err := r.store(p, f, after, o.Deleted); err != nil {
		return err
	}
	if delete(r.Mends, f.path); stripped != original || stripped == "" && hadOriginal {
		r.Mends[f.path] = newMend(stripped, original)
	}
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
