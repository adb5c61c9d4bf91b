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
// the run's weight, each swept key and any drill. If there are warnings, a scenario's first
// row ends with them. The study must have kept its runs.
func CSV(w io.Writer, results *study.Results) error { return writeCSV(w, shareable(results)) }

func writeCSV(w io.Writer, results *study.Results) error {
	header, positions := csvHeader(results)
	out := csv.NewWriter(w)
	if err := out.Write(header); err != nil {
		return err
	}
	for _, s := range results.Scenarios {
		warnings := inert(strings.Join(slices.Concat(s.Warnings, s.Caveats), "; "))
		for drill, v := range s.AllVariants {
			row, columns := make([]string, len(header)), make([][]float64, len(header))
			row[0], row[1], row[positions["weight"]] = inert(s.Name), inert(v.Name), "1"
			if at, stressed := positions["drill"]; stressed {
				row[at] = inert(drill)
			}
			for a, i := range s.Coordinates(v) {
				row[positions[sweptMark+s.Sweep[a].Key]] = inertUnlessNumber(s.Sweep[a].Labels[i])
			}
			for name, column := range store.ColumnsOf(v) {
				columns[positions[name]] = *column
			}
			for run := range s.Runs {
				row[2] = strconv.Itoa(run + 1)
				fillRun(row, columns, run)
				if last, warned := positions["warnings"]; warned {
					row[last], warnings = warnings, ""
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

// sweptMark tells the column of a swept key from that of a metric with the same name.
const sweptMark = "\x00"

// csvHeader returns the headings, and the position of each column by its name.
func csvHeader(results *study.Results) (header []string, positions map[string]int) {
	positions = map[string]int{}
	add := func(name string) {
		if _, known := positions[name]; !known {
			positions[name], header = len(header), append(header, inert(strings.TrimPrefix(name, sweptMark)))
		}
	}
	for _, name := range []string{"scenario", "variant", "run"} {
		add(name)
	}
	for _, s := range results.Scenarios {
		for _, v := range s.AllVariants {
			for name := range store.ColumnsOf(v) {
				add(name)
			}
		}
	}
	for _, s := range results.Scenarios {
		for _, axis := range s.Sweep {
			add(sweptMark + axis.Key)
		}
		if s.Stress != nil {
			add("drill")
		}
	}
	if slices.ContainsFunc(results.Scenarios, func(s *study.Scenario) bool { return len(s.Warnings)+len(s.Caveats) > 0 }) {
		add("warnings")
	}
	return header, positions
}

// fillRun leaves alone the cells that have no column.
func fillRun(cells []string, columns [][]float64, run int) {
	for i, column := range columns {
		switch {
		case column == nil:
		case math.IsNaN(column[run]):
			cells[i] = ""
		default:
			cells[i] = strconv.FormatFloat(column[run], 'f', -1, 64)
		}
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
