package units

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strings"

	"github.com/zonesim/zonesim/engine"
)

var (
	timePart = regexp.MustCompile(`^\s*([0-9]+\.?[0-9]*|\.[0-9]+)\s*([a-z]+)\s*`)
	isoTime  = regexp.MustCompile(`^p((?:[0-9.]+[wd])*)(?:t((?:[0-9.]+[hms])+))?$`)

	timeUnits = map[string]engine.Seconds{
		"s": 1, "sec": 1, "second": 1,
		"m": engine.Minute, "min": engine.Minute, "minute": engine.Minute,
		"h": engine.Hour, "hr": engine.Hour, "hour": engine.Hour,
		"d": engine.Day, "day": engine.Day,
		"w": engine.Week, "week": engine.Week,
		"y": engine.Year, "year": engine.Year,
	}

	errNotTime = errors.New("is not a time")
	// ErrNoUnit is the error for a bare number other than 0.
	ErrNoUnit    = errors.New("needs a unit")
	errSubSecond = errors.New("is less than a second, and the clock counts whole seconds")
	errTooLong   = errors.New("is more than the limit of 10,000 years")
)

// ParseTime reads a time such as "90s", "3d 9h" or "PT10M".
func ParseTime(text string) (engine.Seconds, error) {
	text = strings.ToLower(strings.TrimSpace(text))
	if v, ok := ParseNumber(text); ok && v == 0 {
		return 0, nil
	} else if ok && v > 0 {
		return 0, ErrNoUnit
	}
	if iso := isoTime.FindStringSubmatch(text); iso != nil {
		text = iso[1] + iso[2]
	}
	total := 0.0
	for more := true; more; more = text != "" {
		part := timePart.FindStringSubmatch(text)
		if part == nil {
			return 0, errNotTime
		}
		if part[2] == "ms" {
			return 0, errSubSecond
		}
		unit := max(timeUnits[part[2]], timeUnits[strings.TrimSuffix(part[2], "s")])
		count, ok := ParseNumber(part[1])
		if unit == 0 || !ok {
			return 0, errNotTime
		}
		total += count * float64(unit)
		text = text[len(part[0]):]
	}
	switch {
	case total > 0 && total < 1:
		return 0, errSubSecond
	case total > float64(10_000*engine.Year):
		return 0, errTooLong
	}
	return engine.Seconds(math.Round(total)), nil
}

// FormatTime writes a time as a scenario would, such as "3d 9h".
func FormatTime(t engine.Seconds) string {
	var parts []string
	for _, unit := range []string{"d", "h", "m", "s"} {
		if count := t / timeUnits[unit]; count > 0 {
			parts = append(parts, fmt.Sprint(count, unit))
			t %= timeUnits[unit]
		}
	}
	if parts == nil {
		return "0s"
	}
	return strings.Join(parts, " ")
}
