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
	"github.com/zonesim/zonesim/sim/internal/scaleset"
	"github.com/zonesim/zonesim/sim/internal/story"
)

// An oracle measures a run the slow and plain way: second by second from the
// VMs themselves, and from the log. It shares no code with the meter.
type oracle struct {
	*Runner
	// sums holds, by metric, a sum over seconds, an extreme or a count.
	sums                      map[metric.ID]float64
	demand, served, populated float64
	overloadedFor, skewedFor  float64
	stuck                     bool
	deallocated               map[[2]int]bool
	restarted                 int
	stoppedInOutage           bool
}

// A moment is how things stand until the clock next moves.
type moment struct {
	skew, zonesUsed, billed, vcpus, active, largest int
	costRate, supply, largestSupply                 float64
	belowTarget                                     bool
	// sets holds the count and the held of each set, and its settings.
	sets []setMoment
}

type setMoment struct {
	count, held int
	settings    *scaleset.Settings
}

func (o *oracle) look() (m moment) {
	active, supply := make([]int, len(o.model.Zones)), make([]float64, len(o.model.Zones))
	for i := range o.sets {
		s, members, count := &o.sets[i], make([]int, len(o.model.Zones)), 0
		for _, v := range vmsOf(s) {
			vmType, key := s.Fleet.TypeOf(v.Class), [2]int{i, v.ID()}
			count += oneIf(v.Role() == fleet.Member)
			members[v.Zone()] += oneIf(v.Role() == fleet.Member && v.Zonal())
			active[v.Zone()] += oneIf(v.Active())
			supply[v.Zone()] += vmType.Serves * float64(oneIf(v.State() == fleet.Ready))
			m.vcpus += vmType.VCPUs
			if v.State() != fleet.Deallocated {
				m.billed++
				m.costRate += vmType.Price
				o.restarted += oneIf(o.deallocated[key])
			}
			o.deallocated[key] = v.State() == fleet.Deallocated
			o.stoppedInOutage = o.stoppedInOutage || v.State() == fleet.Stopped && o.region.Outage().Has(v.Zone())
		}
		m.skew = max(m.skew, s.Settings().Policy.Skew(&engine.Fleet{Count: members, Room: make([]int, len(members))}))
		m.belowTarget = m.belowTarget || count < s.Target()
		m.sets = append(m.sets, setMoment{count, s.Held(), s.Settings()})
	}
	for zone, n := range active {
		m.zonesUsed, m.active, m.largest = m.zonesUsed+oneIf(n > 0), m.active+n, max(m.largest, n)
		m.supply, m.largestSupply = m.supply+supply[zone], max(m.largestSupply, supply[zone])
	}
	return m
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
	when := func(b bool) float64 { return float64(oneIf(b)) }
	demand := o.draws.Cursor(o.model.demand)
	for now := from; now < to; now++ {
		demand.Seek(now)
		if now%o.model.Tick == 0 {
			o.stuck = m.isStuck(now)
		}
		d, share := demand.Value(), float64(m.largest)/float64(max(1, m.active))
		overloaded := engine.Above.Holds(d, m.supply)
		o.overloadedFor, o.skewedFor = (o.overloadedFor+1)*when(overloaded), (o.skewedFor+1)*when(m.skew > 1)
		o.demand, o.served, o.populated = o.demand+d, o.served+min(d, m.supply), o.populated+when(m.active > 0)
		sum[metric.HoursBelowTarget] += when(m.belowTarget)
		sum[metric.HoursOverloaded] += when(overloaded)
		sum[metric.HoursStuckAtMax] += when(o.stuck)
		sum[metric.TimeResilient] += when(!engine.Above.Holds(d, m.supply-m.largestSupply))
		sum[metric.TimeBalanced] += when(m.skew <= 1)
		sum[metric.SkewMean] += float64(m.skew)
		sum[metric.LargestZoneShare] += share
		sum[metric.ZonesUsed] += float64(m.zonesUsed)
		sum[metric.InstanceHours] += float64(m.billed)
		sum[metric.Cost] += m.costRate
		if overloaded {
			most[metric.DemandServedMin] = max(most[metric.DemandServedMin], 1-m.supply/d)
		}
		most[metric.LongestOverload] = max(most[metric.LongestOverload], o.overloadedFor)
		most[metric.LongestImbalance] = max(most[metric.LongestImbalance], o.skewedFor)
		most[metric.SkewMax], most[metric.LargestZoneShareMax], most[metric.VCPUsPeak] = float64(m.skew), share, float64(m.vcpus)
	}
	for id := range metric.Count {
		o.sums[id] = max(o.sums[id]+sum[id], most[id])
	}
}

