package phrase

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim/study"
)

// Label returns a variant's name as short as a row of a table or a chart needs it.
func Label(s *study.Scenario, v *study.Variant) string {
	if s.Sweep == nil {
		return v.Name
	}
	var parts []string
	if SeveralBases(s) {
		parts = append(parts, v.Base)
	}
	for a, i := range s.Coordinates(v) {
		parts = append(parts, shortKey(s.Sweep, a)+"="+s.Sweep[a].Labels[i])
	}
	return strings.Join(parts, ", ")
}

// shortKey returns the last word of one of several keys, if no other ends in it.
func shortKey(axes []scenarios.Axis, a int) string {
	last := func(axis scenarios.Axis) string { return lastWord(axis.Key) }
	if len(axes) == 1 || slices.ContainsFunc(axes, func(other scenarios.Axis) bool { return other.Key != axes[a].Key && last(other) == last(axes[a]) }) {
		return axes[a].Key
	}
	return last(axes[a])
}

// SeveralBases reports whether there is more than one variant before the sweep. It need
// look no further than the second, as combinations keep their variants together.
func SeveralBases(s *study.Scenario) bool {
	return len(s.Variants) > 1 && s.Variants[0].Base != s.Variants[1].Base
}

// Capital starts a sentence.
func Capital(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + text[size:]
}

// Bound words what an expectation asks, as in "demand served of at least 99.9% in 95% of runs".
func Bound(e *study.Expectation) string {
	return strings.TrimSpace(Subject(e) + " " + Limit(e))
}

// Subject words what an expectation bounds.
func Subject(e *study.Expectation) string {
	id, _ := metric.Named(e.Metric)
	subject := Metric(id)
	if id == metric.DemandServedMin {
		subject = "demand " + subject
	}
	return strings.TrimSuffix(subject+" in "+e.Service, " in ")
}

// Limit words the rest of an expectation, with the number as its author wrote it.
func Limit(e *study.Expectation) string {
	at := max(0, strings.IndexAny(e.Bound, "<>"))
	written := e.Bound[at:]
	text := strings.Join(strings.Fields(strings.NewReplacer(">=", "of at least ", "<=", "of at most ", ">", "above ", "<", "below ").Replace(written)), " ")
	switch {
	case e.Percentile == 0:
		return text
	case strings.HasPrefix(written, ">"):
		return text + " in " + Number(100-e.Percentile) + "% of runs"
	}
	return text + " in " + Number(e.Percentile) + "% of runs"
}

// Settings words the values of a design that a search tried.
func Settings(c *study.Candidate) string {
	var parts []string
	for _, set := range c.Set {
		parts = append(parts, strings.Replace(set, "=", " = ", 1))
	}
	return List(parts)
}

// Assumption words how Azure behaves if a key of [assume] has a value.
func Assumption(key, value string) string {
	if words, known := assumptions[key+"="+value]; known {
		return words
	} else if words, known := assumptions[key]; known {
		return words + value
	}
	return key + " = " + value
}

var assumptions = map[string]string{
	"strict_fixed_zones=all-or-nothing": "strict refuses all of a request that does not fit",
	"strict_fixed_zones=partial":        "strict grants the part of a request that fits",
	"strict_auto_zones=most-zones":      "strict prefers more zones to more VMs",
	"strict_auto_zones=most-instances":  "strict prefers more VMs to more zones",
	"full_zone=skipped":                 "Azure passes over a full zone",
	"full_zone=fails":                   "a full zone fails its share of a request",
	"failed_instances=kept":             "Failed VMs stay",
	"failed_instances=removed":          "someone deletes Failed VMs at once",
	"outage_repairs=false":              "repairs leave the VMs of a lost zone alone",
	"outage_repairs=true":               "repairs replace the VMs of a lost zone",
	"rebalance_cooldown":                "the balancer's pause between moves is ",
	"metric_delay":                      "metrics reach autoscale after ",
}

// plainLabels heads the lines whose metrics have a name that a stranger would have to look up.
var plainLabels = map[metric.ID]string{
	metric.LargestZoneShare: "VMs in the largest zone",
	metric.ScaleReversals:   "Autoscale steps undone", metric.SkewMean: "Gap between zones, in VMs", metric.TimeBalanced: "Time with even zones",
}

// Heading returns the label of a metric where it must speak for itself.
func Heading(id metric.ID) string { return cmp.Or(plainLabels[id], metric.Table[id].Label) }

// Names lists those of variants. Where they differ only in the value of their last key, the key is written once.
func Names(names []string) string {
	if len(names) == 0 {
		return ""
	}
	key := names[0][:strings.LastIndex(names[0], "=")+1]
	if strings.Contains(key, `"`) || slices.ContainsFunc(names, func(name string) bool { return !strings.HasPrefix(name, key) }) {
		return List(names)
	}
	var values []string
	for _, name := range names {
		values = append(values, name[len(key):])
	}
	return key + List(values)
}

var plainWord = regexp.MustCompile(`^[a-z][a-z0-9-]{2,}([ ,;]|$)`)

// Leading starts a sentence with the name of a variant, which gets a capital only if it is a plain word and no key.
func Leading(text string) string {
	if plainWord.MatchString(text) {
		return Capital(text)
	}
	return text
}

// Product names the VMs of one size, which may be unnamed, and kind.
func Product(size string, spot bool) string {
	if spot {
		return strings.TrimSpace("Spot " + size)
	}
	return cmp.Or(size, "Regular")
}

// keyMeanings explains the keys that are most often swept or varied, by their last word.
var keyMeanings = map[string]string{
	"min": "The fewest VMs that scaling leaves.", "max": "The most VMs that scaling adds up to.", "instances": "The VMs at the start.",
	"threshold": "The reading at which that autoscale rule acts.", "cooldown": "How long that autoscale rule waits after a step.",
	"reserved": "The VMs reserved in each zone, and paid for even when idle.", "regular_base": "How many VMs are regular before any is Spot.",
	"regular_share": "The share of further VMs that are regular, and not Spot.", "evictions": "The chance that Azure takes a Spot VM back within an hour.",
	"quota_vcpus": "The subscription's limit on vCPUs.", "upgrade_surge": "The extra VMs that an upgrade adds while it runs.",
	"capacity": "The most VMs that Azure can give you there.", "mtbf": "The mean time between those failures.", "lasts": "How long that failure lasts.",
	"headroom": "How far the cluster is sized above its demand.", "boot": "How long a new VM takes to serve.",
}

// KeyMeaning explains a key of a scenario, or is empty for one that is seldom varied.
func KeyMeaning(key string) string { return keyMeanings[lastWord(key)] }

func lastWord(key string) string { return key[strings.LastIndex(key, ".")+1:] }

// Service names one within a sentence.
func Service(name string) string {
	if name == scenarios.DefaultService {
		return "the main service"
	}
	return name
}
