package stress

import (
	"maps"
	"slices"

	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/sim/internal/bisect"
	"github.com/zonesim/zonesim/sim/study"
)

// A ladder is one design on the severities of one drill, which are its rungs.
type ladder struct {
	*course
	design *scenarios.Variant
	// harms holds that on each rung that was tried.
	harms map[int]*harm
}

// try enters the harm on a rung, from at least so many runs.
func (l *ladder) try(rung, runs int) (err error) {
	l.harms[rung], err = l.judge(l.design.Name, l.Severities[rung], runs)
	return err
}

// bracket returns the first rung that was tried and not withstood, and the last one tried below it. Either may be off the ladder.
func (l *ladder) bracket() (good, bad int) {
	good = -1
	for _, rung := range slices.Sorted(maps.Keys(l.harms)) {
		if !l.withstands(l.harms[rung]) {
			return good, rung
		}
		good = rung
	}
	return good, len(l.Severities)
}

// climb returns the harshest rung that is withstood along with all milder ones that were tried, or -1.
// Designs are often alike, so it starts from the limit of another.
func (l *ladder) climb(hint int) (limit int, err error) {
	const lattice = 5
	all := l.designs.Runs
	for _, rung := range bisect.Lattice(len(l.Severities), lattice) {
		if err := l.try(rung, firstLook); err != nil {
			return 0, err
		}
	}
	if err := l.try(slices.Index(l.Severities, l.Standard), all); err != nil {
		return 0, err
	}
	for good, bad := l.bracket(); err == nil; good, bad = l.bracket() {
		switch {
		case good < hint && hint < bad:
			err = l.try(hint, firstLook)
		case good == hint && hint+1 < bad:
			err = l.try(hint+1, firstLook)
		case bad-good > 1:
			err = l.try((good+bad)/2, firstLook)
		case good >= 0 && len(l.harms[good].Values) < all && !l.isUnscathed():
			// A few runs may have missed the bad hours of the week.
			err = l.try(good, all)
		default:
			return good, nil
		}
	}
	return 0, err
}

// isUnscathed reports whether no run on any rung came to harm.
func (l *ladder) isUnscathed() bool {
	return !slices.ContainsFunc(slices.Collect(maps.Values(l.harms)), func(h *harm) bool { return slices.Max(h.Values) > 0 })
}

// outcome returns all but the regret.
func (l *ladder) outcome(limit int) study.Outcome {
	standard := l.harms[slices.Index(l.Severities, l.Standard)]
	o := study.Outcome{Zone: l.zones[l.design.Name], Harm: standard.bad(), Withstood: l.withstands(standard), UpgradeFails: meanOf(&standard.upgradeFails)}
	for _, rung := range slices.Sorted(maps.Keys(l.harms)) {
		o.Curve = append(o.Curve, [2]float64{l.Severities[rung], l.harms[rung].bad()})
	}
	if broken := l.harms[limit+1]; broken != nil && len(l.design.Services) > 1 {
		o.BreaksFirst = l.design.Services[slices.Index(broken.byService, slices.Max(broken.byService))].Name
	}
	return o
}
