package trace

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

var (
	// isIdentifier matches the heading of a column whose numbers name something, and measure nothing.
	isIdentifier = regexp.MustCompile(`^(?i:(availability.?)?zone|az|instance|node|shard|index|row|no\.?|#|id|.*[ _-]id)$|[a-z](Id|ID)$`)
	isPercent    = regexp.MustCompile(`(?i)percent|%|\bpct\b|_pct`)
	// isTotal matches how Azure's portal marks a total over each interval.
	isTotal    = regexp.MustCompile(`(?i)\((sum|total|count)\)`)
	isWeekday  = regexp.MustCompile(`(?i)^(mon|tues?|wed(nes)?|thu(rs)?|fri|sat(ur)?|sun)(day)?$`)
	dottedDate = regexp.MustCompile(`^\d\d?\.\d\d?\.\d\d`)
	utcHeading = regexp.MustCompile(`(?i)(?:^|[^a-z]|(?-i:[a-z]))(?:utc|gmt)(?:\s*([-+]\d\d?)(?::?(\d\d))?)?\s*[\])]?$`)
)

// name returns the heading of a column, or else its position.
func (l *columnPlan) name(column int) string {
	if column < len(l.header) && l.header[column] != "" {
		return l.header[column]
	}
	return strconv.Itoa(column + 1)
}

// statedZone returns the time zone that the heading of the timestamps names, or nil.
func (l *columnPlan) statedZone() *time.Location {
	stated := utcHeading.FindStringSubmatch(l.name(l.time))
	if stated == nil && l.clock {
		stated = utcHeading.FindStringSubmatch(l.name(l.time + 1))
	}
	if stated == nil {
		return nil
	}
	offset, _ := time.ParseDuration(cmp.Or(stated[1], "0") + "h0" + stated[2] + "m") // the pattern admits only digits
	return time.FixedZone("", int(offset.Seconds()))
}

func natureOf(heading string, rows []row) nature {
	signed := slices.ContainsFunc(rows[:min(len(rows), sampleRows)], func(r row) bool { return strings.HasSuffix(r.value, "%") })
	return nature{Percent: signed || isPercent.MatchString(heading), PerMinute: isTotal.MatchString(heading)}
}

// columns says which hold the values to read, and which may tell series apart.
type columns struct{ values, labels []int }

// sortColumns tells those with numbers from those with names, by the first rows.
func (l *columnPlan) sortColumns(data []byte) (c columns, err error) {
	var numeric, worded []bool
	seen := 0
	err = scan(data, l.comma, func(cells []string, line int) bool {
		for i, cell := range cells {
			if i == len(numeric) {
				numeric, worded = append(numeric, false), append(worded, false)
			}
			if isTime := i == l.time || l.clock && i == l.time+1; line >= l.first && !isTime && (len(l.header) < 2 || i < len(l.header)) {
				numeric[i], worded[i] = numeric[i] || looksNumeric(cell), worded[i] || !isGap(cell) && !isWeekday.MatchString(cell)
			}
		}
		seen++
		return seen < sampleRows || !slices.Contains(numeric, true)
	})
	for i := range numeric {
		if numeric[i] && (len(numeric) == 2 || !isIdentifier.MatchString(l.name(i))) {
			c.values = append(c.values, i)
		} else if worded[i] {
			c.labels = append(c.labels, i)
		}
	}
	return c, err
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
			return columns{[]int{i}, slices.DeleteFunc(c.labels, func(label int) bool { return label == i })}, nil
		}
	}
	var names [][]string
	for _, i := range c.values {
		if strings.HasPrefix(strings.ToLower(wanted), strings.ToLower(l.name(i))+"/") {
			return columns{[]int{i}, c.labels}, nil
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

// split returns a measure for each label, if several series take turns in the rows, and else just m.
func split(m *Measure, rows []row, combine Combine) ([]*Measure, error) {
	if combine == OneSeries {
		return []*Measure{m}, nil
	}
	sorted := slices.SortedFunc(slices.Values(m.points), func(a, b point) int { return cmp.Compare(a.unix, b.unix) })
	together, turns := stepsOf(sorted), 0
	var parts []*Measure
	byLabel := map[string]*Measure{}
	for i, r := range rows {
		if i > 0 && r.label != rows[i-1].label {
			turns++
		}
		if byLabel[r.label] == nil {
			byLabel[r.label] = &Measure{Metric: m.Metric, Part: strings.TrimPrefix(m.Part+"/"+r.label, "/"), nature: m.nature}
			parts = append(parts, byLabel[r.label])
		}
		byLabel[r.label].points = append(byLabel[r.label].points, m.points[i])
	}
	// A remark beside one even series changes now and then. The name of a series changes on nearly every row.
	if len(parts) > 1 && byLabel[""] == nil && 2*len(parts) <= len(rows) && overlap(parts) && (!together.even || 10*turns >= 9*(len(rows)-1)) {
		return parts, nil
	}
	if fractions := strings.Contains(rows[0].when[len(rows[0].when)/2:], "."); !together.even && together.usual < 60 && (fractions || len(rows) > 7) && !isSteady(sorted) {
		return nil, errorAt(0, `add combine = "count" for the rows in each minute, or combine = "none" if the values are a series`,
			"the rows come seconds apart and unevenly, like one for each request")
	}
	return []*Measure{m}, nil
}

// overlap reports whether some part starts before the one before it has ended.
func overlap(parts []*Measure) bool {
	for i, part := range parts[1:] {
		if before := parts[i].points; part.points[0].unix < before[len(before)-1].unix {
			return true
		}
	}
	return false
}

// isSteady reports whether the distinct moments of sorted points are at least a minute apart, or evenly so.
func isSteady(sorted []point) bool {
	moments := slices.CompactFunc(sorted, func(a, b point) bool { return a.unix == b.unix })
	s := stepsOf(moments)
	return s.even || s.usual >= 60 || moments[len(moments)-1].unix-moments[0].unix == s.usual*int64(len(moments)-1)
}
