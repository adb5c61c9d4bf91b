package trace

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/zonesim/zonesim/engine"
)

// A stampLayout is one way to write a timestamp.
type stampLayout struct {
	text   string
	order  DateOrder // EitherOrder if it cannot be mistaken
	offset bool
}

var stampLayouts = sync.OnceValue(func() (all []stampLayout) {
	dates := [][]string{
		EitherOrder: {"2006-01-02", "2006-1-2", "2006/1/2", "2006.1.2", "2.1.2006", "2.1.06", "2 Jan 2006", "2-Jan-2006", "2-Jan-06",
			"2 January 2006", "Jan 2, 2006", "Jan 2 2006", "January 2, 2006", "Mon, 2 Jan 2006", "Monday, January 2, 2006"},
		DayFirst:   {"2/1/2006", "2/1/06", "2-1-2006"},
		MonthFirst: {"1/2/2006", "1/2/06", "1-2-2006"},
	}
	zones := []string{"", "Z07:00", "Z0700", "Z07", " Z07:00", " Z0700", " UTC", " GMT", " -0700 MST"}
	for order, layouts := range dates {
		for _, date := range layouts {
			all = append(all, stampLayout{date, DateOrder(order), false})
			for _, clock := range []string{"15:04:05", "15:04", "3:04:05 PM", "3:04 PM", "3:04PM"} {
				all = append(all, stampLayout{date + ", " + clock, DateOrder(order), false})
				for _, zone := range zones {
					all = append(all, stampLayout{date + " " + clock + zone, DateOrder(order), zone != ""})
					if date == time.DateOnly {
						all = append(all, stampLayout{date + "T" + clock + zone, DateOrder(order), zone != ""})
					}
				}
			}
		}
	}
	return append(all, stampLayout{"Jan 2, 2006 @ 15:04:05", EitherOrder, false}, stampLayout{"20060102T150405Z0700", EitherOrder, true}, stampLayout{"20060102T150405", EitherOrder, false})
})

var (
	clockPattern = regexp.MustCompile(`^[0-9]{1,2}:[0-9]{2}`)
	datePattern  = regexp.MustCompile(`^(\w+,? )?(\w+[-/. ]\w+,?[-/. ][0-9]{2}|[0-9]{8}T)`)
	oddSpaces    = strings.NewReplacer("\u00a0", " ", "\u202f", " ")
)

// mayBeTimestamp tells a timestamp, if perhaps a bad one, from the text of a footer.
func mayBeTimestamp(cell string) bool {
	return cell != "" && (cell[0] >= '0' && cell[0] <= '9' || newStampReader(EitherOrder).isDate(cell))
}

// A stampReader reads timestamps. It keeps the layout that worked last at the
// front of its list, since the next row most likely has the same.
type stampReader struct {
	order  DateOrder
	recent []stampLayout
	// ordered is set once a timestamp has depended on order.
	ordered bool
}

func newStampReader(order DateOrder) *stampReader { return &stampReader{order: order} }

// column returns which of cells is a timestamp, or -1. A date wins over a
// number that could be seconds since 1970.
func (s *stampReader) column(cells []string) int {
	if i := slices.IndexFunc(cells, s.isDate); i >= 0 {
		return i
	}
	return slices.IndexFunc(cells, func(cell string) bool { _, ok := epoch(cell); return ok })
}

func (s *stampReader) isDate(cell string) bool {
	if len(cell) > 60 || !datePattern.MatchString(cell) {
		return false
	}
	_, _, ok := s.date(cell)
	return ok
}

// read returns a timestamp as seconds since 1970. Unless it is absolute, those
// are a wall clock's reading, as if in UTC.
func (s *stampReader) read(cell string) (unix int64, absolute, ok bool) {
	if unix, ok := epoch(cell); ok {
		return unix, true, true
	}
	return s.date(cell)
}

