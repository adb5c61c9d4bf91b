package window

// A fence is a tripwire on an average for each side, which is all that most sets need.
// It is checked as the sums are taken, which saves two passes over them, and takes none in vain.
type fence struct {
	wires [numSides]*tripwire
	delay int
}

// noWire is a side that has none. It is never armed.
var noWire = &tripwire{nearest: disarmed, review: never}

// takeSums adds up the sample of each demand, the first of which is that of a tick, from an index of a
// history on. It stops after one on which the fence trips, and returns how many came before that.
func (f *fence) takeSums(h *history, at, tick int, demand []float64, g gain) (quiet int) {
	above, below, n := f.wires[high], f.wires[low], len(demand)
	from := func(i int) []float64 { return h.sums[i : i+n : i+n] }
	if n == 0 {
		return 0
	}
	sum, saturated, sums := h.sums[at-1], g.ceiling*g.factor, from(at)
	newest, beforeAbove, beforeBelow := from(at-f.delay), from(at-f.delay-above.ticks), from(at-f.delay-below.ticks)
	rise, fall := above.nearest.level*above.samples, below.nearest.level*below.samples
	aboveFrom, belowFrom := above.nearest.from-tick, below.nearest.from-tick
	for i, d := range demand {
		if d < g.ceiling {
			sum += d * g.factor
		} else {
			sum += saturated
		}
		sums[i] = sum
		if i >= aboveFrom && newest[i]-beforeAbove[i] > rise || i >= belowFrom && beforeBelow[i]-newest[i] > fall {
			return i
		}
	}
	return n
}
