package trace

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/zonesim/zonesim/scenarios/internal/units"
)

var (
	// isIdentifier matches the heading of a column whose numbers name something, and measure nothing.
	isIdentifier = regexp.MustCompile(`^(?i:(availability.?)?zone|az|instance|node|shard|index|row|rack|cluster|region|port|partition|version|(fault|update).?domain|status|((status|result|response).?)?code|no\.?|#|id|.*[ _-]id)$|[a-z](Id|ID)$`)
	// isPlace matches those of them that cannot be meant as a count, even if no other column has numbers.
	isPlace   = regexp.MustCompile(`(?i)^((availability.?)?zone|az|region|(fault|update).?domain)$`)
	isPercent = regexp.MustCompile(`(?i)percent([^i]|$)|%|\bpct\b|_pct|utili[sz]ation|(avg|average|mean).?cpu$|cpu.{0,2}(avg|average|mean)`)
	// namesPercent is for what stands in cells, where a percent sign may be part of anything.
	namesPercent = regexp.MustCompile(`(?im)percentage|(^|[/\\])% \pL`)
	// isTotal matches how Azure's portal marks a total over each interval.
	isTotal    = regexp.MustCompile(`(?im)\((sum|total|count)\)|^aggregation( type)?:?\n(sum|total|count)$`)
	isWeekday  = regexp.MustCompile(`(?i)^(mon|tues?|wed(nes)?|thu(rs)?|fri|sat(ur)?|sun)(day)?$`)
	dottedDate = regexp.MustCompile(`^\d\d?\.\d\d?\.\d\d`)
	utcHeading = regexp.MustCompile(`(?i)(?:^|[^a-z]|(?-i:[a-z]))(?:utc|gmt)(?:\s*([-+−]\d\d?)(?::?(\d\d))?)?\s*[\])]?$`)
	bracketed  = regexp.MustCompile(`[\[(](.+)[\])]$`)
	// namesZone matches a heading such as Log Analytics writes, and an abbreviation such as PST.
	namesZone = regexp.MustCompile(`(?i:\((utc|gmt)|(pacific|mountain|central|eastern|atlantic|standard|daylight) time|^TimeGenerated \[)|[\[(][A-Z]{2,3}T[\])]$`)
)

// name returns the heading of a column, or else its position.
func (l *columnPlan) name(column int) string {
	if column < len(l.header) && l.header[column] != "" {
		return l.header[column]
	}
	return strconv.Itoa(column + 1)
}

// zone returns the time zone that the heading of the timestamps names, or else the given one.
func (l *columnPlan) zone(given *time.Location) (*time.Location, error) {
	headings := []string{l.name(l.time)}
	if l.clock {
		headings = append(headings, l.name(l.time+1))
	}
	for _, heading := range headings {
		if stated := utcHeading.FindStringSubmatch(heading); stated != nil {
			offset, _ := time.ParseDuration(cmp.Or(bare(stated[1]), "0") + "h0" + stated[2] + "m") // the pattern admits only digits
			return time.FixedZone("", int(offset.Seconds())), nil
		}
		if name := bracketed.FindStringSubmatch(heading); name != nil && units.LoadZone(name[1]) != nil {
			return units.LoadZone(name[1]), nil
		}
		if given == time.UTC && namesZone.MatchString(heading) && !strings.Contains(strings.ToLower(heading), "local") {
			return nil, errorAt(0, `set time_zone to that zone, as in "America/Los_Angeles", or export the times in UTC`, "the heading %.80q names a time zone that is not known", heading)
		}
	}
	return given, nil
}

// natureOf goes by a column's heading, the titles above it, and its first values.
func (l *columnPlan) natureOf(column int, rows []row) nature {
	signed := slices.ContainsFunc(rows[:min(len(rows), sampleRows)], func(r row) bool { return strings.HasSuffix(r.value, "%") })
	heading := l.name(column)
	return nature{Percent: signed || isPercent.MatchString(heading) || namesPercent.MatchString(l.titles), PerMinute: isTotal.MatchString(heading) || isTotal.MatchString(l.titles)}
}

// columns says which hold the values to read, and which may tell series apart: labels by words, and codes by numbers.
type columns struct{ values, labels, codes []int }

