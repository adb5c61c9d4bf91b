package keys

import (
	"strings"
	"time"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios/internal/form"
	"github.com/zonesim/zonesim/scenarios/internal/model"
	"github.com/zonesim/zonesim/scenarios/internal/tree"
	"github.com/zonesim/zonesim/scenarios/internal/units"
)

// momentShape is that of an at, which can be read only once the start is known.
var momentShape = &form.Shape{Name: "random time or date", Schema: form.TimeSchema, Keys: drawnTime.Keys, Replaces: true}

// readTrigger reads the at and after of an event's or a failure's table.
func readTrigger(r *form.Reader, n *tree.Node) model.Trigger {
	t := model.Trigger{After: model.NoFailure}
	after := n.Get("after")
	if after != nil {
		t.After = lookUp(r, after, docOf(r).failures, "failure")
	}
	if t.After != model.NoFailure && isPerVM(docOf(r).failures[t.After].Value.Kind) {
		r.Fail(after, "name an outage, a stockout or a bad image", "a vm-failure has no start to wait for")
	}
	if at := n.Get("at"); at != nil {
		t.At = randomTime.Read(r, withoutDates(r, at, after != nil))
	}
	return t
}

// startShape is that of a failure's at, which may also be "any".
var startShape = &form.Shape{
	Name: `random time, date or "any"`, Schema: form.Object{"anyOf": []form.Object{form.TimeSchema, {"const": "any"}}}, Keys: drawnTime.Keys, Replaces: true,
}

// readStart is readTrigger for a failure that lasts some time.
func readStart(r *form.Reader, n *tree.Node, lasts model.RandomTime) model.Trigger {
	at := n.Get("at")
	if at == nil || !at.Is("any") {
		return readTrigger(r, n)
	}
	latest := docOf(r).Duration - lasts.A
	switch {
	case n.Get("after") != nil:
		r.Fail(at, `write a length of time such as "10m", or remove after`, `with after, at is a delay and cannot be "any"`)
	case lasts.Law != model.Constant || latest < 0:
		r.Fail(at, `give lasts one time, or write the start as { between = ["1d", "6d"] }`, `at = "any" needs a fixed lasts that fits in the run`)
	case latest > 0:
		return model.Trigger{After: model.NoFailure, At: model.RandomTime{Law: model.Uniform, B: latest}}
	}
	return model.Trigger{After: model.NoFailure}
}

// withoutDates turns a date, or the two of between, into times since the start.
func withoutDates(r *form.Reader, at *tree.Node, isDelay bool) *tree.Node {
	if ends := at.Get("between").List(); ends != nil {
		var times []*tree.Node
		for _, end := range ends {
			times = append(times, withoutDates(r, end, isDelay))
		}
		changed := at.Table().Clone()
		changed.Set("between", at.Get("between").With(times))
		return at.With(changed)
	}
	d, isDate := units.ParseDate(at.Label())
	if !isDate {
		return at
	}
	start := docOf(r).Start
	since := engine.Seconds(d.At(docOf(r).location).Unix() - start.Unix())
	switch {
	case isDelay:
		r.Fail(at, `write a length of time such as "10m", or remove after`, "with after, at is a delay and cannot be a date")
	case since < 0:
		r.Fail(at, "set start at the top of the file to this date or an earlier one", "this date is before the run starts, on %s", start.Format(time.DateTime))
	}
	return at.With(units.FormatTime(since))
}

// isPerVM also takes the empty kind of a failure that could not be read.
func isPerVM(kind model.FailureKind) bool { return kind != "" && kind.Traits().PerVM }

var drawnTime = form.TableOf("a random time", finishDrawnTime,
	form.Field("between", form.ListOf(form.TimeSpan, "list of two times", `["1d", "6d"]`), nil, "The ends of a uniform time.",
		func(t *model.RandomTime, ends []engine.Seconds) {
			t.Law = model.Uniform
			if len(ends) == 2 {
				t.A, t.B = ends[0], ends[1]
			}
		}),
	form.Field("mean", form.PositiveTime, nil, "The mean of an exponential time.",
		func(t *model.RandomTime, v engine.Seconds) { t.Law, t.A = model.Exponential, v }),
	form.Field("median", form.PositiveTime, nil, "The median of a log-normal time.",
		func(t *model.RandomTime, v engine.Seconds) { t.Law, t.A = model.LogNormal, v }),
	form.Field("p95", form.PositiveTime, nil, "The 95th percentile of a log-normal time.",
		func(t *model.RandomTime, v engine.Seconds) { t.B = v }),
)

func finishDrawnTime(r *form.Reader, n *tree.Node, t *model.RandomTime) {
	switch keys := strings.Join(n.Has("between", "mean", "median", "p95"), " "); {
	case keys != "between" && keys != "mean" && keys != "median p95":
		r.Fail(n, `write { between = ["1h", "2h"] }, { mean = "1h" } or { median = "1h", p95 = "4h" }`,
			"a random time needs between, mean, or both median and p95")
	case t.Law == model.Uniform && (len(n.Get("between").List()) != 2 || t.B < t.A):
		r.Fail(n.Get("between"), `for example, between = ["1d", "6d"]`, "between needs two times, the earlier first")
	case t.Law == model.LogNormal && t.B < t.A:
		r.Fail(n.Get("p95"), "raise p95 to the median or above", "p95 is below the median")
	case t.A == t.B:
		t.Law = model.Constant
	}
}

var randomTime = form.Kind[model.RandomTime]{
	Shape: &form.Shape{Name: "random time", Schema: form.TimeSchema, Keys: drawnTime.Keys, Replaces: true},
	Read: func(r *form.Reader, n *tree.Node) model.RandomTime {
		if n.Table() != nil {
			return drawnTime.Read(r, n)
		}
		return model.RandomTime{A: form.TimeSpan.Read(r, n)}
	},
}
