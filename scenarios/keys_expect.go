package scenarios

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios/metric"
)

// An Expectation is a bound on a metric.
type Expectation struct {
	Metric metric.ID
	Bound  string // as it was written
	// Percentile, from 0 to 100 exclusive, is taken over runs; 0 means the mean.
	Percentile float64
	Operator   engine.Operator
	Limit      float64
	// Doubt, if set, is why the scenario does not test what its author meant.
	Doubt string
}

var expectKind = tableOf[[]Expectation]("[expect]", nil, expectKeys()...)

func expectKeys() (keys []key[[]Expectation]) {
	for id, m := range metric.Table {
		bounds := kind[[]Expectation]{boundsShape, func(r *reader, n *node) (all []Expectation) {
			written := n.list()
			if len(written) == 0 {
				written = []*node{n}
			}
			for _, bound := range written {
				all = append(all, r.readBound(metric.ID(id), bound))
			}
			return all
		}}
		keys = append(keys, field(m.Name, bounds, nil, m.Meaning, func(all *[]Expectation, v []Expectation) { *all = append(*all, v...) }))
	}
	return keys
}

var (
	boundShape   = &shape{name: "bound", schema: object{"type": "string"}}
	boundsShape  = &shape{name: "bound", schema: boundShape.schema, each: boundShape, list: true}
	boundPattern = regexp.MustCompile(`^\s*(?:[pP]([0-9.]+)|mean)?\s*([<>]=?)\s*(\S.*?)\s*$`)
)

func (r *reader) readBound(id metric.ID, n *node) Expectation {
	e := Expectation{Metric: id, Bound: n.label()}
	parts := boundPattern.FindStringSubmatch(e.Bound)
	if parts == nil {
		r.expected(n, "a bound", `">= 99%" for the mean, or "p95 <= 5" for a percentile over runs`)
		return e
	}
	e.Operator, e.Limit = engine.Operator(parts[2]), r.readLimit(id, &node{parts[3], n.at})
	if parts[1] == "" {
		return e
	}
	e.Percentile, _ = parseNumber(parts[1])
	if e.Percentile <= 0 || e.Percentile >= 100 {
		r.expected(n, "a percentile above 0 and below 100", `"p5 >= 98%" or "p99.9 <= 5"`)
	} else if e.Percentile != 50 && e.Operator.Upward() == (e.Percentile > 50) {
		r.fail(n, fmt.Sprintf(`to hold %.6g%% of runs to the bound, write "p%.6g %s %s"`, max(e.Percentile, 100-e.Percentile), 100-e.Percentile, parts[2], parts[3]),
			"%q would pass if only %.6g%% of runs met the bound", e.Bound, min(e.Percentile, 100-e.Percentile))
	}
	return e
}

func (r *reader) readLimit(id metric.ID, n *node) float64 {
	switch unit := metric.Table[id].Unit; {
	case unit == metric.Share:
		return share(1).read(r, n)
	case unit == metric.Hours && strings.ContainsAny(strings.ToLower(n.label()), "smhdw"):
		return timeSpan.read(r, n).Hours()
	}
	return quantity.read(r, n)
}

func (r *reader) checkMeasurable() {
	for _, e := range r.doc.Expect {
		if !r.doc.CanMeasure(e.Metric) {
			needs := metric.Table[e.Metric].Needs
			r.fail(r.doc.root.near("expect", e.Metric.String()), fmt.Sprintf("give the scenario %s, or remove the expectation", needs),
				"%s cannot be measured without %s", e.Metric, needs)
		}
	}
}
