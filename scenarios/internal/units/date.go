package units

import (
	"strings"
	"time"

	"github.com/zonesim/zonesim/engine"
)

// A Date is a moment, or a reading of a wall clock whose zone is not yet known.
type Date struct {
	time.Time
	Floating bool
}

// ParseDate reads one, with or without a time of day and an offset.
func ParseDate(text string) (d Date, ok bool) {
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly} {
		if t, err := time.Parse(layout, strings.Replace(text, " ", "T", 1)); err == nil {
			return Date{t, layout != time.RFC3339}, true
		}
	}
	return d, false
}

// At returns the moment that d is in a zone.
func (d Date) At(zone *time.Location) time.Time {
	if d.Floating {
		return engine.WallClock(d.Time, zone)
	}
	return d.In(zone)
}
