package trace

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A row is the text of one timestamp and its value.
type row struct {
	when, value string
	line        int
}

// A columnPlan is where a CSV file keeps its timestamps.
type columnPlan struct {
	comma  rune
	header []string
	first  int // the line of the first row of data
	time   int // the column of the timestamp
	// clock is set if the time of day has a column of its own, after the date's.
	clock bool
	rows  int // how many of the sampled rows have a timestamp
}

func parseCSV(data []byte, options Options) (*Series, error) {
	if !bytes.Contains(data, []byte("\n")) {
		data = bytes.ReplaceAll(data, []byte("\r"), []byte("\n"))
	}
	lines := bytes.Count(data, []byte("\n"))
	if lines > MaxRows+sampleRows {
		return nil, tooManyRows()
	}
	var best columnPlan
	for _, comma := range "\t;,|" {
		if l := survey(data, comma); l.rows > best.rows {
			best = l
		}
	}
	if best.rows == 0 {
		return nil, noData(data)
	}
	column, err := best.valueColumn(data, options.Column)
	if err != nil {
		return nil, err
	}
	rows, err := best.read(data, column, lines)
	if err != nil {
		return nil, err
	}
	points := make([]point, len(rows))
	if err := readValues(rows, points, options.Decimal, best.comma); err != nil {
		return nil, err
	}
	if err := readTimes(rows, points, options); err != nil {
		return nil, err
	}
	return assemble(points, 0)
}

var serialDate = regexp.MustCompile(`(?m)^"?([345][0-9]{4}([.,][0-9]+)?)"?[,;\t]`)

// noData says why no row could be read.
func noData(data []byte) error {
	const rows = "rows should look like 2024-01-01 08:00,1500"
	switch serial := serialDate.FindSubmatch(data[:min(len(data), 4096)]); {
	case len(bytes.TrimSpace(data)) == 0:
		return errorAt(0, rows, "the file is empty")
	case bytes.HasPrefix(data, []byte("PK")):
		return errorAt(0, "save it as CSV", "this is a workbook or an archive")
	case serial != nil:
		return errorAt(0, "format that column as dates and save it again", "%s looks like a spreadsheet's serial date, and is not a timestamp", serial[1])
	}
	return errorAt(0, rows, "no row has both a timestamp and a value")
}

func tooManyRows() error {
	return errorAt(0, "export a shorter period or a longer interval", "there are more rows than the limit of 10 million")
}

// scan calls visit with each row that is neither blank nor a comment, until
// visit returns false. The cells are trimmed, and reused for the next row.
func scan(data []byte, comma rune, visit func(cells []string, line int) bool) error {
	r := csv.NewReader(bytes.NewReader(data))
	r.Comma, r.FieldsPerRecord, r.LazyQuotes, r.ReuseRecord, r.TrimLeadingSpace = comma, -1, true, true, comma != '\t'
	for {
		cells, err := r.Read()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return errorAt(0, "save the file again as CSV", "%v", err)
		}
		for i := range cells {
			cells[i] = strings.TrimSpace(cells[i])
		}
		blank := !slices.ContainsFunc(cells, func(cell string) bool { return cell != "" })
		if line, _ := r.FieldPos(0); !blank && !strings.HasPrefix(cells[0], "# ") && !visit(cells, line) {
			return nil
		}
	}
}

// sampleRows is how much of a file decides its layout.
const sampleRows = 100

// survey finds the layout of a file if its cells are separated by comma. The
// data is the longest run of rows with a timestamp in the same column, so a
// date in a title above the header is not taken for data.
func survey(data []byte, comma rune) (best columnPlan) {
	var current columnPlan
	var previous []string
	seen, stamps := 0, newStampReader(EitherOrder)
	_ = scan(data[:min(len(data), 1<<18)], comma, func(cells []string, line int) bool { // an error is met again on reading
		column := stamps.column(cells)
		switch {
		case column < 0:
			if !slices.Equal(cells, current.header) {
				current.rows = 0
			}
		case current.rows > 0 && column == current.time:
			current.rows++
		default:
			current = columnPlan{comma: comma, header: previous, first: line, time: column, rows: 1}
			current.clock = column+1 < len(cells) && clockPattern.MatchString(cells[column+1])
		}
		// A short run gives way to a longer one; a real one stands, so that a
		// bad row after it is reported and not taken for a header.
		if current.rows > best.rows && (best.first == current.first || best.header == nil && best.rows < 2 || best.time != current.time) {
			best = current
		}
		previous, seen = slices.Clone(cells), seen+1
		return seen < sampleRows
	})
	return best
}

// valueColumn returns the column that name means, among those with numbers.
func (l *columnPlan) valueColumn(data []byte, name string) (int, error) {
	var numeric []bool
	seen := 0
	err := scan(data, l.comma, func(cells []string, line int) bool {
		for i, cell := range cells {
			if i == len(numeric) {
				numeric = append(numeric, false)
			}
			isTime := i == l.time || l.clock && i == l.time+1
			numeric[i] = numeric[i] || line >= l.first && !isTime && (len(l.header) < 2 || i < len(l.header)) && looksNumeric(cell)
		}
		seen++
		return seen < sampleRows || !slices.Contains(numeric, true)
	})
	var columns []int
	var names [][]string
	for i, isNumeric := range numeric {
		aliases := []string{strconv.Itoa(i + 1)}
		if i < len(l.header) && l.header[i] != "" {
			aliases = slices.Insert(aliases, 0, l.header[i])
		}
		// A series may start with a long gap, and still be asked for by name.
		if isNumeric || i != l.time && name != "" && strings.EqualFold(aliases[0], name) {
			columns, names = append(columns, i), append(names, aliases)
		}
	}
	if err == nil && len(columns) == 0 {
		err = errorAt(l.first, "rows should look like 2024-01-01 08:00,1500", "there are timestamps, but no column of numbers")
	}
	if err != nil {
		return 0, err
	}
	i, err := choose(names, name)
	return columns[i], err
}

// read returns the rows that have a value in column.
func (l *columnPlan) read(data []byte, column, lines int) (rows []row, failure error) {
	rows = make([]row, 0, lines+1)
	var footer *row // text is fine below the data, but not within it
	err := scan(data, l.comma, func(cells []string, line int) bool {
		if line < l.first || slices.Equal(cells, l.header) {
			return true
		}
		cell := func(i int) string {
			if i < len(cells) {
				return cells[i]
			}
			return ""
		}
		r := row{cell(l.time), cell(column), line}
		if l.clock {
			r.when += " " + cell(l.time+1)
		}
		switch {
		case !mayBeTimestamp(r.when):
			if footer == nil {
				footer = new(r)
			}
		case footer != nil:
			failure = notATimestamp(*footer)
		case len(l.header) > 1 && len(cells) > len(l.header) && cell(len(l.header)) != "":
			failure = errorAt(line, `put numbers that contain commas in quotes, as in "1,5"`, "this row has more cells than the header")
		case len(rows) == MaxRows:
			failure = tooManyRows()
		case !isGap(r.value):
			rows = append(rows, r)
		}
		return failure == nil
	})
	return rows, errors.Join(err, failure)
}
