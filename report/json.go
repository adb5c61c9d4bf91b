package report

import (
	"bufio"
	"encoding/json"
	"io"
	"math"
	"strconv"

	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim/study"
)

// JSON writes results for scripts. It leaves out where the scenarios came from
// and the timelines, so that the same input always gives the same bytes.
func JSON(w io.Writer, results *study.Results) error {
	return writeJSON(w, edited(results, func(s *study.Scenario) {
		variants := make([]*study.Variant, len(s.Variants))
		for i, v := range s.Variants {
			variants[i] = new(*v)
			variants[i].Timelines = nil
		}
		s.Source, s.Variants = nil, variants
	}))
}

// edited returns results with a changed copy of each scenario.
func edited(results *study.Results, edit func(*study.Scenario)) *study.Results {
	copied := &study.Results{Format: results.Format, Version: results.Version}
	for _, s := range results.Scenarios {
		s = new(*s)
		edit(s)
		copied.Scenarios = append(copied.Scenarios, s)
	}
	return copied
}

func writeJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

const savedMark = `{"made_by":"zonesim",`

// Save writes all of results, for [Open] to read. The values of the runs come
// last, and are written as they go, since there can be gigabytes of them.
func Save(w io.Writer, results *study.Results) error {
	head, err := json.Marshal(edited(results, func(s *study.Scenario) {
		s.Source = new(*s.Source)
		s.Source.Path = portable(s.Source.Path)
	}))
	if err != nil {
		return err
	}
	// A bufio.Writer keeps its first error for Flush.
	out := bufio.NewWriter(w)
	_, _ = out.WriteString(savedMark + string(head[1:len(head)-1]) + `,"run_values":[`)
	separator := "\n"
	for _, s := range results.Scenarios {
		for _, v := range s.Variants {
			_, _ = out.WriteString(separator)
			if err := saveColumns(out, &v.Values); err != nil {
				return err
			}
			separator = ",\n"
		}
	}
	_, _ = out.WriteString("\n]}\n")
	return out.Flush()
}

func saveColumns(out *bufio.Writer, columns *study.Columns) error {
	opening := "{"
	for id, column := range columns {
		if column == nil {
			continue
		}
		_, _ = out.WriteString(opening + `"` + metric.ID(id).String() + `":[`)
		for run, value := range column {
			text := out.AvailableBuffer()
			if run > 0 {
				text = append(text, ',')
			}
			if math.IsNaN(value) {
				text = append(text, "null"...)
			} else {
				text = strconv.AppendFloat(text, value, 'g', -1, 64)
			}
			if _, err := out.Write(text); err != nil {
				return err
			}
		}
		opening = "],"
	}
	if opening == "{" {
		return errNoRuns
	}
	_, err := out.WriteString("]}")
	return err
}
