package report

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"os"
	"path/filepath"
)

// A staging writes files under temporary names and then renames them all, so
// that an error or an interrupt leaves neither half a file nor half a report.
type staging struct{ moves [][2]string }

func (s *staging) add(ctx context.Context, path string, write func(io.Writer) error) error {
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

func (s *staging) commit() error {
	for ; len(s.moves) > 0; s.moves = s.moves[1:] {
		if err := os.Rename(s.moves[0][0], s.moves[0][1]); err != nil {
			return err
		}
	}
	return nil
}

// discard removes what has not been committed.
func (s *staging) discard() {
	for _, move := range s.moves {
		_ = os.Remove(move[0]) // there is already an error to report
	}
}

func contents(data []byte) func(io.Writer) error {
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