func (s *stampReader) date(cell string) (unix int64, absolute, ok bool) {
	if strings.ContainsFunc(cell, func(r rune) bool { return r >= 'a' }) {
		cell = strings.ToUpper(oddSpaces.Replace(cell))
	}
	for _, layouts := range [...][]stampLayout{s.recent, stampLayouts()} {
		for _, l := range layouts {
			if l.order != EitherOrder && s.order != EitherOrder && l.order != s.order {
				continue
			}
			if t, err := time.Parse(l.text, cell); err == nil {
				s.remember(l)
				return t.Unix(), l.offset, true
			}
		}
	}
	return 0, false, false
}

func (s *stampReader) remember(l stampLayout) {
	if len(s.recent) == 0 || s.recent[0] != l {
		s.recent = slices.Insert(slices.DeleteFunc(s.recent, func(other stampLayout) bool { return other == l }), 0, l)
		s.ordered = s.ordered || l.order != EitherOrder
	}
}

// epoch reads seconds, milli-, micro- or nanoseconds since 1970, for the years 1990 to 2100.
func epoch(cell string) (int64, bool) {
	whole, fraction, _ := strings.Cut(cell, ".")
	if len(whole) < 9 || whole[4] < '0' || strings.Trim(fraction, "0123456789") != "" {
		return 0, false
	}
	const from, to = 631_152_000, 4_102_444_800
	n, err := strconv.ParseInt(whole, 10, 64)
	for ; err == nil && n >= from; n /= 1000 {
		if n < to {
			return n, true
		}
	}
	return 0, false
}

func notATimestamp(r row) error {
	return errorAt(r.line, "write timestamps like 2024-03-01 08:00, with the same order of day and month in every row", "%.40q is not a timestamp", r.when)
}

// readTimes fills in the time of each row's point.
func readTimes(rows []row, points []point, options Options) error {
	absolute := make([]bool, len(rows))
	readAs := func(order DateOrder) (ordered bool, read int) {
		stamps := newStampReader(order)
		for ; read < len(rows); read++ {
			unix, isAbsolute, ok := stamps.read(rows[read].when)
			if !ok {
				break
			}
			points[read].unix, absolute[read] = unix, isAbsolute
		}
		return stamps.ordered, read
	}
	ordered, read := readAs(max(options.DateOrder, DayFirst))
	if options.DateOrder == EitherOrder && (ordered || read < len(rows)) {
		dayFirst, readDayFirst := slices.Clone(points), read
		_, read = readAs(MonthFirst)
		switch {
		case read < readDayFirst:
			copy(points, dayFirst)
			read = readDayFirst
		case readDayFirst == len(rows) && !slices.Equal(points, dayFirst):
			return errorAt(rows[0].line, `add date_order = "day-first" or date_order = "month-first" beside trace`,
				"day and month could be swapped in dates such as %q", rows[0].when)
		}
	}
	if read < len(rows) {
		return notATimestamp(rows[read])
	}
	if len(points) > 1 && points[0].unix > points[len(points)-1].unix {
		slices.Reverse(rows)
		slices.Reverse(points)
		slices.Reverse(absolute)
	}
	if options.Location != time.UTC {
		localize(points, absolute, options.Location)
	}
	return nil
}

// localize turns wall clock readings into moments. When clocks go back, an
// hour comes twice, and a reading that fails to advance is in the second one.
func localize(points []point, absolute []bool, loc *time.Location) {
	for i := range points {
		if absolute[i] {
			continue
		}
		reading := points[i].unix
		moment := engine.WallClock(time.Unix(reading, 0).UTC(), loc)
		points[i].unix = moment.Unix()
		if i == 0 || points[i].unix > points[i-1].unix {
			continue
		}
		if _, change := moment.ZoneBounds(); !change.IsZero() {
			if _, offset := change.Zone(); reading-int64(offset) >= change.Unix() {
				points[i].unix = reading - int64(offset)
			}
		}
	}
}
