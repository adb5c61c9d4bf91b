package sim

import (
	"math"
	"time"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/scenarios/metric"
)

// A Model is a variant with all that is the same in every run worked out. It
// never changes, so any number of Runners may share it.
type Model struct {
	*scenarios.Variant
	perTick  divisor
	demand   *curve
	pools    []*curve // the capacity of each; nil for unlimited
	sets     []setModel
	failures []failureModel
	events   []eventModel
	// first lists what is timed from the start of the run.
	first       followers
	rare        []int // failures
	measurable  [metric.Count]bool
	leastServes float64
	mostVCPUs   int // of one VM
	delay       int // of metrics, in ticks
	wires       []wireModel
	cpuReaders  int // sets with a rule on CPU
	reaches
}

type setModel struct {
	*scenarios.Set
	configs []config
	reaches
	// watches lists the set's places on each tripwire. Its profiles take turns, so they share them.
	watches map[int][]int
	key     streamKey
}

// A config is a set's settings, tied to the model's pools and the set's windows.
type config struct {
	*scenarios.Config
	bootTimes *quantileTable // nil if they are fixed
	pools     []int          // for each zone
	shifts    []engine.Shift
	windows   [][]ruleWindow // for each rule of each profile
}

// noPool is the pool, without capacity, of VMs in a zone that does not offer their size.
const noPool = 0

type failureModel struct {
	*scenarios.Failure
	at, lasts randomTime
	key       streamKey
	followers followers
}

type eventModel struct {
	*scenarios.Event
	at  randomTime
	key streamKey
}

// followers are the failures and events that one moment sets off.
type followers struct{ failures, events []int }

// A Compiler makes Models. Those of one Compiler share the curves that their
// variants have in common. The zero value is ready to use.
type Compiler struct {
	curves map[curveKey]*curve
	tables map[scenarios.RandomTime]*quantileTable
}

type curveKey struct {
	signal         *scenarios.Signal
	stream         streamKey
	start          int64
	location       *time.Location
	duration, tick engine.Seconds
}

func (c *Compiler) curve(s *scenarios.Signal, v *scenarios.Variant, name ...string) *curve {
	if s == nil {
		return nil
	}
	key := curveKey{s, keyOf(name...), v.Start.Unix(), v.Start.Location(), v.Duration, v.Tick}
	if c.curves[key] == nil {
		c.curves[key] = newCurve(s, key.stream, v)
	}
	return c.curves[key]
}

func (c *Compiler) table(t scenarios.RandomTime) *quantileTable {
	if c.tables[t] == nil && t.Law != scenarios.Constant {
		c.tables[t] = tabulate(compileTime(t).quantile)
	}
	return c.tables[t]
}

// Compile returns the Model of v.
func (c *Compiler) Compile(v *scenarios.Variant) *Model {
	if c.curves == nil {
		c.curves, c.tables = map[curveKey]*curve{}, map[scenarios.RandomTime]*quantileTable{}
	}
	m := &Model{Variant: v, perTick: newDivisor(min(v.Tick, v.Duration)), demand: c.curve(v.Demand, v, "demand"), leastServes: math.Inf(1)}
	m.delay = m.ticksBefore(v.Assume.MetricDelay)
	for id := range metric.Count {
		m.measurable[id] = v.CanMeasure(id)
	}
	m.pools = []*curve{noPool: {at: []int32{0, int32(v.Duration)}, base: []float64{0}}}
	firstPool := make([]int, len(v.Zones))
	for z, zone := range v.Zones {
		firstPool[z] = len(m.pools)
		for _, p := range zone.Pools {
			m.pools = append(m.pools, c.curve(p.Capacity, v, "zone", zone.Name, p.Size))
		}
	}
	for i := range v.Sets {
		set := setModel{Set: &v.Sets[i], key: keyOf("scale_set", v.Sets[i].Name), watches: map[int][]int{}}
		for _, settings := range set.Configs {
			set.configs = append(set.configs, m.compileConfig(&set, settings, c.table(settings.Boot), firstPool))
		}
		m.sets, m.cpuReaders = append(m.sets, set), m.cpuReaders+count(set.readsCPU())
	}
	m.compileScript()
	return m
}

func (m *Model) compileConfig(set *setModel, settings *scenarios.Config, bootTimes *quantileTable, firstPool []int) config {
	c := config{Config: settings, bootTimes: bootTimes, pools: make([]int, len(m.Zones))}
	for z := range m.Zones {
		if p := m.Zones[z].PoolFor(c.Size); p >= 0 {
			c.pools[z] = firstPool[z] + p
		}
	}
	if c.Serves > 0 {
		m.leastServes = min(m.leastServes, c.Serves)
	}
	m.mostVCPUs = max(m.mostVCPUs, c.VCPUs)
	if c.Autoscale != nil {
		c.shifts = engine.Schedule(c.Autoscale, m.Start, m.Duration)
	}
	for _, profile := range c.Autoscale {
		c.windows = append(c.windows, m.compileRules(set, profile.Rules))
	}
	return c
}

func (m *Model) compileScript() {
	for i := range m.Failures {
		f := &m.Failures[i]
		m.failures = append(m.failures, failureModel{Failure: f, at: compileTime(f.At), lasts: compileTime(f.Lasts), key: keyOf("failure", f.Name)})
	}
	after := func(failure int) *followers {
		if failure == scenarios.NoFailure {
			return &m.first
		}
		return &m.failures[failure].followers
	}
	for i, f := range m.Failures {
		if f.MTBF == 0 {
			after(f.After).failures = append(after(f.After).failures, i)
		}
		if m.IsRare(f) {
			m.rare = append(m.rare, i)
		}
	}
	taken := map[string]bool{"": true}
	for i := range m.Events {
		e := &m.Events[i]
		key := keyOf("event", e.Name)
		if taken[e.Name] {
			key = keyOf("event", e.Name, e.Position)
		}
		m.events, taken[e.Name] = append(m.events, eventModel{e, compileTime(e.At), key}), true
		after(e.After).events = append(after(e.After).events, i)
	}
}

// ticksBefore returns the number of ticks before t, which is also the first
// tick at or after it. Times past the run count as its end.
func (m *Model) ticksBefore(t engine.Seconds) int {
	if t = min(t, m.Duration); t <= 0 {
		return 0
	}
	return m.perTick.into(t-1) + 1
}
