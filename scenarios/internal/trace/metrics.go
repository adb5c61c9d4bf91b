package trace

import (
	"encoding/json"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// metricsResponse is what az monitor metrics list prints.
type metricsResponse struct {
	Interval string
	Value    []struct {
		Name       struct{ Value string }
		Unit       string
		Timeseries []struct {
			MetadataValues []struct{ Value string }
			Data           []metricsPoint
		}
	}
}

type metricsPoint struct {
	TimeStamp                               string
	Average, Total, Maximum, Minimum, Count *float64
}

var aggregations = []string{"average", "total", "maximum", "minimum", "count"}

func (p *metricsPoint) value(aggregation int) *float64 {
	return [...]*float64{p.Average, p.Total, p.Maximum, p.Minimum, p.Count}[aggregation]
}

// A metricsSeries is one aggregation of one metric, for one value of its dimensions.
type metricsSeries struct {
	rows        []row
	points      []point
	meanPercent bool
}

func parseMetrics(data []byte, options Options) (*Series, error) {
	const again = "export again with az monitor metrics list, for a period in which the resource was running"
	var response metricsResponse
	if err := json.Unmarshal(data, &response); err != nil {
		return nil, errorAt(0, again, "this is not the JSON of az monitor metrics list: %v", err)
	}
	all, names, stamps := response.series()
	switch {
	case len(response.Value) == 0 || response.Value[0].Name.Value == "":
		return nil, errorAt(0, again, "this is not the JSON of az monitor metrics list: it has no metrics")
	case stamps == 0:
		return nil, errorAt(0, again, "Azure returned no data: every timeseries is empty")
	case len(all) == 0:
		return nil, errorAt(0, again, "Azure returned %d timestamps, but no value for any of them", stamps)
	}
	i, err := choose(names, options.Column)
	if err != nil {
		return nil, err
	}
	if err := readTimes(all[i].rows, all[i].points, options); err != nil {
		return nil, err
	}
	series, err := assemble(all[i].points, intervalSeconds(response.Interval))
	if err == nil {
		series.MeanPercent = all[i].meanPercent
	}
	return series, err
}

// series returns each series that has a value, its names, and the number of timestamps met.
func (r *metricsResponse) series() (all []metricsSeries, names [][]string, stamps int) {
	for _, metric := range r.Value {
		for _, timeseries := range metric.Timeseries {
			stamps += len(timeseries.Data)
			name := metric.Name.Value
			for _, dimension := range timeseries.MetadataValues {
				name += "/" + dimension.Value
			}
			for a, aggregation := range aggregations {
				s := metricsSeries{meanPercent: metric.Unit == "Percent" && aggregation == "average"}
				for _, p := range timeseries.Data {
					if value := p.value(a); value != nil && p.TimeStamp != "" {
						s.rows, s.points = append(s.rows, row{when: p.TimeStamp}), append(s.points, point{value: *value})
					}
				}
				if s.points != nil {
					all = append(all, s)
					names = append(names, []string{name + "/" + aggregation, name, aggregation, strconv.Itoa(len(all))})
				}
			}
		}
	}
	return all, names, stamps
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
