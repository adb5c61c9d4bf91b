package trials

import (
	"context"
	"slices"

	"github.com/zonesim/zonesim/scenarios"
)

// A Growing is a variant's first so many runs, to which more can be added.
type Growing struct {
	Variant *scenarios.Variant
	// Sample is nil until a run has been played.
	*Sample
}

// Runs returns how many have been played.
func (g *Growing) Runs() int {
	if g.Sample == nil {
		return 0
	}
	return g.To
}

// Grow plays what each of some variants lacks of so many runs, and returns how many that was in all.
func (p *Player) Grow(ctx context.Context, runs int, all ...*Growing) (played int, err error) {
	short := slices.DeleteFunc(slices.Clone(all), func(g *Growing) bool { return g.Runs() >= runs })
	requests := make([]Request, len(short))
	for i, g := range short {
		requests[i] = Request{Variant: g.Variant, From: g.Runs(), To: runs}
		played += runs - g.Runs()
	}
	samples, err := p.Play(ctx, requests)
	for i, more := range samples {
		if short[i].Sample != nil {
			more = Join([]*Sample{short[i].Sample, more})
		}
		short[i].Sample = more
	}
	return played, err
}
