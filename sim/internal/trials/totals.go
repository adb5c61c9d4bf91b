package trials

import (
	"math"
	"math/big"
	"math/bits"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/sim"
)

// Totals are weighted sums over runs. They are kept in whole numbers, so they
// come out the same in whatever order the runs are added.
type Totals struct {
	// Weight is that of all the runs, in weightUnits. It cannot overflow within scenarios.MaxRuns.
	Weight           uint64
	Failed           [engine.NumReasons]Sum
	FirstFleetFailed Sum
	Waited           [engine.NumWaits]Sum
	Final, EndsEmpty []Sum
	// These are in seconds, as in sim.Result. Usage gives their means.
	VMs, Idle, BackedOff         []Sum
	Lopsided, SlotsLost, Evicted Sum
	Constrained                  bool
	Skew                         []Histogram // one for each period
}

// weightUnits is how many make a weight of 1.
const weightUnits = 1 << 40

// A Sum is one of whole values times their weights, in 128 bits.
type Sum struct{ High, Low uint64 }

func (s *Sum) add(other Sum) {
	var carry uint64
	s.Low, carry = bits.Add64(s.Low, other.Low, 0)
	s.High += other.High + carry
}

func (s *Sum) addWeighted(value int, weight uint64) {
	high, low := bits.Mul64(uint64(value), weight)
	s.add(Sum{high, low})
}

// Mean returns that of one of t's sums, rounded once.
func (t *Totals) Mean(s Sum) float64 {
	sum := new(big.Int).SetUint64(s.High)
	sum.Lsh(sum, 64).Add(sum, new(big.Int).SetUint64(s.Low))
	mean, _ := new(big.Rat).SetFrac(sum, new(big.Int).SetUint64(t.Weight)).Float64()
	return mean
}

// Usage is what a variant held in a mean run. What the variant does not have is left out.
type Usage struct {
	// Products splits the hours of VMs by size and kind, if some set has a mix or Spot. Idle slots are not among them.
	Products []ProductHours `json:"products,omitempty"`
	// IdleCost is what free reserved slots cost. It is a part of the metric cost.
	IdleCost float64 `json:"idle_cost,omitempty"`
	// LopsidedHours is the time when some set had free slots in one zone, and more VMs than slots in another.
	LopsidedHours float64 `json:"lopsided_hours,omitempty"`
	// LostSlotHours adds up the hours of each reserved slot in a zone in outage.
	LostSlotHours float64 `json:"lost_slot_hours,omitempty"`
	// EvictedHours adds up the hours of each VM that an eviction left deallocated, and that still counted.
	EvictedHours float64 `json:"evicted_hours,omitempty"`
	// BackedOffHours holds, for each pool by name, the time when it could not grow after growth that failed.
	BackedOffHours map[string]float64 `json:"backed_off_hours,omitempty"`
}

// ProductHours is the hours of the VMs of one size and kind that are not deallocated.
type ProductHours struct {
	Size  string  `json:"size,omitempty"`
	Spot  bool    `json:"spot,omitempty"`
	Hours float64 `json:"hours"`
}

// Usage returns that of v, whose runs t adds up.
func (t *Totals) Usage(v *scenarios.Variant) Usage {
	hours := func(s Sum) float64 { return t.Mean(s) / float64(engine.Hour) }
	u := Usage{LopsidedHours: hours(t.Lopsided), LostSlotHours: hours(t.SlotsLost), EvictedHours: hours(t.Evicted)}
	if v.HasMixOrSpot() {
		products := scenarios.ProductsOf(v)
		vms := atLeast(t.VMs, len(products))
		for i, p := range products {
			u.Products = append(u.Products, ProductHours{p.Size, p.Kind == engine.Spot, hours(vms[i])})
		}
	}
	if v.HasPools() {
		u.BackedOffHours = map[string]float64{}
	}
	idle, backedOff := atLeast(t.Idle, len(v.Sets)), atLeast(t.BackedOff, len(v.Sets))
	for i, set := range v.Sets {
		c := set.Configs[0]
		if c.Reserved != nil {
			u.IdleCost += hours(idle[0]) * c.Price
			idle = idle[1:]
		}
		if c.Nodes.Enabled {
			u.BackedOffHours[set.Name] = hours(backedOff[i])
		}
	}
	return u
}

func (t *Totals) count(r *sim.Result) {
	weight := uint64(math.Ceil(r.Weight * weightUnits))
	t.Weight += weight
	t.Constrained = t.Constrained || r.Constrained
	t.FirstFleetFailed.addWeighted(r.FirstFleetFailed, weight)
	addWeighted(t.Failed[:], r.Failed[:], weight)
	addWeighted(t.Waited[:], r.Waited[:], weight)
	t.Final = addWeighted(t.Final, r.Final, weight)
	t.EndsEmpty = addWeighted(t.EndsEmpty, r.EndsEmpty, weight)
	t.VMs = addWeighted(t.VMs, r.Usage.VMs, weight)
	t.Idle = addWeighted(t.Idle, r.Usage.Idle, weight)
	t.BackedOff = addWeighted(t.BackedOff, r.BackedOff, weight)
	t.Lopsided.addWeighted(int(r.Usage.Lopsided), weight)
	t.SlotsLost.addWeighted(int(r.Usage.SlotsLost), weight)
	t.Evicted.addWeighted(int(r.Usage.Evicted), weight)
	t.Skew = atLeast(t.Skew, len(r.Skew))
	for period, skew := range r.Skew {
		t.Skew[period].add(binOf(int(skew)), weight)
	}
}

func (t *Totals) add(other *Totals) {
	t.Weight += other.Weight
	t.Constrained = t.Constrained || other.Constrained
	t.FirstFleetFailed.add(other.FirstFleetFailed)
	addEach(t.Failed[:], other.Failed[:])
	addEach(t.Waited[:], other.Waited[:])
	t.Final = addEach(t.Final, other.Final)
	t.EndsEmpty = addEach(t.EndsEmpty, other.EndsEmpty)
	t.VMs = addEach(t.VMs, other.VMs)
	t.Idle = addEach(t.Idle, other.Idle)
	t.BackedOff = addEach(t.BackedOff, other.BackedOff)
	t.Lopsided.add(other.Lopsided)
	t.SlotsLost.add(other.SlotsLost)
	t.Evicted.add(other.Evicted)
	t.Skew = atLeast(t.Skew, len(other.Skew))
	for period, h := range other.Skew {
		for bin, weight := range h {
			t.Skew[period].add(bin, weight)
		}
	}
}

func addWeighted[T ~int](sums []Sum, values []T, weight uint64) []Sum {
	sums = atLeast(sums, len(values))
	for i, value := range values {
		sums[i].addWeighted(int(value), weight)
	}
	return sums
}

func addEach(sums, terms []Sum) []Sum {
	sums = atLeast(sums, len(terms))
	for i, term := range terms {
		sums[i].add(term)
	}
	return sums
}

func atLeast[S ~[]T, T any](s S, n int) S {
	if len(s) < n {
		s = append(s, make(S, n-len(s))...)
	}
	return s
}
