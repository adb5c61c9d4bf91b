package study

import (
	"maps"
	"slices"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim"
	"github.com/zonesim/zonesim/sim/internal/stats"
	"github.com/zonesim/zonesim/sim/internal/trials"
)

// Format is the version of the JSON form of Results.
const Format = 2

// Results is all that a study found.
type Results struct {
	Format    int         `json:"format"`
	Version   string      `json:"version"`
	Scenarios []*Scenario `json:"scenarios"`
}

// A Scenario is the result of one scenario.
type Scenario struct {
	Name        string         `json:"name"`
	Description string         `json:"description,omitempty"`
	Seed        int64          `json:"seed"`
	Runs        int            `json:"runs"`
	Duration    engine.Seconds `json:"duration_seconds"`
	// Start is the date of time 0.
	Start       string           `json:"start,omitempty"`
	Compare     bool             `json:"compare,omitempty"`
	Changes     []string         `json:"changes,omitempty"`
	Sweep       []scenarios.Axis `json:"sweep,omitempty"`
	Variants    []*Variant       `json:"variants"`
	Comparisons []Comparison     `json:"comparisons"`
	Decision
	World World `json:"world"`
	// Incident is filled with Options.Timelines.
	Incident *Incident `json:"incident,omitempty"`
	// Search and Stress are set by the commands of those names.
	Search *Search `json:"search,omitempty"`
	*Stress
	// Warnings lists what is legal in the scenario, but surely unmeant.
	Warnings []string `json:"warnings"`
	// Caveats lists the settings that import dropped, approximated or assumed.
	Caveats     []string     `json:"caveats,omitempty"`
	Assumptions []Assumption `json:"assumptions"`
	Source      *Source      `json:"source,omitempty"`
}

// A Variant is the result of one variant, in one sweep combination.
type Variant struct {
	Name        string         `json:"name"`
	Base        string         `json:"base"`
	Combination int            `json:"combination"`
	Sweep       map[string]any `json:"sweep"`
	// Exact is set if nothing in the variant is random.
	Exact bool `json:"exact"`
	// Today is set on the one of compare's designs that changes nothing.
	Today bool `json:"today,omitempty"`
	// Confidence is that of the intervals, if it is not 0.95.
	Confidence float64 `json:"confidence,omitempty"`
	// Metrics holds, by name, those that had something to measure.
	Metrics map[string]Summary `json:"metrics"`
	// Services holds, by name, each one that had any demand.
	Services map[string]*Service `json:"services,omitempty"`
	// Harm is nil without demand.
	Harm *Harm `json:"harm,omitempty"`
	// Build says what the design consists of, Overrides how the scenario writes that, and Description how it words it.
	Description string          `json:"description,omitempty"`
	Build       scenarios.Build `json:"build,omitzero"`
	Overrides   string          `json:"overrides,omitempty"`
	// Usage is what it holds of mixed sizes, Spot, reservations and pools.
	Usage Usage `json:"usage,omitzero"`
	// FailedByReason (instances), BalancerWait (hours) and Final (instances by
	// set and zone) are means over runs.
	FailedByReason map[string]float64            `json:"failed_by_reason"`
	BalancerWait   map[string]float64            `json:"balancer_wait_by_reason"`
	Final          map[string]map[string]float64 `json:"final"`
	Expectations   []Expectation                 `json:"expectations"`

	// EndsEmpty gives, for each set that ever does, the share of runs in which it ends with no VM running.
	EndsEmpty map[string]float64 `json:"ends_empty,omitempty"`
	// FirstFleetFailed is the mean of the instances that failed at time 0.
	FirstFleetFailed float64 `json:"first_fleet_failed"`
	// RunsWithFailures counts the runs in which an instance failed, and
	// Constrained is set if in any a placement fell short or met a full zone.
	RunsWithFailures int  `json:"runs_with_failures"`
	Constrained      bool `json:"constrained"`
	// Strict, Rebalance and Autoscale say whether any set has them.
	Strict    bool `json:"strict"`
	Rebalance bool `json:"rebalance"`
	Autoscale bool `json:"autoscale"`
	// Weighted is set if rare failures were forced into some runs, which then count for less.
	Weighted bool `json:"weighted,omitempty"`
	// Placeholder is set if some demand is made up, and PlaceholderEvictions if some rate of those is.
	Placeholder          bool `json:"placeholder,omitempty"`
	PlaceholderEvictions bool `json:"placeholder_evictions,omitempty"`
	// PartlyPriced is set if cost leaves out some VMs.
	PartlyPriced bool `json:"partly_priced,omitempty"`
	// WorstRun is numbered from 1, as all runs are.
	WorstRun int `json:"worst_run"`

	// Timelines is filled for a few variants, with Options.Timelines.
	Timelines *Timelines `json:"timelines,omitempty"`
	// With Options.KeepRuns, Values holds each metric run by run, and if the
	// variant is Weighted, Weights says how much each run counts.
	Values  Columns   `json:"-"`
	Weights []float64 `json:"-"`
}

