package keys

import (
	"fmt"
	"slices"

	"github.com/zonesim/zonesim/scenarios/internal/form"
	"github.com/zonesim/zonesim/scenarios/internal/model"
	"github.com/zonesim/zonesim/scenarios/internal/tree"
)

// buildSets gives each set every Config that its update events can lead to.
func buildSets(r *form.Reader) {
	d := docOf(r)
	if len(d.sets) == 0 && d.root.Get("scale_set").Table() != nil && len(d.root.Get("scale_set").Keys()) == 0 {
		r.Fail(d.root.Get("scale_set"), "name the set in its header, as in [scale_set.web]", "the scenario has no scale set")
	}
	for i, draft := range d.sets {
		set := draft.Value.Set
		set.Name, set.Configs = draft.Name, []*model.Config{&draft.Value.Config}
		h := updateOrders{Reader: r, doc: d, set: &set, tables: []*tree.Node{d.root.Near("scale_set", draft.Name)}}
		for e, event := range d.Events {
			if event.Verb == model.Update && event.Set == i {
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

// A updateOrders follows one set's updates in every order that their times allow,
// so that no run can reach settings that were not validated.
type updateOrders struct {
	*form.Reader
	doc     *Document
	set     *model.Set
	updates []int        // indexes into the events
	tables  []*tree.Node // one for each of the set's Configs
	byText  map[string]int
}

// A stage is a Config, and a byte for each update that says whether it has happened.
type stage struct {
	config int
	done   string
}

func (h *updateOrders) explore() {
	if len(h.updates) > model.MaxUpdates {
		h.Fail(h.doc.events[h.updates[model.MaxUpdates]].update, "use fewer, or autoscale profiles for what recurs", "this set has more updates than the limit of 5,000")
		return
	}
	first := stage{done: string(make([]byte, len(h.updates)))}
	seen := map[stage]bool{first: true}
	h.byText = map[string]int{fmt.Sprint(h.tables[0].Plain()): 0}
	for queue := []stage{first}; len(queue) > 0; queue = queue[1:] {
		// Updates that come once, at fixed times, make one stage each.
		if len(seen) > len(h.updates)+model.MaxUpdateOrders {
			h.Fail(h.doc.events[h.updates[0]].update, "have fewer of them repeat, follow a failure or come at random times",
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
func (h *updateOrders) possibleAfter(s stage) (possible []int) {
	due, deadline := len(h.updates), model.MaxDuration*2
	for u, e := range h.updates {
		event := &h.doc.Events[e]
		if _, latest := event.At.Span(); s.done[u] == 0 && event.After == model.NoFailure && latest < deadline {
			due, deadline = u, latest
		}
	}
	for u, e := range h.updates {
		event := &h.doc.Events[e]
		earliest, _ := event.At.Span()
		inTime := earliest < deadline || earliest == deadline && u <= due
		if inTime && (s.done[u] == 0 || h.doc.TimesOf(event) > 1 || event.After != model.NoFailure && h.doc.Recurs(event.After)) {
			possible = append(possible, u)
		}
	}
	return possible
}

// apply returns the Config that an update event leads to from another.
func (h *updateOrders) apply(from, event int) (to int, valid bool) {
	old := h.set.Configs[from]
	if to, known := old.Updated[event]; known {
		return to, true
	}
	before, change := h.BadValues, h.doc.events[event].update
	table := h.WithoutHoles(h.Merge(h.tables[from], change, setKind.Shape, ""))
	text := fmt.Sprint(table.Plain())
	to, known := h.byText[text]
	if !known {
		first := len(h.Findings)
		draft := setKind.Read(h.Reader, table)
		h.blame(h.Findings[first:], change)
		to, h.byText[text] = len(h.tables), len(h.tables)
		h.tables, h.set.Configs = append(h.tables, table), append(h.set.Configs, &draft.Config)
	}
	if h.BadValues == before {
		refuse(h.Reader, change, old.Policy.UpdateRefusals(&h.set.Configs[to].Policy))
	}
	if old.Updated == nil {
		old.Updated = map[int]int{}
	}
	old.Updated[event] = to
	return to, h.BadValues == before
}

// blame points findings at the update, where they point at keys that were fine before it.
func (h *updateOrders) blame(findings []form.Finding, update *tree.Node) {
	for i, f := range findings {
		earlier := h.Findings[:len(h.Findings)-len(findings)]
		if !slices.Contains(f.At.Path(), string(model.Update)) && !slices.Contains(earlier, f) {
			findings[i].At, findings[i].Message = update.At, "after this update, "+f.Message
		}
	}
}
