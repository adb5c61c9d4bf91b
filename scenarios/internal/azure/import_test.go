package azure_test

import (
	"errors"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"
	"golang.org/x/text/encoding/unicode"

	"github.com/zonesim/zonesim/scenarios"
)

var update = flag.Bool("update", false, "rewrite what the transcripts want")

// transcripts returns the archives in testdata, by path. The last file of each is what it should give.
func transcripts(t testing.TB) map[string]*txtar.Archive {
	paths, err := filepath.Glob("testdata/*.txtar")
	all := map[string]*txtar.Archive{}
	for i := 0; i < len(paths) && err == nil; i++ {
		all[paths[i]], err = txtar.ParseFile(paths[i])
	}
	if err != nil || len(all) == 0 {
		t.Fatal("no transcripts: ", err)
	}
	return all
}

func importAll(archive *txtar.Archive, encode func([]byte) ([]byte, error)) string {
	var files []scenarios.Export
	for _, f := range archive.Files[:len(archive.Files)-1] {
		data, _ := encode(f.Data)
		files = append(files, scenarios.Export{Name: f.Name, Data: data})
	}
	text, err := scenarios.Import(files...)
	if err != nil {
		return err.Error() + "\n"
	}
	return string(text)
}

func TestTranscripts(t *testing.T) {
	for path, archive := range transcripts(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			got, want := importAll(archive, unicode.UTF8.NewEncoder().Bytes), &archive.Files[len(archive.Files)-1].Data
			if *update {
				*want = []byte(got)
				if err := os.WriteFile(path, txtar.Format(archive), 0o666); err != nil {
					t.Fatal(err)
				}
			}
			if diff := cmp.Diff(string(*want), got); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
			if strings.Contains(got, "hunter2") || strings.Contains(got, "11111111") {
				t.Error("a secret or a subscription id reached the output")
			}
			if importAll(archive, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes) != got {
				t.Error("as PowerShell redirects them, the files import differently")
			}
		})
	}
}

func TestNamesStayText(t *testing.T) {
	text, err := scenarios.Import(scenarios.Export{Data: []byte(`{"name": "a\"]\n[x\\", "sku": {"capacity": 1, "name": "b\"\nc = 1"}}`)})
	if err != nil {
		t.Fatal(err)
	}
	s, err := scenarios.Source{Text: text}.Load(scenarios.Options{})
	if err != nil || s.Variants[0].Sets[0].Name != `a"] [x\` {
		t.Errorf("got %v:\n%s", err, text)
	}
}

func FuzzImport(f *testing.F) {
	for _, archive := range transcripts(f) {
		for _, file := range archive.Files[1:] {
			f.Add(archive.Files[0].Data, file.Data)
		}
		f.Add(archive.Files[0].Data, []byte("[]"))
	}
	f.Fuzz(func(t *testing.T, first, second []byte) {
		text, err := scenarios.Import(scenarios.Export{Name: "a", Data: first}, scenarios.Export{Name: "b", Data: second})
		if err == nil {
			_, err = scenarios.Source{Text: text}.Load(scenarios.Options{})
		} else if _, ok := errors.AsType[scenarios.Problems](err); ok {
			return
		}
		if err != nil {
			t.Fatal(err)
		}
	})
}
