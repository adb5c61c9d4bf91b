package engine

import "math"

// A Metric is what an autoscale rule watches (A1).
type Metric uint8

// The metrics.
const (
	CPU Metric = iota
	Demand
	DemandPerInstance
)

// An Aggregate turns a window of samples into one reading (A2).
type Aggregate uint8

// The aggregates.
const (
	Average Aggregate = iota
	Minimum
	Maximum
	Last
)

// An Operator compares a value with a threshold.
type Operator string

// The operators.
const (
	Above   Operator = ">"
	AtLeast Operator = ">="
	Below   Operator = "<"
	AtMost  Operator = "<="
)

// Upward reports whether high values satisfy op.
func (op Operator) Upward() bool { return op[0] == '>' }

func (op Operator) inclusive() bool { return len(op) == 2 }

// Holds reports whether "value op threshold" is true, rounding aside.
func (op Operator) Holds(value, threshold float64) bool {
	switch {
	case Equal(value, threshold):
		return op.inclusive()
	case op.Upward():
		return value > threshold
	}
	return value < threshold
}

// A StepKind is how a rule states its change.
type StepKind uint8

// The kinds of step.
const (
	ByCount StepKind = iota
	ByPercent
	ToCount
)

// A Rule is one autoscale rule.
type Rule struct {
	Name      string
	Metric    Metric
	Operator  Operator
	Threshold float64
	Aggregate Aggregate
	Window    Seconds
	Out       bool // a scale-out rule, else a scale-in rule
	Step      StepKind
	Amount    float64
	// Cooldown must have passed since the last action of either direction.
	Cooldown Seconds
}

// CPUAtFullLoad returns a set's mean CPU, in percent, when its ready VMs are
// saturated. Unhealthy VMs idle and pull the mean down (A1).
func CPUAtFullLoad(ready, unhealthy int) float64 {
	if unhealthy == 0 {
		return 100
	}
	return 100 * float64(ready) / float64(ready+unhealthy)
}

// Value returns what the rule compares with its threshold, given the
// aggregate of its window.
func (r *Rule) Value(reading float64, held int) float64 {
	if r.Metric == DemandPerInstance {
		return reading / float64(max(1, held))
	}
	return reading
}

// Holds reports whether the rule's condition is true.
func (r *Rule) Holds(reading float64, held int) bool {
	return r.Operator.Holds(r.Value(reading, held), r.Threshold)
}

// Tripwire returns a reading that must be passed, in the operator's
// direction, for the condition to be true.
func (r *Rule) Tripwire(held int) float64 {
	edge := r.Threshold
	if r.Metric == DemandPerInstance {
		edge *= float64(max(1, held))
	}
	slack := -math.Abs(edge) * Tolerance / 2
	if r.Operator.inclusive() {
		slack = math.Abs(edge)*Tolerance*2 + 1e-200
	}
	if r.Operator.Upward() {
		return edge - slack
	}
	return edge + slack
}

// Result returns the count that the rule asks for, bounds aside (A5).
func (r *Rule) Result(held int) int {
	switch {
	case r.Step == ToCount:
		return int(r.Amount)
	case r.Step == ByPercent && r.Out:
		return held + max(1, Ceil(float64(held)*r.Amount*Percent))
	case r.Step == ByPercent:
		return held - max(1, Floor(float64(held)*r.Amount*Percent))
	case r.Out:
		return held + int(r.Amount)
	}
	return held - int(r.Amount)
}

// Projected returns the rule's value if the same load fell on n instances (A6).
func (r *Rule) Projected(reading float64, held, n int) float64 {
	if r.Metric == Demand {
		return reading
	}
	return r.Value(reading, held) * float64(held) / float64(max(1, n))
}
