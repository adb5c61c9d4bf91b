package report

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim"
	"github.com/zonesim/zonesim/sim/study"
)

var errNoRuns = errors.New("the results lack the values of their runs")

// Open reads what [Save] wrote. The name is for messages.
func Open(r io.Reader, name string) (*study.Results, error) {
	refuse := func(help, format string, args ...any) error {
		return scenarios.Problems{{File: name, Message: fmt.Sprintf(format, args...), Help: help}}
	}
	const use = "use the results.json that --out DIR writes"
	var saved struct {
		study.Results
		RunValues []map[string]column `json:"run_values"`
	}
	err := json.NewDecoder(transform.NewReader(r, unicode.BOMOverride(transform.Nop))).Decode(&saved)
	switch {
	case saved.Format > study.Format:
		return nil, refuse("upgrade zonesim", "these results have format %d, and this zonesim reads up to %d", saved.Format, study.Format)
	case errors.Is(err, io.ErrUnexpectedEOF):
		return nil, refuse("copy it again, or run the study again", "the file is cut short")
	case err != nil:
		return nil, refuse(use, "these are not zonesim's results: %v", err)
	case saved.Format < 1 || len(saved.Scenarios) == 0:
		return nil, refuse(use, "these are not zonesim's results")
	case saved.RunValues == nil:
		return nil, refuse(use, "this is the output of --format json, which lacks the runs and timelines")
	}
	for _, s := range saved.Scenarios {
		if !whole(s) || len(saved.RunValues) < len(s.Variants) {
			return nil, refuse(use+", unedited", "the results are incomplete")
		}
		for _, v := range s.Variants {
			for id := range metric.Count {
				if v.Values[id] = saved.RunValues[0][id.String()]; len(v.Values[id]) != s.Runs && (v.Values[id] != nil || id == metric.Requested) {
					return nil, refuse(use+", unedited", "%s does not have a value for each run", id)
				}
			}
			saved.RunValues = saved.RunValues[1:]
		}
	}
	return &saved.Results, nil
}

// whole reports whether s has all that a report relies on.
func whole(s *study.Scenario) bool {
	if s == nil || s.Source == nil || s.Runs < 1 || s.Duration < 1 || len(s.Variants) == 0 || slices.ContainsFunc(s.Sweep, func(a scenarios.Axis) bool {
		return len(a.Labels) == 0 || a.Positions != nil && len(a.Positions) != len(a.Labels)
	}) {
		return false
	}
	return !slices.ContainsFunc(s.Variants, func(v *study.Variant) bool {
		return v == nil || v.Combination < 0 || v.Timelines != nil && !wholeTimelines(v.Timelines)
	})
}

func wholeTimelines(t *study.Timelines) bool {
	series := []sim.Series{t.Typical.Demand, t.Typical.Serves, t.Worst.Demand, t.Worst.Serves}
	for _, z := range slices.Concat(t.Typical.Zones, t.Worst.Zones) {
		series = append(series, z.Instances, z.Capacity)
	}
	return len(t.Skew.P50) > 0 && len(t.Skew.P5) == len(t.Skew.P50) && len(t.Skew.P95) == len(t.Skew.P50) &&
		len(t.Typical.Zones) == len(t.Worst.Zones) &&
		!slices.ContainsFunc(series, func(s sim.Series) bool { return len(s.At) != len(s.Values) })
}

// A column is a JSON array of numbers, with null for NaN.
type column []float64

func (c *column) UnmarshalJSON(data []byte) error {
	for item := range bytes.SplitSeq(bytes.Trim(data, "[]"), []byte(",")) {
		value, text := math.NaN(), string(bytes.TrimSpace(item))
		if text != "null" {
			var err error
			if value, err = strconv.ParseFloat(text, 64); err != nil {
				return err
			}
		}
		*c = append(*c, value)
	}
	return nil
}
