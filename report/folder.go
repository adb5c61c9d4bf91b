package report

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zonesim/zonesim/report/internal/store"
	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/sim/study"
)

const chartsFolder = "charts"

// marks holds, for each file of a report, text near its start that shows it to be ours.
var marks = [][2]string{{"index.html", htmlMark}, {"summary.md", markdownMark}, {"results.json", store.Mark}, {"runs.csv", csvMark}}

// A Folder is a directory that a report can be written to.
type Folder struct {
	dir string
	// Kept is where Write has put a summary that someone had edited, if there was one.
	Kept string
}

// OpenFolder creates dir if need be, and makes sure, before any work is done,
// that a report can go there without replacing anyone else's file.
func OpenFolder(dir string) (*Folder, error) {
	for _, m := range marks {
		if path := filepath.Join(dir, m[0]); foreign(path, m[1]) {
			return nil, scenarios.Problems{{File: path, Message: "zonesim did not write this file, and will not replace it", Help: "move it, or choose another folder for --out"}}
		}
	}
	if err := store.Probe(dir); err != nil {
		return nil, err
	}
	if _, err := os.Lstat(filepath.Join(dir, chartsFolder)); err == nil {
		return &Folder{dir: dir}, store.Probe(filepath.Join(dir, chartsFolder))
	}
	return &Folder{dir: dir}, nil
}

// foreign reports whether there is something at path that lacks our mark.
func foreign(path, mark string) bool {
	info, err := os.Lstat(path)
	if err != nil {
		return false
	}
	if !info.Mode().IsRegular() {
		return true
	}
	f, err := os.Open(path)
	if err != nil {
		return true
	}
	defer func() { _ = f.Close() }()
	start, _ := io.ReadAll(io.LimitReader(f, 512)) // what cannot be read has no mark
	return !bytes.Contains(start, []byte(mark))
}

// Write writes the page, the summary, the results, the runs and the charts. The
// study must have kept its runs and timelines. Until all are complete, none
// replaces what was there.
func (f *Folder) Write(ctx context.Context, results *study.Results) error {
	results = shareable(results)
	pictures, err := drawPictures(ctx, results, f.freeChartName)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Join(f.dir, chartsFolder), 0o777); err != nil {
		return err
	}
	writers := map[string]func(io.Writer) error{
		"index.html":   func(w io.Writer) error { return writePage(w, results, pictures) },
		"summary.md":   func(w io.Writer) error { return writeMarkdown(w, results) },
		"results.json": func(w io.Writer) error { return store.Save(w, results) },
		"runs.csv":     func(w io.Writer) error { return writeCSV(w, results) },
	}
	for _, p := range slices.Concat(pictures...) {
		writers[filepath.Join(chartsFolder, p.file+".svg")] = store.Contents(p.svg)
		writers[filepath.Join(chartsFolder, p.file+".png")] = store.Contents(p.png)
	}
	var files store.Staging
	defer files.Discard()
	for name, write := range writers {
		if err := files.Add(ctx, filepath.Join(f.dir, name), write); err != nil {
			return err
		}
	}
	if err := f.keepEditedSummary(); err != nil {
		return err
	}
	if err := files.Commit(); err != nil {
		return err
	}
	return f.removeOldCharts(func(name string) bool { return writers[name] != nil })
}

// keepEditedSummary moves it out of the way, under a name that is free.
func (f *Folder) keepEditedSummary() error {
	path := filepath.Join(f.dir, "summary.md")
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && isUnedited(string(text)) {
		return nil
	}
	for n := 1; ; n++ {
		f.Kept = filepath.Join(f.dir, fmt.Sprintf("summary.edited-%d.md", n))
		if _, err := os.Lstat(f.Kept); err != nil {
			return os.Rename(path, f.Kept)
		}
	}
}

// freeChartName steps aside from files that are not ours.
func (f *Folder) freeChartName(name string) string {
	for {
		path := filepath.Join(f.dir, chartsFolder, name)
		if !foreign(path+".svg", chartMark(name)) && !foreign(path+".png", chartMark(name)) {
			return name
		}
		name += "_"
	}
}

func (f *Folder) removeOldCharts(current func(name string) bool) error {
	entries, err := os.ReadDir(filepath.Join(f.dir, chartsFolder))
	for _, e := range entries {
		name, extension := filepath.Join(chartsFolder, e.Name()), filepath.Ext(e.Name())
		isChart := extension == ".svg" || extension == ".png"
		if path := filepath.Join(f.dir, name); isChart && !current(name) && !foreign(path, chartMark(strings.TrimSuffix(e.Name(), extension))) {
			err = errors.Join(err, os.Remove(path))
		}
	}
	return err
}
