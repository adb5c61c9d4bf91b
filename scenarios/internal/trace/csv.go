package trace

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
)

// A row is the text of one timestamp and its value.
type row struct {
	when, value string
	line        int
	// label tells the series of a file apart, if they take turns in its rows.
	label string
	// values holds those of all the columns that are read, if there are several.
	values []string
}

// A columnPlan is where a CSV file keeps its timestamps.
type columnPlan struct {
	comma  rune
	header []string
	titles string // the cells above the header, a line for each
	first  int    // the line of the first row of data
	time   int    // the column of the timestamp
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
		if l := survey(data, comma, options.Combine == CountRows); l.rows > best.rows {
			best = l
		}
	}
	if best.rows == 0 {
		return nil, noData(data)
	}
	zone, err := best.zone(options.Location)
	if err != nil {
		return nil, err
	}
	options.Location = zone
	if options.Combine == CountRows {
		return best.count(data, lines, options)
	}
	return best.series(data, lines, options)
}

func (l *columnPlan) count(data []byte, lines int, options Options) (*Series, error) {
	rows, err := l.read(data, []int{l.time}, nil, lines)
	points := make([]point, len(rows))
	if err == nil {
		err = readTimes(rows, points, options)
	}
	if err != nil {
		return nil, err
	}
	return countRows(points)
}

func (l *columnPlan) series(data []byte, lines int, options Options) (*Series, error) {
	columns, err := l.chooseColumns(data, &options)
	if err != nil {
		return nil, err
	}
	labels, varying := l.repeating(data, columns.labels, lines)
	if len(columns.values)+len(columns.codes) > 1 {
		l.titles = "" // it cannot be told which column they are of
	}
	rows, err := l.read(data, columns.values, labels, lines)
	if err != nil {
		return nil, err
	}
	var all []*Measure
	for n, column := range columns.values {
		for i := 0; n > 0 && i < len(rows); i++ {
			rows[i].value = rows[i].values[n]
		}
		points := make([]point, len(rows))
		err := readValues(rows, points, options.Decimal, hintOf(l.comma, rows[0].when))
		if err == nil {
			err = readTimes(rows, points, options)
		}
		if err != nil {
			return nil, err
		}
		whole := &Measure{Metric: l.name(column), points: points, nature: l.natureOf(column, rows), shifting: varying > 1}
		whole.counts = whole.PerMinute || whole.Metric == "count_" // Kusto's name for count()
		if len(columns.values) > 1 {
			whole.Metric, whole.Part = "", whole.Metric
		}
		parts, err := split(whole, rows, options.Combine)
		if options.Combine != OneSeries && len(columns.codes) > 0 && len(parts) < 2 && !stepsOf(sortedCopy(points)).even {
			if coded := l.splitByCode(data, whole, rows, labels, columns.codes); coded != nil {
				parts, err = coded, nil
			}
		}
		if err != nil {
			return nil, err
		}
		all = append(all, parts...)
	}
	return pick(all, options)
}

// splitByCode returns the series that a column of numbers, such as a port's, tells apart, if one does. Rows are those of m.
func (l *columnPlan) splitByCode(data []byte, m *Measure, rows []row, labels, codes []int) []*Measure {
	const mostTries = 5
	codes, _ = l.repeating(data, codes, len(rows))
	for _, code := range codes[:min(len(codes), mostTries)] {
		coded, _ := l.read(data, []int{l.time}, append(slices.Clip(labels), code), len(rows)) // they have been read before
		if coded[0].line != rows[0].line {
			slices.Reverse(coded) // as readTimes did
		}
		if parts, _ := byLabel(m, coded); len(parts) > 1 && sideBySide(parts) {
			return parts
		}
	}
	return nil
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
	return errorAt(0, rows+`; if each row is one request, add combine = "count"`, "no row has both a timestamp and a value")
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
func survey(data []byte, comma rune, valueless bool) (best columnPlan) {
	var current columnPlan
	var previous, above []string
	seen, stamps := 0, newStampReader(EitherOrder)
	_ = scan(data[:min(len(data), 1<<18)], comma, func(cells []string, line int) bool { // an error is met again on reading
		column := -1
		if len(cells) > 1 || valueless && !strings.ContainsAny(cells[0], "\t;|") {
			column = stamps.column(cells)
		}
		switch {
		case column < 0:
			if !slices.Equal(cells, current.header) {
				current.rows = 0
			}
		case current.rows > 0 && column == current.time:
			current.rows++
		default:
			current = columnPlan{comma: comma, header: previous, titles: strings.Join(above, "\n"), first: line, time: column, rows: 1}
			current.clock = column+1 < len(cells) && clockPattern.MatchString(cells[column+1])
		}
		// A short run gives way to a longer one; a real one stands, so that a
		// bad row after it is reported and not taken for a header.
		if current.rows > best.rows && (best.first == current.first || best.header == nil && best.rows < 2 || best.time != current.time) {
			best = current
		}
		above, previous, seen = append(above, previous[:min(len(previous), 4)]...), slices.Clone(cells), seen+1
		return seen < sampleRows
	})
	return best
}

// read returns the rows of data, of which there is at least one, with the values in some columns and the labels in others.
func (l *columnPlan) read(data []byte, columns, labels []int, lines int) (rows []row, failure error) {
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
		r := row{when: cell(l.time), value: cell(columns[0]), line: line}
		for i := 0; len(columns) > 1 && i < len(columns); i++ {
			r.values = append(r.values, cell(columns[i]))
		}
		for _, i := range labels {
			r.label = strings.TrimPrefix(r.label+"/"+cell(i), "/")
		}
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
		default:
			rows = append(rows, r)
		}
		return failure == nil
	})
	if err == nil && failure == nil && len(rows) == 0 {
		return nil, noData(data)
	}
	return rows, cmp.Or(err, failure)
}
