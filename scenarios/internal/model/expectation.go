package model

import (
	"math"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios/metric"
)

// An Expectation is a bound on a metric.
type Expectation struct {
	Metric metric.ID
	// Service, if set, is the one whose metric is bounded.
	Service string
	Bound   string // as it was written
	// Percentile, from 0 to 100 exclusive, is taken over runs; 0 means the mean.
	Percentile float64
	Operator   engine.Operator
	Limit      float64
	// Doubt, if set, is why the scenario does not test what its author meant.
	Doubt string
}

// RunsToPass returns how many runs let a flawless variant pass with room to
// spare, or 0 if no number would.
func (e *Expectation) RunsToPass(v *Variant) float64 {
	const roomToSpare = 2
	if e.Percentile > 0 {
		return roomToSpare * metric.UnseenRuns / e.ShareThatMayMiss()
	}
	flawless := e.Metric.Flawless()
	if e.Limit == flawless || !e.Operator.Holds(flawless, e.Limit) {
		return 0
	}
	below, above := e.Metric.Unseen(flawless, flawless, v.Duration, v.UnseenLoss())
	return roomToSpare * metric.UnseenRuns * (above - below) / math.Abs(e.Limit-flawless)
}

// ShareThatMayMiss returns how many of the runs may miss the bound on a percentile.
func (e *Expectation) ShareThatMayMiss() float64 { return min(e.Percentile, 100-e.Percentile) / 100 }
