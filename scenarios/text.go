package scenarios

import (
	"regexp"
	"strings"
	"time"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios/internal/units"
)

var logClock = regexp.MustCompile(`^(\d+)d (\d\d?):(\d\d)(?::(\d\d))?$`)

// TimeIn reads a time in a run of v: since its start, as a scenario or a log writes that, or as a date on its clock.
func TimeIn(v *Variant, text string) (at engine.Seconds, understood bool) {
	text = strings.TrimSpace(text)
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly} {
		if date, err := time.ParseInLocation(layout, strings.Replace(text, " ", "T", 1), v.Start.Location()); err == nil {
			return engine.Seconds(date.Unix() - v.Start.Unix()), true
		}
	}
	at, err := units.ParseTime(logClock.ReplaceAllString(text, "${1}d${2}h${3}m0${4}s"))
	return at, err == nil
}
