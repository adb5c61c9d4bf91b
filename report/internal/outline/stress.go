package outline

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/zonesim/zonesim/report/internal/phrase"
	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim/study"
)

// chosen returns the position of the recommended design in each drill.
func (v *view) chosen() int { return slices.Index(v.Variants, v.featured) }

// stressAnswer names the design to choose, and where each other does worse or better.
func stressAnswer(v *view) (choice, why string) {
	choice = choose(v)
	if len(v.Variants) == 1 {
		choice = "There is one design to weigh."
	}
	return choice, joined(slices.Concat([]string{calmOverloads(v)}, weaknesses(v), strengths(v))...)
}

func calmOverloads(v *view) string {
	overloaded := func(x *study.Variant) bool {
		return fallsShort(x) && study.UnservedHours(mean(x, metric.DemandServed), v.Duration) > v.Tolerance
	}
	names := v.names(overloaded)
	if names == nil {
		return ""
	}
	subject := phrase.Leading(phrase.List(names)) + " " + english.PluralWord(len(names), "overloads", "overload")
	if len(names) == len(v.Variants) {
		subject = "Every design overloads"
	}
	worst := v.weakest(&study.Design{Variants: names})
	name := worst.Name
	if len(names) == 1 {
		name = "it"
	}
	return fmt.Sprintf("%s with no drill at all: %s falls %s. The drills count only what they add.", subject, name, shortfallWords(worst))
}

// gap returns how much more demand one design loses than another in a drill, or 0 if that does not count.
func gap(v *view, d *study.Drill, worse, better int) float64 {
	if !slices.Contains(d.Outcomes[worse].Trails, v.Variants[better].Name) {
		return 0
	}
	return d.Outcomes[worse].Regret - d.Outcomes[better].Regret
}

// clearest returns the drill in which one design does worst against another, or nil if it does worse in none.
// Those that only the other withstands come first, since they are the plainest to tell.
func clearest(v *view, worse, better int) (found *study.Drill) {
	decides := func(d *study.Drill) int {
		if d.Outcomes[better].Withstood && !d.Outcomes[worse].Withstood {
			return 1
		}
		return 0
	}
	for _, d := range v.Drills {
		if gap(v, d, worse, better) > 0 && (found == nil || cmp.Or(decides(d)-decides(found), cmp.Compare(gap(v, d, worse, better), gap(v, found, worse, better))) > 0) {
			found = d
		}
	}
	return found
}

// ofRivals has a sentence for each of which something can be said, or for those of which the same can.
func ofRivals(v *view, say func(rival int) string) (sentences []string) {
	words := func(d *study.Design) string { return say(slices.Index(v.Designs, d)) }
	rivals := slices.DeleteFunc(slices.Clone(v.Designs), func(d *study.Design) bool { return d == v.Reference() || words(d) == "" })
	for _, g := range groupBy(rivals, words) {
		subject := namesOf(v, g)
		if len(g) > 1 {
			subject = "each of " + subject
		}
		sentences = append(sentences, phrase.Leading(subject)+" "+words(g[0])+".")
	}
	return sentences
}

func weaknesses(v *view) []string {
	return ofRivals(v, func(rival int) string {
		if drill := clearest(v, rival, v.chosen()); drill != nil {
			return setAgainst(v, drill, rival, v.chosen())
		} else if clearest(v, v.chosen(), rival) == nil {
			return "does no better in any drill"
		}
		return ""
	})
}

// setAgainst words how one design does in a drill, and then a better one.
func setAgainst(v *view, d *study.Drill, worse, better int) string {
	name := v.Variants[better].Name
	limit, further := d.Limits[v.Variants[worse].Name], d.Limits[name]
	if limit != nil && further != nil && math.Abs(*further-d.Mildest) > math.Abs(*limit-d.Mildest) {
		return fmt.Sprintf("overloads once %s; %s withstands %s", phrase.TroublePast(d, *limit), name, phrase.Withstood(d, name))
	}
	then := "withstands that"
	if !d.Outcomes[better].Withstood {
		then = lossAgainst(d, better, worse)
	}
	return fmt.Sprintf("falls %s when %s; %s %s", badShortfallIn(d, worse), phrase.Trouble(d, d.Standard), name, then)
}

// lost returns the mean demand that a design leaves unserved in a drill, in hours of average demand.
func lost(d *study.Drill, design int) float64 {
	return study.UnservedHours(mean(d.Variants[design], metric.DemandServed), d.Duration)
}

