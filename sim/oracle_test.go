package sim

import (
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim/internal/fleet"
	"github.com/zonesim/zonesim/sim/internal/meter"
	"github.com/zonesim/zonesim/sim/internal/region"
	"github.com/zonesim/zonesim/sim/internal/scaleset"
	"github.com/zonesim/zonesim/sim/internal/story"
)

// An oracle measures a run the slow and plain way: second by second from the
// VMs themselves, and from the log. It shares no code with the meter.
type oracle struct {
	*Runner
	// sums holds, by metric, a sum over seconds, an extreme or a count.
	sums                 map[metric.ID]float64
	populated, skewedFor float64
	services             []serviceSums
	gaps                 []float64 // of each set from its observed count
	stuck                bool
	deallocated          map[[2]int]bool
	restarted            int
	stoppedInOutage      bool
	usage                usageSums
	backedOff            []engine.Seconds
}

// usageSums hold at one moment, or are over seconds.
type usageSums struct {
	vms                                map[scenarios.Product]int
	idle, lopsided, slotsLost, evicted int
}

func (u *usageSums) hold(m *usageSums, seconds int) {
	for product, n := range m.vms {
		u.vms[product] += n * seconds
	}
	u.idle, u.lopsided = u.idle+m.idle*seconds, u.lopsided+m.lopsided*seconds
	u.slotsLost, u.evicted = u.slotsLost+m.slotsLost*seconds, u.evicted+m.evicted*seconds
}

// check compares the sums with what a run believes.
func (u *usageSums) check(t *testing.T, m *Model, got *region.Usage) {
	for i, product := range scenarios.ProductsOf(m.Variant) {
		if int(got.VMs[i]) != u.vms[product] {
			t.Errorf("%v is held for %d seconds, want %d", product, got.VMs[i], u.vms[product])
		}
	}
	if int(got.Lopsided) != u.lopsided || int(got.SlotsLost) != u.slotsLost || int(got.Evicted) != u.evicted {
		t.Errorf("the usage is %+v, want %+v", got, u)
	}
}

// serviceSums are over seconds.
type serviceSums struct{ demand, served, deepest, overloaded, stretch, longest, resilient, shortfalls, calm float64 }

func (s *serviceSums) hold(demand float64, byZone []float64) {
	supply := 0.0
	for _, serves := range byZone {
		supply += serves
	}
	s.demand, s.served = s.demand+demand, s.served+min(demand, supply)
	s.resilient += float64(oneIf(!engine.Above.Holds(demand, supply-slices.Max(byZone))))
	if engine.Above.Holds(demand, supply) {
		s.shortfalls, s.calm = s.shortfalls+float64(oneIf(s.overloaded == 0 || s.calm >= 3600)), 0
		s.deepest, s.overloaded, s.stretch, s.longest = max(s.deepest, 1-supply/demand), s.overloaded+1, s.stretch+1, max(s.longest, s.stretch+1)
	} else {
		s.stretch, s.calm = 0, s.calm+1
	}
}

func (s *serviceSums) values(run engine.Seconds) meter.DemandValues {
	return meter.DemandValues{s.served / s.demand, 1 - s.deepest, s.overloaded / 3600, s.longest / 3600, s.resilient / float64(run), s.shortfalls}
}

// A moment is how things stand until the clock next moves.
type moment struct {
	skew, zonesUsed, billed, vcpus, active, largest int
	costRate                                        float64
	supply                                          [][]float64 // by service and zone
	belowTarget                                     bool
	usage                                           usageSums
	// sets holds the count and the held of each set, and its settings.
	sets []setMoment
}

type setMoment struct {
	count, held int
	settings    *scaleset.Settings
}

