// Package trace reads a measured series from CSV, as people and spreadsheets
// save it, or from the JSON of az monitor metrics list. Where a file can be
// read in two ways, it says so instead of guessing.
package trace

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Limits on a trace.
const (
	MaxRows  = 10_000_000
	MaxBytes = 500_000_000

	maxValue = 1e18
)

// A Series is values over time, oldest first. It has at least one point.
type Series struct {
	Unix   []int64
	Values []float64
	// Interval is the usual number of seconds between points.
	Interval int64
	// MeanPercent is set if Azure calls the values an average of percentages.
	MeanPercent bool
}

// End returns when the last point stops holding.
func (s *Series) End() int64 { return s.Unix[len(s.Unix)-1] + s.Interval }

// A DateOrder says how to read a date such as 03/04/2024.
type DateOrder uint8

// The orders. With EitherOrder, the file itself must settle it.
const (
	EitherOrder DateOrder = iota
	DayFirst
	MonthFirst
)

// Options settle what a file may leave open.
type Options struct {
	// Column names a series, or numbers it from 1.
	Column string
	// Location is the time zone of timestamps without an offset.
	Location  *time.Location
	DateOrder DateOrder
	// Decimal is '.' or ',', or 0 to let the file settle it.
	Decimal byte
}

// An Error says what is wrong with a trace, and how to fix it.
type Error struct {
	Line          int // 0 if no one line is at fault
	Problem, Help string
}

func (e *Error) Error() string { return e.Problem }

// Place returns where the error is, given the file's name.
func (e *Error) Place(file string) string {
	if e.Line == 0 {
		return file
	}
	return fmt.Sprintf("%s:%d", file, e.Line)
}

func errorAt(line int, help, format string, args ...any) error {
	return &Error{line, fmt.Sprintf(format, args...), help}
}

// Parse reads a series. Its errors are of type *[Error].
func Parse(data []byte, options Options) (*Series, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, errorAt(0, "save it as UTF-8", "the file is not text: %v", err)
	}
	if bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")) {
		return parseMetrics(data, options)
	}
	return parseCSV(data, options)
}

// A point is one value, with the line that it came from.
type point struct {
	unix  int64
	value float64
	line  int
}

// assemble puts points in order. The interval is used if there is only one.
func assemble(points []point, interval int64) (*Series, error) {
	byTime := func(a, b point) int { return cmp.Compare(a.unix, b.unix) }
	if !slices.IsSortedFunc(points, byTime) {
		slices.SortStableFunc(points, byTime)
	}
	s := &Series{Unix: make([]int64, 0, len(points)), Values: make([]float64, 0, len(points)), Interval: interval}
	gaps := make([]int64, 0, len(points))
	for i, p := range points {
		if p.value < 0 || p.value > maxValue {
			return nil, errorAt(p.line, "a trace holds demand or capacity; leave the cell empty for a gap", "the value %g is out of range", p.value)
		}
		if i > 0 && p.unix == points[i-1].unix {
			if p.value != points[i-1].value {
				return nil, errorAt(p.line, "keep one series in a column; if clocks went back here, set time_zone",
					"%s has two values, %g and %g", time.Unix(p.unix, 0).UTC().Format(time.RFC3339), points[i-1].value, p.value)
			}
			continue
		}
		if i > 0 {
			gaps = append(gaps, p.unix-points[i-1].unix)
		}
		s.Unix, s.Values = append(s.Unix, p.unix), append(s.Values, p.value)
	}
	if len(gaps) > 0 {
		slices.Sort(gaps)
		s.Interval = gaps[(len(gaps)-1)/2]
	}
	if len(s.Unix) == 0 || s.Interval <= 0 {
		return nil, errorAt(0, "export a longer period, or use level for a constant", "a trace needs at least two values, and this has %d", len(s.Unix))
	}
	return s, nil
}

// choose returns which of the series the column option means. Each series has
// one or more names, of which the first is shown.
func choose(names [][]string, column string) (int, error) {
	var shown []string
	var matches []int
	for i, aliases := range names {
		shown = append(shown, strconv.Quote(aliases[0]))
		if column == "" || slices.ContainsFunc(aliases, func(name string) bool { return strings.EqualFold(name, strings.TrimSpace(column)) }) {
			matches = append(matches, i)
		}
	}
	help := "set column to one of " + strings.Join(shown[:min(len(shown), 20)], ", ")
	switch len(matches) {
	case 0:
		return 0, errorAt(0, help, "there is no series of numbers called %q", column)
	case 1:
		return matches[0], nil
	}
	return 0, errorAt(0, help, "there are %d series to choose from", len(matches))
}
