package scenarios

import (
	"time"

	"github.com/zonesim/zonesim/engine"
)

// momentShape is that of an at, which can be read only once the start is known.
var momentShape = &shape{name: "random time or date", schema: timeSchema, keys: drawnTime.keys, replaces: true}

// readTrigger reads the at and after of an event's or a failure's table.
func (r *reader) readTrigger(n *node) Trigger {
	t := Trigger{After: NoFailure}
	after := n.get("after")
	if after != nil {
		t.After = lookUp(r, after, r.doc.failures, "failure")
	}
	if t.After != NoFailure && r.doc.failures[t.After].value.Kind == VMFailure {
		r.fail(after, "name an outage, a stockout or a bad image", "a vm-failure has no start to wait for")
	}
	if at := n.get("at"); at != nil {
		t.At = randomTime.read(r, r.withoutDates(at, after != nil))
	}
	return t
}

// withoutDates turns a date, or the two of between, into times since the start.
func (r *reader) withoutDates(at *node, isDelay bool) *node {
	if ends := at.get("between").list(); ends != nil {
		var times []*node
		for _, end := range ends {
			times = append(times, r.withoutDates(end, isDelay))
		}
		changed := at.table().clone()
		changed.set("between", &node{times, at.get("between").at})
		return &node{changed, at.at}
	}
	d, isDate := parseDate(at)
	if !isDate {
		return at
	}
	start := r.doc.Start
	since := engine.Seconds(d.in(r.doc.location).Unix() - start.Unix())
	switch {
	case isDelay:
		r.fail(at, `write a length of time such as "10m", or remove after`, "with after, at is a delay and cannot be a date")
	case since < 0:
		r.fail(at, "set start at the top of the file to this date or an earlier one", "this date is before the run starts, on %s", start.Format(time.DateTime))
	}
	return &node{FormatTime(since), at.at}
}
