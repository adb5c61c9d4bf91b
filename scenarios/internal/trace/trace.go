// Package trace reads a measured series from CSV, as people and spreadsheets
// save it, or from the JSON of Azure Monitor or Prometheus. Where a file can be
// read in two ways, it says so instead of guessing.
package trace

import (
	"bytes"
	"fmt"
	"regexp"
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
	Combine Combine
	Gaps    Gaps
}

// A Combine says how the rows of a file make one series.
type Combine uint8

// The ways. With Unsaid, the file must plainly be one series, or Column must choose one.
const (
	Unsaid Combine = iota
	SumSeries
	CountRows
	OneSeries
)

// Gaps says what stands for missing values.
type Gaps uint8

// The ways. With HoldShort, the last value holds, but a long gap is a hole.
const (
	HoldShort Gaps = iota
	HoldAll
	Zero
)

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
	if !bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")) {
		return parseCSV(data, options)
	}
	if options.Combine == CountRows {
		return nil, errorAt(0, "remove combine", "only the rows of a CSV file can be counted")
	}
	all, err := ParseJSON(data)
	if err != nil {
		return nil, err
	}
	return pick(all, options)
}

// A Measure is one of the series in a file.
type Measure struct {
	// Resource is the id that Azure gives the metric, and Part the values of its dimensions.
	Resource, Metric, Aggregation, Part string

	points []point
	// interval is the seconds between points, if the file states it.
	interval int64
	// counts is set if an interval in which nothing happened is left out, and shifting if one thing may go by several labels in turn.
	counts, shifting bool
	nature
}

// names returns what the column option may call m. The first is shown.
func (m *Measure) names(position int) []string {
	join := func(parts ...string) string {
		return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "/")
	}
	return []string{
		join(m.Metric, m.Part, m.Aggregation), join(m.Metric, m.Part), join(m.Metric, m.Aggregation),
		m.Metric, m.Part, m.Aggregation, strconv.Itoa(position),
	}
}

// pick returns the series that the options mean: one of some measures, or the sum of one metric's parts.
func pick(all []*Measure, options Options) (*Series, error) {
	names := make([][]string, len(all))
	for i, m := range all {
		names[i] = m.names(i + 1)
	}
	matches, err := matching(names, options.Column)
	if err != nil {
		return nil, err
	}
	var chosen []*Measure
	for _, i := range matches {
		if all[i].Metric != all[matches[0]].Metric || all[i].Aggregation != all[matches[0]].Aggregation {
			return nil, mustChoose(names, matches, "")
		}
		chosen = append(chosen, all[i])
	}
	switch {
	case len(chosen) == 1 && options.Combine != SumSeries:
		return chosen[0].Series(options.Gaps)
	case options.Combine != SumSeries:
		return nil, mustChoose(names, matches, `add combine = "sum" to add them up, or `)
	}
	for _, m := range chosen {
		if m.nature != chosen[0].nature || aggregateOf(m) != aggregateOf(chosen[0]) {
			return nil, errorAt(0, "remove combine and "+setColumn(names, matches), "%.60q and %.60q are not parts of one whole, so they cannot be added up", chosen[0].Part, m.Part)
		}
	}
	sum, _, err := Sum(chosen, options.Gaps)
	return sum, err
}

var aggregate = regexp.MustCompile(`(?i)(?:^|[ _/(])(total|sum|avg|average|mean|min|minimum|max|maximum)\)?$|^(total|avg|min|max)[ _]`)

// aggregateOf returns the word by which the name of a part says that it sums up others, if it has one.
func aggregateOf(m *Measure) string {
	if found := aggregate.FindStringSubmatch(m.Part); found != nil {
		return strings.ToLower(found[1] + found[2])
	}
	return ""
}

// matching returns the series that the column option may mean. Each has one or more names.
func matching(names [][]string, column string) (matches []int, err error) {
	var all []int
	for i, aliases := range names {
		all = append(all, i)
		if column == "" || slices.ContainsFunc(aliases, func(name string) bool { return strings.EqualFold(name, strings.TrimSpace(column)) }) {
			matches = append(matches, i)
		}
	}
	if matches == nil {
		return nil, errorAt(0, setColumn(names, all), "there is no series of numbers called %q", column)
	}
	return matches, nil
}

func mustChoose(names [][]string, among []int, alternative string) error {
	return errorAt(0, alternative+setColumn(names, among), "there are %d series to choose from", len(among))
}

func setColumn(names [][]string, among []int) string {
	var shown []string
	for _, i := range among[:min(len(among), 20)] {
		shown = append(shown, fmt.Sprintf("%.80q", names[i][0]))
	}
	return "set column to one of " + strings.Join(shown, ", ")
}
