package trace

import (
	"encoding/json"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A reply is what az monitor metrics list prints, or a range query of Prometheus.
type reply struct {
	Interval string
	Value    []struct {
		ID, Unit, ErrorCode string
		Name                struct{ Value string }
		Timeseries          []struct {
			MetadataValues []struct{ Value string }
			Data           []metricsPoint
		}
	}
	Data *prometheusData
}

type metricsPoint struct {
	TimeStamp                               string
	Average, Total, Maximum, Minimum, Count *float64
}

var aggregations = []string{"average", "total", "maximum", "minimum", "count"}

func (p *metricsPoint) value(aggregation int) *float64 {
	return [...]*float64{p.Average, p.Total, p.Maximum, p.Minimum, p.Count}[aggregation]
}

// ParseJSON returns each series with a value in a reply of Azure Monitor or Prometheus. There is at least one.
func ParseJSON(data []byte) ([]*Measure, error) {
	const again = "export again with az monitor metrics list, for a period in which the resource was running"
	var r reply
	if err := json.Unmarshal(data, &r); err != nil {
		return nil, errorAt(0, again, "this is not the JSON of az monitor metrics list or of Prometheus: %v", err)
	}
	if r.Data != nil {
		return r.Data.measures()
	}
	all, stamps, err := r.measures()
	switch {
	case err != nil:
		return nil, err
	case len(r.Value) == 0 || r.Value[0].Name.Value == "":
		return nil, errorAt(0, again, "this is not the JSON of az monitor metrics list or of Prometheus: it has no metrics")
	case stamps == 0:
		return nil, errorAt(0, again, "Azure returned no data: every timeseries is empty")
	case len(all) == 0:
		return nil, errorAt(0, again, "Azure returned %d timestamps, but no value for any of them", stamps)
	}
	return all, nil
}

// measures also returns the number of timestamps met.
func (r *reply) measures() (all []*Measure, stamps int, err error) {
	for _, metric := range r.Value {
		if code := metric.ErrorCode; code != "" && !strings.EqualFold(code, "success") {
			return nil, 0, errorAt(0, "export it again", "Azure reports %.60q for %.60q", code, metric.Name.Value)
		}
		for _, timeseries := range metric.Timeseries {
			stamps += len(timeseries.Data)
			var part []string
			for _, dimension := range timeseries.MetadataValues {
				part = append(part, dimension.Value)
			}
			for a, aggregation := range aggregations {
				m := &Measure{
					Resource: metric.ID, Metric: metric.Name.Value, Aggregation: aggregation, Part: strings.Join(part, "/"), interval: intervalSeconds(r.Interval),
					nature: nature{Percent: metric.Unit == "Percent" || isPercent.MatchString(metric.Name.Value), PerMinute: aggregation == "total" || aggregation == "count"},
				}
				if err := readPoints(m, timeseries.Data, a); err != nil {
					return nil, 0, err
				}
				if m.points != nil {
					all = append(all, m)
				}
			}
		}
	}
	return all, stamps, nil
}

// readPoints takes the values of one aggregation, if there are any. A missing total is 0, as in Azure's charts.
func readPoints(m *Measure, data []metricsPoint, aggregation int) error {
	if !slices.ContainsFunc(data, func(p metricsPoint) bool { return p.value(aggregation) != nil }) {
		return nil
	}
	var rows []row
	for _, p := range data {
		value := math.NaN()
		if given := p.value(aggregation); given != nil {
			value = *given
		} else if m.PerMinute {
			value = 0
		}
		rows, m.points = append(rows, row{when: p.TimeStamp}), append(m.points, point{value: value})
	}
	return readTimes(rows, m.points, Options{Location: time.UTC})
}

// intervalPattern matches the grain as REST writes it (P1D, PT5M) and as the CLI does (1 day, 0:05:00).
var intervalPattern = regexp.MustCompile(`^(?:P?(\d+)(?:D| DAYS?, ))?(?:P?T(\w+)|(\d+):(\d+):(\d+))?$`)

func intervalSeconds(interval string) int64 {
	m := intervalPattern.FindStringSubmatch(strings.ToUpper(interval))
	if m == nil {
		return 0
	}
	days, _ := strconv.ParseInt(m[1], 10, 32)
	rest, _ := time.ParseDuration(strings.ToLower(m[2]) + "0" + m[3] + "h0" + m[4] + "m0" + m[5] + "s")
	return days*86400 + int64(rest.Seconds())
}
