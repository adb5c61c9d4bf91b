package keys

import (
	"strings"
	"time"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios/internal/form"
	"github.com/zonesim/zonesim/scenarios/internal/spelling"
	"github.com/zonesim/zonesim/scenarios/internal/tree"
	"github.com/zonesim/zonesim/scenarios/internal/units"
)

var dateKind = form.Leaf("date", form.Object{"type": "string"}, func(r *form.Reader, n *tree.Node) units.Date {
	d, ok := units.ParseDate(n.Label())
	if !ok {
		r.Expected(n, "a date", "2024-03-01 or 2024-03-01T08:00:00")
	}
	return d
})

var timeOfDay = form.Leaf("time of day", form.Object{"type": "string", "pattern": `^[0-9]{1,2}:[0-9]{2}`}, func(r *form.Reader, n *tree.Node) engine.Seconds {
	for _, layout := range []string{"15:04", time.TimeOnly} {
		if t, err := time.Parse(layout, n.Label()); err == nil {
			return engine.Seconds(t.Hour()*3600 + t.Minute()*60 + t.Second())
		}
	}
	r.Expected(n, "a time of day from 00:00 to 23:59", `"08:00" or "18:30"`)
	return 0
})

var timeZone = form.Leaf("time zone", form.Object{"type": "string"}, func(r *form.Reader, n *tree.Node) *time.Location {
	name, known := strings.TrimSpace(n.Label()), docOf(r).shared.locations
	if known[name] == nil {
		known[name] = units.LoadZone(name)
	}
	if known[name] == nil {
		r.Expected(n, "an IANA or Windows time zone", `"Europe/Berlin" or "Pacific Standard Time"`)
		return time.UTC
	}
	return known[name]
})

var weekday = form.Leaf("day", form.Object{"type": "string"}, func(r *form.Reader, n *tree.Node) time.Weekday {
	name := spelling.Fold(n.Label())
	for day := time.Sunday; day <= time.Saturday; day++ {
		if len(name) >= 3 && strings.HasPrefix(spelling.Fold(day.String()), name) {
			return day
		}
	}
	r.Expected(n, "a day of the week", `"Mon" or "Monday"`)
	return 0
})
