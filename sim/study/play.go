package study

import (
	"context"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim"
)

// runsOf returns the runs of one case that fall to a part. Runs are dealt out
// in the order of run and then case, so that a run's cases mostly stay together
// and a sweep with a single run still splits.
func (p *plan) runsOf(part Part, c int) (from, to int) {
	cases := len(p.cases)
	boundary := func(i int) int { return (p.Runs*cases*i/part.Count - c + cases - 1) / cases }
	return boundary(part.Index - 1), boundary(part.Index)
}

// Cases are compiled and played in batches, which bounds memory however large a sweep is.
const (
	batchCases  = 64
	batchPoints = 2_000_000
)

// play runs a part of the plan, and returns a sample for each case.
func (p *plan) play(ctx context.Context, part Part) ([]*sample, error) {
	samples := make([]*sample, 0, len(p.cases))
	for len(samples) < len(p.cases) {
		b := batch{plan: p, offset: len(samples), from: p.Runs}
		var compiler sim.Compiler
		for len(samples) < len(p.cases) && len(b.models) < batchCases && compiler.Points() < batchPoints {
			c := len(samples)
			from, to := p.runsOf(part, c)
			samples = append(samples, newSample(p.cases[c], from, to))
			var model *sim.Model
			if from < to {
				model, b.from, b.to = compiler.Compile(p.cases[c]), min(b.from, from), max(b.to, to)
			}
			b.models = append(b.models, model)
		}
		b.samples = samples[b.offset:]
		if err := b.play(ctx); err != nil {
			return nil, err
		}
	}
	return samples, nil
}

// A batch is some cases, played run by run so that they share each run's luck.
type batch struct {
	*plan
	offset   int // of the first case in the plan
	models   []*sim.Model
	samples  []*sample
	from, to int // the runs that any of them needs

	taken atomic.Int64
	mutex sync.Mutex
}

func (b *batch) play(ctx context.Context) error {
	jobs, cases := b.options.jobs(), len(b.models)
	total := max(0, b.to-b.from) * cases
	// Chunks are small enough to keep every core busy to the end, and hold whole runs if they can.
	chunk := min(max(1, total/(jobs*100)), 256*cases)
	if b.to-b.from >= 8*jobs {
		chunk = max(1, chunk/cases) * cases
	}
	group, ctx := errgroup.WithContext(ctx)
	for range min(jobs, total) {
		group.Go(func() error { return b.work(ctx, chunk, total) })
	}
	return group.Wait()
}

// work plays chunks until none is left.
func (b *batch) work(ctx context.Context, chunk, total int) error {
	var runner sim.Runner
	own := make([]totals, len(b.models))
	for {
		end := int(b.taken.Add(int64(chunk)))
		if end-chunk >= total {
			break
		}
		played := 0
		for i := end - chunk; i < min(end, total); i++ {
			run, c := b.from+i/len(b.models), i%len(b.models)
			s := b.samples[c]
			if run < s.From || run >= s.To {
				continue
			}
			runner.SkewPeriods = b.skewPeriods(b.offset + c)
			result, err := runner.Run(ctx, b.models[c], b.Seed, run+1)
			if err != nil {
				return err
			}
			for id := range metric.Count {
				if column := s.Columns[id]; column != nil {
					column[run-s.From] = result.Metrics[id]
				}
			}
			own[c].count(result)
			played++
		}
		if b.options.Progress != nil {
			b.options.Progress(played)
		}
	}
	b.mutex.Lock()
	defer b.mutex.Unlock()
	for c, s := range b.samples {
		s.Totals.add(&own[c])
	}
	return nil
}
