package keys

import (
	"slices"
	"strings"

	"github.com/zonesim/zonesim/scenarios/internal/form"
	"github.com/zonesim/zonesim/scenarios/internal/tree"
)

// Overlay merges a whole file into the document root. Unlike a variant, it may have SharedKeys.
func Overlay(r *form.Reader, root, file *tree.Node) *tree.Node {
	if events := file.Get("event"); events.List() != nil && root.Get("event").List() != nil {
		r.Warn(events, "to add an event instead, give it a name, as in [event.deploy]", "this list of events replaces the included one")
	}
	rest := file.Table().Clone()
	for _, written := range file.Keys() {
		if key, value := form.SplitKey(root, written, file.Get(written)); slices.Contains(SharedKeys, key) {
			root = r.Merge(root, tree.Single(key, value), DocumentShape, "")
			rest.Remove(written)
		}
	}
	return Override(r, root, file.With(rest))
}

// Override merges a table of overrides into the document root.
func Override(r *form.Reader, root, overrides *tree.Node) *tree.Node {
	var forEverySet, rest []*tree.Node
	var added []string
	for _, written := range overrides.Keys() {
		key, value := form.SplitKey(root, written, overrides.Get(written))
		switch {
		case slices.Contains(SharedKeys, key):
			r.Fail(value, "set it at the top of the file, or with --set", "%s is the same for all variants", key)
		case DocumentShape.Child(key) != nil && (setKind.Child(key) == nil || value.Table() != nil):
			rest = append(rest, tree.Single(key, value))
			if key == "scale_set" {
				added = append(added, value.Keys()...)
			}
		case setKind.Child(key) != nil:
			forEverySet = append(forEverySet, tree.Single(key, value))
		default:
			unknownOverride(r, root, key, value)
		}
	}
	// Keys for every set go first, so that those for one set win.
	sets := slices.Clone(root.Get("scale_set").Keys())
	for _, written := range added {
		if name, _ := form.SplitName(root.Get("scale_set"), written, overrides, DocumentShape.Child("scale_set")); !slices.Contains(sets, name) {
			sets = append(sets, name)
		}
	}
	for _, change := range forEverySet {
		for _, name := range sets {
			root = r.Merge(root, tree.Single("scale_set", tree.Single(name, change)), DocumentShape, "")
		}
	}
	for _, change := range rest {
		root = r.Merge(root, change, DocumentShape, "")
	}
	return root
}

func unknownOverride(r *form.Reader, root *tree.Node, key string, value *tree.Node) {
	help, _ := suggestKey(key, value, &form.Shape{Keys: slices.Concat(setKind.Keys, DocumentShape.Keys)})
	if autoscaleKind.Child(key) != nil {
		help = "write autoscale." + key
	} else if spotKind.Child(key) != nil {
		help = "write spot." + key
	} else if clusterKind.Child(key) != nil {
		help = "write cluster_autoscaler." + key
	} else if key == "spot_capacity" {
		help = "write zone.NAME." + key
	} else if assumeKind.Child(key) != nil {
		help = "write assume." + key
	} else if zone, ok := strings.CutPrefix(key, "zone"); ok && slices.Contains(root.Get("zone").Keys(), zone) {
		help = "write zone." + zone
	} else if zoneKind.Child(key) != nil {
		help = "write zone.NAME." + key + " for a zone, or instances for the size of a scale set"
	}
	r.Fail(value, help, "unknown key %.60q in an override", key)
}

// overridesShape has the keys that a variant may set.
func overridesShape() *form.Shape {
	keys := slices.DeleteFunc(slices.Clone(setKind.Keys), func(k form.KeyInfo) bool { return DocumentShape.Child(k.Name) != nil })
	keys = append(keys, DocumentShape.Keys...)
	return &form.Shape{Name: "variant", Keys: slices.DeleteFunc(keys, func(k form.KeyInfo) bool { return k.Name != "description" && slices.Contains(SharedKeys, k.Name) })}
}
