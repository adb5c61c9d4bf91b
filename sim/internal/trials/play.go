// Package trials plays any range of runs of any variants, on all cores and in
// bounded memory, and collects what they measured. The samples are the same
// whatever the number of cores, and however the runs are split up.
package trials

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/sim"
)

// A Request is for the runs of a variant after From, up to and including To.
type Request struct {
	Variant  *scenarios.Variant
	From, To int
	// SkewPeriods, if set, is the number of periods in Totals.Skew.
	SkewPeriods int
}

// A Player plays the runs of one seed.
type Player struct {
	Seed int64
	// Jobs is the most runs that are played at once.
	Jobs int
	// Progress, if set, is told of runs as they finish, from any goroutine.
	Progress func(runs int)
	// Order, if set, gives the run to play in the place of each, counted from 0.
	Order []int
}

// number returns that of the run in a place.
func (p *Player) number(place int) int {
	if p.Order != nil {
		return p.Order[place] + 1
	}
	return place + 1
}

const (
	// Variants are compiled and played in batches of at most so many, and about so large.
	batchVariants = 64
	batchBytes    = 256 << 20
	// memoryBudget is what the workers of a batch may take, if one alone does not take more.
	memoryBudget = 1 << 30
)

// Play returns a sample for each request. The only error is that of ctx.
func (p *Player) Play(ctx context.Context, requests []Request) ([]*Sample, error) {
	samples := make([]*Sample, 0, len(requests))
	for len(samples) < len(requests) {
		b := p.nextBatch(requests[len(samples):])
		if err := b.play(ctx); err != nil {
			return nil, err
		}
		samples = append(samples, b.samples...)
		if b.footprint.Model > batchBytes {
			b.models = nil
			runtime.GC() // or the next batch would be built beside this one's garbage
		}
	}
	return samples, nil
}

// Workers returns how many jobs fit in memory at once, if they share so many bytes and each needs so many more.
func (p *Player) Workers(shared, each int) int {
	return max(1, min(p.Jobs, (memoryBudget-shared)/max(1, each)))
}

// A batch is some requests, played run by run so that they share each run's luck.
type batch struct {
	*Player
	requests []Request
	models   []*sim.Model // nil where no run is asked for
	// copies is for how many runs each one stands: 1, or all of its request if nothing in it is random.
	copies    []int
	footprint sim.Footprint
	from, to  int // the runs that any of them needs

	taken atomic.Int64
	// The workers write to different runs of samples, and to their totals under mutex.
	samples []*Sample
	mutex   sync.Mutex
}

func (p *Player) nextBatch(requests []Request) *batch {
	b := &batch{Player: p, requests: requests, from: scenarios.MaxRuns}
	var compiler sim.Compiler
	for i, r := range requests[:min(len(requests), batchVariants)] {
		var model *sim.Model
		if r.From < r.To {
			more := sim.FootprintOf(r.Variant)
			grown := sim.Footprint{Model: b.footprint.Model + more.Model, Runner: b.footprint.Runner + more.Runner}
			if i > 0 && grown.Model+grown.Runner*p.Jobs > batchBytes {
				break
			}
			model, b.footprint = compiler.Compile(r.Variant), grown
			b.from, b.to = min(b.from, r.From), max(b.to, r.To)
		}
		copies := 1
		if r.To-r.From > 1 && !r.Variant.Random() {
			copies = r.To - r.From
		}
		b.copies = append(b.copies, copies)
		b.models, b.samples = append(b.models, model), append(b.samples, newSample(r))
	}
	return b
}

func (b *batch) play(ctx context.Context) error {
	jobs, variants := b.Workers(b.footprint.Model, b.footprint.Runner), len(b.models)
	total := max(0, b.to-b.from) * variants
	// Chunks are small enough to keep every core busy to the end, and hold whole runs if they can.
	chunk := min(max(1, total/(jobs*100)), 256*variants)
	if b.to-b.from >= 8*jobs {
		chunk = max(1, chunk/variants) * variants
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
	own := make([]Totals, len(b.models))
	for {
		end := int(b.taken.Add(int64(chunk)))
		if end-chunk >= total {
			break
		}
		played := 0
		for i := end - chunk; i < min(end, total); i++ {
			run, v := b.from+i/len(b.models), i%len(b.models)
			request := &b.requests[v]
			if run < request.From || run > request.To-b.copies[v] {
				continue
			}
			runner.SkewPeriods = request.SkewPeriods
			result, err := runner.Run(ctx, b.models[v], b.Seed, b.number(run))
			if err != nil {
				return err
			}
			for later := range b.copies[v] {
				b.samples[v].enter(run-request.From+later, result)
				own[v].count(result)
			}
			played += b.copies[v]
		}
		if b.Progress != nil {
			b.Progress(played)
		}
	}
	b.mutex.Lock()
	defer b.mutex.Unlock()
	for v, s := range b.samples {
		s.Totals.add(&own[v])
	}
	return nil
}
