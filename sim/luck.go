package sim

import (
	"hash/fnv"
	"math"
	"math/rand/v2"
	"strings"

	"gonum.org/v1/gonum/mathext/prng"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios"
)

// A streamKey names a stream of random numbers after what it drives. With the
// seed and the run it fixes every draw, so all variants meet the same luck and
// adding one failure changes no other's.
type streamKey uint64

func keyOf(name ...string) streamKey {
	h := fnv.New64a()
	_, _ = h.Write([]byte(strings.Join(name, "\x00"))) // a hash never fails
	return streamKey(h.Sum64())
}

// with returns the key of a stream within k.
func (k streamKey) with(other streamKey) streamKey {
	var mixer prng.SplitMix64
	mixer.Seed(uint64(k))
	mixer.Seed(mixer.Uint64() ^ uint64(other))
	return streamKey(mixer.Uint64())
}

// A stream is one sequence of random numbers.
type stream struct{ source prng.SplitMix64 }

func (k streamKey) stream() (s stream) {
	s.source.Seed(uint64(k))
	return s
}

func (s *stream) dice() *rand.Rand { return rand.New(&s.source) }

// below draws a whole number from 0 up to, but not including, n.
func (s *stream) below(n int) int { return int(s.dice().Float64() * float64(n)) }

// A randomTime is a scenario's random time, ready to draw from.
type randomTime struct {
	fixed    engine.Seconds
	quantile quantile // nil if the time is fixed
}

func compileTime(t scenarios.RandomTime) randomTime {
	switch a, b := float64(t.A), float64(t.B); t.Law {
	case scenarios.Uniform:
		return randomTime{quantile: distuv.Uniform{Min: a, Max: b}.Quantile}
	case scenarios.Exponential:
		return randomTime{quantile: distuv.Exponential{Rate: 1 / a}.Quantile}
	case scenarios.LogNormal:
		return randomTime{quantile: distuv.LogNormal{Mu: math.Log(a), Sigma: math.Log(b/a) / distuv.UnitNormal.Quantile(0.95)}.Quantile}
	default:
		return randomTime{fixed: t.A}
	}
}

func (t *randomTime) draw(s *stream) engine.Seconds {
	if t.quantile == nil {
		return t.fixed
	}
	return wholeSeconds(t.quantile.at(s.source.Uint64()))
}

func wholeSeconds(t float64) engine.Seconds {
	if t > float64(engine.Forever) {
		return engine.Forever
	}
	return engine.Seconds(t + 0.5)
}

// A poisson process keeps its time unrounded, so that rounding cannot change its rate.
type poisson struct {
	stream
	mean, time float64
}

func (p *poisson) next() engine.Seconds {
	p.time += p.mean * p.dice().ExpFloat64()
	return wholeSeconds(p.time)
}
