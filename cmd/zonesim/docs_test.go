package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/scenarios/metric"
)

const root = "../../"

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

// shell runs a script in dir, and returns its standard output.
func shell(t *testing.T, dir, script string) string {
	t.Helper()
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("the docs' commands need sh")
	}
	var messages strings.Builder
	sh := exec.CommandContext(t.Context(), "sh", "-ec", script)
	sh.Dir, sh.Stderr = dir, &messages
	out, err := sh.Output()
	if err != nil {
		t.Fatalf("%s\n%v\n%s%s", script, err, out, &messages)
	}
	return string(out)
}

func pages(t *testing.T) []string {
	paths, err := filepath.Glob(root + "docs/*.md")
	if err != nil {
		t.Fatal(err)
	}
	return append(paths, root+"README.md")
}

var (
	// A block of TOML is a whole scenario, unless a comment above names the file that it is added to.
	codeBlock = regexp.MustCompile("(?s)(?:<!-- in (\\S+) -->\n)?```(sh|toml|csv)\n(.*?)```")
	elsewhere = regexp.MustCompile(`(?m)^(az |terraform |go (test|install)|\.ci/|docs/slurm|source ).*$`)
	link      = regexp.MustCompile(`\]\(([^):#]+)[)#]`)
)

func TestTheDocsCommandsRunAndTheirScenariosLoad(t *testing.T) {
	for _, page := range pages(t) {
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			dir, text := t.TempDir(), read(t, page)
			if err := os.CopyFS(dir, os.DirFS(root+"docs/tutorial")); err != nil {
				t.Fatal(err)
			}
			for _, block := range codeBlock.FindAllStringSubmatch(text, -1) {
				switch file, language, code := block[1], block[2], block[3]; {
				case language == "sh":
					shell(t, dir, elsewhere.ReplaceAllString(strings.NewReplacer("go run ./cmd/zonesim", "zonesim", "docs/tutorial/", "").Replace(code), ":"))
				case file == "":
					write(t, filepath.Join(dir, "block.toml"), code)
					shell(t, dir, "zonesim check block.toml")
				default:
					old, _ := os.ReadFile(filepath.Join(dir, file)) // a new file starts empty
					write(t, filepath.Join(dir, file), string(old)+code)
				}
			}
			for _, target := range link.FindAllStringSubmatch(text, -1) {
				if _, err := os.Stat(filepath.Join(filepath.Dir(page), target[1])); err != nil {
					t.Error(err)
				}
			}
		})
	}
}

// keep checks that a file is as wanted, or with -update makes it so.
func keep(t *testing.T, path, want string) {
	t.Helper()
	if *update {
		write(t, path, want)
	} else if diff := cmp.Diff(read(t, path), want); diff != "" {
		t.Errorf("%s has drifted from the code; run go test ./cmd/zonesim -update\n%s", path, diff)
	}
}

// keepPart does the same for the generated part of a page.
func keepPart(t *testing.T, path, want string) {
	t.Helper()
	const begin, end = "<!-- generated -->\n", "<!-- end generated -->"
	before, rest, _ := strings.Cut(read(t, path), begin)
	_, after, _ := strings.Cut(rest, end)
	keep(t, path, before+begin+want+end+after)
}

func TestTheReferenceMatchesTheCode(t *testing.T) {
	keepPart(t, root+"docs/scenario.md", scenarios.Reference())
	table := "| metric | unit | better | needs | meaning |\n|---|---|---|---|---|\n"
	for _, m := range metric.Table {
		table += fmt.Sprintf("| `%s` | %s | %s | %s | %s |\n", m.Name, m.Unit, m.Better, m.Needs, m.Meaning)
	}
	keepPart(t, root+"docs/metrics.md", table)
}

func TestTheReadmeShowsRealOutput(t *testing.T) {
	if runtime.GOARCH != "amd64" {
		t.Skip("the last digits of a result can differ between kinds of processor")
	}
	keepPart(t, root+"README.md", "```text\n"+shell(t, t.TempDir(), "zonesim compare")+"```\n")
}