// sortColumns tells those with numbers from those with names, by the first cells of each that are filled.
func (l *columnPlan) sortColumns(data []byte) (c columns, err error) {
	var filled, numeric []int
	seen, stamps := 0, newStampReader(EitherOrder)
	isTime := func(i int) bool { return i == l.time || l.clock && i == l.time+1 }
	err = scan(data, l.comma, func(cells []string, line int) bool {
		if line < l.first || slices.Equal(cells, l.header) {
			return true
		}
		if len(l.header) > 1 {
			cells = cells[:min(len(cells), len(l.header))]
		}
		for i, cell := range cells {
			if i == len(filled) {
				filled, numeric = append(filled, 0), append(numeric, 0)
			}
			switch {
			case filled[i] >= sampleRows || isGap(cell):
			case isTime(i) || isWeekday.MatchString(cell) || stamps.isDate(cell):
				filled[i], numeric[i] = sampleRows, -1
			case looksNumeric(cell):
				numeric[i]++
				fallthrough
			default:
				filled[i]++
			}
		}
		seen++
		return seen < sampleRows || slices.Contains(filled, 0)
	})
	for i := range filled {
		isIndex := i == 0 && len(l.header) > 2 && l.header[0] == "" // as pandas and R write
		switch {
		case filled[i] == 0 || numeric[i] < 0:
		case 2*numeric[i] >= filled[i] && (len(filled) == 2 && !isPlace.MatchString(l.name(i)) || !isIndex && !isIdentifier.MatchString(l.name(i))):
			c.values = append(c.values, i)
		default:
			c.labels = append(c.labels, i)
		}
	}
	return c, err
}

// repeating returns those of some columns whose cells come twice or more on average, unlike the id of a row, and how many of them vary.
func (l *columnPlan) repeating(data []byte, among []int, lines int) (found []int, varying int) {
	if len(among) == 0 {
		return nil, 0
	}
	const mostSeries = 100_000
	distinct, rows := make([]map[string]bool, len(among)), 0
	for i := range distinct {
		distinct[i] = map[string]bool{}
	}
	_ = scan(data, l.comma, func(cells []string, line int) bool { // an error is met again on reading
		if line < l.first || l.time >= len(cells) || !mayBeTimestamp(cells[l.time]) {
			return true
		}
		rows++
		for i, column := range among {
			if column < len(cells) && len(distinct[i]) <= min(lines/2, mostSeries) {
				distinct[i][cells[column]] = true
			}
		}
		return true
	})
	for i, column := range among {
		if n := len(distinct[i]); n <= min(rows/2, mostSeries) {
			found, varying = append(found, column), varying+min(1, max(0, n-1))
		}
	}
	return found, varying
}

// chooseColumns settles which to read. It leaves in options.Column what must still choose among labels.
func (l *columnPlan) chooseColumns(data []byte, options *Options) (c columns, err error) {
	c, err = l.sortColumns(data)
	if err != nil {
		return c, err
	}
	// A series may start with a long gap, or look like an id, and still be asked for.
	wanted := strings.TrimSpace(options.Column)
	for i := range max(len(l.header), slices.Max(slices.Concat(c.values, c.labels, []int{0}))+1) {
		if wanted != "" && i != l.time && (strings.EqualFold(l.name(i), wanted) || wanted == strconv.Itoa(i+1) && slices.Contains(c.values, i)) {
			options.Column = ""
			return c.with(i), nil
		}
	}
	var names [][]string
	for _, i := range c.values {
		if strings.HasPrefix(strings.ToLower(wanted), strings.ToLower(l.name(i))+"/") {
			return c.with(i), nil
		}
		names = append(names, []string{l.name(i)})
	}
	if len(c.values) == 0 {
		return c, errorAt(l.first, `rows should look like 2024-01-01 08:00,1500; if each row is one request, add combine = "count"`, "there are timestamps, but no column of numbers")
	}
	if len(c.values) == 1 || wanted == "" && options.Combine == SumSeries {
		return c, nil
	}
	matches, err := matching(names, wanted)
	if err == nil {
		err = mustChoose(names, matches, `add combine = "sum" to add them up, or `)
	}
	return c, err
}

// with returns the columns once one has been chosen. Other numbers may then be codes.
func (c columns) with(chosen int) columns {
	isChosen := func(i int) bool { return i == chosen }
	return columns{[]int{chosen}, slices.DeleteFunc(c.labels, isChosen), slices.DeleteFunc(c.values, isChosen)}
}
