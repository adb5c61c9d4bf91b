package scenarios

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

const unset = "unset"

// override merges a table of overrides into the document root.
func (r *reader) override(root, overrides *node) *node {
	var forEverySet, rest []*node
	var added []string
	for _, written := range overrides.keys() {
		key, value := splitKey(root, written, overrides.get(written))
		switch {
		case slices.Contains(sharedKeys, key):
			r.fail(value, "set it at the top of the file, or with --set", "%s is the same for all variants", key)
		case documentShape.child(key) != nil:
			rest = append(rest, single(key, value))
			if key == "scale_set" {
				added = append(added, value.keys()...)
			}
		case setKind.child(key) != nil:
			forEverySet = append(forEverySet, single(key, value))
		default:
			r.unknownOverride(root, key, value)
		}
	}
	// Keys for every set go first, so that those for one set win.
	sets := slices.Clone(root.get("scale_set").keys())
	for _, written := range added {
		if name, _ := splitName(root.get("scale_set"), written, overrides, documentShape.child("scale_set")); !slices.Contains(sets, name) {
			sets = append(sets, name)
		}
	}
	for _, change := range forEverySet {
		for _, name := range sets {
			root = r.merge(root, single("scale_set", single(name, change)), documentShape, "")
		}
	}
	for _, change := range rest {
		root = r.merge(root, change, documentShape, "")
	}
	return root
}

func (r *reader) unknownOverride(root *node, key string, value *node) {
	help, _ := suggestKey(key, value, &shape{keys: slices.Concat(setKind.keys, documentShape.keys)})
	if autoscaleKind.child(key) != nil {
		help = "write autoscale." + key
	} else if assumeKind.child(key) != nil {
		help = "write assume." + key
	} else if zone, ok := strings.CutPrefix(key, "zone"); ok && slices.Contains(root.get("zone").keys(), zone) {
		help = "write zone." + zone
	} else if zoneKind.child(key) != nil {
		help = "write zone.NAME." + key + " for a zone, or instances for the size of a scale set"
	}
	r.fail(value, help, "unknown key %.60q in an override", key)
}

// splitKey takes the first step of a dotted key, and nests the value under the
// rest. A name in base that itself contains dots is kept whole.
func splitKey(base *node, key string, value *node) (string, *node) {
	if !strings.Contains(key, ".") {
		return key, value
	}
	first, rest, _ := strings.Cut(key, ".")
	for _, name := range entryNames(base) {
		if name == key {
			return key, value
		}
		if after, ok := strings.CutPrefix(key, name+"."); ok && len(name) > len(first) {
			first, rest = name, after
		}
	}
	return first, single(rest, value)
}

// splitName is splitKey for a table of shape s. Among the user's own names, a
// new one with dots in it is a path only if a known key follows its first dot.
func splitName(base *node, key string, value *node, s *shape) (string, *node) {
	first, rest := splitKey(base, key, value)
	if s.each != nil && base.get(first) == nil && first != key && value.table() != nil {
		if next, _ := splitKey(nil, rest.keys()[0], value); s.each.child(next) == nil {
			return key, value
		}
	}
	return first, rest
}

// entryNames returns the keys of a table, or the names of a list's entries.
func entryNames(n *node) []string {
	names := n.keys()
	for _, item := range n.list() {
		if name := item.name(); name != nil {
			names = append(names, name.label())
		}
	}
	return names
}

// merge returns base, which may be nil, with change applied. Both have shape
// s, which is nil if unknown, and lie at path.
func (r *reader) merge(base, change *node, s *shape, path string) *node {
	switch {
	case change.table() == nil || s == nil || s.replaces:
		return change
	case s.overrides:
		return r.mergeOverrides(base, change, overriddenBy(s), path)
	case s.list:
		return r.mergeEntries(base, change, s, path)
	case s.signal && base != nil && base.table() == nil:
		base = single("level", base)
	}
	merged := &node{newTable(), change.at}
	if base.table() != nil {
		merged = &node{base.table().clone(), base.at}
	}
	t := merged.table()
	if s.signal {
		dropOldBase(t, change)
	}
	for _, written := range change.keys() {
		key, value := splitName(merged, written, change.get(written), s)
		switch known := s.child(key); {
		case t.items[key] == nil && isMisspelt(key, value, base, s):
			r.fail(value, oneOf(key, base.keys()), "%s has no entry %.60q", strings.TrimPrefix(path, "."), key)
		case !value.is(unset) || known == nil:
			t.set(key, r.merge(t.items[key], value, known, path+"."+key))
		case s.each != nil && t.items[key] == nil && !r.removed[path+"."+key]:
			r.fail(value, oneOf(key, t.keys), "there is no %.60q to unset", key)
		default:
			t.remove(key)
			r.removed[path+"."+key] = true
		}
	}
	return merged
}

