package engine

import (
	"math"
	"testing"
)

func out(threshold, amount float64) Rule {
	return Rule{Operator: Above, Threshold: threshold, Out: true, Amount: amount, Cooldown: 5 * Minute}
}

func in(threshold, amount float64) Rule {
	return Rule{Operator: Below, Threshold: threshold, Amount: amount, Cooldown: 5 * Minute}
}

func inPercent(r Rule) Rule {
	r.Step = ByPercent
	return r
}

// decide returns the count that autoscale asks for when every rule has the same reading.
func decide(held int, reading float64, since Seconds, rules ...Rule) int {
	p, l := Profile{Min: 2, Max: 100, Default: 5, Rules: rules}, Load{Held: held, Target: held, SinceAction: since}
	for range rules {
		l.Readings = append(l.Readings, reading)
	}
	return p.Decide(&l).To
}

func TestAutoscaleReturnsToItsBoundsDespiteCooldown(t *testing.T) {
	same(t, "below", 2, decide(1, 50, 0, out(80, 1)))
	same(t, "above", 100, decide(120, 50, 0, out(80, 1)))
}

func TestWithoutMetricsAutoscaleRisesToItsDefaultButDoesNotFall(t *testing.T) {
	same(t, "below", 5, decide(3, math.NaN(), Day, in(30, 1)))
	same(t, "above", 9, decide(9, math.NaN(), Day, in(30, 1)))
}

func TestOfSeveralScaleOutRulesTheLargestWins(t *testing.T) {
	same(t, "count", 13, decide(10, 90, Day, inPercent(out(80, 10)), out(85, 3), out(95, 9)))
}

func TestScaleInNeedsAllItsRulesAndTakesTheGentlest(t *testing.T) {
	same(t, "all fire", 7, decide(10, 10, Day, inPercent(in(30, 50)), in(20, 3)))
	same(t, "one fires", 10, decide(10, 25, Day, inPercent(in(30, 50)), in(20, 3)))
}

func TestScaleOutComesBeforeScaleIn(t *testing.T) {
	same(t, "at max", 100, decide(100, 50, Day, out(40, 1), in(60, 1)))
}

func TestEachRuleCoolsDownFromTheLastActionOfEitherDirection(t *testing.T) {
	up, down := out(80, 1), in(20, 1)
	up.Cooldown, down.Cooldown = 60*Minute, 40*Minute
	same(t, "counts", []int{10, 9, 10, 11}, []int{
		decide(10, 5, 39*Minute, up, down), decide(10, 5, 40*Minute, up, down),
		decide(10, 90, 59*Minute, up, down), decide(10, 90, 60*Minute, up, down),
	})
}

func TestPercentStepsAreAtLeastOne(t *testing.T) {
	same(t, "counts", []int{13, 10, 3}, []int{
		decide(11, 90, Day, inPercent(out(80, 10))), decide(11, 5, Day, inPercent(in(20, 15))), decide(4, 5, Day, inPercent(in(20, 1))),
	})
}

func TestAScaleInThatWouldFlapIsSkipped(t *testing.T) {
	same(t, "count", 3, decide(3, 55, Day, out(80, 1), in(60, 1)))
}

func TestAScaleInThatWouldFlapTakesASmallerStep(t *testing.T) {
	same(t, "count", 28, decide(30, 65, Day, out(70, 1), in(68, 20)))
}

func TestDemandPerInstanceIsDividedByTheCount(t *testing.T) {
	r := out(50, 1)
	r.Metric = DemandPerInstance
	same(t, "counts", []int{10, 10}, []int{decide(10, 500, Day, r), decide(9, 500, Day, r)})
}

func TestUnhealthyVMsPullTheCPUMeanDown(t *testing.T) {
	same(t, "cpu", 75.0, CPUAtFullLoad(3, 1))
}

func TestATripwireIsPassedWheneverItsRuleHolds(t *testing.T) {
	for _, op := range []Operator{Above, AtLeast, Below, AtMost} {
		for _, threshold := range []float64{0, 75} {
			r := Rule{Operator: op, Threshold: threshold}
			for _, nudge := range []float64{-1e-8, -1.1e-9, -0.9e-9, 0, 0.9e-9, 1.1e-9, 1e-8} {
				reading := threshold * (1 + nudge)
				if passed := reading > r.Tripwire(1) == op.Upward() && reading != r.Tripwire(1); r.Holds(reading, 1) && !passed {
					t.Errorf("%v %s %v holds without passing %v", reading, op, threshold, r.Tripwire(1))
				}
			}
		}
	}
}
