package scenarios

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios/trace"
)

var (
	signalBases = []string{"level", "steps", "ramp", "trace"}
	traceKeys   = []string{"column", "scale", "repeat", "date_order", "decimal"}
)

// A tracedSignal is a Signal with what it takes to read and check its trace.
type tracedSignal struct {
	Signal
	path    string
	options trace.Options
	at      *node
}

var signalTable = tableOf("a signal", finishSignal,
	field("level", quantity, nil, "A constant base.",
		func(s *tracedSignal, v float64) { s.Points = []Point{{0, v}} }),
	field("steps", points, nil, "A base of `time = value`, each held until the next.",
		func(s *tracedSignal, v []Point) { s.Points = v }),
	field("ramp", points, nil, "A base of `time = value`, joined by lines.",
		func(s *tracedSignal, v []Point) { s.Points, s.Ramp = v, true }),
	field("trace", text, nil, "A base from a CSV file or the JSON of `az monitor metrics list`, by a path relative to the scenario.",
		func(s *tracedSignal, v string) { s.path = v }),
	field("column", text, nil, "Which of a trace's series to use, by name or position. Needed where there are several.",
		func(s *tracedSignal, v string) { s.options.Column = v }),
	field("scale", quantity, 1, "A factor on a trace's values.",
		func(s *tracedSignal, v float64) { s.Scale = v }),
	field("repeat", boolean, false, "Whether a trace starts over when it ends.",
		func(s *tracedSignal, v bool) { s.Repeat = v }),
	field("date_order", word("day-first", "month-first"), nil, "How to read a trace's dates such as 03/04/2024. Needed where both ways fit.",
		func(s *tracedSignal, v int) { s.options.DateOrder = trace.DayFirst + trace.DateOrder(v) }),
	field("decimal", word("point", "comma"), nil, "A trace's decimal mark. Needed where numbers such as 1,234 fit both.",
		func(s *tracedSignal, v int) { s.options.Decimal = ".,"[v] }),
	field("daily_swing", share(1), 0, "How far a daily cosine lifts and lowers the base.",
		func(s *tracedSignal, v float64) { s.DailySwing = v }),
	field("peak_at", timeOfDay, "14:00", "When that cosine peaks.",
		func(s *tracedSignal, v engine.Seconds) { s.PeakAt = v }),
	field("weekend", share(10), "100%", "A factor on Saturdays and Sundays.",
		func(s *tracedSignal, v float64) { s.Weekend = v }),
	field("noise", share(2), 0, "The standard deviation of Gaussian noise, as a share of the value.",
		func(s *tracedSignal, v float64) { s.Noise = v }),
	field("noise_lasts", positiveTime, "1h", "The time over which the noise's correlation falls to 1/e.",
		func(s *tracedSignal, v engine.Seconds) { s.NoiseLasts = v }),
)

// A signalKey identifies a signal that has been read. Variants that leave it
// alone get the same *Signal, so that it is read and computed once.
type signalKey struct {
	at       *node
	location *time.Location
}

var signalKind = kind[*Signal]{
	&shape{name: "signal", schema: quantity.schema, keys: signalTable.keys, signal: true},
	func(r *reader, n *node) *Signal {
		key := signalKey{n, r.doc.location}
		s := r.signals[key]
		if s == nil {
			if n.table() == nil {
				n = single("level", n)
			}
			before := r.badValues
			if s = new(signalTable.read(r, n)); r.badValues == before {
				r.signals[key] = s
			}
		}
		if s.Trace != nil {
			r.doc.traced = append(r.doc.traced, s)
		}
		return &s.Signal
	},
}

var points = kind[[]Point]{
	&shape{name: "table", each: quantity.shape, replaces: true},
	func(r *reader, n *node) (points []Point) {
		if len(n.keys()) == 0 {
			r.expected(n, "a table of times and values", `{ "0h" = 60, "2d" = 20 }`)
		}
		taken := map[engine.Seconds]bool{}
		for _, written := range n.keys() {
			value, before := n.get(written), r.badValues
			if value.table() != nil {
				r.fail(value, `put a time with a decimal point in quotes, as in "1.5h" = 20`, "expected a number, found a table")
				continue
			}
			at := timeSpan.read(r, &node{written, value.at})
			if taken[at] && r.badValues == before {
				r.fail(value, "keep one of them", "there are two values for %s", FormatTime(at))
			}
			taken[at] = true
			points = append(points, Point{at, quantity.read(r, value)})
		}
		slices.SortFunc(points, func(a, b Point) int { return cmp.Compare(a.At, b.At) })
		return points
	},
}

func finishSignal(r *reader, n *node, s *tracedSignal) {
	switch bases := n.has(signalBases...); {
	case len(bases) == 0:
		r.fail(n, "add one of level, steps, ramp and trace, such as level = 100", "a signal needs a base")
	case len(bases) > 1:
		r.fail(n.get(bases[1]), "keep one of them", "a signal has one base, but this has %s", strings.Join(bases, " and "))
	case bases[0] == "trace":
		s.at, s.options.Location = n.get("trace"), r.doc.location
		r.loadTrace(s)
	default:
		for _, key := range n.has(traceKeys...) {
			r.fail(n.get(key), "remove it, or give the signal a trace", "%s applies only to a trace", key)
		}
	}
}

func (r *reader) loadTrace(s *tracedSignal) {
	var err error
	s.Trace, err = r.trace(s.path, s.options)
	if bad, ok := errors.AsType[*trace.Error](err); ok {
		r.fail(s.at, bad.Help, "%s: %v", bad.Place(s.path), bad)
	} else if err != nil {
		r.fail(s.at, "the path is relative to the scenario's own folder", "cannot read the trace: %v", err)
	}
}

func (r *reader) checkCoverage(s *tracedSignal) {
	d := r.doc
	from, to := s.Trace.Unix[0], s.Trace.End()
	start, end := d.Start.Unix(), d.Start.Unix()+int64(d.Duration)
	if s.Repeat || from <= start && end <= to {
		return
	}
	help := "move start into the trace, or add repeat = true"
	if from <= start && start < to {
		help = fmt.Sprintf("write duration = %q or less, or add repeat = true", FormatTime(engine.Seconds(to-start)))
	}
	show := func(unix int64) string { return time.Unix(unix, 0).In(d.location).Format("2006-01-02 15:04") }
	r.fail(s.at, help, "the trace covers %s to %s, but the run is from %s to %s", show(from), show(to), show(start), show(end))
}
