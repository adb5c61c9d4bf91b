package engine

import (
	"math"
	"slices"
)

const (
	// repeatPause spaces out attempts to reach the same bound or default (A4).
	repeatPause = 5 * Minute
	// ReversalPeriod is how soon after an action its opposite is a reversal.
	ReversalPeriod = Hour
)

// A Load is what autoscale sees of a scale set on one tick.
type Load struct {
	Held, Target int
	SinceAction  Seconds
	// Readings holds the aggregate of each rule's window, NaN without a sample.
	Readings []float64
}

// A Cause says which step of A4 made a decision.
type Cause uint8

// The causes.
const (
	NoCause Cause = iota
	OutOfBounds
	NoSample
	ScaleOutRule
	ScaleInRules
)

// NoRule stands for the index of a rule where there is none.
const NoRule = -1

// An Action is autoscale's decision on one tick.
type Action struct {
	Cause Cause
	// To is the count to scale to. It equals Held where there is no action.
	To int
	// Rule is the rule whose result was taken, and Wanted is that result.
	Rule, Wanted int
	// Flapping is the scale-out rule that would have undone Wanted (A6).
	Flapping int
}

// Decide returns what autoscale does under this profile (A4).
func (p *Profile) Decide(l *Load) Action {
	if cause, to, wait := p.forced(l); cause != NoCause {
		if wait > 0 {
			to = l.Held
		}
		return Action{Cause: cause, To: to, Rule: NoRule, Flapping: NoRule}
	}

	out := Action{Cause: ScaleOutRule, Rule: NoRule, Wanted: -1, Flapping: NoRule}
	in := Action{Cause: ScaleInRules, Rule: NoRule, Wanted: -1, Flapping: NoRule}
	allIn := true
	for i := range p.Rules {
		r, side := &p.Rules[i], &in
		if r.Out {
			side = &out
		}
		if l.SinceAction < r.Cooldown || !r.Holds(l.Readings[i], l.Held) {
			allIn = allIn && r.Out
		} else if result := p.result(r, l.Held); result > side.Wanted {
			side.Rule, side.Wanted = i, result
		}
	}
	switch {
	case out.Rule != NoRule:
		out.To = max(l.Held, out.Wanted)
		return out
	case in.Rule != NoRule && allIn && in.Wanted < l.Held:
		in.To, in.Flapping = p.withoutFlapping(l, in.Wanted)
		return in
	}
	return Action{To: l.Held, Rule: NoRule, Flapping: NoRule}
}

// forced covers the two steps of A4 that come before the rules. It returns
// how long the action must wait so as not to repeat itself too soon.
func (p *Profile) forced(l *Load) (cause Cause, to int, wait Seconds) {
	switch {
	case l.Held < p.Min || l.Held > p.Max:
		cause, to = OutOfBounds, min(max(l.Held, p.Min), p.Max)
	case slices.ContainsFunc(l.Readings, math.IsNaN):
		cause, to = NoSample, max(l.Held, p.Default)
	default:
		return NoCause, l.Held, 0
	}
	if to == l.Target {
		wait = max(0, repeatPause-l.SinceAction)
	}
	return cause, to, wait
}

func (p *Profile) result(r *Rule, held int) int {
	return min(max(r.Result(held), p.Min), p.Max)
}

// withoutFlapping returns the smallest count from wanted up at which no
// scale-out rule would undo the scale-in, and the rule that ruled wanted out (A6).
func (p *Profile) withoutFlapping(l *Load, wanted int) (to, rule int) {
	rule = p.undoes(l, wanted)
	if rule == NoRule {
		return wanted, NoRule
	}
	to = wanted + 1
	for to < l.Held && p.undoes(l, to) != NoRule {
		to++
	}
	return to, rule
}

func (p *Profile) undoes(l *Load, n int) int {
	for i := range p.Rules {
		r := &p.Rules[i]
		if r.Out && r.Operator.Holds(r.Projected(l.Readings[i], l.Held, n), r.Threshold) && r.Result(n) > n {
			return i
		}
	}
	return NoRule
}

// Watch says what must happen before Decide can act, as long as the counts stay
// and no window loses or regains its samples: either wait has passed, or one
// of the rules that it appends to watched fires. That lets a caller skip ticks.
func (p *Profile) Watch(l *Load, watched []int) (rules []int, wait Seconds) {
	if cause, to, wait := p.forced(l); cause != NoCause {
		if to == l.Held {
			wait = Forever
		}
		return watched, wait
	}
	// All scale-in rules must fire, so one is enough to watch: if possible, one
	// that does not hold yet.
	in, canShrink := NoRule, true
	for i := range p.Rules {
		r := &p.Rules[i]
		result := p.result(r, l.Held)
		switch {
		case !r.Out:
			canShrink = canShrink && result < l.Held
			if in == NoRule || !r.Holds(l.Readings[i], l.Held) {
				in = i
			}
		case result > l.Held:
			watched = append(watched, i)
		}
	}
	if in != NoRule && canShrink {
		watched = append(watched, in)
	}
	return watched, Forever
}
