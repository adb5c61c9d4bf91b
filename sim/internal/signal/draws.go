package signal

import (
	"math"
	"slices"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/sim/internal/clock"
	"github.com/zonesim/zonesim/sim/internal/random"
)

// A noise is so many draws of a Gaussian process, each correlated with the last by rho. Its steps are standard.
type noise struct {
	key   random.Key
	rho   float64
	draws int
}

// Draws holds one run's noise and noisy curves, for all its variants to share.
type Draws struct {
	run                        random.Key
	noises                     map[noise]*drawn
	curves, integrals, onTicks map[*Curve]*drawn
}

// Reset starts a run. The buffers stay, and so does what they hold if it is the same run again.
func (d *Draws) Reset(run random.Key) {
	if d.noises == nil {
		*d = Draws{noises: map[noise]*drawn{}, curves: map[*Curve]*drawn{}, integrals: map[*Curve]*drawn{}, onTicks: map[*Curve]*drawn{}}
	}
	d.run = run
}

// drawn is a buffer, and the run whose numbers it holds.
type drawn struct {
	run    random.Key
	filled bool
	values []float64
}

// claim returns the buffer for k, and whether it must be filled for this run.
func claim[K comparable](buffers map[K]*drawn, k K, size int, run random.Key) (values []float64, stale bool) {
	d := buffers[k]
	if d == nil {
		d = &drawn{values: make([]float64, size)}
		buffers[k] = d
	}
	stale = !d.filled || d.run != run
	d.run, d.filled = run, true
	return d.values, stale
}

func (d *Draws) noise(n noise) []float64 {
	values, stale := claim(d.noises, n, n.draws, d.run)
	if stale {
		d.run.With(n.key).Stream().FillAR1(values, n.rho)
	}
	return values
}

// Values returns the value of each of c's points in this run.
func (d *Draws) Values(c *Curve) []float64 {
	if c.amplitude == 0 {
		return c.base
	}
	values, stale := claim(d.curves, c, len(c.base), d.run)
	if stale {
		disturb(values, c, d.noise(c.noise))
		c.cap(values)
	}
	return values
}

// MostTicksPerPoint is how sparse a curve may be for OnTicks. A sparser one is best skipped through.
const MostTicksPerPoint = 16

// OnTicks returns the value of c on each tick of this run, or nil if it is too sparse.
func (d *Draws) OnTicks(c *Curve, frame *clock.Frame) []float64 {
	ticks, run := frame.TicksBefore(frame.Duration), d.run
	switch {
	case c.spacing == frame.Tick:
		return d.Values(c)
	case ticks > MostTicksPerPoint*len(c.base):
		return nil
	case c.amplitude == 0:
		run = 0 // as it is the same in all
	}
	values, stale := claim(d.onTicks, c, ticks, run)
	if stale {
		cursor := d.Cursor(c)
		cursor.Sample(frame, 0, values)
	}
	return values
}

// Integral returns the area under c in this run.
func (d *Draws) Integral(c *Curve) float64 {
	area, stale := claim(d.integrals, c, 1, d.run)
	if stale {
		values, sum, i := d.Values(c), 0.0, 0
		for ; c.spacing > 0 && i < len(values)-4; i += 4 {
			four := (*[4]float64)(values[i : i+4])
			sum += ((four[0] + four[1]) + (four[2] + four[3])) * float64(c.spacing)
		}
		for ; i < len(values); i++ {
			sum += values[i] * float64(c.at[i+1]-c.at[i])
		}
		area[0] = sum
	}
	return area[0]
}

// disturb sets values to the curve's base × (1 + amplitude × z), and at least 0, once z has variance 1.
func disturb(values []float64, c *Curve, z []float64) {
	base, starts, amplitude := c.base[:len(values)], c.at[:len(values)], c.amplitude*math.Sqrt(1-c.noise.rho*c.noise.rho)
	if len(z) == len(values) {
		disturbEach(values, base, z, amplitude)
		return
	}
	// Some points share a draw.
	i, end := 0, engine.Seconds(0)
	for _, draw := range z {
		factor := notNegative(1 + amplitude*draw)
		for end += c.redraw; i < len(values) && engine.Seconds(starts[i]) < end; i++ {
			values[i] = base[i] * factor
		}
	}
}

// disturbEach is for a curve with a draw for each point. It takes four at a time, as long as none is near 0.
func disturbEach(values, base, z []float64, amplitude float64) {
	values = slices.Clip(values)
	base, z = base[:len(values):len(values)], z[:len(values):len(values)]
	nearZero := -0.99 / amplitude
	for i := 0; i < len(values); i++ {
		for ; i < len(values)-4; i += 4 {
			v, b, d := values[i:i+4], base[i:i+4], z[i:i+4]
			d0, d1, d2, d3 := d[0], d[1], d[2], d[3]
			if d0 < nearZero || d1 < nearZero || d2 < nearZero || d3 < nearZero {
				break
			}
			v[0] = (1 + amplitude*d0) * b[0]
			v[1] = (1 + amplitude*d1) * b[1]
			v[2] = (1 + amplitude*d2) * b[2]
			v[3] = (1 + amplitude*d3) * b[3]
		}
		values[i] = base[i] * notNegative(1+amplitude*z[i])
	}
}

// notNegative is max(0, x), which would spend time on NaN.
func notNegative(x float64) float64 {
	if x <= 0 {
		return 0
	}
	return x
}
