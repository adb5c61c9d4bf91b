// Package random is the random numbers of a run, in streams that are named after what they drive.
package random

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

// A Key names a stream of random numbers after what it drives. With the
// seed and the run it fixes every draw, so all variants meet the same luck and
// adding one failure changes no other's.
type Key uint64

// KeyOf returns the key of a name with several parts.
func KeyOf(name ...string) Key {
	h := fnv.New64a()
	_, _ = h.Write([]byte(strings.Join(name, "\x00"))) // a hash never fails
	return Key(h.Sum64())
}

// With returns the key of a stream within k.
func (k Key) With(other Key) Key {
	var mixer prng.SplitMix64
	mixer.Seed(uint64(k))
	mixer.Seed(mixer.Uint64() ^ uint64(other))
	return Key(mixer.Uint64())
}

// RunKey returns the key within which all streams of a run lie.
func RunKey(seed int64, run int) Key { return Key(seed).With(Key(run)) }

// A Stream is one sequence of random numbers.
type Stream struct{ source prng.SplitMix64 }

// Stream returns the numbers that k stands for, from the first.
func (k Key) Stream() (s Stream) {
	s.source.Seed(uint64(k))
	return s
}

func (s *Stream) rand() *rand.Rand { return rand.New(&s.source) }

// Float draws a number from 0 up to, but not including, 1.
func (s *Stream) Float() float64 { return float64(s.source.Uint64()<<11>>11) / (1 << 53) }

// Below draws a whole number from 0 up to, but not including, n.
func (s *Stream) Below(n int) int { return int(s.Float() * float64(n)) }

// A Time is a scenario's random time, ready to draw from.
type Time struct {
	fixed    engine.Seconds
	quantile quantile // nil if the time is fixed
}

// CompileTime prepares t.
func CompileTime(t scenarios.RandomTime) Time {
	switch a, b := float64(t.A), float64(t.B); t.Law {
	case scenarios.Uniform:
		return Time{quantile: distuv.Uniform{Min: a, Max: b}.Quantile}
	case scenarios.Exponential:
		return Time{quantile: distuv.Exponential{Rate: 1 / a}.Quantile}
	case scenarios.LogNormal:
		return Time{quantile: distuv.LogNormal{Mu: math.Log(a), Sigma: math.Log(b/a) / distuv.UnitNormal.Quantile(0.95)}.Quantile}
	default:
		return Time{fixed: t.A}
	}
}

// Draw takes one number from s, unless the time is fixed.
func (t *Time) Draw(s *Stream) engine.Seconds {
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

// A Poisson process keeps its time unrounded, so that rounding cannot change its rate.
type Poisson struct {
	Stream
	Mean, time float64
}

// Next returns the time of the next arrival.
func (p *Poisson) Next() engine.Seconds {
	p.time += p.Mean * p.rand().ExpFloat64()
	return wholeSeconds(p.time)
}

// NextPeriod returns the number of the whole period of time, from 0, in which the next arrival falls.
func (p *Poisson) NextPeriod() int {
	p.Next()
	return int(min(p.time, float64(engine.Forever)))
}

// Tabulated returns a table from which to draw t quickly, or nil if it is fixed.
func (t Time) Tabulated() *Table {
	if t.quantile == nil {
		return nil
	}
	return tabulate(t.quantile)
}
