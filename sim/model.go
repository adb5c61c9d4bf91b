package sim

import (
	"slices"
	"time"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim/internal/changes"
	"github.com/zonesim/zonesim/sim/internal/clock"
	"github.com/zonesim/zonesim/sim/internal/control"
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
	clusters          []control.ClusterPlan
	// absent lists the readers of changes that have nothing to do.
	absent []changes.Reader
	// pools lists the sets that are.
	pools      []int
	measurable [metric.Count]bool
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
	m := &Model{Variant: v, frame: clock.NewFrame(v.Duration, v.Tick), clusters: control.NewClusterPlans(v)}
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
	hardware := c.compileRegion(m)
	m.script = script.NewPlan(v, hardware.spot)
	for i, set := range v.Sets {
		m.sets, m.observed = append(m.sets, c.compileSet(m, i, hardware)), append(m.observed, c.curve(set.Observed, v, "observed", set.Name))
		if set.Configs[0].Nodes.Enabled {
			m.pools = append(m.pools, i)
		}
	}
	if m.pools == nil {
		m.absent = append(m.absent, changes.Clusters)
	}
	if !slices.ContainsFunc(m.windows, (*window.Plan).HasRules) {
		m.absent = append(m.absent, changes.Windows)
	}
	return m
}

// A poolIndex says where each zone's pools lie among the region's: its first for regular VMs, and that for Spot.
type poolIndex struct{ first, spot []int }

func (c *Compiler) compileRegion(m *Model) (pools poolIndex) {
	m.region = region.Plan{
		Zones: len(m.Zones), Services: len(m.Services), Quota: m.Quota, Products: scenarios.ProductsOf(m.Variant),
		Capacities: []*signal.Curve{region.NoPool: signal.Zero(m.Duration)},
	}
	hasSpot := m.HasSpot()
	for _, zone := range m.Zones {
		pools.first = append(pools.first, len(m.region.Capacities))
		for _, p := range zone.Pools {
			m.region.Capacities = append(m.region.Capacities, c.curve(p.Capacity, m.Variant, "zone", zone.Name, p.Size))
		}
		if hasSpot {
			pools.spot = append(pools.spot, len(m.region.Capacities))
			m.region.Capacities = append(m.region.Capacities, c.curve(zone.SpotCapacity, m.Variant, "spot", zone.Name))
		}
	}
	return pools
}

func (c *Compiler) compileSet(m *Model, index int, pools poolIndex) scaleset.Plan {
	p := scaleset.Plan{Set: &m.Sets[index], Key: random.KeyOf("scale_set", m.Sets[index].Name)}
	for _, config := range p.Configs {
		settings := scaleset.Settings{Config: config, BootTimes: c.table(config.Boot), RoomDecidesQuota: config.Mix != nil && m.Quota != engine.Unlimited}
		for _, kind := range config.Kinds() {
			offers := m.offers(config, kind, p.Service, pools)
			offers.First, p.Types = len(p.Types), append(p.Types, offers.Types...)
			settings.Offers[kind], settings.Kind = offers, kind
			settings.Pools = append(settings.Pools, offers.Pools...)
		}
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
		p.Settings = append(p.Settings, settings)
	}
	if p.Types[0].Slots != nil {
		m.region.Reserved = append(m.region.Reserved, p.Types[0])
	}
	return p
}

// offers returns what a set's new VMs of one kind can be under some settings.
func (m *Model) offers(config *scenarios.Config, kind engine.Kind, service int, pools poolIndex) (o scaleset.Offers) {
	mix := engine.Mix{Strategy: config.MixStrategy}
	for _, size := range config.Sizes() {
		t := region.VMType{
			Pools: make([]int, len(m.Zones)), Kind: kind, VCPUs: size.VCPUs, Price: size.Price, Serves: size.Serves, Service: service,
			Slots: config.Reserved, Reservation: len(m.region.Reserved),
		}
		t.Product, _ = slices.BinarySearchFunc(m.region.Products, scenarios.Product{Size: size.Size, Kind: kind}, scenarios.Product.Compare)
		for z := range m.Zones {
			if pool := m.Zones[z].PoolFor(size.Size); pool >= 0 {
				t.Pools[z], t.Offered = pools.first[z]+pool, t.Offered|engine.Only(z)
			}
			if kind == engine.Regular && m.Zones[z].Pools[0].Size != "" {
				mix.Separate |= engine.Only(z)
			}
		}
		if kind == engine.Spot {
			t.Pools, t.VCPUs, t.Price = pools.spot, 0, t.Price*(1-config.Spot.Discount) // K1
		}
		m.region.Allow(&t)
		o.Pools = append(o.Pools, t.Pools...)
		o.Types, mix.Sizes = append(o.Types, t), append(mix.Sizes, engine.Offer{VCPUs: t.VCPUs, Price: size.Price})
	}
	slices.Sort(o.Pools)
	o.Pools = slices.Compact(o.Pools)
	if config.Mix != nil {
		o.Mix = &mix
	}
	return o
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
