package trace

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

type prometheusData struct {
	ResultType string
	Result     []struct {
		Metric map[string]string
		// Values holds pairs of seconds since 1970 and a number in quotes.
		Values [][2]any
	}
}

func (d *prometheusData) measures() (all []*Measure, err error) {
	const query = "save the reply of /api/v1/query_range, for a query that has data"
	for _, result := range d.Result {
		m := &Measure{Metric: cmp.Or(result.Metric["__name__"], "value")}
		var part []string
		for _, label := range slices.Sorted(maps.Keys(result.Metric)) {
			if label != "__name__" {
				part = append(part, result.Metric[label])
			}
		}
		m.Part, m.Percent = strings.Join(part, "/"), isPercent.MatchString(m.Metric)
		for _, pair := range result.Values {
			unix, isTime := epoch(fmt.Sprintf("%.0f", pair[0]))
			value, err := strconv.ParseFloat(fmt.Sprint(pair[1]), 64)
			if !isTime || err != nil {
				return nil, errorAt(0, query, "%.60v is not a time and a value", fmt.Sprint(pair))
			}
			m.points = append(m.points, point{unix: unix, value: value})
		}
		if strings.HasSuffix(m.Metric, "_total") || ofAHistogram.MatchString(m.Metric) && onlyRises(m.points) {
			return nil, errorAt(0, fmt.Sprintf("query its rate, as in sum(rate(%.60s[5m]))", m.Metric), "%.60s is a counter, which only ever rises", m.Metric)
		}
		if m.points != nil {
			all = append(all, m)
		}
	}
	if all == nil {
		return nil, errorAt(0, query, "this reply of Prometheus has no values over time")
	}
	return all, nil
}

// ofAHistogram matches the names of its counters, which some gauges have too.
var ofAHistogram = regexp.MustCompile(`_(count|sum|bucket)$`)

func onlyRises(points []point) bool {
	return len(points) > 1 && points[0].value < points[len(points)-1].value && slices.IsSortedFunc(points, func(a, b point) int { return cmp.Compare(a.value, b.value) })
}