// countLog counts operations, and returns the requests.
func (o *oracle) countLog(log []Entry) (requested, failed, filledLate int) {
	targets, lastAction := make([]int, len(o.sets)), make([]*Entry, len(o.sets))
	operate := func(e *Entry, by story.Actor) {
		o.sums[metric.ScaleOperations] += float64(oneIf(by == story.Script || by == story.Autoscale))
		if last := lastAction[e.Set]; by == story.Autoscale {
			o.sums[metric.ScaleReversals] += float64(oneIf(last != nil && e.At-last.At < engine.Hour && reflect.TypeOf(last.What) != reflect.TypeOf(e.What)))
			lastAction[e.Set] = e
		}
	}
	for _, e := range log {
		switch what := e.What.(type) {
		case ExistingFleet:
			targets[e.Set] = o.model.Sets[e.Set].FirstFleet()
		case ScaledOut:
			again := min(what.Asked, max(0, targets[e.Set]-(what.Target-what.Asked)))
			requested, failed, filledLate = requested+what.Asked-again, failed+what.Asked-max(again, what.Placed), filledLate+min(again, what.Placed)
			targets[e.Set] = what.Target
			operate(&e, what.By)
			o.sums[metric.ScaleOutsRefused] += float64(oneIf(what.Placed < what.Asked && (what.By == story.Script || what.By == story.Autoscale)))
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
		metric.DemandServed:      o.served / o.demand, metric.DemandServedMin: 1 - o.sums[metric.DemandServedMin],
		metric.LargestZoneShare: o.sums[metric.LargestZoneShare] / o.populated,
	}
	for divisor, ids := range map[float64][]metric.ID{
		3600: {metric.HoursBelowTarget, metric.HoursOverloaded, metric.HoursStuckAtMax, metric.LongestOverload, metric.LongestImbalance, metric.InstanceHours, metric.Cost},
		1: {metric.SkewMax, metric.LargestZoneShareMax, metric.VCPUsPeak, metric.ScaleOperations, metric.ScaleReversals, metric.ScaleOutsRefused,
			metric.Rebalances, metric.RebalancesCancelled, metric.RebalancesRolledBack, metric.Repairs},
		float64(o.model.Duration): {metric.TimeResilient, metric.TimeBalanced, metric.SkewMean, metric.ZonesUsed},
	} {
		for _, id := range ids {
			values[id] = o.sums[id] / divisor
		}
	}
	if o.populated == 0 {
		values[metric.LargestZoneShareMax] = math.NaN()
	}
	return values
}

func TestEveryMetricAgreesWithThePlainMeter(t *testing.T) {
	aboveZero, scenariosRun := map[metric.ID]bool{}, 0
	forRandomScenarios(t, 200, "16h", true, func(t *testing.T, m *Model) {
		o := &oracle{Runner: begun(m), sums: map[metric.ID]float64{}, deallocated: map[[2]int]bool{}}
		for more := true; more; {
			state, since := o.look(), o.clock.Now()
			more = o.step()
			o.hold(&state, since, o.clock.Now())
		}
		got := o.finish().Metrics
		want := o.metrics(o.shared.Log.Entries())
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
