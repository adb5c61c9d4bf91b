package sim

import (
	"hash/fnv"
	"math"
	"math/rand/v2"
	"strings"

	"gonum.org/v1/gonum/mathext/prng"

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

// z95 is the 95th percentile of the standard normal distribution.
const z95 = 1.6448536269514722

// A randomTime is a scenario's random time, ready to draw from.
type randomTime struct {
	scenarios.RandomTime
	sigma float64 // of the logarithm of a log-normal time
}

func compileTime(t scenarios.RandomTime) randomTime {
	if t.Law == scenarios.LogNormal {
		return randomTime{t, math.Log(float64(t.B)/float64(t.A)) / z95}
	}
	return randomTime{RandomTime: t}
}

func (t *randomTime) draw(s *stream) engine.Seconds {
	if t.Law == scenarios.Constant {
		return t.A
	}
	return t.roll(s)
}

func (t *randomTime) roll(s *stream) engine.Seconds {
	a := float64(t.A)
	switch t.Law {
	case scenarios.Uniform:
		return wholeSeconds(a + (float64(t.B)-a)*s.dice().Float64())
	case scenarios.Exponential:
		return wholeSeconds(a * s.dice().ExpFloat64())
	default:
		return wholeSeconds(a * math.Exp(t.sigma*s.dice().NormFloat64()))
	}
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

// A noise is a stationary standard Gaussian AR(1) process: z' = ρz + √(1-ρ²)ε.
type noise struct {
	key   streamKey
	rho   float64
	draws int
}

// luck holds one run's noise and noisy curves, for all its variants to share.
type luck struct {
	key    streamKey
	source stream // kept here, as a local one would be allocated
	noises map[noise]*drawn
	curves map[*curve]*drawn
}

// drawn is a buffer, and the run whose numbers it holds.
type drawn struct {
	run    streamKey
	filled bool
	values []float64
}

// claim returns the buffer for k, and whether it must be filled for this run.
func claim[K comparable](buffers map[K]*drawn, k K, size int, run streamKey) (values []float64, stale bool) {
	d := buffers[k]
	if d == nil {
		d = &drawn{values: make([]float64, size)}
		buffers[k] = d
	}
	stale = !d.filled || d.run != run
	d.run, d.filled = run, true
	return d.values, stale
}

func (l *luck) stream(k streamKey) stream { return l.key.with(k).stream() }

func (l *luck) noise(n noise) []float64 {
	values, stale := claim(l.noises, n, n.draws, l.key)
	if stale {
		source := &l.source
		*source = l.stream(n.key)
		dice, rho, spread := source.dice(), n.rho, math.Sqrt(1-n.rho*n.rho)
		z := dice.NormFloat64()
		for i := range values {
			values[i] = z
			z = rho*z + spread*dice.NormFloat64()
		}
	}
	return values
}

// values returns the value of each of c's points in this run.
func (l *luck) values(c *curve) []float64 {
	if c.amplitude == 0 {
		return c.base
	}
	values, stale := claim(l.curves, c, len(c.base), l.key)
	if stale {
		z, base, draw, amplitude := l.noise(c.noise), c.base[:len(values)], c.draw[:len(values)], c.amplitude
		for i := range values {
			value := base[i] * (1 + amplitude*z[draw[i]])
			if value < 0 {
				value = 0
			}
			values[i] = value
		}
	}
	return values
}
