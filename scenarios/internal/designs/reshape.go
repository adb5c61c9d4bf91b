package designs

import (
	"slices"
	"strings"

	"github.com/zonesim/zonesim/scenarios/internal/model"
	"github.com/zonesim/zonesim/scenarios/internal/tree"
)

// Reshape returns a scenario with its sets in the zones that its design has them in. That
// comes before the keys are read, since what Azure accepts depends on the zones.
func Reshape(root *tree.Node, note Note) *tree.Node {
	if design := root.Get("design"); design == nil || design.Is(Today) {
		return root
	}
	reshaped := root
	for _, name := range root.Get("scale_set").Keys() {
		if zones := spreadZones(root, name); zones != nil {
			note("Except in today, %s is spread over the zones %s.", name, strings.Join(zones, ", "))
			reshaped = with(reshaped, "scale_set", with(reshaped.Get("scale_set"), name, spread(root.Get("scale_set").Get(name), zones)))
		}
	}
	return reshaped
}

// with returns a table that has another value for one key.
func with(n *tree.Node, key string, value *tree.Node) *tree.Node {
	t := n.Table().Clone()
	t.Set(key, value)
	return n.With(t)
}

// spreadZones returns the zones that a regional or single-zone set could have instead, or
// nil if it is neither, has nowhere else to go, or has its zones changed by an update.
func spreadZones(root *tree.Node, name string) []string {
	set := root.Get("scale_set").Get(name)
	if own := set.Get("zones"); own == nil || len(own.List()) != 1 && !own.Is("regional") {
		return nil
	}
	for _, event := range root.Get("event").List() {
		if target := event.Get("scale_set"); (target == nil || target.Label() == name) && event.Get("update").Get("zones") != nil {
			return nil
		}
	}
	if zones := offering(root, set); len(zones) > 1 {
		return zones
	}
	return nil
}

// offering returns the zones that offer the size of a set.
func offering(root, set *tree.Node) []string {
	return slices.DeleteFunc(slices.Sorted(slices.Values(root.Get("zone").Keys())), func(zone string) bool {
		sizes, size := root.Get("zone").Get(zone).Get("sizes"), set.Get("size")
		return sizes != nil && (size == nil || sizes.Get(size.Label()) == nil)
	})
}

// spread returns the table of a set with the same VMs, evenly in some zones.
func spread(set *tree.Node, zones []string) *tree.Node {
	var list []*tree.Node
	for _, zone := range zones {
		list = append(list, set.Get("zones").With(zone))
	}
	set = with(set, "zones", set.Get("zones").With(list))
	existing := set.Get("instances")
	if existing.Table() == nil {
		return set
	}
	even := tree.NewTable()
	for i, zone := range zones {
		even.Set(zone, existing.With(EvenShare(total(existing), len(zones), i)))
	}
	return with(set, "instances", existing.With(even))
}

// total returns the VMs in a table of instances.
func total(instances *tree.Node) (vms int) {
	for _, zone := range instances.Keys() {
		n, _ := instances.Get(zone).Number() // what is no number is refused where the set is read as it is
		vms += int(min(n, model.MaxInstances))
	}
	return vms
}

// EvenShare returns what the i-th of some parts gets of n, where the first ones get what is left over.
func EvenShare(n, parts, i int) int { return (n + parts - 1 - i) / parts }
