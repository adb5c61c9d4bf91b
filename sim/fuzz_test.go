package sim

import (
	"context"
	"errors"
	"math"
	"testing"

	"github.com/zonesim/zonesim/scenarios"
)

// FuzzScenario checks that no text makes the reader panic, and that whatever loads also runs.
func FuzzScenario(f *testing.F) {
	for seed := range uint64(8) {
		f.Add(randomScenario(seed, "6h", true), "")
	}
	for _, name := range scenarios.ExampleNames() {
		text, _ := scenarios.ExampleText(name)
		f.Add(string(text), "duration=3h")
	}
	f.Fuzz(func(t *testing.T, text, override string) {
		var options scenarios.Options
		if override != "" {
			options.Set, options.Compare = []string{override}, len(override)%2 == 0
		}
		s, err := scenarios.Source{Path: t.TempDir() + "/fuzz.toml", Text: []byte(text)}.Load(options)
		if _, isProblem := errors.AsType[scenarios.Problems](err); isProblem && err.Error() != "" {
			return
		} else if err != nil {
			t.Fatalf("an error without a place: %v", err)
		}
		v := s.Variants[len(s.Variants)-1]
		if v.Duration > 100_000*v.Tick {
			t.Skip("legal, but slow enough to look like a hang")
		}
		result, err := new(Runner).Run(context.Background(), new(Compiler).Compile(v), s.Seed, 1)
		if err != nil {
			t.Fatal(err)
		}
		for id, value := range result.Metrics {
			if value < 0 || math.IsInf(value, 0) {
				t.Errorf("metric %d is %v", id, value)
			}
		}
	})
}
