package scenarios

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strings"

	"github.com/zonesim/zonesim/engine"
)

const year = 365 * engine.Day

var (
	timePart = regexp.MustCompile(`^\s*([0-9]+\.?[0-9]*|\.[0-9]+)\s*([a-z]+)\s*`)
	isoTime  = regexp.MustCompile(`^p((?:[0-9.]+[wd])*)(?:t((?:[0-9.]+[hms])+))?$`)

	timeUnits = map[string]engine.Seconds{
		"s": 1, "sec": 1, "second": 1,
		"m": engine.Minute, "min": engine.Minute, "minute": engine.Minute,
		"h": engine.Hour, "hr": engine.Hour, "hour": engine.Hour,
		"d": engine.Day, "day": engine.Day,
		"w": engine.Week, "week": engine.Week,
		"y": year, "year": year,
	}

	errNotTime   = errors.New("is not a time")
	errNoUnit    = errors.New("needs a unit")
	errSubSecond = errors.New("is less than a second, and the clock counts whole seconds")
	errTooLong   = errors.New("is more than the limit of 10,000 years")
)

// ParseTime reads a time such as "90s", "3d 9h" or "PT10M".
func ParseTime(text string) (engine.Seconds, error) {
	text = strings.ToLower(strings.TrimSpace(text))
	if v, ok := parseNumber(text); ok && v == 0 {
		return 0, nil
	} else if ok && v > 0 {
		return 0, errNoUnit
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
		count, ok := parseNumber(part[1])
		if unit == 0 || !ok {
			return 0, errNotTime
		}
		total += count * float64(unit)
		text = text[len(part[0]):]
	}
	switch {
	case total > 0 && total < 1:
		return 0, errSubSecond
	case total > float64(10_000*year):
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

var timeSchema = object{"anyOf": []object{{"type": "string", "pattern": `^\s*([0-9.]|[Pp])`}, {"const": 0}}}

var timeSpan = leaf("time", timeSchema, func(r *reader, n *node) engine.Seconds {
	t, err := ParseTime(n.label())
	switch {
	case errors.Is(err, errNoUnit):
		r.fail(n, fmt.Sprintf(`write "%[1]ss", "%[1]sm", "%[1]sh" or "%[1]sd"`, n.label()), "the time %s %v", n.label(), err)
	case err != nil:
		r.fail(n, `write a time since the start or a length of time, such as "90s", "10m", "1.5h" or "3d 9h"`, "%s %v", describe(n), err)
	}
	return t
})

var positiveTime = leaf("time", timeSchema, func(r *reader, n *node) engine.Seconds {
	before := r.badValues
	t := timeSpan.read(r, n)
	if t == 0 && r.badValues == before {
		r.expected(n, "a time above 0", `"10m"`)
	}
	return max(t, 1)
})

var drawnTime = tableOf("a random time", finishDrawnTime,
	field("between", listOf(timeSpan, "list of two times", `["1d", "6d"]`), nil, "The ends of a uniform time.",
		func(t *RandomTime, ends []engine.Seconds) {
			if t.Law = Uniform; len(ends) == 2 {
				t.A, t.B = ends[0], ends[1]
			}
		}),
	field("mean", positiveTime, nil, "The mean of an exponential time.",
		func(t *RandomTime, v engine.Seconds) { t.Law, t.A = Exponential, v }),
	field("median", positiveTime, nil, "The median of a log-normal time.",
		func(t *RandomTime, v engine.Seconds) { t.Law, t.A = LogNormal, v }),
	field("p95", positiveTime, nil, "The 95th percentile of a log-normal time.",
		func(t *RandomTime, v engine.Seconds) { t.B = v }),
)

func finishDrawnTime(r *reader, n *node, t *RandomTime) {
	switch keys := strings.Join(n.has("between", "mean", "median", "p95"), " "); {
	case keys != "between" && keys != "mean" && keys != "median p95":
		r.fail(n, `write { between = ["1h", "2h"] }, { mean = "1h" } or { median = "1h", p95 = "4h" }`,
			"a random time needs between, mean, or both median and p95")
	case t.Law == Uniform && (len(n.get("between").list()) != 2 || t.B < t.A):
		r.fail(n.get("between"), `for example, between = ["1d", "6d"]`, "between needs two times, the earlier first")
	case t.Law == LogNormal && t.B < t.A:
		r.fail(n.get("p95"), "raise p95 to the median or above", "p95 is below the median")
	case t.A == t.B:
		t.Law = Constant
	}
}

var randomTime = kind[RandomTime]{
	&shape{name: "random time", schema: timeSchema, keys: drawnTime.keys, replaces: true},
	func(r *reader, n *node) RandomTime {
		if n.table() != nil {
			return drawnTime.read(r, n)
		}
		return RandomTime{A: timeSpan.read(r, n)}
	},
}
