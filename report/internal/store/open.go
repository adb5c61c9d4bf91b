package store

import (
	"bytes"
	"cmp"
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
	"github.com/zonesim/zonesim/sim/study"
)

var errNoRuns = errors.New("the results lack the values of their runs")

// Open reads what [Save] wrote, of this format or an earlier one. The name is for messages.
func Open(r io.Reader, name string) (*study.Results, error) {
	refuse := func(help, format string, args ...any) error {
		return scenarios.Problems{{File: name, Message: fmt.Sprintf(format, args...), Help: help}}
	}
	const use = "use the results.json that --out DIR writes"
	var saved savedFile
	err := saved.read(json.NewDecoder(transform.NewReader(r, unicode.BOMOverride(transform.Nop))))
	switch {
	case saved.Format > study.Format:
		return nil, refuse("upgrade zonesim", "these results have format %d, and this zonesim reads up to %d", saved.Format, study.Format)
	case errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF):
		return nil, refuse("copy it again, or run the study again", "the file is cut short")
	case err != nil:
		return nil, refuse(use, "these are not zonesim's results: %v", err)
	case saved.Format < 1 || len(saved.Scenarios) == 0:
		return nil, refuse(use, "these are not zonesim's results")
	case saved.RunValues == nil:
		return nil, refuse(use, "this is the output of --format json, which lacks the runs and timelines")
	}
	for _, s := range saved.Scenarios {
		if !whole(s) {
			return nil, refuse(use+", unedited", "the results are incomplete")
		}
		for _, v := range s.AllVariants {
			if len(saved.RunValues) == 0 {
				return nil, refuse(use+", unedited", "the results are incomplete")
			}
			for name, values := range ColumnsOf(v) {
				needed := values == &v.Values[metric.Requested] || values == &v.Weights && v.Weighted
				*values = saved.RunValues[0][name]
				if len(*values) != s.Runs && (*values != nil || needed) {
					return nil, refuse(use+", unedited", "%s does not have a value for each run", name)
				}
			}
			saved.RunValues = saved.RunValues[1:]
		}
	}
	saved.Upgrade()
	if slices.ContainsFunc(saved.Scenarios, lacksDesigns) {
		return nil, refuse(use+", unedited", "the results are incomplete")
	}
	return &saved.Results, nil
}

type savedFile struct {
	study.Results
	RunValues []map[string]column
}

// read takes the values of the runs a column at a time, since a decoder buffers each value whole.
func (s *savedFile) read(d *json.Decoder) error {
	readVariant := func() error {
		columns := map[string]column{}
		s.RunValues = append(s.RunValues, columns)
		return eachMember(d, func(name string) error {
			var values column
			err := d.Decode(&values)
			columns[name] = values
			return err
		})
	}
	fields := map[string]any{"format": &s.Format, "version": &s.Version, "scenarios": &s.Scenarios}
	return eachMember(d, func(name string) error {
		if name == "run_values" {
			return eachItem(d, '[', readVariant)
		}
		return d.Decode(cmp.Or[any](fields[name], new(json.RawMessage)))
	})
}

// eachItem calls read for each item of the array or object that comes next.
func eachItem(d *json.Decoder, opening json.Delim, read func() error) error {
	token, err := d.Token()
	if err == nil && token != opening {
		return fmt.Errorf("expected %v, found %.40v", opening, token)
	}
	for err == nil && d.More() {
		err = read()
	}
	if err == nil {
		_, err = d.Token()
	}
	return err
}

func eachMember(d *json.Decoder, read func(name string) error) error {
	return eachItem(d, '{', func() error {
		name, err := d.Token()
		if err != nil {
			return err
		}
		return read(fmt.Sprint(name))
	})
}

// A column is a JSON array of numbers, with null for NaN.
type column []float64

func (c *column) UnmarshalJSON(data []byte) error {
	*c = make(column, 0, bytes.Count(data, []byte(","))+1)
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
