package keys

import (
	"slices"
	"strings"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios/internal/form"
	"github.com/zonesim/zonesim/scenarios/internal/model"
	"github.com/zonesim/zonesim/scenarios/internal/spelling"
	"github.com/zonesim/zonesim/scenarios/internal/tree"
)

// An eventDraft is an event before its names are resolved.
type eventDraft struct {
	model.Event
	verbs  []string
	update *tree.Node
}

var eventKind = form.TableOf("an event", finishEvent,
	form.Field("name", form.Text, nil, "A name, for overrides and logs.",
		func(e *eventDraft, v string) { e.Name = v }),
	form.Field("at", form.Raw(momentShape), nil, "When it happens; with `after`, the delay. Required without `after`.",
		func(*eventDraft, *tree.Node) {}),
	form.Field("after", form.Raw(form.Text.Shape), nil, "A failure, each start of which sets the event off.",
		func(*eventDraft, *tree.Node) {}),
	form.Field("every", form.PositiveTime, nil, "How often it repeats.",
		func(e *eventDraft, v engine.Seconds) { e.Every = v }),
	form.Field("scale_set", form.Raw(form.Text.Shape), nil, "The set that it acts on. Needed with several.",
		func(*eventDraft, *tree.Node) {}),
	form.Field("zone", zoneName, nil, "Narrows a verb that picks VMs to one zone. Required for `attach`.",
		func(e *eventDraft, v int) { e.Zone = v }),
	form.Field("pick", form.Word("oldest", "random"), "oldest", "Which VMs such a verb takes.",
		func(e *eventDraft, v int) { e.AtRandom = v == 1 }),
	verb(model.ScaleTo, instanceCount, "Sets the target."),
	verb(model.ScaleBy, form.Whole(-model.MaxInstances, model.MaxInstances), "Adds to the target, or takes from it."),
	verb(model.Delete, instanceCount, "Removes VMs, and lowers the target."),
	verb(model.Stop, instanceCount, "Stops active VMs. They keep their hardware and cost."),
	verb(model.Deallocate, instanceCount, "Deallocates active VMs. They give up their hardware, but not their quota."),
	verb(model.Start, instanceCount, "Boots stopped and deallocated VMs. Deallocated ones need room."),
	verb(model.Fail, instanceCount, "Makes ready VMs unhealthy."),
	verb(model.Protect, instanceCount, "Shields VMs from scale-in, repairs and moves."),
	verb(model.Unprotect, instanceCount, "Takes that protection away."),
	verb(model.Attach, instanceCount, "Adds existing, ready VMs in `zone`, and raises the target."),
	form.Field(string(model.Update), form.Raw(updateShape), nil, "Changes the set's keys from then on. Existing VMs stay.",
		func(e *eventDraft, v *tree.Node) { e.update, e.verbs = v, append(e.verbs, string(model.Update)) }),
	form.Field(string(model.Upgrade), form.PositiveTime, nil, "Starts a rolling upgrade that is planned to take this long.",
		func(e *eventDraft, v engine.Seconds) { e.N, e.verbs = int(v), append(e.verbs, string(model.Upgrade)) }),
	form.Field(string(model.DeleteSet), form.Boolean, nil, "Removes the set for good.",
		func(e *eventDraft, v bool) {
			if v {
				e.verbs = append(e.verbs, string(model.DeleteSet))
			}
		}),
)

var eventsKind = func() form.Kind[[]eventDraft] {
	list := form.ListOf(eventKind, "list of events", "[[event]], with two brackets, above each one")
	list.IsWhole = func(n *tree.Node) bool { return len(n.Has("at", "after")) > 0 && len(n.Keys()) > 1 }
	return list
}()

var updateShape = &form.Shape{Name: "table of scale set keys", Overrides: true}

func verb(v model.Verb, number form.Kind[int], doc string) form.Key[eventDraft] {
	return form.Field(string(v), number, nil, doc, func(e *eventDraft, n int) { e.N, e.verbs = n, append(e.verbs, string(v)) })
}