// A Service is how one demand fared in a variant.
type Service struct {
	Metrics map[string]Summary `json:"metrics"`
	// Values is filled with Options.KeepRuns, if the variant has several services.
	Values Columns `json:"-"`
}

type (
	// Columns holds each metric's value in each run: nil for a metric that cannot
	// be measured, and NaN for a run with nothing to measure.
	Columns = trials.Columns
	// A Usage is what a variant holds in a mean run.
	Usage = trials.Usage
	// An Interval is an estimate, as Mean, with the Low and High of its 95% interval.
	Interval = stats.Interval
	// A Bound is one end of an interval. Unless it is Known, the runs are too few to give one.
	Bound = stats.Bound
)

// A Summary is a metric's mean, and its spread over runs.
type Summary struct {
	Interval
	Min float64 `json:"min"`
	P5  float64 `json:"p5"`
	P25 float64 `json:"p25"`
	P50 float64 `json:"p50"`
	P75 float64 `json:"p75"`
	P95 float64 `json:"p95"`
	Max float64 `json:"max"`
}

// A Verdict is the outcome of a comparison or an expectation.
type Verdict string

// The verdicts.
const (
	Same       Verdict = "same"
	Better     Verdict = "better"
	Worse      Verdict = "worse"
	Higher     Verdict = "higher"
	Lower      Verdict = "lower"
	Pass       Verdict = "pass"
	Fail       Verdict = "fail"
	Unresolved Verdict = "unresolved"
)

// A Comparison is the run-by-run difference of a variant from its baseline.
type Comparison struct {
	Variant    string   `json:"variant"`
	Baseline   string   `json:"baseline"`
	Metric     string   `json:"metric"`
	Difference Interval `json:"difference"`
	Verdict    Verdict  `json:"verdict"`
}

// An Expectation is a bound, and how a variant fared against it.
type Expectation struct {
	Metric string `json:"metric"`
	// Service, if set, is the one whose metric is bounded.
	Service string  `json:"service,omitempty"`
	Bound   string  `json:"bound"`
	Verdict Verdict `json:"verdict"`
	Limit   float64 `json:"limit"`
	// Percentile is 0 for a bound on the mean.
	Percentile float64 `json:"percentile,omitempty"`
	// Found is the mean or percentile, or nil if no run measured the metric. If
	// the verdict is unresolved, its RunsNeeded is about how many would settle it.
	Found *Interval `json:"found"`
	// Missed is the share of runs that miss the bound.
	Missed *Interval `json:"missed"`
	// Reason explains a verdict that the runs of this variant alone did not decide.
	Reason string `json:"reason,omitempty"`
}

// Subject returns what is bounded, as the scenario names it.
func (e *Expectation) Subject() string {
	id, _ := metric.Named(e.Metric)
	return id.In(e.Service)
}

// An Assumption is one switch of [assume], and whether the verdicts hang on it.
type Assumption struct {
	Key     string   `json:"key"`
	Value   string   `json:"value"`
	Meaning string   `json:"meaning"`
	Status  Standing `json:"status"`
	// The rest is filled if the switch was flipped.
	FlippedTo string `json:"flipped_to,omitempty"`
	Runs      int    `json:"runs,omitempty"`
	// Instead is the design that would then be recommended, if it is another.
	Instead  string          `json:"recommended_instead,omitempty"`
	Verdicts int             `json:"verdicts,omitempty"`
	Changes  []VerdictChange `json:"changes,omitempty"`
	// Effect is the largest move of allocation success, demand served or the largest zone's share.
	Effect *Effect `json:"effect,omitempty"`
}

// A Standing says what is known of an assumption.
type Standing string

// The standings.
const (
	Unreachable Standing = "unreachable" // the scenario cannot reach it
	Varied      Standing = "varied"      // the variants themselves differ in it
	Unchecked   Standing = "unchecked"
	Holds       Standing = "holds" // no verdict changes when it is flipped
	Flips       Standing = "flips"
)

