package sim

import (
	"math"
	"sync"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/zonesim/zonesim/engine"
)

// A noise is a stationary standard Gaussian AR(1) process: z' = ρz + √(1-ρ²)ε.
type noise struct {
	key   streamKey
	rho   float64
	draws int
}

func (n noise) fill(values []float64, s stream) {
	table, rho, spread := normalTable(), n.rho, math.Sqrt(1-n.rho*n.rho)
	z := table.exact.at(s.source.Uint64())
	for i := range values {
		values[i] = z
		z = rho*z + spread*table.at(s.source.Uint64())
	}
}

var normalTable = sync.OnceValue(func() *quantileTable { return tabulate(distuv.UnitNormal.Quantile) })

// luck holds one run's noise and noisy curves, for all its variants to share.
type luck struct {
	key               streamKey
	noises            map[noise]*drawn
	curves, integrals map[*curve]*drawn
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
		n.fill(values, l.stream(n.key))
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
		z := l.noise(c.noise)
		if len(z) != len(values) {
			// Some points share a draw.
			perDraw := newDivisor(min(c.redraw, engine.Seconds(c.at[len(values)])))
			for i, at := range c.at[:len(values)] {
				values[i] = z[perDraw.into(engine.Seconds(at))]
			}
			z = values
		}
		disturb(values, c.base, z, c.amplitude)
	}
	return values
}

// integral returns the area under c in this run.
func (l *luck) integral(c *curve) float64 {
	area, stale := claim(l.integrals, c, 1, l.key)
	if values, sum := l.values(c), 0.0; stale {
		starts, ends := c.at[:len(values)], c.at[1:][:len(values)]
		for i, value := range values {
			sum += value * float64(ends[i]-starts[i])
		}
		area[0] = sum
	}
	return area[0]
}

// disturb sets values to base × (1 + amplitude × z), and at least 0.
func disturb(values, base, z []float64, amplitude float64) {
	base, z = base[:len(values)], z[:len(values)]
	for i := range values {
		if values[i] = base[i] * (1 + amplitude*z[i]); values[i] <= 0 {
			values[i] = 0
		}
	}
}