func (o *oracle) look() (m moment) {
	active := make([]int, len(o.model.Zones))
	m.usage.vms = map[scenarios.Product]int{}
	for range o.services {
		m.supply = append(m.supply, make([]float64, len(active)))
	}
	for i := range o.sets {
		s, members, count := &o.sets[i], make([]int, len(o.model.Zones)), 0
		for _, v := range vmsOf(s) {
			vmType, key := s.Fleet.TypeOf(v.Class), [2]int{i, v.ID()}
			count += oneIf(v.Role() == fleet.Member)
			members[v.Zone()] += oneIf(v.Role() == fleet.Member && v.Zonal())
			active[v.Zone()] += oneIf(v.Active())
			m.supply[s.Plan().Service][v.Zone()] += vmType.Serves * float64(oneIf(v.State() == fleet.Ready))
			m.vcpus += vmType.VCPUs
			m.usage.evicted += oneIf(v.State() == fleet.Evicted)
			if !isDeallocated(&v) {
				m.usage.vms[o.model.region.Products[vmType.Product]]++
				m.billed++
				m.costRate += vmType.Price
				o.restarted += oneIf(o.deallocated[key])
			}
			o.deallocated[key] = isDeallocated(&v)
			o.stoppedInOutage = o.stoppedInOutage || v.State() == fleet.Stopped && o.region.Outage().Has(v.Zone())
		}
		o.lookAtSlots(s, &m)
		m.skew = max(m.skew, s.Settings().Policy.Skew(&engine.Fleet{Count: members, Room: make([]int, len(members))}))
		m.belowTarget = m.belowTarget || count < s.Target()
		m.sets = append(m.sets, setMoment{count, s.Held(), s.Settings()})
	}
	for _, n := range active {
		m.zonesUsed, m.active, m.largest = m.zonesUsed+oneIf(n > 0), m.active+n, max(m.largest, n)
	}
	return m
}

func (o *oracle) lookAtSlots(s *scaleset.Set, m *moment) {
	free, beyond := 0, 0
	for zone, slots := range slotsOf(s) {
		free, beyond = free+slots.free, beyond+slots.beyond
		m.vcpus += slots.unused * s.Settings().VCPUs
		m.usage.slotsLost += s.Settings().Reserved[zone] * oneIf(o.region.Outage().Has(zone))
	}
	m.billed, m.costRate, m.usage.idle = m.billed+free, m.costRate+float64(free)*s.Settings().Price, m.usage.idle+free
	m.usage.lopsided = max(m.usage.lopsided, oneIf(free > 0 && beyond > 0))
}

// isStuck is what autoscale finds on a tick.
func (m *moment) isStuck(now engine.Seconds) bool {
	return slices.ContainsFunc(m.sets, func(s setMoment) bool {
		limit := -1
		for _, shift := range s.settings.Shifts {
			if shift.At <= now {
				limit = s.settings.Autoscale[shift.Profile].Max
			}
		}
		return s.count < limit && limit <= s.held
	})
}

// hold enters a moment for each second from one time to another.
func (o *oracle) hold(m *moment, from, to engine.Seconds) {
	var sum, most metric.Values
	o.usage.hold(&m.usage, int(to-from))
	when := func(b bool) float64 { return float64(oneIf(b)) }
	for i, curve := range slices.Concat(o.model.demands, o.model.observed) {
		signal := o.draws.Cursor(curve)
		for now := from; now < to && curve != nil; now++ {
			signal.Seek(now)
			if set := i - len(o.services); set < 0 {
				o.services[i].hold(signal.Value(), m.supply[i])
			} else {
				o.gaps[set] += math.Abs(float64(m.sets[set].count)-signal.Value()) / max(1, signal.Value())
			}
		}
	}
	for now := from; now < to; now++ {
		if now%o.model.Tick == 0 {
			o.stuck = m.isStuck(now)
		}
		share := float64(m.largest) / float64(max(1, m.active))
		o.skewedFor, o.populated = (o.skewedFor+1)*when(m.skew > 1), o.populated+when(m.active > 0)
		sum[metric.HoursBelowTarget] += when(m.belowTarget)
		sum[metric.HoursStuckAtMax] += when(o.stuck)
		sum[metric.TimeBalanced] += when(m.skew <= 1)
		sum[metric.SkewMean] += float64(m.skew)
		sum[metric.LargestZoneShare] += share
		sum[metric.ZonesUsed] += float64(m.zonesUsed)
		sum[metric.InstanceHours] += float64(m.billed)
		sum[metric.Cost] += m.costRate
		most[metric.LongestImbalance] = max(most[metric.LongestImbalance], o.skewedFor)
		most[metric.SkewMax], most[metric.LargestZoneShareMax], most[metric.VCPUsPeak] = float64(m.skew), share, float64(m.vcpus)
	}
	for id := range metric.Count {
		o.sums[id] = max(o.sums[id]+sum[id], most[id])
	}
}

