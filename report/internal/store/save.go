package store

import (
	"bufio"
	"encoding/json"
	"io"
	"iter"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim/study"
)

// Mark starts every file that Save writes.
const Mark = `{"made_by":"zonesim",`

// Save writes all of results, for [Open] to read. The values of the runs come
// last, and are written as they go, since there can be gigabytes of them.
func Save(w io.Writer, results *study.Results) error {
	head, err := json.Marshal(results)
	if err != nil {
		return err
	}
	// A bufio.Writer keeps its first error for Flush.
	out := bufio.NewWriter(w)
	_, _ = out.WriteString(Mark + string(head[1:len(head)-1]) + `,"run_values":[`)
	separator := "\n"
	for _, s := range results.Scenarios {
		for _, v := range s.AllVariants {
			_, _ = out.WriteString(separator)
			if err := saveColumns(out, v); err != nil {
				return err
			}
			separator = ",\n"
		}
	}
	_, _ = out.WriteString("\n]}\n")
	return out.Flush()
}

// ColumnsOf yields all that a variant has for each run, by the name that files give it.
func ColumnsOf(v *study.Variant) iter.Seq2[string, *[]float64] {
	return func(yield func(string, *[]float64) bool) {
		for id := range metric.Count {
			if !yield(id.String(), &v.Values[id]) {
				return
			}
		}
		if !yield("weight", &v.Weights) || len(v.Services) < 2 {
			return
		}
		for _, service := range slices.Sorted(maps.Keys(v.Services)) {
			for _, id := range metric.OfDemand {
				if !yield(id.In(service), &v.Services[service].Values[id]) {
					return
				}
			}
		}
	}
}

func saveColumns(out *bufio.Writer, v *study.Variant) error {
	opening := "{"
	for name, column := range ColumnsOf(v) {
		if *column == nil {
			continue
		}
		quoted, _ := json.Marshal(name) // any string can be written
		_, _ = out.WriteString(opening + string(quoted) + ":[")
		for run, value := range *column {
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
