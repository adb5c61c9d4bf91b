package study_test

import (
	"context"
	"fmt"
	"log"

	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim/study"
)

// Load a scenario, run a study, and read a metric.
func Example() {
	scenario, err := scenarios.Load("example:placement", scenarios.Options{Set: []string{"instances=100"}})
	if err != nil {
		log.Fatal(err)
	}
	results, err := study.Run(context.Background(), study.Options{}, scenario)
	if err != nil {
		log.Fatal(err)
	}
	for _, variant := range results.Scenarios[0].Variants {
		if success, ok := variant.Metric(metric.AllocationSuccess); ok {
			fmt.Printf("%s: %.0f%% placed\n", variant.Name, 100*success.Mean)
		}
	}
	// Output:
	// even: 100% placed
	// half-cap: 80% placed
	// higher-cap: 95% placed
}
