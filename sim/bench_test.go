package sim

import (
	"fmt"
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
			benchRuns(b, benchModel(b, path))
		})
	}
}

// BenchmarkSets plays a busy week of ever more sets, each with autoscale rules of its own.
func BenchmarkSets(b *testing.B) {
	for _, sets := range []int{1, 10, 100} {
		text := fmt.Sprintf(`duration = "7d"
			zone = { 1 = {}, 2 = {}, 3 = {} }
			demand = { level = %d, daily_swing = "40%%", noise = "5%%" }
			failure.wear = { kind = "vm-failure", mtbf = "30d" }`, 2000*sets)
		for i := range sets {
			text += fmt.Sprintf(`
				[scale_set.s%d]
				zones = "auto"
				instances = 30
				serves = 100
				rebalance = true
				boot = { median = "2m", p95 = "5m" }
				autoscale = { min = 5, max = 90, rules = [
					{ condition = "cpu > %d avg %dm", scale = "out 10%%" }, { condition = "cpu < 50 avg 30m", scale = "in 2" }] }`,
				i, 72+i%5, 10+5*(i%2))
		}
		b.Run(fmt.Sprint(sets), func(b *testing.B) { benchRuns(b, compile(b, text)) })
	}
}

// BenchmarkPools plays a busy week of one cluster, with ever more pools of 20 nodes.
func BenchmarkPools(b *testing.B) {
	for _, pools := range []int{2, 20, 200} {
		text := fmt.Sprintf(`duration = "7d"
			zone = { 1 = {}, 2 = {}, 3 = {} }
			demand = { level = %d, daily_swing = "40%%", noise = "3%%" }
			cluster_autoscaler = { balance_similar = true, utilization = "70%%" }`, 2000*pools)
		for i := range pools {
			text += fmt.Sprintf("\nscale_set.p%d = { zones = [%d], instances = 20, serves = 100, nodes = { min = 0, max = 99 } }", i, 1+i%3)
		}
		b.Run(fmt.Sprint(pools), func(b *testing.B) { benchRuns(b, compile(b, text)) })
	}
}

func benchRuns(b *testing.B, m *Model) {
	var r Runner
	for run := 0; b.Loop(); run++ {
		if _, err := r.Run(b.Context(), m, 1, run); err != nil {
			b.Fatal(err)
		}
	}
}
