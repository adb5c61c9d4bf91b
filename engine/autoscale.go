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
	// Edited is set if the autoscale setting has been edited since that action,
	// which clears every rule's cooldown (A5).
	Edited bool
	// Readings holds the aggregate of each rule's window, NaN without a sample.
	Readings []float64
}

// CooldownLeft returns how much longer a rule stays silent (A5).
func (l *Load) CooldownLeft(r *Rule) Seconds {
	if l.Edited {
		return 0
	}
	return max(0, r.Cooldown-l.SinceAction)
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
	// Rule is the rule whose result was taken.
	Rule int
	// Flapping is the scale-out rule that would have undone that result (A6).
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

	type choice struct{ rule, result int }
	out, in, allIn := choice{NoRule, -1}, choice{NoRule, -1}, true
	for i := range p.Rules {
		r := &p.Rules[i]
		if l.CooldownLeft(r) > 0 || !r.Holds(l.Readings[i], l.Held) {
			allIn = allIn && r.Out
		} else if result := p.Result(r, l.Held); r.Out && result > out.result {
			out = choice{i, result}
		} else if !r.Out && result > in.result {
			in = choice{i, result}
		}
	}
	switch {
	case out.rule != NoRule:
		return Action{Cause: ScaleOutRule, To: max(l.Held, out.result), Rule: out.rule, Flapping: NoRule}
	case in.rule != NoRule && allIn && in.result < l.Held:
		to, flapping := p.withoutFlapping(l, in.result)
		return Action{Cause: ScaleInRules, To: to, Rule: in.rule, Flapping: flapping}
	}
	return Action{To: l.Held, Rule: NoRule, Flapping: NoRule}
}

// forced covers the two steps of A4 that come before the rules. It returns
// how long the action must wait so as not to repeat itself too soon.
func (p *Profile) forced(l *Load) (cause Cause, to int, wait Seconds) {
	switch {
	case l.Held < p.Min || l.Held > p.Max:
		cause, to = OutOfBounds, p.bounded(l.Held)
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

// Result returns the count that a rule asks for, within the bounds (A5).
func (p *Profile) Result(r *Rule, held int) int { return p.bounded(r.Result(held)) }

func (p *Profile) bounded(count int) int { return min(max(count, p.Min), p.Max) }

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
		switch {
		case !r.Out:
			canShrink = canShrink && p.furthest(r) < l.Held
			if in == NoRule || !r.Holds(l.Readings[i], l.Held) {
				in = i
			}
		case p.furthest(r) > l.Held:
			watched = append(watched, i)
		}
	}
	if in != NoRule && canShrink {
		watched = append(watched, in)
	}
	return watched, Forever
}

// furthest returns a count beyond which a rule never leads.
func (p *Profile) furthest(r *Rule) int {
	switch {
	case r.Step == ToCount:
		return p.bounded(int(r.Amount))
	case r.Out:
		return p.Max
	}
	return p.Min
}