func badShortfallIn(d *study.Drill, design int) string {
	if x := d.Variants[design]; fallsShort(x) {
		return phrase.Short(x.Harm.Depth.Bad, x.Harm.Hours.Bad)
	}
	return "short"
}

// strengths says where another design does better than the recommended one.
func strengths(v *view) []string {
	return ofRivals(v, func(rival int) string {
		d := clearest(v, v.chosen(), rival)
		if d == nil {
			return ""
		}
		text := "does better when " + phrase.Trouble(d, d.Standard) + ", where it copes"
		if !d.Outcomes[rival].Withstood {
			text = "does better when " + phrase.Trouble(d, d.Standard) + ", where it " + lossAgainst(d, rival, v.chosen())
		}
		others := slices.DeleteFunc(slices.Clone(v.Drills), func(other *study.Drill) bool { return other == d || gap(v, other, v.chosen(), rival) == 0 })
		if len(others) > 0 {
			text += ", and in " + phrase.Count(len(others), "more drill")
		}
		return text
	})
}

func lossAgainst(d *study.Drill, design, other int) string {
	return "loses " + phrase.More(lost(d, design)/lost(d, other)-1) + " demand"
}

// cheapestRemedy returns that for a drill, or nil if none helps.
func cheapestRemedy(v *view, d *study.Drill) *study.Remedy {
	if i := slices.IndexFunc(v.Remedies, func(r study.Remedy) bool { return r.Drill == d.Name && len(r.Set) > 0 }); i >= 0 {
		return &v.Remedies[i]
	}
	return nil
}

// unmetDrills names one that the recommended design does not withstand, and what would. The loss of a zone is what a review asks first.
func unmetDrills(v *view) string {
	unmet := slices.DeleteFunc(slices.Clone(v.Drills), func(d *study.Drill) bool { return d.Outcomes[v.chosen()].Withstood })
	name := phrase.Leading(v.Variants[v.chosen()].Name)
	if len(unmet) == 0 {
		if slices.ContainsFunc(v.Drills, func(d *study.Drill) bool { return d.Outcomes[v.chosen()].UpgradeFails > 0 }) {
			return name + " serves its demand in every drill, but its upgrade fails while every zone is sold out."
		}
		return name + " withstands every drill."
	}
	d := unmet[max(0, slices.Index(unmet, v.Drill("zone-lost")))]
	text := name + " does not cope"
	if len(v.Variants) > 1 && !slices.ContainsFunc(d.Outcomes, func(o study.Outcome) bool { return o.Withstood }) {
		text = "No design copes"
	}
	text += " when " + phrase.Trouble(d, d.Standard)
	if first := d.Outcomes[v.chosen()].BreaksFirst; first != "" {
		text += ", and " + phrase.Service(first) + " breaks first"
	}
	if r := cheapestRemedy(v, d); r != nil {
		return fmt.Sprintf("%s: %s would, %s.", text, r.Change, remedyCost(r))
	}
	return text + ", and no remedy that we know helps."
}

func remedyCost(r *study.Remedy) string {
	text := "for " + phrase.More(r.ExtraCost)
	if math.Abs(r.ExtraCost) < phrase.AboutTheSame {
		text = "at no extra cost"
	}
	return strings.TrimSuffix(text+", if "+r.Assumes, ", if ")
}

// worstDrill words the bad case of the recommended design in the drill that harms it most.
func worstDrill(v *view) string {
	d := slices.MaxFunc(v.Drills, func(a, b *study.Drill) int {
		return cmp.Compare(a.Outcomes[v.chosen()].Harm, b.Outcomes[v.chosen()].Harm)
	})
	if d.Outcomes[v.chosen()].Harm == 0 {
		return "No drill harms it, at any time of day."
	}
	text := fmt.Sprintf("It falls %s when %s, at a bad time of day.", badShortfallIn(d, v.chosen()), phrase.Trouble(d, d.Standard))
	const clearlyLonger = 1.25
	x := d.Variants[v.chosen()]
	if overloaded, _ := x.Metric(metric.HoursOverloaded); fallsShort(x) && overloaded.P95 > clearlyLonger*x.Harm.Hours.Bad {
		text += " With other shortfalls, it is short for " + phrase.Hours(overloaded.P95) + " in all."
	}
	return text
}
