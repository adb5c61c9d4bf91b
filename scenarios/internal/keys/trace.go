package keys

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios/internal/form"
	"github.com/zonesim/zonesim/scenarios/internal/model"
	"github.com/zonesim/zonesim/scenarios/internal/trace"
	"github.com/zonesim/zonesim/scenarios/internal/tree"
	"github.com/zonesim/zonesim/scenarios/internal/units"
)

// A writtenTrace is one that stands in the scenario itself.
type writtenTrace struct {
	from   units.Date
	every  engine.Seconds
	values []float64
}

var writtenTraceKind = form.TableOf[writtenTrace]("a trace", nil,
	form.Field("from", dateKind, form.Required("from = 2024-03-01T00:00:00Z"), "When the first value begins.",
		func(t *writtenTrace, v units.Date) { t.from = v }),
	form.Field("every", form.PositiveTime, form.Required(`every = "5m"`), "How long each value holds.",
		func(t *writtenTrace, v engine.Seconds) { t.every = v }),
	form.Field("values", form.ListOf(form.Quantity, "list of numbers", "[40, 42]"), form.Required("values = [40, 42]"), "The values.",
		func(t *writtenTrace, v []float64) { t.values = v }),
)

// traceSource gives a signal with only its path, or its trace if that is written out.
var traceSource = form.Kind[tracedSignal]{
	Shape: &form.Shape{Name: "path or trace", Schema: form.Text.Schema, Keys: writtenTraceKind.Keys, Replaces: true},
	Read: func(r *form.Reader, n *tree.Node) (s tracedSignal) {
		if n.Table() == nil {
			return tracedSignal{path: form.Text.Read(r, n)}
		}
		before, t := r.BadValues, writtenTraceKind.Read(r, n)
		switch {
		case r.BadValues > before:
		case len(t.values) == 0 || float64(t.every)*float64(len(t.values)) > float64(100*model.MaxDuration):
			r.Fail(n.Near("values"), "list at least one, over no more than 1,000 years", "these values make no trace")
		default:
			s.Trace = trace.Regular(t.from.At(docOf(r).location).Unix(), int64(t.every), t.values)
		}
		return s
	},
}

// timesShape gets its keys, which are those of a signal, from init.
var timesShape = &form.Shape{Name: "path or times", Schema: form.Text.Schema, Replaces: true}

// asSignal turns the bare path of a trace into the table that it stands for.
func asSignal(n *tree.Node) *tree.Node {
	if _, isNumber := n.Number(); n.Table() == nil && !isNumber {
		return tree.Single("trace", n)
	}
	return n
}

// traceKind is signalKind, for a key that is likelier to name a file than a level.
var traceKind = form.Kind[*model.Signal]{
	Shape: &form.Shape{Name: "path or signal", Schema: form.Text.Schema, Keys: signalTable.Keys, Replaces: true},
	Read:  func(r *form.Reader, n *tree.Node) *model.Signal { return signalKind.Read(r, asSignal(n)) },
}

// loadTrace reads the file that the signal in table n names, if it names one.
func loadTrace(r *form.Reader, n *tree.Node, s *tracedSignal) {
	s.at, s.options.Location = n.Get("trace"), docOf(r).location
	if s.at.Table() != nil {
		return
	}
	var err error
	s.Trace, err = docOf(r).shared.trace(s.at.At.Resolve(s.path), s.options)
	if bad, ok := errors.AsType[*trace.Error](err); ok {
		r.Fail(s.at, bad.Help, "%s: %v", bad.Place(s.path), bad)
	} else if err != nil {
		r.Fail(s.at, "the path is relative to the folder of the file that names it", "cannot read the trace: %v", err)
	}
}

// multiply applies the times of the signal in table n, which a mean percentage needs.
func multiply(r *form.Reader, n *tree.Node, s *tracedSignal) {
	if n.Get("times") == nil {
		if s.Trace != nil && s.Trace.Percent && n.Get("scale") == nil {
			r.Fail(s.at, `add times = "count.json", the number of VMs over time; or if that was constant, scale = that number. A VM then serves 100`,
				"the trace %s is a percentage, such as mean CPU, which is not demand", s.path)
		}
		return
	}
	var factor tracedSignal
	table := asSignal(n.Get("times"))
	if !form.ReadKeys(r, table, timesShape, timesKeys, &factor) {
		return
	}
	if table.Get("trace") == nil || len(n.Has("steps", "ramp")) > 0 {
		r.Fail(n.Get("times"), `write trace = "cpu.json" and times = "count.json"; for a constant factor, use scale`, "times multiplies a trace or a level by another trace")
		return
	}
	loadTrace(r, table, &factor)
	s.Scale *= factor.Scale
	switch {
	case factor.Trace == nil || s.at != nil && s.Trace == nil:
	case s.at == nil:
		s.at, s.Trace, s.Scale, s.Points = factor.at, factor.Trace, s.Scale*s.Points[0].Value, nil
	default:
		s.Trace = s.Trace.Times(factor.Trace)
		if s.Trace == nil {
			r.Fail(factor.at, "export both for the same period", "the two traces have no moment in common")
		}
	}
}

// timesKeys are those of a signal that say how to read a trace. They are filled by init, since a signal refers to them.
var timesKeys []form.Key[tracedSignal]

func init() {
	timesKeys = slices.DeleteFunc(slices.Clone(signalKeys), func(k form.Key[tracedSignal]) bool {
		return k.Name == "repeat" || k.Name != "trace" && !slices.Contains(traceKeys, k.Name)
	})
	timesShape.Keys = form.ShapeOf("", timesKeys).Keys
}

func checkCoverage(r *form.Reader, s *tracedSignal) {
	d := docOf(r)
	from, to := s.Trace.Unix[0], s.Trace.End
	start, end := d.Start.Unix(), d.Start.Unix()+int64(d.Duration)
	show := func(unix int64) string { return time.Unix(unix, 0).In(d.location).Format("2006-01-02 15:04") }
	within := from <= start && end <= to
	if !within && !s.Repeat {
		help := "move start into the trace, or add repeat = true"
		if from <= start && start < to {
			help = fmt.Sprintf("write duration = %q or less, or add repeat = true", units.FormatTime(engine.Seconds(to-start)))
		}
		if slices.ContainsFunc(d.sets, func(set form.Named[setDraft]) bool { return set.Value.Observed == &s.Signal }) {
			help = "this is a set's observed count, which checks only the time that it covers: for another, add --set observed=unset"
		} else if len(d.Services) == 1 && d.Services[0].Demand == &s.Signal {
			help += " to the demand, as --set demand.repeat=true does"
		}
		r.Fail(s.at, help, "the trace covers %s to %s, but the run is from %s to %s", show(from), show(to), show(start), show(end))
		return
	}
	if i := slices.IndexFunc(s.Trace.Holes, func(h trace.Stretch) bool { return !within || h.From < end && start < h.To }); i >= 0 {
		r.Fail(s.at, `move start and duration clear of that, or say what stands for the gap with gaps = "hold" or gaps = "zero"`,
			"the trace does not cover the run: it has no values from %s to %s", show(s.Trace.Holes[i].From), show(s.Trace.Holes[i].To))
	}
}
