package scenarios

import (
	"fmt"
	"slices"
)

// buildSets gives each set every Config that its update events can lead to.
func (r *reader) buildSets() {
	d := r.doc
	if len(d.sets) == 0 && d.root.get("scale_set").table() != nil && len(d.root.get("scale_set").keys()) == 0 {
		r.fail(d.root.get("scale_set"), "name the set in its header, as in [scale_set.web]", "the scenario has no scale set")
	}
	for i, draft := range d.sets {
		set := draft.value.Set
		set.Name, set.Configs = draft.name, []*Config{&draft.value.Config}
		h := history{reader: r, set: &set, tables: []*node{d.root.near("scale_set", draft.name)}}
		for e, event := range d.Events {
			if event.Verb == Update && event.Set == i {
				h.updates = append(h.updates, e)
			}
		}
		// A set that could not be read has no zones on offer, and nothing to update.
		if len(h.updates) > 0 && set.Configs[0].Policy.Offered != 0 {
			h.explore()
		}
		d.Sets = append(d.Sets, set)
	}
}

// A history follows one set's updates in every order that their times allow,
// so that no run can reach settings that were not validated.
type history struct {
	*reader
	set     *Set
	updates []int   // indexes into the events
	tables  []*node // one for each of the set's Configs
	byText  map[string]int
}

// A stage is a Config, and a byte for each update that says whether it has happened.
type stage struct {
	config int
	done   string
}

func (h *history) explore() {
	if len(h.updates) > maxUpdates {
		h.fail(h.doc.events[h.updates[maxUpdates]].update, "use fewer, or autoscale profiles for what recurs", "this set has more updates than the limit of 5,000")
		return
	}
	first := stage{done: string(make([]byte, len(h.updates)))}
	seen := map[stage]bool{first: true}
	h.byText = map[string]int{fmt.Sprint(h.tables[0].plain()): 0}
	for queue := []stage{first}; len(queue) > 0; queue = queue[1:] {
		// Updates that come once, at fixed times, make one stage each.
		if len(seen) > len(h.updates)+maxUpdateOrders {
			h.fail(h.doc.events[h.updates[0]].update, "have fewer of them repeat, follow a failure or come at random times",
				"the updates of this set can overtake each other in more than 1,000 ways")
			return
		}
		for _, u := range h.possibleAfter(queue[0]) {
			config, valid := h.apply(queue[0].config, h.updates[u])
			if !valid {
				return
			}
			done := []byte(queue[0].done)
			done[u] = 1
			if next := (stage{config, string(done)}); !seen[next] {
				seen[next] = true
				queue = append(queue, next)
			}
		}
	}
}

// possibleAfter returns the updates that can come next: all that need not wait
// for the pending one that is due first.
func (h *history) possibleAfter(s stage) (possible []int) {
	due, deadline := len(h.updates), maxDuration*2
	for u, e := range h.updates {
		event := &h.doc.Events[e]
		if _, latest := event.At.span(); s.done[u] == 0 && event.After == NoFailure && latest < deadline {
			due, deadline = u, latest
		}
	}
	for u, e := range h.updates {
		event := &h.doc.Events[e]
		earliest, _ := event.At.span()
		inTime := earliest < deadline || earliest == deadline && u <= due
		if inTime && (s.done[u] == 0 || h.doc.timesOf(event) > 1 || event.After != NoFailure && h.doc.recurs(event.After)) {
			possible = append(possible, u)
		}
	}
	return possible
}

// apply returns the Config that an update event leads to from another.
func (h *history) apply(from, event int) (to int, valid bool) {
	old := h.set.Configs[from]
	if to, known := old.Updated[event]; known {
		return to, true
	}
	before, change := h.badValues, h.doc.events[event].update
	table := h.withoutHoles(h.merge(h.tables[from], change, setKind.shape, ""))
	text := fmt.Sprint(table.plain())
	to, known := h.byText[text]
	if !known {
		first := len(h.findings)
		draft := setKind.read(h.reader, table)
		h.blame(h.findings[first:], change)
		to, h.byText[text] = len(h.tables), len(h.tables)
		h.tables, h.set.Configs = append(h.tables, table), append(h.set.Configs, &draft.Config)
	}
	if h.badValues == before {
		h.refuse(change, old.Policy.UpdateRefusals(&h.set.Configs[to].Policy))
	}
	if old.Updated == nil {
		old.Updated = map[int]int{}
	}
	old.Updated[event] = to
	return to, h.badValues == before
}

// blame points findings at the update, where they point at keys that were fine before it.
func (h *history) blame(findings []finding, update *node) {
	for i, f := range findings {
		earlier := h.findings[:len(h.findings)-len(findings)]
		if !slices.Contains(f.at.path(), string(Update)) && !slices.Contains(earlier, f) {
			findings[i].at, findings[i].message = update.at, "after this update, "+f.message
		}
	}
}