// isMisspelt reports whether a new name in a table of names is close to one in
// base, and comes without the keys that a new entry would need.
func isMisspelt(name string, entry, base *node, s *shape) bool {
	return s.each != nil && entry.table() != nil && entry.at.flag != "" && closest(name, base.keys()) != "" &&
		slices.ContainsFunc(s.each.keys, func(k keyInfo) bool {
			_, isRequired := k.fallback.(required)
			return isRequired && !slices.Contains(entry.keys(), k.name)
		})
}

func dropOldBase(signal *table, change *node) {
	for _, written := range change.keys() {
		key, value := splitKey(nil, written, change.get(written))
		if !slices.Contains(signalBases, key) || value.is(unset) {
			continue
		}
		signal.remove(signalBases...)
		if key != "trace" {
			signal.remove(traceKeys...)
		}
	}
}

// overriddenBy returns the shape of what a table of overrides changes, if that is known.
func overriddenBy(s *shape) *shape {
	switch s {
	case updateShape:
		return setKind.shape
	case variantsShape.each:
		return overridesShape()
	}
	return nil
}

// mergeOverrides merges two tables of overrides for something of shape s. An
// "unset" that finds nothing to remove is kept, since it is meant for that.
func (r *reader) mergeOverrides(base, change *node, s *shape, path string) *node {
	if base.list() != nil && s != nil {
		return r.merge(base, change, s, path)
	}
	if base.table() == nil || change.table() == nil || s != nil && s.replaces {
		return change
	}
	t := base.table().clone()
	if s != nil && s.signal {
		dropOldBase(t, change)
	}
	for _, written := range change.keys() {
		if key, value := splitKey(base, written, change.get(written)); value.is(unset) && t.items[key] != nil {
			t.remove(key)
		} else {
			t.set(key, r.mergeOverrides(t.items[key], value, s.child(key), path+"."+key))
		}
	}
	return &node{t, base.at}
}

// A hole stands for a list entry that was unset. It keeps the entry's name and
// the others' positions until all overrides are in.
type hole struct{ name *node }

// mergeEntries changes the entries of a list, which change names or numbers from 1.
func (r *reader) mergeEntries(base, change *node, s *shape, path string) *node {
	entries := slices.Clone(base.list())
	for _, written := range change.keys() {
		key, value := splitKey(base, written, change.get(written))
		i := slices.IndexFunc(entries, func(e *node) bool { return e.name() != nil && e.name().label() == key })
		if position, err := strconv.Atoi(key); i < 0 && err == nil && 1 <= position && position <= len(entries) {
			i = position - 1
		}
		switch {
		case i < 0:
			names := entryNames(base)
			for position := range min(len(entries), 9) {
				names = append(names, strconv.Itoa(position+1))
			}
			r.fail(value, oneOf(key, names), "%s has no entry %.60q", strings.TrimPrefix(path, "."), key)
		case value.is(unset):
			entries[i], r.holes = &node{hole{entries[i].name()}, value.at}, true
		case !entries[i].isHole():
			entries[i] = r.merge(entries[i], value, s.each, path+"."+key)
		}
	}
	return &node{entries, cmp.Or(base, change).at}
}

func (n *node) isHole() bool {
	_, is := n.value.(hole)
	return is
}

// name returns that of a list entry, or nil.
func (n *node) name() *node {
	if h, ok := n.value.(hole); ok {
		return h.name
	}
	return n.get("name")
}

// withoutHoles closes up the lists in n, and shares all that has none.
func (r *reader) withoutHoles(n *node) *node {
	if !r.holes {
		return n
	}
	if list := n.list(); list != nil {
		closed := slices.DeleteFunc(slices.Clone(list), (*node).isHole)
		for i := range closed {
			closed[i] = r.withoutHoles(closed[i])
		}
		if !slices.Equal(closed, list) {
			return &node{closed, n.at}
		}
	}
	for _, key := range n.keys() {
		if closed := r.withoutHoles(n.get(key)); closed != n.get(key) {
			n = &node{n.table().clone(), n.at}
			n.table().set(key, closed)
		}
	}
	return n
}
