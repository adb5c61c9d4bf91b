package phrase

import (
	"math"
	"strings"
	"time"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios/drills"
	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim/study"
)

// Hours writes a length of time to about two digits, in the unit that suits it.
func Hours(hours float64) string {
	switch seconds := hours * 3600; {
	case seconds < 1e-3:
		return "none"
	case seconds < 59.5:
		return Fixed(math.Ceil(seconds), 0) + " s"
	case hours < 0.99:
		return Fixed(seconds/60, 0) + " min"
	case hours <= 100:
		return twoDigits(hours) + " h"
	}
	return twoDigits(hours/24) + " days"
}

func twoDigits(v float64) string {
	return trimZeros(Style{Decimals: decimalsFor(v / 10)}.notRoundedAway(v))
}

// Rough writes a share in whole percent, or with the digits that keep it from 0 and 100.
func Rough(share float64) string {
	if share > 0.995 && share < 1 {
		return "over 99%"
	}
	return Style{Unit: metric.Share}.Value(share)
}

// Short words a shortfall: how much of the demand goes unserved at its worst, and how long it lasts.
func Short(depth, hours float64) string { return Rough(depth) + " short for " + Hours(hours) }

// Period names a length of time after an amount, as in "a week" or "in 3 days".
func Period(t engine.Seconds) string {
	if name, named := periods[t]; named {
		return name
	}
	return "in " + Length(t)
}

var periods = map[engine.Seconds]string{engine.Hour: "an hour", engine.Day: "a day", engine.Week: "a week", 30 * engine.Day: "a month", engine.Year: "a year"}

// Length words the duration of a run.
func Length(t engine.Seconds) string {
	switch name, named := periods[t]; {
	case named:
		return name
	case t%engine.Day == 0:
		return Count(int(t/engine.Day), "day")
	}
	return Hours(t.Hours())
}

// Often words a mean number of times a year.
func Often(perYear float64) string {
	switch {
	case perYear >= 1.5:
		return twoDigits(perYear) + " times a year"
	case perYear >= 0.67:
		return "once a year"
	}
	return "once in " + twoDigits(1/perYear) + " years"
}

// Price words what a variant costs in a run of s, with its period.
func Price(s *study.Scenario, amount float64) string {
	if s.PriceMetric() == metric.Cost {
		return Number(amount) + " " + Period(s.Duration)
	}
	return Number(amount) + " VM hours " + Period(s.Duration)
}

// PriceLabel heads a column or an axis of such amounts.
func PriceLabel(s *study.Scenario) string {
	return metric.Table[s.PriceMetric()].Label + " " + Period(s.Duration)
}

// AboutTheSame is the share by which two amounts may differ and be called so.
const AboutTheSame = 0.001

// More words by what share one amount exceeds another, or falls below it.
func More(share float64) string {
	switch {
	case share == 0:
		return "the same"
	case math.Abs(share) < AboutTheSame:
		return "about the same"
	case share < 0:
		return twoDigits(-100*share) + "% less"
	}
	return twoDigits(100*share) + "% more"
}

// Severity writes that of a drill as a table shows it.
func Severity(d *study.Drill, severity float64) string {
	switch drills.Unit(d.Unit) {
	case drills.VMs:
		return Count(int(severity), "VM")
	case drills.Share:
		return Percent(severity)
	default:
		if severity < 1 {
			return Hours(severity)
		}
		return Number(severity) + " h"
	}
}

// Trouble words a drill at a severity, as in "a zone is sold out for 3 h".
func Trouble(d *study.Drill, severity float64) string {
	if drills.Unit(d.Unit) == drills.Share && severity == 1 {
		return troubleOf(d, "a whole zone")
	}
	return troubleOf(d, amountOf(d, severity))
}

// TroublePast words a drill that is just harsher than a limit.
func TroublePast(d *study.Drill, limit float64) string {
	if drills.Unit(d.Unit) == drills.VMs {
		return Trouble(d, limit-1)
	}
	return troubleOf(d, "over "+amountOf(d, limit))
}

func amountOf(d *study.Drill, severity float64) string {
	if drills.Unit(d.Unit) == drills.Share {
		return Severity(d, severity) + " of a zone"
	}
	return Severity(d, severity)
}

func troubleOf(d *study.Drill, amount string) string {
	if known := drills.Named(d.Name); known != nil {
		return strings.Replace(known.Trouble, "%s", amount, 1)
	}
	return d.Name + " is at " + amount
}

// Drill names one in a table or a title.
func Drill(d *study.Drill) string {
	if known := drills.Named(d.Name); known != nil {
		return known.Label
	}
	return d.Name
}

// Withstood words the harshest severity of a drill that a design withstands.
func Withstood(d *study.Drill, design string) string {
	switch limit := d.Limits[design]; {
	case limit == nil && d.Mildest == d.Harshest:
		return "not " + Severity(d, d.Mildest)
	case limit == nil:
		return "not even " + Severity(d, d.Mildest)
	case drills.Unit(d.Unit) == drills.VMs:
		return "down to " + Severity(d, *limit)
	case *limit == d.Harshest:
		return "all " + Severity(d, *limit)
	default:
		return "up to " + Severity(d, *limit)
	}
}

// Date writes one of those in results, on the scenario's clock. Unless it is real, only the weekday and the time mean anything.
func Date(written string, isReal bool) string {
	date, err := time.Parse(time.RFC3339, written)
	if err != nil {
		return written
	} else if isReal {
		return date.Format("Monday 2 January, 15:04")
	}
	return date.Format("Monday at 15:04")
}
