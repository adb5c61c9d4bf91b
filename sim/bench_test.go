package sim

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/zonesim/zonesim/scenarios"
)

func benchModel(b *testing.B, path string) *Model {
	s, err := scenarios.Load(path, scenarios.Options{})
	if err != nil {
		b.Fatal(err)
	}
	return new(Compiler).Compile(s.Variants[0])
}

// BenchmarkRun plays whole runs of each scenario in testdata.
func BenchmarkRun(b *testing.B) {
	paths, _ := filepath.Glob("testdata/*.toml")
	for _, path := range paths {
		b.Run(strings.TrimSuffix(filepath.Base(path), ".toml"), func(b *testing.B) {
			m := benchModel(b, path)
			var r Runner
			for run := 0; b.Loop(); run++ {
				if _, err := r.Run(b.Context(), m, 1, run); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// BenchmarkNoise draws only the noise of a busy week, which no run of it can do without.
func BenchmarkNoise(b *testing.B) {
	m := benchModel(b, "testdata/busy-week.toml")
	values := make([]float64, m.demand.noise.draws)
	for run := streamKey(0); b.Loop(); run++ {
		m.demand.noise.fill(values, run.stream())
	}
}
