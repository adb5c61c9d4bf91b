package window

import (
	"github.com/zonesim/zonesim/sim/internal/changes"
	"github.com/zonesim/zonesim/sim/internal/reuse"
	"github.com/zonesim/zonesim/sim/internal/roster"
	"github.com/zonesim/zonesim/sim/internal/signal"
)

// Samplers take the samples of all services. Each looks ahead on its own, and
// takes back what it saw if its VMs or rules change first, so that a step costs
// the same however many services it leaves alone.
type Samplers struct {
	all []sampler
	// readers holds that of each set that has a rule, and else nil.
	readers []*Reader
	// taken is the number of ticks that are past. No sampler has looked less far.
	taken  int
	looked roster.Ranking
	// lead is how far a sampler may look beyond what is asked for.
	lead int
}

// Reset starts a run of so many sets, with a plan and a demand for each service.
func (g *Samplers) Reset(plans []*Plan, demands []*signal.Curve, draws *signal.Draws, board *changes.Board, sets int) {
	*g = Samplers{all: reuse.Resized(g.all, len(plans)), readers: reuse.Zeroed(g.readers, sets), looked: g.looked}
	g.looked.Reset(max(1, len(plans)))
	read := 0
	for i, p := range plans {
		s := &g.all[i]
		s.reset(g, i, p, board, demands[i], draws)
		for r := range s.readers {
			g.readers[s.readers[r].plan.set] = &s.readers[r]
		}
		if p.HasRules() {
			g.looked.Put(i, 0)
			read++
		}
	}
	g.lead = min(maxStride, 16*max(0, read-1))
}

// Reader returns that of a set, or nil if it has no rule.
func (g *Samplers) Reader(set int) *Reader { return g.readers[set] }

// NextTick returns the first that has not been sampled.
func (g *Samplers) NextTick() int { return g.taken }

// SetSupply says how much demand a service's ready VMs can carry, from the next sample on.
func (g *Samplers) SetSupply(service int, supply float64) {
	if s := &g.all[service]; s.plan.HasRules() {
		s.rewind()
		s.setSupply(supply)
	}
}

// Advance samples the ticks before end. It stops after one on which an armed
// rule may fire, and reports whether it did.
func (g *Samplers) Advance(end int) (tripped bool) {
	for from, i := g.looked.First(); from < end; from, i = g.looked.First() {
		s := &g.all[i]
		if !s.tripsNext {
			s.lookAhead(min(max(end, from+g.lead), s.plan.ticks))
		} else {
			s.trip()
			end, tripped = s.taken, true
		}
		g.looked.Put(i, s.taken)
	}
	g.taken = end
	return tripped
}
