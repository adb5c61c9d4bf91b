package store

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/zonesim/zonesim/scenarios"
)

// A Staging writes files under temporary names and then renames them all, so
// that an error or an interrupt leaves neither half a file nor half a report.
type Staging struct{ moves [][2]string }

// Add writes a file beside path, for Commit to put in its place.
func (s *Staging) Add(ctx context.Context, path string, write func(io.Writer) error) error {
	temporary := filepath.Join(filepath.Dir(path), ".zonesim-"+rand.Text()+".tmp")
	f, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	s.moves = append(s.moves, [2]string{temporary, path})
	out := bufio.NewWriterSize(interruptible{ctx, f}, 1<<16)
	if err = write(out); err == nil {
		err = out.Flush()
	}
	return errors.Join(err, f.Close())
}

// Commit puts all files in their places.
func (s *Staging) Commit() error {
	for ; len(s.moves) > 0; s.moves = s.moves[1:] {
		if err := os.Rename(s.moves[0][0], s.moves[0][1]); err != nil {
			return err
		}
	}
	return nil
}

// Discard removes what has not been committed.
func (s *Staging) Discard() {
	for _, move := range s.moves {
		_ = os.Remove(move[0]) // there is already an error to report
	}
}

// Contents returns a function that writes data.
func Contents(data []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
}

// An interruptible fails to write once its context is done.
type interruptible struct {
	ctx context.Context
	w   io.Writer
}

func (i interruptible) Write(p []byte) (int, error) {
	if err := i.ctx.Err(); err != nil {
		return 0, err
	}
	return i.w.Write(p)
}

// Probe creates a directory and tries writing to it.
func Probe(dir string) error {
	err := os.MkdirAll(dir, 0o777)
	if err == nil {
		var files Staging
		defer files.Discard()
		err = files.Add(context.Background(), filepath.Join(dir, "probe"), Contents(nil))
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return scenarios.Problems{{File: dir, Message: fmt.Sprintf("cannot write to this folder: %v", failed.Err), Help: "choose another folder for --out"}}
	}
	return err
}
