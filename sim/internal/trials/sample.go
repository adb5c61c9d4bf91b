package trials

import (
	"encoding/gob"
	"errors"
	"slices"

	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim"
	"github.com/zonesim/zonesim/sim/internal/stats"
)

// A Sample is what the runs of a Request measured.
type Sample struct {
	From, To int
	Columns  Columns
	// Services holds, if there are several, the metrics of demand for each.
	Services []Columns
	// Weights says how much each run counts, and is nil if all count alike.
	Weights []float64
	Totals  Totals
}

// Columns holds each metric's value in each run: nil for a metric that cannot
// be measured, and NaN for a run with nothing to measure.
type Columns [metric.Count][]float64

// Of returns one metric of runs that have the given weights.
func (c *Columns) Of(id metric.ID, weights []float64) *stats.Sample {
	s := &stats.Sample{Values: c[id], Weights: weights}
	if id.PerRequest() {
		s.Sizes = c[metric.Requested]
	}
	return s
}

// OfService returns the columns of one. The only one has the run's.
func (s *Sample) OfService(service int) (own Columns) {
	if len(s.Services) > 0 {
		return s.Services[service]
	}
	for _, id := range metric.OfDemand {
		own[id] = s.Columns[id]
	}
	return own
}

func newSample(r Request) *Sample {
	s := &Sample{From: r.From, To: r.To}
	for id := range metric.Count {
		if r.Variant.CanMeasure(id) {
			s.Columns[id] = make([]float64, r.To-r.From)
		}
	}
	if services := len(r.Variant.Services); services > 1 {
		s.Services = make([]Columns, services)
	}
	for i := range s.Services {
		for _, id := range metric.OfDemand {
			s.Services[i][id] = make([]float64, r.To-r.From)
		}
	}
	if r.Variant.HasRareFailure() {
		s.Weights = make([]float64, r.To-r.From)
	}
	return s
}

func (s *Sample) enter(at int, r *sim.Result) {
	for id, column := range &s.Columns {
		if column != nil {
			column[at] = r.Metrics[id]
		}
	}
	for i := range s.Services {
		for k, id := range metric.OfDemand {
			s.Services[i][id][at] = r.Services[i][k]
		}
	}
	if s.Weights != nil {
		s.Weights[at] = r.Weight
	}
}

// series lists all that has a value for each run.
func (s *Sample) series() []*[]float64 {
	all := []*[]float64{&s.Weights}
	for id := range s.Columns {
		all = append(all, &s.Columns[id])
	}
	for i := range s.Services {
		for _, id := range metric.OfDemand {
			all = append(all, &s.Services[i][id])
		}
	}
	return all
}

// First returns the values of the first so many runs, without totals.
func (s *Sample) First(runs int) *Sample {
	first := &Sample{From: s.From, To: s.From + runs, Columns: s.Columns, Services: slices.Clone(s.Services), Weights: s.Weights}
	for _, values := range first.series() {
		if *values != nil {
			*values = (*values)[:runs]
		}
	}
	return first
}

// Join puts together the samples of consecutive ranges of one variant's runs.
// It empties them as it goes, so that memory need not hold everything twice.
func Join(parts []*Sample) *Sample {
	joined := &Sample{From: parts[0].From, To: parts[len(parts)-1].To, Services: make([]Columns, len(parts[0].Services))}
	sources := make([][]*[]float64, len(parts))
	for p, part := range parts {
		sources[p] = part.series()
		joined.Totals.add(&part.Totals)
	}
	for i, values := range joined.series() {
		for _, source := range sources {
			if *values == nil && len(*source[i]) > 0 {
				*values = make([]float64, 0, joined.To-joined.From)
			}
			*values, *source[i] = append(*values, *source[i]...), nil
		}
	}
	return joined
}

// A sampleHead is a Sample without its series. Those are stored one by one, as gob buffers each value whole.
type sampleHead struct {
	From, To int
	Services uint16
	Totals   Totals
}

// Encode stores s.
func (s *Sample) Encode(encoder *gob.Encoder) error {
	err := encoder.Encode(sampleHead{s.From, s.To, uint16(len(s.Services)), s.Totals})
	for _, values := range s.series() {
		if err == nil {
			err = encoder.Encode(*values)
		}
	}
	return err
}

// Decode reads what Encode stored.
func Decode(decoder *gob.Decoder) (*Sample, error) {
	var head sampleHead
	if err := decoder.Decode(&head); err != nil {
		return nil, err
	}
	s := &Sample{From: head.From, To: head.To, Services: make([]Columns, head.Services), Totals: head.Totals}
	for _, values := range s.series() {
		if err := decoder.Decode(values); err != nil {
			return nil, err
		}
		if n := len(*values); n != 0 && n != s.To-s.From {
			return nil, errors.New("it lacks the values of some runs")
		}
	}
	return s, nil
}
