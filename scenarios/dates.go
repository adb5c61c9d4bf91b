package scenarios

import (
	_ "embed"
	"strings"
	"time"
	_ "time/tzdata" // so that time zones work on machines without a database

	"github.com/zonesim/zonesim/engine"
)

// The TOML library marks what was written without an offset by these zones.
const (
	localDateTime = "datetime-local"
	localDate     = "date-local"
	localTime     = "time-local"
)

func labelTime(t time.Time) string {
	switch t.Location().String() {
	case localTime:
		return t.Format(time.TimeOnly)
	case localDate:
		return t.Format(time.DateOnly)
	case localDateTime:
		return t.Format("2006-01-02T15:04:05")
	}
	return t.Format(time.RFC3339)
}

// A date is a moment, or a reading of a wall clock whose zone is not yet known.
type date struct {
	time.Time
	floating bool
}

func (d date) in(loc *time.Location) time.Time {
	if d.floating {
		return engine.WallClock(d.Time, loc)
	}
	return d.In(loc)
}

func parseDate(n *node) (d date, ok bool) {
	written := strings.Replace(n.label(), " ", "T", 1)
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly} {
		if t, err := time.Parse(layout, written); err == nil {
			return date{t, layout != time.RFC3339}, true
		}
	}
	return d, false
}

var dateKind = leaf("date", object{"type": "string"}, func(r *reader, n *node) date {
	d, ok := parseDate(n)
	if !ok {
		r.expected(n, "a date", "2024-03-01 or 2024-03-01T08:00:00")
	}
	return d
})

var timeOfDay = leaf("time of day", object{"type": "string", "pattern": `^[0-9]{1,2}:[0-9]{2}`}, func(r *reader, n *node) engine.Seconds {
	for _, layout := range []string{"15:04", time.TimeOnly} {
		if t, err := time.Parse(layout, n.label()); err == nil {
			return engine.Seconds(t.Hour()*3600 + t.Minute()*60 + t.Second())
		}
	}
	r.expected(n, "a time of day from 00:00 to 23:59", `"08:00" or "18:30"`)
	return 0
})

//go:embed windows_zones.txt
var windowsZones string

var timeZone = leaf("time zone", object{"type": "string"}, func(r *reader, n *node) *time.Location {
	name := strings.TrimSpace(n.label())
	if known := r.locations[name]; known != nil {
		return known
	}
	iana := name
	for line := range strings.Lines(windowsZones) {
		if windows, equivalent, _ := strings.Cut(strings.TrimSpace(line), "="); strings.EqualFold(windows, name) {
			iana = equivalent
		}
	}
	loc, err := time.LoadLocation(iana)
	// "Local" would tie the result to the machine.
	if err != nil || name == "" || name == "Local" {
		r.expected(n, "an IANA or Windows time zone", `"Europe/Berlin" or "Pacific Standard Time"`)
		return time.UTC
	}
	r.locations[name] = loc
	return loc
})

var weekday = leaf("day", object{"type": "string"}, func(r *reader, n *node) time.Weekday {
	name := fold(n.label())
	for day := time.Sunday; day <= time.Saturday; day++ {
		if len(name) >= 3 && strings.HasPrefix(fold(day.String()), name) {
			return day
		}
	}
	r.expected(n, "a day of the week", `"Mon" or "Monday"`)
	return 0
})
