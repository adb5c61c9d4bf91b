package keys

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios/internal/form"
	"github.com/zonesim/zonesim/scenarios/internal/model"
	"github.com/zonesim/zonesim/scenarios/internal/trace"
	"github.com/zonesim/zonesim/scenarios/internal/tree"
	"github.com/zonesim/zonesim/scenarios/internal/units"
)

var (
	signalBases = []string{"level", "steps", "ramp", "trace"}
	traceKeys   = []string{"column", "scale", "repeat", "date_order", "decimal", "combine", "gaps"}
)

// A tracedSignal is a Signal with what it takes to read and check its trace.
type tracedSignal struct {
	model.Signal
	// at is where its trace is named, and path is empty if that is written out.
	at      *tree.Node
	path    string
	options trace.Options
}

var signalKeys = []form.Key[tracedSignal]{
	form.Field("level", form.Quantity, nil, "A constant base.",
		func(s *tracedSignal, v float64) { s.Points = []model.Point{{Value: v}} }),
	form.Field("steps", points, nil, "A base of `time = value`, each held until the next.",
		func(s *tracedSignal, v []model.Point) { s.Points = v }),
	form.Field("ramp", points, nil, "A base of `time = value`, joined by lines.",
		func(s *tracedSignal, v []model.Point) { s.Points, s.Ramp = v, true }),
	form.Field("trace", traceSource, nil, "A base from a file, by a path relative to this one. Or `{ from, every, values }`.",
		func(s *tracedSignal, v tracedSignal) { s.path, s.Trace = v.path, v.Trace }),
	form.Field("times", form.Raw(timesShape), nil, "A second trace to multiply by: the count of VMs, for mean CPU.",
		func(*tracedSignal, *tree.Node) {}),
	form.Field("column", form.Text, nil, "Which of a trace's series to use, by name or position.",
		func(s *tracedSignal, v string) { s.options.Column = v }),
	form.Field("scale", form.Quantity, 1, "A factor on a trace's values.",
		func(s *tracedSignal, v float64) { s.Scale = v }),
	form.Field("repeat", form.Boolean, false, "Whether a trace starts over when it ends.",
		func(s *tracedSignal, v bool) { s.Repeat = v }),
	form.Field("date_order", form.Word("day-first", "month-first"), nil, "How to read a trace's dates such as 03/04/2024.",
		func(s *tracedSignal, v int) { s.options.DateOrder = trace.DayFirst + trace.DateOrder(v) }),
	form.Field("decimal", form.Word("point", "comma"), nil, "A trace's decimal mark.",
		func(s *tracedSignal, v int) { s.options.Decimal = ".,"[v] }),
	form.Field("combine", form.Word("sum", "count", "none"), nil, "Adds up a file's series, counts its rows in each minute, or takes all rows as one series.",
		func(s *tracedSignal, v int) { s.options.Combine = trace.SumSeries + trace.Combine(v) }),
	form.Field("gaps", form.Word("hold", "zero"), nil, "What stands for a trace's missing values. Needed for a gap longer than an hour and three intervals.",
		func(s *tracedSignal, v int) { s.options.Gaps = trace.HoldAll + trace.Gaps(v) }),
	form.Field("daily_swing", form.Share(1), 0, "How far a daily cosine lifts and lowers the base.",
		func(s *tracedSignal, v float64) { s.DailySwing = v }),
	form.Field("peak_at", timeOfDay, "14:00", "When that cosine peaks.",
		func(s *tracedSignal, v engine.Seconds) { s.PeakAt = v }),
	form.Field("weekend", form.Share(10), "100%", "A factor on Saturdays and Sundays.",
		func(s *tracedSignal, v float64) { s.Weekend = v }),
	form.Field("noise", form.Share(2), 0, "The standard deviation of Gaussian noise, as a share of the value.",
		func(s *tracedSignal, v float64) { s.Noise = v }),
	form.Field("noise_lasts", form.PositiveTime, "1h", "The time over which the noise's correlation falls to 1/e.",
		func(s *tracedSignal, v engine.Seconds) { s.NoiseLasts = v }),
	form.Field("at_most", form.Quantity, nil, "A cap on the value, noise included.",
		func(s *tracedSignal, v float64) { s.AtMost = &v }),
	form.Field("placeholder", form.Boolean, false, "Marks a demand as made up, so that no expectation passes. A new base replaces it whole.",
		func(s *tracedSignal, v bool) { s.Placeholder = v }),
}

var signalTable = form.TableOf("a signal", finishSignal, signalKeys...)

// A signalKey identifies a signal that has been read. Variants that leave it
// alone get the same *Signal, so that it is read and computed once.
type signalKey struct {
	at       *tree.Node
	location *time.Location
}

var signalKind = form.Kind[*model.Signal]{
	Shape: &form.Shape{Name: "signal", Schema: form.Quantity.Schema, Keys: signalTable.Keys,
		Bases: []form.Named[[]string]{{Name: "level"}, {Name: "steps"}, {Name: "ramp"}, {Name: "trace", Value: append([]string{"times"}, traceKeys...)}}, StandIn: "placeholder"},
	Read: func(r *form.Reader, n *tree.Node) *model.Signal {
		key := signalKey{n, docOf(r).location}
		s := docOf(r).shared.signals[key]
		if s == nil {
			if n.Table() == nil {
				n = tree.Single("level", n)
			}
			before := r.BadValues
			s = new(signalTable.Read(r, n))
			if r.BadValues == before {
				docOf(r).shared.signals[key] = s
			}
		}
		if s.Trace != nil {
			docOf(r).traced = append(docOf(r).traced, s)
		}
		return &s.Signal
	},
}

var points = form.Kind[[]model.Point]{
	Shape: &form.Shape{Name: "table", Each: form.Quantity.Shape, Replaces: true},
	Read: func(r *form.Reader, n *tree.Node) (points []model.Point) {
		if len(n.Keys()) == 0 {
			r.Expected(n, "a table of times and values", `{ "0h" = 60, "2d" = 20 }`)
		}
		taken := map[engine.Seconds]bool{}
		for _, written := range n.Keys() {
			value, before := n.Get(written), r.BadValues
			if value.Table() != nil {
				r.Fail(value, `put a time with a decimal point in quotes, as in "1.5h" = 20`, "expected a number, found a table")
				continue
			}
			at := form.TimeSpan.Read(r, value.With(written))
			if taken[at] && r.BadValues == before {
				r.Fail(value, "keep one of them", "there are two values for %s", units.FormatTime(at))
			}
			taken[at] = true
			points = append(points, model.Point{At: at, Value: form.Quantity.Read(r, value)})
		}
		slices.SortFunc(points, func(a, b model.Point) int { return cmp.Compare(a.At, b.At) })
		return points
	},
}

func finishSignal(r *form.Reader, n *tree.Node, s *tracedSignal) {
	switch bases := n.Has(signalBases...); {
	case len(bases) == 0:
		r.Fail(n, "add one of level, steps, ramp and trace, such as level = 100", "a signal needs a base")
	case len(bases) > 1:
		r.Fail(n.Get(bases[1]), "keep one of them", "a signal has one base, but this has %s", strings.Join(bases, " and "))
	case bases[0] == "trace":
		loadTrace(r, n, s)
		multiply(r, n, s)
	default:
		for _, key := range n.Has(traceKeys...) {
			r.Fail(n.Get(key), "remove it, or give the signal a trace", "%s applies only to a trace", key)
		}
		multiply(r, n, s)
	}
}
