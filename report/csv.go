package report

import (
	"encoding/csv"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim/study"
)

const csvMark = "scenario,variant,run,allocation_success,"

// CSV writes one row for each run of each variant, with a column for each
// metric and each swept key. The study must have kept its runs.
func CSV(w io.Writer, results *study.Results) error {
	header := []string{"scenario", "variant", "run"}
	for _, m := range metric.Table {
		header = append(header, m.Name)
	}
	const firstMetric, firstKey = 3, 3 + int(metric.Count)
	for _, s := range results.Scenarios {
		for _, axis := range s.Sweep {
			if !slices.Contains(header[firstKey:], inert(axis.Key)) {
				header = append(header, inert(axis.Key))
			}
		}
	}
	out := csv.NewWriter(w)
	if err := out.Write(header); err != nil {
		return err
	}
	for _, s := range results.Scenarios {
		for _, v := range s.Variants {
			row := make([]string, len(header))
			row[0], row[1] = inert(s.Name), inert(v.Name)
			for a, i := range s.Coordinates(v) {
				row[firstKey+slices.Index(header[firstKey:], inert(s.Sweep[a].Key))] = inertUnlessNumber(s.Sweep[a].Labels[i])
			}
			for run := range v.Values[metric.Requested] {
				row[2] = strconv.Itoa(run + 1)
				for id, column := range v.Values {
					if row[firstMetric+id] = ""; column != nil && !math.IsNaN(column[run]) {
						row[firstMetric+id] = strconv.FormatFloat(column[run], 'f', -1, 64)
					}
				}
				if err := out.Write(row); err != nil {
					return err
				}
			}
		}
	}
	out.Flush()
	return out.Error()
}

// inert keeps a spreadsheet from running a name as a formula.
func inert(text string) string {
	text = scenarios.Printable(text)
	if trimmed := strings.TrimSpace(text); trimmed != "" && strings.ContainsAny(trimmed[:1], "=+-@") {
		return "'" + text
	}
	return text
}

func inertUnlessNumber(text string) string {
	if v, err := strconv.ParseFloat(text, 64); err == nil && !math.IsInf(v, 0) {
		return text
	}
	return inert(text)
}
