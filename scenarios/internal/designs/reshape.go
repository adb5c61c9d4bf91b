package designs

import (
	"math"
	"slices"
	"strings"

	"github.com/zonesim/zonesim/scenarios/internal/model"
	"github.com/zonesim/zonesim/scenarios/internal/tree"
)

// Reshape returns a scenario with its sets in the zones that its design has them in. That
// comes before the keys are read, since what Azure accepts depends on the zones.
func Reshape(root *tree.Node, note Note) *tree.Node {
	design := root.Get("design")
	if design == nil || design.Is(Today) || !slices.ContainsFunc(Names, design.Is) || !hasOnlyCounts(root) {
		return root
	}
	return reshape(root, Names[slices.IndexFunc(Names, design.Is)], note)
}

// hasOnlyCounts reports whether all that a design may share out are numbers of VMs. If not, the sets are refused as they are written.
func hasOnlyCounts(root *tree.Node) bool {
	var isAmiss func(n *tree.Node) bool
	isAmiss = func(n *tree.Node) bool {
		if n == nil || n.Table() != nil {
			return slices.ContainsFunc(n.Keys(), func(key string) bool { return isAmiss(n.Get(key)) })
		}
		vms, isNumber := n.Number()
		return !isNumber || vms < 0 || vms != math.Trunc(vms)
	}
	return !slices.ContainsFunc(root.Get("scale_set").Keys(), func(name string) bool {
		set := root.Get("scale_set").Get(name)
		return isAmiss(set.Get("instances")) || isAmiss(set.Get("reserved")) || isAmiss(set.Get("nodes"))
	})
}

// reshape returns root itself if a design moves nothing.
func reshape(root *tree.Node, design string, note Note) *tree.Node {
	families := zonalFamilies(root)
	for _, name := range root.Get("scale_set").Keys() {
		if zones := spreadZones(root, name); zones != nil && !slices.Contains(slices.Concat(families...), name) {
			note("Except in today, %s is spread over the zones %s.", name, strings.Join(zones, ", "))
			root = with(root, "scale_set", with(root.Get("scale_set"), name, spread(root.Get("scale_set").Get(name), zones)))
		}
	}
	switch design {
	case OnePool:
		for _, family := range families {
			root = join(root, family, note)
		}
	case PoolPerZone:
		for _, name := range root.Get("scale_set").Keys() {
			root = split(root, name, note)
		}
		root = withBalancing(root, note)
	}
	return root
}

// with returns a table that has another value for one key.
func with(n *tree.Node, key string, value *tree.Node) *tree.Node {
	t := n.Table().Clone()
	t.Set(key, value)
	return n.With(t)
}

// actsOn reports whether an event is for a set.
func actsOn(event *tree.Node, set string) bool {
	return event.Get("scale_set") == nil || event.Get("scale_set").Label() == set
}

// spreadZones returns the zones that a regional or single-zone set could have instead, or
// nil if it is neither, has nowhere else to go, or has its zones changed by an update.
func spreadZones(root *tree.Node, name string) []string {
	set := root.Get("scale_set").Get(name)
	if own := set.Get("zones"); own == nil || len(own.List()) != 1 && !own.Is("regional") {
		return nil
	}
	for _, event := range root.Get("event").List() {
		if actsOn(event, name) && event.Get("update").Get("zones") != nil {
			return nil
		}
	}
	if zones := offering(root, set); len(zones) > 1 {
		return zones
	}
	return nil
}

// offering returns the zones that offer a size of a set.
func offering(root, set *tree.Node) []string {
	return slices.DeleteFunc(slices.Sorted(slices.Values(root.Get("zone").Keys())), func(zone string) bool {
		sizes := root.Get("zone").Get(zone).Get("sizes")
		return sizes != nil && !slices.ContainsFunc(slices.Concat([]*tree.Node{set}, set.Get("mix").List()), func(entry *tree.Node) bool {
			return entry.Get("size") != nil && sizes.Get(entry.Get("size").Label()) != nil
		})
	})
}

// spread returns the table of a set with the same VMs and reserved slots, evenly in some zones.
func spread(set *tree.Node, zones []string) *tree.Node {
	// A regional set can have no slots, so a number of them is meant for each of its new zones.
	hadSlots := !set.Get("zones").Is("regional")
	set = inZones(set, zones...)
	for _, key := range set.Has("instances", "reserved") {
		if counts := set.Get(key); counts.Table() != nil || key == "reserved" && hadSlots {
			even := tree.NewTable()
			for i, zone := range zones {
				even.Set(zone, counts.With(int64(EvenShare(total(counts), len(zones), i))))
			}
			set = with(set, key, counts.With(even))
		}
	}
	return set
}

func inZones(set *tree.Node, zones ...string) *tree.Node {
	var list []*tree.Node
	for _, zone := range zones {
		list = append(list, set.Get("zones").With(zone))
	}
	return with(set, "zones", set.Get("zones").With(list))
}

// total returns the VMs in a count, or a table of them.
func total(counts *tree.Node) (vms int) {
	if counts != nil {
		n, _ := counts.Number()
		vms = int(min(n, 2*model.MaxInstances)) // too many stay too many
	}
	for _, zone := range counts.Keys() {
		vms += total(counts.Get(zone))
	}
	return vms
}

// EvenShare returns what the i-th of some parts gets of n, where the first ones get what is left over.
func EvenShare(n, parts, i int) int { return (n + parts - 1 - i) / parts }
