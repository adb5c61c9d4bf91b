package scenarios

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/zonesim/zonesim/scenarios/internal/trace"
)

// A Source is a scenario's file and the others that it names, so that it can
// be loaded again where those files are not.
type Source struct {
	Path string
	Text []byte
	// Exports names the files of Azure's JSON that Text was imported from, if it was. Path is the first.
	Exports []string
	// Files holds traces and included files, by their path from the folder of
	// Path. Those that are missing are read from there.
	Files map[string][]byte
	// Overlays gives the name among Files of each of Options.Include, once it has been loaded.
	Overlays map[string]string
}

// Load reads the scenario in s.
func (s Source) Load(options Options) (*Scenario, error) {
	files, overlays := map[string][]byte{}, map[string]string{}
	maps.Copy(files, s.Files)
	maps.Copy(overlays, s.Overlays)
	s.Text, s.Files, s.Overlays = decoded(s.Text), files, overlays
	l := newLoader(&s, options)
	root, err := l.assemble()
	if err != nil {
		return nil, err
	}
	return l.expand(root)
}

// decoded returns text as UTF-8, whatever its byte order mark says.
func decoded(text []byte) []byte {
	text, _, _ = transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), text) // what is invalid is replaced, and no error
	return text
}

// title is the name of a scenario that gives itself none.
func (s *Source) title() string {
	base := filepath.Base(strings.TrimPrefix(s.Path, ExamplePrefix))
	return strings.TrimSuffix(base, filepath.Ext(base))
}

// Locate returns where one of Files is, as the user would name it.
func (s *Source) Locate(name string) string {
	if filepath.IsAbs(name) || isBuiltIn(name) {
		return name
	}
	return filepath.Join(filepath.Dir(s.Path), filepath.FromSlash(name))
}

// overlayName returns the name among Files of one that is given from the working folder.
func (s *Source) overlayName(given string) string {
	if s.Overlays[given] == "" && !isBuiltIn(given) {
		folder, _ := filepath.Abs(filepath.Dir(s.Path)) // without a working folder, reading fails and says why
		file, _ := filepath.Abs(given)
		if relative, err := filepath.Rel(folder, file); err == nil && !filepath.IsAbs(given) {
			file = relative
		}
		s.Overlays[given] = filepath.ToSlash(file)
	}
	return cmp.Or(s.Overlays[given], given)
}

// read returns one of Files, which may have so many bytes.
func (s *Source) read(name string, limit int64) ([]byte, error) {
	if data, ok := s.Files[name]; ok {
		return data, nil
	}
	data, err := ReadAtMost(s.Locate(name), limit)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.Locate(name), err)
	}
	total := len(data)
	for _, other := range s.Files {
		total += len(other)
	}
	if total > trace.MaxBytes {
		return nil, fmt.Errorf("%s: together the files are larger than the limit of %d MB", s.Locate(name), int(trace.MaxBytes/1e6))
	}
	s.Files[name] = data
	return data, nil
}

// ReadAtMost reads a file, but refuses one past limit without reading it. Its
// errors leave the path to the caller.
func ReadAtMost(path string, limit int64) (data []byte, err error) {
	defer func() {
		if failed, ok := errors.AsType[*fs.PathError](err); ok {
			err = failed.Err
		}
	}()
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	tooLarge := fmt.Errorf("the file is larger than the limit of %d MB", limit/1e6)
	if info, err := f.Stat(); err == nil && info.Size() > limit {
		return nil, tooLarge
	}
	if data, err = io.ReadAll(io.LimitReader(f, limit+1)); int64(len(data)) > limit {
		return nil, tooLarge
	}
	return data, err
}
