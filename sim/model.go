package sim

import (
	"time"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim/internal/clock"
	"github.com/zonesim/zonesim/sim/internal/random"
	"github.com/zonesim/zonesim/sim/internal/region"
	"github.com/zonesim/zonesim/sim/internal/scaleset"
	"github.com/zonesim/zonesim/sim/internal/script"
	"github.com/zonesim/zonesim/sim/internal/signal"
	"github.com/zonesim/zonesim/sim/internal/window"
)

// A Model is a variant with all that is the same in every run worked out. It
// never changes, so any number of Runners may share it.
type Model struct {
	*scenarios.Variant
	frame clock.Frame
	// demands and windows have one for each service, and observed one, or nil, for each set.
	demands, observed []*signal.Curve
	windows           []*window.Plan
	region            region.Plan
	sets              []scaleset.Plan
	script            *script.Plan
	measurable        [metric.Count]bool
}

// A Compiler makes Models. Those of one Compiler share the curves that their
// variants have in common. The zero value is ready to use.
type Compiler struct {
	curves map[curveKey]*signal.Curve
	tables map[scenarios.RandomTime]*random.Table
}

type curveKey struct {
	signal         *scenarios.Signal
	stream         random.Key
	start          int64
	location       *time.Location
	duration, tick engine.Seconds
}

// Compile returns the Model of v.
func (c *Compiler) Compile(v *scenarios.Variant) *Model {
	if c.curves == nil {
		c.curves, c.tables = map[curveKey]*signal.Curve{}, map[scenarios.RandomTime]*random.Table{}
	}
	m := &Model{Variant: v, frame: clock.NewFrame(v.Duration, v.Tick), script: script.NewPlan(v)}
	for _, s := range v.Services {
		stream := []string{"demand"}
		if s.Name != scenarios.DefaultService {
			stream = append(stream, s.Name)
		}
		m.demands, m.windows = append(m.demands, c.curve(s.Demand, v, stream...)), append(m.windows, window.NewPlan(m.frame, v.Assume.MetricDelay))
	}
	for id := range metric.Count {
		m.measurable[id] = v.CanMeasure(id)
	}
	m.region = region.Plan{Zones: len(v.Zones), Services: len(v.Services), Quota: v.Quota, Capacities: []*signal.Curve{region.NoPool: signal.Zero(v.Duration)}}
	firstPools := make([]int, len(v.Zones))
	for z, zone := range v.Zones {
		firstPools[z] = len(m.region.Capacities)
		for _, p := range zone.Pools {
			m.region.Capacities = append(m.region.Capacities, c.curve(p.Capacity, v, "zone", zone.Name, p.Size))
		}
	}
	for i, set := range v.Sets {
		m.sets, m.observed = append(m.sets, c.compileSet(m, i, firstPools)), append(m.observed, c.curve(set.Observed, v, "observed", set.Name))
	}
	return m
}

func (c *Compiler) compileSet(m *Model, index int, firstPools []int) scaleset.Plan {
	p := scaleset.Plan{Set: &m.Sets[index], Key: random.KeyOf("scale_set", m.Sets[index].Name)}
	for _, config := range p.Configs {
		vmType := region.VMType{Pools: make([]int, len(m.Zones)), VCPUs: config.VCPUs, Price: config.Price, Serves: config.Serves, Service: p.Service}
		for z := range m.Zones {
			if pool := m.Zones[z].PoolFor(config.Size); pool >= 0 {
				vmType.Pools[z] = firstPools[z] + pool
			}
		}
		m.region.Allow(&vmType)
		settings := scaleset.Settings{Config: config, Type: len(p.Types), BootTimes: c.table(config.Boot)}
		if config.Autoscale != nil {
			settings.Shifts = engine.Schedule(config.Autoscale, m.Start, m.Duration)
		}
		for _, profile := range config.Autoscale {
			var windows []window.Rule
			if len(profile.Rules) > 0 {
				windows = m.windows[p.Service].AddProfile(index, profile.Rules)
			}
			settings.Windows = append(settings.Windows, windows)
		}
		p.Settings, p.Types = append(p.Settings, settings), append(p.Types, vmType)
	}
	return p
}

func (c *Compiler) curve(s *scenarios.Signal, v *scenarios.Variant, name ...string) *signal.Curve {
	if s == nil {
		return nil
	}
	key := curveKey{s, random.KeyOf(name...), v.Start.Unix(), v.Start.Location(), v.Duration, v.Tick}
	if c.curves[key] == nil {
		c.curves[key] = signal.NewCurve(s, key.stream, v)
	}
	return c.curves[key]
}

func (c *Compiler) table(t scenarios.RandomTime) *random.Table {
	if c.tables[t] == nil {
		c.tables[t] = random.CompileTime(t).Tabulated()
	}
	return c.tables[t]
}