func isCounted(by story.Actor) bool {
	return by == story.Script || by == story.Autoscale || by == story.ClusterAutoscaler
}

// countLog counts operations, and returns the requests.
func (o *oracle) countLog(log []Entry) (requested, failed, filledLate int) {
	targets, lastAction := make([]int, len(o.sets)), make([]*Entry, len(o.sets))
	operate := func(e *Entry, by story.Actor) {
		o.sums[metric.ScaleOperations] += float64(oneIf(isCounted(by)))
		if last := lastAction[e.Set]; by == story.Autoscale {
			o.sums[metric.ScaleReversals] += float64(oneIf(last != nil && e.At-last.At < engine.Hour && reflect.TypeOf(last.What) != reflect.TypeOf(e.What)))
			lastAction[e.Set] = e
		}
	}
	for i := 0; i < len(log); i++ {
		e := log[i]
		switch what := e.What.(type) {
		case ExistingFleet:
			targets[e.Set] = o.model.Sets[e.Set].FirstFleet()
		case ScaledOut:
			requests := []ScaledOut{what}
			if i+1 < len(log) && is(func(next ScaledOut) bool { return next.Follows })(log[i+1].What) {
				i++
				requests = append(requests, log[i].What.(ScaledOut))
			}
			owed, refused := targets[e.Set]-what.Target, false
			for _, r := range requests {
				owed += r.Asked
			}
			targets[e.Set] = what.Target
			if what.Growth != nil {
				// What a cluster is owed takes its whole state to know, and has tests of its own.
				owed, targets[e.Set] = what.Asked-what.Outcome.Requested, what.Target-what.Asked+what.Placed
				o.backedOff[e.Set] += min(what.Growth.Backoff, o.model.Duration-e.At)
			}
			for _, r := range requests {
				again := min(r.Asked, max(0, owed))
				requested, failed, filledLate = requested+r.Asked-again, failed+r.Asked-max(again, r.Placed), filledLate+min(again, r.Placed)
				owed, refused = owed-again, refused || r.Placed < r.Asked
			}
			operate(&e, what.By)
			o.sums[metric.ScaleOutsRefused] += float64(oneIf(refused && isCounted(what.By)))
		case NodeRemoved:
			targets[e.Set] = max(0, targets[e.Set]-1)
		case Evicted:
			targets[e.Set] = max(0, targets[e.Set]-what.VMs*oneIf(what.Deleted))
			o.sums[metric.Evictions] += float64(what.VMs)
		case Upgraded:
			o.sums[metric.UpgradesFailed] += float64(oneIf(what.Step == engine.UpgradeNoSurge || what.Step == engine.UpgradeUnhealthy))
		case ScaledIn:
			targets[e.Set] = what.Target
			operate(&e, what.By)
		case Scripted:
			targets[e.Set] = max(0, targets[e.Set]+what.Affected*map[scenarios.Verb]int{scenarios.Attach: 1, scenarios.Delete: -1}[what.Event.Verb])
			if what.Event.Verb == scenarios.Start {
				requested, failed = requested+what.Picked-what.Affected, failed+what.Picked-what.Affected
			}
		case Moved:
			o.sums[metric.Rebalances] += float64(oneIf(what.Result == engine.MoveCompleted))
			o.sums[metric.RebalancesCancelled] += float64(oneIf(what.Result == engine.MoveCancelled))
			o.sums[metric.RebalancesRolledBack] += float64(oneIf(what.Result == engine.MoveRolledBack))
		case Repaired:
			o.sums[metric.Repairs] += float64(oneIf(what.To != engine.NoZone))
		}
	}
	return requested + o.restarted, failed, filledLate
}

