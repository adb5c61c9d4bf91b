package phrase

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dustin/go-humanize/english"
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

// Service names one within a sentence.
func Service(name string) string {
	if name == scenarios.DefaultService {
		return "the main service"
	}
	return name
}

// Metric returns a metric's label for use within a sentence.
func Metric(id metric.ID) string {
	label := metric.Table[id].Label
	if strings.HasPrefix(label, "VM") {
		return label
	}
	return strings.ToLower(label[:1]) + label[1:]
}

// List joins items as a sentence would: "a, b and c". It counts those past the sixth.
func List(items []string) string {
	const most = 6
	if len(items) > most {
		items = append(items[:most-1:most-1], Count(len(items)-most+1, "other"))
	}
	return english.WordSeries(items, "and")
}
