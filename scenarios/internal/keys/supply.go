package keys

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios/internal/form"
	"github.com/zonesim/zonesim/scenarios/internal/model"
	"github.com/zonesim/zonesim/scenarios/internal/tree"
)

// The keys in this file say where a set's hardware comes from: reservations, a mix of sizes, or Spot.

// reservation gives the slots in each zone. A number gives them in all, and finishReserved keeps those of the set.
var reservation = form.Kind[[]int]{
	Shape: firstFleet.Shape,
	Read: func(r *form.Reader, n *tree.Node) []int {
		if n.Table() == nil {
			return slices.Repeat([]int{instanceCount.Read(r, n)}, len(docOf(r).Zones))
		}
		slots := make([]int, max(1, len(docOf(r).Zones)))
		for _, name := range n.Keys() {
			slots[zoneNamed(r, name, n.Get(name))] += instanceCount.Read(r, n.Get(name))
		}
		return slots
	},
}

func finishReserved(r *form.Reader, n *tree.Node, s *setDraft) {
	if s.Slots() == 0 {
		s.Reserved = nil
		return
	}
	written := n.Get("reserved")
	switch {
	case s.Policy.Mode != engine.Fixed:
		r.Fail(written, listZones+", or "+removal("reserved"), "reserved needs fixed zones")
		return
	case s.hasRegionalVMs():
		r.Fail(written, "give each of the instances a zone", "a set with regional VMs cannot have reserved slots")
	}
	refuseTogether(r, n, "reserved", "mix", "spot")
	for z, zone := range docOf(r).Zones {
		if s.Policy.Zones.Has(z) {
			continue
		}
		if written.Table() != nil && s.Reserved[z] > 0 {
			r.Fail(written.Near(zone.Name), "add the zone to zones, or reserve nothing there", "the set cannot use slots in zone %.40q", zone.Name)
		}
		s.Reserved[z] = 0
	}
}

// A mixEntry is a size of a mix, whose other keys may be missing.
type mixEntry struct {
	size          string
	vcpus         *int
	price, serves *float64
}

var mixEntryKind = form.TableOf[mixEntry]("a size", nil,
	form.Field("size", form.Text, form.Required(`size = "Standard_D4s_v5"`), "The VM size.",
		func(e *mixEntry, v string) { e.size = v }),
	form.Field("vcpus", vcpuCount, nil, "Its vCPUs. Default: the set's.",
		func(e *mixEntry, v int) { e.vcpus = &v }),
	form.Field("price_per_hour", form.Quantity, nil, "Its price. Default: the set's.",
		func(e *mixEntry, v float64) { e.price = &v }),
	form.Field("serves", form.Quantity, nil, "The demand that it carries. Default: the set's.",
		func(e *mixEntry, v float64) { e.serves = &v }),
)

var mixKind = form.ListOf(mixEntryKind, "list of sizes", `[{ size = "Standard_D4s_v5" }, { size = "Standard_D4as_v5" }]`)

func finishMix(r *form.Reader, n *tree.Node, s *setDraft) {
	written := n.Get("mix")
	if written == nil {
		return
	}
	if len(s.mix) == 0 || len(s.mix) > engine.MaxMix {
		r.Fail(written, "list that many, or "+removal("mix"), "a mix has from 1 to %d sizes, and this has %d", engine.MaxMix, len(s.mix))
		return
	}
	if s.Policy.Mode == engine.Automatic {
		r.Fail(written, listZones, `mix cannot be used with zones = "auto"`)
	}
	refuseTogether(r, n, "mix", "size")
	for i, e := range s.mix {
		switch at := written.List()[i].Get("size"); {
		case at == nil: // which has been reported
		case strings.TrimSpace(e.size) == "":
			r.Fail(at, `for example, size = "Standard_D4s_v5"`, "a size of a mix needs a name")
		case slices.ContainsFunc(s.Mix, func(earlier model.VMSize) bool { return earlier.Size == e.size }):
			r.Fail(at, "list each size once", "the size %.60q is listed twice", e.size)
		}
		s.Mix = append(s.Mix, model.VMSize{
			Size: e.size, VCPUs: *cmp.Or(e.vcpus, &s.VCPUs), Serves: *cmp.Or(e.serves, &s.Serves),
			Price: *cmp.Or(e.price, &s.Price), Priced: s.Priced || e.price != nil,
		})
	}
}

var spotKind = func() form.Kind[model.Spot] {
	k := form.TableOf[model.Spot]("spot", nil,
		form.Field("evictions", form.Share(1), form.Required(`evictions = "5%"`), "The chance that a VM is evicted within an hour.",
			func(s *model.Spot, v float64) { s.Enabled, s.Evictions = true, v }),
		form.Field("on_eviction", form.Word("deallocate", "delete"), nil, "What becomes of it. Default: the first, or in a pool the second.",
			func(s *model.Spot, v int) { s.Deletes = v == 1 }),
		form.Field("discount", form.Share(1), 0, "What a Spot VM saves of the price.",
			func(s *model.Spot, v float64) { s.Discount = v }),
		form.Field("regular_base", instanceCount, 0, "How many VMs are regular before any is Spot.",
			func(s *model.Spot, v int) { s.RegularBase = v }),
		form.Field("regular_share", form.Share(1), 0, "The regular part of those beyond.",
			func(s *model.Spot, v float64) { s.RegularShare = v }),
		form.Field("placeholder", form.Boolean, false, "Marks `evictions` as made up, until an override gives it.",
			func(s *model.Spot, v bool) { s.Placeholder = v }),
	)
	k.Voids = map[string]string{"evictions": "placeholder"}
	return k
}()

func finishSpot(r *form.Reader, n *tree.Node, s *setDraft) {
	if !s.Spot.Enabled {
		return
	}
	if n.Get("spot").Get("on_eviction") == nil {
		s.Spot.Deletes = s.Nodes.Enabled
	}
	if s.Policy.Rebalance {
		r.Fail(n.Get("rebalance"), "write rebalance = false", "the balancer cannot be used with spot")
	}
	if s.Upgrade.Surge != (engine.Surge{}) {
		r.Fail(n.Near("upgrade_surge"), "write upgrade_surge = 0", "a set with spot is upgraded without a surge")
	}
	switch at := n.Get("spot"); {
	case !s.Spot.HasRegular():
	case s.Nodes.Enabled:
		r.Fail(at, "give the regular nodes a pool of their own, and remove regular_base and regular_share", "a pool is all Spot or all regular")
	case s.Policy.Mode == engine.Automatic:
		r.Fail(at, listZones+", or remove regular_base and regular_share", `regular VMs in spot cannot be used with zones = "auto"`)
	}
}

const listZones = `list the set's zones, as in zones = ["1", "2", "3"]`

func removal(key string) string {
	return fmt.Sprintf(`remove %[1]s (in an override, %[1]s = "unset")`, key)
}

// refuseTogether reports those of some other keys that table n has beside key.
func refuseTogether(r *form.Reader, n *tree.Node, key string, others ...string) {
	for _, other := range n.Has(others...) {
		r.Fail(n.Get(key), "keep one of them: "+removal(other), "%s cannot be used with %s", key, other)
	}
}