// metrics returns a value for each metric that the oracle knows.
func (o *oracle) metrics(log []Entry) map[metric.ID]float64 {
	requested, failed, filledLate := o.countLog(log)
	values := map[metric.ID]float64{
		metric.Requested: float64(requested), metric.Failed: float64(failed),
		metric.AllocationSuccess: float64(requested-failed) / float64(requested),
		metric.EventualSuccess:   float64(requested-failed+filledLate) / float64(requested),
		metric.DemandServed:      1, metric.DemandServedMin: 1, metric.TimeResilient: 1, metric.ObservedError: math.NaN(),
		metric.LargestZoneShare: o.sums[metric.LargestZoneShare] / o.populated, metric.ReservedIdleHours: float64(o.usage.idle) / 3600,
	}
	for divisor, ids := range map[float64][]metric.ID{
		3600: {metric.HoursBelowTarget, metric.HoursStuckAtMax, metric.LongestImbalance, metric.InstanceHours, metric.Cost},
		1: {metric.SkewMax, metric.LargestZoneShareMax, metric.VCPUsPeak, metric.ScaleOperations, metric.ScaleReversals, metric.ScaleOutsRefused,
			metric.Rebalances, metric.RebalancesCancelled, metric.RebalancesRolledBack, metric.Repairs, metric.Evictions, metric.UpgradesFailed},
		float64(o.model.Duration): {metric.TimeBalanced, metric.SkewMean, metric.ZonesUsed},
	} {
		for _, id := range ids {
			values[id] = o.sums[id] / divisor
		}
	}
	for _, s := range o.services {
		for k, worst := range []func(a, b float64) float64{math.Min, math.Min, math.Max, math.Max, math.Min, math.Max} {
			values[metric.OfDemand[k]] = worst(values[metric.OfDemand[k]], s.values(o.model.Duration)[k])
		}
	}
	if o.model.CanMeasure(metric.ObservedError) {
		values[metric.ObservedError] = slices.Max(o.gaps) / float64(o.model.Duration)
	}
	if o.populated == 0 {
		values[metric.LargestZoneShareMax] = math.NaN()
	}
	return values
}

func TestEveryMetricAgreesWithThePlainMeter(t *testing.T) {
	aboveZero, scenariosRun := map[metric.ID]bool{}, 0
	forRandomScenarios(t, 200, "16h", true, func(t *testing.T, m *Model) {
		o := &oracle{Runner: begun(m), sums: map[metric.ID]float64{}, deallocated: map[[2]int]bool{},
			services: make([]serviceSums, len(m.Services)), gaps: make([]float64, len(m.Sets)),
			usage: usageSums{vms: map[scenarios.Product]int{}}, backedOff: make([]engine.Seconds, len(m.Sets))}
		for more := true; more; {
			state, since := o.look(), o.clock.Now()
			more = o.step()
			o.hold(&state, since, o.clock.Now())
		}
		got := o.finish().Metrics
		for i, s := range o.services {
			if want := s.values(m.Duration); !cmp.Equal(want, o.result.Services[i], cmpopts.EquateApprox(1e-7, 1e-9)) {
				t.Errorf("service %d has %v, want %v", i, o.result.Services[i], want)
			}
		}
		want := o.metrics(o.shared.Log.Entries())
		o.usage.check(t, m, &o.result.Usage)
		if !slices.Equal(o.backedOff, o.result.BackedOff) {
			t.Errorf("pools are backed off for %v, want %v", o.result.BackedOff, o.backedOff)
		}
		for id := range metric.Count {
			// The log does not say whether a VM that could not start was stopped, which is no request.
			unknowable := o.stoppedInOutage && (id.PerRequest() || id == metric.Requested || id == metric.Failed)
			if value, known := want[id]; !known {
				t.Errorf("the oracle does not measure %s", id)
			} else if !unknowable && !cmp.Equal(value, got[id], cmpopts.EquateNaNs(), cmpopts.EquateApprox(1e-7, 1e-9)) {
				t.Errorf("%s is %v, want %v", id, got[id], value)
			}
			aboveZero[id] = aboveZero[id] || got[id] > 0 && got[id] != id.Flawless()
		}
		scenariosRun++
	})
	for id := range metric.Count {
		if !aboveZero[id] && scenariosRun > 1 {
			t.Errorf("no scenario puts %s to the test", id)
		}
	}
}