func finishEvent(r *form.Reader, n *tree.Node, e *eventDraft) {
	if len(n.Has("at", "after")) == 0 {
		r.Fail(n, `add the time since the start, such as at = "2h"`, "an event needs at or after")
	}
	switch len(e.verbs) {
	case 0:
		r.Fail(n, "add one verb, such as scale_to = 100, delete = 2 or update = { ... }", "this event does nothing")
		return
	case 1:
		e.Verb = model.Verb(e.verbs[0])
	default:
		r.Fail(n.Get(e.verbs[1]), "give each its own [[event]]", "an event has one verb, but this has %s", strings.Join(e.verbs, " and "))
		return
	}
	wholeSet := slices.Contains([]model.Verb{model.ScaleTo, model.ScaleBy, model.Update, model.Upgrade, model.DeleteSet}, e.Verb)
	switch zone := n.Get("zone"); {
	case zone == nil && e.Verb == model.Attach:
		r.Fail(n.Get(string(model.Attach)), `add the zone that the VMs stand in, such as zone = "1"`, "attach needs a zone")
	case zone == nil:
		e.Zone = engine.NoZone
	case wholeSet:
		r.Fail(zone, "remove zone: the set's policy chooses the zones", "%s acts on the whole set", e.Verb)
	}
	if e.AtRandom && (wholeSet || e.Verb == model.Attach) {
		r.Fail(n.Get("pick"), "remove pick", "%s picks no VMs", e.Verb)
	}
	if e.update == nil {
		return
	}
	e.EditsAutoscale = edits(e.update, "autoscale")
	if e.update.Table() == nil {
		r.Expected(e.update, "a table of scale set keys", `update = { zones = "auto" }`)
		e.Verb = ""
	} else if instances := e.update.Get("instances"); instances != nil {
		r.Fail(instances, "use an event with scale_to", "an update cannot change instances")
	}
	refuseEdits(r, e.update, lifelongKeys, "")
}

func refuseEdits(r *form.Reader, update *tree.Node, keys []string, where string) {
	for _, key := range keys {
		if edits(update, key) {
			r.Fail(update.Near(key), "describe a second set, and move the instances to it with scale_to", "an update cannot change %s%s", key, where)
		}
	}
}

// checkAgainstSet refuses an event, written at n, that its set cannot take.
func checkAgainstSet(r *form.Reader, n *tree.Node, e *eventDraft) {
	set := docOf(r).sets[e.Set]
	if e.Verb == model.Attach && set.Value.Spot.Enabled {
		r.Fail(n.Get(string(model.Attach)), "attach them to a regular set, or add VMs with scale_by", "VMs cannot be attached to a set with spot")
	}
	if binding := docOf(r).root.Near("scale_set", set.Name).Has(bindingKeys...); e.Verb == model.Update && len(binding) > 0 {
		refuseEdits(r, e.update, boundKeys, " in a set with "+binding[0])
	}
}

var (
	// lifelongKeys are those that a set keeps all through a run.
	lifelongKeys = append([]string{"service", "observed"}, bindingKeys...)
	// A set that has one of bindingKeys keeps its boundKeys too.
	bindingKeys = []string{"reserved", "mix", "spot", "nodes"}
	boundKeys   = []string{"zones", "size", "vcpus", "price_per_hour"}
)

// edits reports whether an update names a key of its set.
func edits(update *tree.Node, key string) bool {
	return slices.ContainsFunc(update.Keys(), func(written string) bool {
		first, _, _ := strings.Cut(written, ".")
		return first == key
	})
}

// linkEvents resolves the sets and failures that events name.
func linkEvents(r *form.Reader) {
	d := docOf(r)
	for i, e := range d.events {
		n := d.root.Get("event").List()[i]
		e.Position, e.Trigger = n.At.Step, readTrigger(r, n)
		if name := n.Get("scale_set"); name != nil {
			e.Set = lookUp(r, name, d.sets, "scale set")
		} else if len(d.sets) > 1 {
			r.Fail(n, `add scale_set = "`+d.sets[0].Name+`", or another set's name`, "with several scale sets, an event must name its own")
		}
		if 0 <= e.Set && e.Set < len(d.sets) {
			checkAgainstSet(r, n, &e)
		}
		d.Events = append(d.Events, e.Event)
	}
}

// lookUp returns the position of the entry that n names, or -1.
func lookUp[V any](r *form.Reader, n *tree.Node, entries []form.Named[V], what string) int {
	i, found := slices.BinarySearchFunc(entries, n.Label(), func(e form.Named[V], name string) int { return strings.Compare(e.Name, name) })
	if found {
		return i
	}
	var names []string
	for _, e := range entries {
		names = append(names, e.Name)
	}
	r.Fail(n, spelling.OneOf(n.Label(), names), "there is no %s %s", what, tree.Describe(n))
	return -1
}