// A VerdictChange is a verdict that depends on an assumption.
type VerdictChange struct {
	Variant string `json:"variant"`
	Metric  string `json:"metric"`
	// Bound is set for an expectation, and empty for a comparison.
	Bound string  `json:"bound,omitempty"`
	From  Verdict `json:"from"`
	To    Verdict `json:"to"`
}

// An Effect is how a mean moves when an assumption is flipped.
type Effect struct {
	// Drill, if set, is the one in which it moves.
	Drill   string  `json:"drill,omitempty"`
	Variant string  `json:"variant"`
	Metric  string  `json:"metric"`
	From    float64 `json:"from"`
	To      float64 `json:"to"`
}

// Timelines shows a variant over time.
type Timelines struct {
	// Skew is the spread over runs of the highest skew in each of equal periods.
	Skew       Band         `json:"skew"`
	TypicalRun int          `json:"typical_run"`
	Typical    sim.Timeline `json:"typical"`
	Worst      sim.Timeline `json:"worst"`
}

// A Band is percentiles over runs, period by period.
type Band struct {
	P5  []int `json:"p5"`
	P50 []int `json:"p50"`
	P95 []int `json:"p95"`
}

// Metric returns the summary of a metric, if it had anything to measure.
func (v *Variant) Metric(id metric.ID) (Summary, bool) {
	s, ok := v.Metrics[id.String()]
	return s, ok
}

// Verdict returns Fail if any expectation fails, Pass if all pass, and else Unresolved.
func (v *Variant) Verdict() Verdict {
	verdict := Pass
	for _, e := range v.Expectations {
		if e.Verdict != Pass && verdict != Fail {
			verdict = e.Verdict
		}
	}
	return verdict
}

// Variant returns the variant with the given name, or nil.
func (s *Scenario) Variant(name string) *Variant {
	if i := slices.IndexFunc(s.Variants, func(v *Variant) bool { return v.Name == name }); i >= 0 {
		return s.Variants[i]
	}
	return nil
}

// PriceMetric returns the metric by which variants are called cheap.
func (s *Scenario) PriceMetric() metric.ID {
	if slices.ContainsFunc(s.Variants, func(v *Variant) bool { _, priced := v.Metric(metric.Cost); return !priced || v.PartlyPriced }) {
		return metric.InstanceHours
	}
	return metric.Cost
}

// Passed reports whether every scenario that is a gate passed. A comparison of
// policies is not one.
func (r *Results) Passed() bool {
	return !slices.ContainsFunc(r.Scenarios, func(s *Scenario) bool {
		if s.Search != nil {
			return !s.Search.Found()
		}
		return !s.Compare && !s.Passed()
	})
}

// Exact reports whether nothing is random in any variant.
func (s *Scenario) Exact() bool {
	return !slices.ContainsFunc(s.Variants, func(v *Variant) bool { return !v.Exact })
}

// Bases returns the names of the variants before any sweep, baseline first.
func (s *Scenario) Bases() (names []string) {
	for _, v := range s.Variants {
		if !slices.Contains(names, v.Base) {
			names = append(names, v.Base)
		}
	}
	return names
}

// AllVariants yields those of s, and then those of each drill, with its name.
func (s *Scenario) AllVariants(yield func(drill string, v *Variant) bool) {
	drills := []*Drill{{Variants: s.Variants}}
	if s.Stress != nil {
		drills = append(drills, s.Drills...)
	}
	for _, d := range drills {
		for _, v := range d.Variants {
			if !yield(d.Name, v) {
				return
			}
		}
	}
}

// ServiceNames returns those that any variant has, in order.
func (s *Scenario) ServiceNames() []string {
	names := map[string]*Service{}
	for _, v := range s.Variants {
		maps.Copy(names, v.Services)
	}
	return slices.Sorted(maps.Keys(names))
}

// Coordinates returns, for each axis of the sweep, the position of v's value on it.
func (s *Scenario) Coordinates(v *Variant) []int {
	return scenarios.Coordinates(s.Sweep, v.Combination)
}

// Complexity orders policies: best-effort, then strict, then either with the balancer.
func (v *Variant) Complexity() (rank int) {
	if v.Strict {
		rank++
	}
	if v.Rebalance {
		rank += 2
	}
	return rank
}
