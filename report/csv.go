package report

import (
	"encoding/csv"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/zonesim/zonesim/report/internal/store"
	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/sim/study"
)

const csvMark = "scenario,variant,run,allocation_success,"

// CSV writes one row for each run of each variant, with a column for each metric,
// the run's weight and each swept key. If there are warnings, a scenario's first
// row ends with them. The study must have kept its runs.
func CSV(w io.Writer, results *study.Results) error { return writeCSV(w, shareable(results)) }

func writeCSV(w io.Writer, results *study.Results) error {
	header := []string{"scenario", "variant", "run"}
	firstColumn := len(header)
	for name := range store.ColumnsOf(&study.Variant{}) {
		header = append(header, name)
	}
	firstKey := len(header)
	for _, s := range results.Scenarios {
		for _, axis := range s.Sweep {
			if !slices.Contains(header[firstKey:], inert(axis.Key)) {
				header = append(header, inert(axis.Key))
			}
		}
	}
	if slices.ContainsFunc(results.Scenarios, func(s *study.Scenario) bool { return len(s.Warnings) > 0 }) {
		header = append(header, "warnings")
	}
	out := csv.NewWriter(w)
	if err := out.Write(header); err != nil {
		return err
	}
	for _, s := range results.Scenarios {
		warnings := inert(strings.Join(s.Warnings, "; "))
		for _, v := range s.Variants {
			row := make([]string, len(header))
			row[0], row[1], row[firstKey-1] = inert(s.Name), inert(v.Name), "1"
			for a, i := range s.Coordinates(v) {
				row[firstKey+slices.Index(header[firstKey:], inert(s.Sweep[a].Key))] = inertUnlessNumber(s.Sweep[a].Labels[i])
			}
			for run := range s.Runs {
				row[2] = strconv.Itoa(run + 1)
				fillRun(row[firstColumn:], v, run)
				if len(s.Warnings) > 0 {
					row[len(row)-1], warnings = warnings, ""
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

// fillRun leaves alone the cells of columns that v lacks.
func fillRun(cells []string, v *study.Variant, run int) {
	for _, column := range store.ColumnsOf(v) {
		switch {
		case *column == nil:
		case math.IsNaN((*column)[run]):
			cells[0] = ""
		default:
			cells[0] = strconv.FormatFloat((*column)[run], 'f', -1, 64)
		}
		cells = cells[1:]
	}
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
