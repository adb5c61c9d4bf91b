package scenarios

import (
	"slices"
	"strings"

	"github.com/zonesim/zonesim/engine"
)

// An eventDraft is an event before its names are resolved.
type eventDraft struct {
	Event
	verbs  []string
	update *node
}

var eventKind = tableOf("an event", finishEvent,
	field("name", text, nil, "A name, for overrides and logs.",
		func(e *eventDraft, v string) { e.Name = v }),
	field("at", raw(momentShape), nil, "When it happens; with `after`, the delay. Required without `after`.",
		func(*eventDraft, *node) {}),
	field("after", raw(text.shape), nil, "A failure, each start of which sets the event off.",
		func(*eventDraft, *node) {}),
	field("every", positiveTime, nil, "How often it repeats.",
		func(e *eventDraft, v engine.Seconds) { e.Every = v }),
	field("scale_set", raw(text.shape), nil, "The set that it acts on. Needed with several.",
		func(*eventDraft, *node) {}),
	field("zone", zoneName, nil, "Narrows a verb that picks VMs to one zone. Required for `attach`.",
		func(e *eventDraft, v int) { e.Zone = v }),
	field("pick", word("oldest", "random"), "oldest", "Which VMs such a verb takes.",
		func(e *eventDraft, v int) { e.AtRandom = v == 1 }),
	verb(ScaleTo, instanceCount, "Sets the target."),
	verb(ScaleBy, whole(-MaxInstances, MaxInstances), "Adds to the target, or takes from it."),
	verb(Delete, instanceCount, "Removes VMs, and lowers the target."),
	verb(Stop, instanceCount, "Stops active VMs. They keep their hardware and cost."),
	verb(Deallocate, instanceCount, "Deallocates active VMs. They give up their hardware, but not their quota."),
	verb(Start, instanceCount, "Boots stopped and deallocated VMs. Deallocated ones need room."),
	verb(Fail, instanceCount, "Makes ready VMs unhealthy."),
	verb(Protect, instanceCount, "Shields VMs from scale-in, repairs and moves."),
	verb(Unprotect, instanceCount, "Takes that protection away."),
	verb(Attach, instanceCount, "Adds existing, ready VMs in `zone`, and raises the target."),
	field(string(Update), raw(updateShape), nil, "Changes the set's keys from then on. Existing VMs stay.",
		func(e *eventDraft, v *node) { e.update, e.verbs = v, append(e.verbs, string(Update)) }),
	field(string(Upgrade), positiveTime, nil, "An operation that runs for this long, which keeps the balancer away.",
		func(e *eventDraft, v engine.Seconds) { e.N, e.verbs = int(v), append(e.verbs, string(Upgrade)) }),
	field(string(DeleteSet), boolean, nil, "Removes the set for good.",
		func(e *eventDraft, v bool) {
			if v {
				e.verbs = append(e.verbs, string(DeleteSet))
			}
		}),
)

var updateShape = &shape{name: "table of scale set keys", overrides: true}

func verb(v Verb, number kind[int], doc string) key[eventDraft] {
	return field(string(v), number, nil, doc, func(e *eventDraft, n int) { e.N, e.verbs = n, append(e.verbs, string(v)) })
}

func finishEvent(r *reader, n *node, e *eventDraft) {
	if len(n.has("at", "after")) == 0 {
		r.fail(n, `add the time since the start, such as at = "2h"`, "an event needs at or after")
	}
	switch len(e.verbs) {
	case 0:
		r.fail(n, "add one verb, such as scale_to = 100, delete = 2 or update = { ... }", "this event does nothing")
		return
	case 1:
		e.Verb = Verb(e.verbs[0])
	default:
		r.fail(n.get(e.verbs[1]), "give each its own [[event]]", "an event has one verb, but this has %s", strings.Join(e.verbs, " and "))
		return
	}
	wholeSet := slices.Contains([]Verb{ScaleTo, ScaleBy, Update, Upgrade, DeleteSet}, e.Verb)
	switch zone := n.get("zone"); {
	case zone == nil && e.Verb == Attach:
		r.fail(n.get(string(Attach)), `add the zone that the VMs stand in, such as zone = "1"`, "attach needs a zone")
	case zone == nil:
		e.Zone = engine.NoZone
	case wholeSet:
		r.fail(zone, "remove zone: the set's policy chooses the zones", "%s acts on the whole set", e.Verb)
	}
	if e.AtRandom && (wholeSet || e.Verb == Attach) {
		r.fail(n.get("pick"), "remove pick", "%s picks no VMs", e.Verb)
	}
	if e.update == nil {
		return
	}
	e.EditsAutoscale = slices.ContainsFunc(e.update.keys(), func(key string) bool {
		first, _, _ := strings.Cut(key, ".")
		return first == "autoscale"
	})
	if e.update.table() == nil {
		r.expected(e.update, "a table of scale set keys", `update = { zones = "auto" }`)
		e.Verb = ""
	} else if instances := e.update.get("instances"); instances != nil {
		r.fail(instances, "use an event with scale_to", "an update cannot change instances")
	}
}

// linkEvents resolves the sets and failures that events name.
func (r *reader) linkEvents() {
	d := r.doc
	for i, e := range d.events {
		n := d.root.get("event").list()[i]
		e.Position, e.Trigger = n.at.step, r.readTrigger(n)
		if name := n.get("scale_set"); name != nil {
			e.Set = lookUp(r, name, d.sets, "scale set")
		} else if len(d.sets) > 1 {
			r.fail(n, `add scale_set = "`+d.sets[0].name+`", or another set's name`, "with several scale sets, an event must name its own")
		}
		d.Events = append(d.Events, e.Event)
	}
}

// lookUp returns the position of the entry that n names, or -1.
func lookUp[V any](r *reader, n *node, entries []entry[V], what string) int {
	i, found := slices.BinarySearchFunc(entries, n.label(), func(e entry[V], name string) int { return strings.Compare(e.name, name) })
	if found {
		return i
	}
	var names []string
	for _, e := range entries {
		names = append(names, e.name)
	}
	r.fail(n, oneOf(n.label(), names), "there is no %s %s", what, describe(n))
	return -1
}
