package keys

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios/internal/form"
	"github.com/zonesim/zonesim/scenarios/internal/model"
	"github.com/zonesim/zonesim/scenarios/internal/tree"
	"github.com/zonesim/zonesim/scenarios/internal/units"
	"github.com/zonesim/zonesim/scenarios/metric"
)

var (
	runBounds     = form.TableOf[[]model.Expectation]("[expect]", nil, expectKeys(func(metric.ID) bool { return true })...)
	serviceBounds = form.TableOf[[]model.Expectation]("a service's expectations", nil, expectKeys(func(id metric.ID) bool { return slices.Contains(metric.OfDemand[:], id) })...)
)

// expectKind reads bounds on the run's metrics, and under a service's name, bounds on that service's.
var expectKind = form.Kind[[]model.Expectation]{
	Shape: &form.Shape{Name: runBounds.Name, Keys: runBounds.Keys, Each: serviceBounds.Shape},
	Read: func(r *form.Reader, n *tree.Node) (all []model.Expectation) {
		if n.Table() == nil {
			return runBounds.Read(r, n)
		}
		rest := n.Table().Clone()
		for _, written := range n.Keys() {
			name, bounds := form.SplitKey(docOf(r).root.Get("service"), written, n.Get(written))
			if bounds.Table() == nil || runBounds.Child(name) != nil && docOf(r).serviceNamed(name) == model.NoService {
				continue
			}
			rest.Remove(written)
			findService(r, name, bounds)
			for _, e := range serviceBounds.Read(r, bounds) {
				e.Service = name
				all = append(all, e)
			}
		}
		return append(runBounds.Read(r, n.With(rest)), all...)
	},
}

func expectKeys(wanted func(metric.ID) bool) (keys []form.Key[[]model.Expectation]) {
	for id, m := range metric.Table {
		bounds := form.Kind[[]model.Expectation]{Shape: boundsShape, Read: func(r *form.Reader, n *tree.Node) (all []model.Expectation) {
			written := n.List()
			if len(written) == 0 {
				written = []*tree.Node{n}
			}
			for _, bound := range written {
				all = append(all, readBound(r, metric.ID(id), bound))
			}
			return all
		}}
		if wanted(metric.ID(id)) {
			keys = append(keys, form.Field(m.Name, bounds, nil, m.Meaning, func(all *[]model.Expectation, v []model.Expectation) { *all = append(*all, v...) }))
		}
	}
	return keys
}

var (
	boundShape   = &form.Shape{Name: "bound", Schema: form.Object{"type": "string"}}
	boundsShape  = &form.Shape{Name: "bound", Schema: boundShape.Schema, Each: boundShape, List: true}
	boundPattern = regexp.MustCompile(`^\s*(?:[pP]([0-9.]+)|mean)?\s*([<>]=?)\s*(\S.*?)\s*$`)
)

func readBound(r *form.Reader, id metric.ID, n *tree.Node) model.Expectation {
	e := model.Expectation{Metric: id, Bound: n.Label()}
	parts := boundPattern.FindStringSubmatch(e.Bound)
	if parts == nil {
		r.Expected(n, "a bound", `">= 99%" for the mean, or "p95 <= 5" for a percentile over runs`)
		return e
	}
	e.Operator, e.Limit = engine.Operator(parts[2]), readLimit(r, id, n.With(parts[3]))
	if parts[1] == "" {
		return e
	}
	e.Percentile, _ = units.ParseNumber(parts[1])
	if e.Percentile <= 0 || e.Percentile >= 100 {
		r.Expected(n, "a percentile above 0 and below 100", `"p5 >= 98%" or "p99.9 <= 5"`)
	} else if e.Percentile != 50 && e.Operator.Upward() == (e.Percentile > 50) {
		r.Fail(n, fmt.Sprintf(`to hold %.6g%% of runs to the bound, write "p%.6g %s %s"`, max(e.Percentile, 100-e.Percentile), 100-e.Percentile, parts[2], parts[3]),
			"%q would pass if only %.6g%% of runs met the bound", e.Bound, min(e.Percentile, 100-e.Percentile))
	}
	return e
}

func readLimit(r *form.Reader, id metric.ID, n *tree.Node) float64 {
	switch unit := metric.Table[id].Unit; {
	case unit == metric.Share || id == metric.ObservedError && strings.HasSuffix(n.Label(), "%"):
		return form.Share(1).Read(r, n)
	case unit == metric.Hours && strings.ContainsAny(strings.ToLower(n.Label()), "smhdw"):
		return form.TimeSpan.Read(r, n).Hours()
	}
	return form.Quantity.Read(r, n)
}

func checkMeasurable(r *form.Reader) {
	for _, e := range docOf(r).Expect {
		if !docOf(r).CanMeasure(e.Metric) {
			needs := metric.Table[e.Metric].Needs
			r.Fail(docOf(r).root.Near("expect", e.Metric.String()), fmt.Sprintf("give the scenario %s, or remove the expectation", needs),
				"%s cannot be measured without %s", e.Metric, needs)
		}
	}
}
