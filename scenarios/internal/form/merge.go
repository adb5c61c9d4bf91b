package form

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/zonesim/zonesim/scenarios/internal/spelling"
	"github.com/zonesim/zonesim/scenarios/internal/tree"
)

const unset = "unset"

// SplitKey takes the first step of a dotted key, and nests the value under the
// rest. A name in base that itself contains dots is kept whole.
func SplitKey(base *tree.Node, key string, value *tree.Node) (string, *tree.Node) {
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
	return first, tree.Single(rest, value)
}

// SplitName is splitKey for a table of shape s. Among the user's own names, a
// new one with dots in it is a path only if a known key follows its first dot.
func SplitName(base *tree.Node, key string, value *tree.Node, s *Shape) (string, *tree.Node) {
	first, rest := SplitKey(base, key, value)
	if s.Keys == nil && s.Each != nil && base.Get(first) == nil && first != key && value.Table() != nil {
		if next, _ := SplitKey(nil, rest.Keys()[0], value); s.Each.Child(next) == nil {
			return key, value
		}
	}
	return first, rest
}

// entryNames returns the keys of a table, or the names of a list's entries.
func entryNames(n *tree.Node) []string {
	names := n.Keys()
	for _, item := range n.List() {
		if name := entryName(item); name != nil {
			names = append(names, name.Label())
		}
	}
	return names
}

// Merge returns base, which may be nil, with change applied. Both have shape
// s, which is nil if unknown, and lie at path.
func (r *Reader) Merge(base, change *tree.Node, s *Shape, path string) *tree.Node {
	switch {
	case change.Table() == nil || s == nil || s.Replaces:
		return change
	case s.Overrides:
		return r.mergeOverrides(base, change, overriddenBy(s), path)
	case s.List:
		return r.mergeEntries(base, change, s, path)
	case s.Bases != nil && base != nil && base.Table() == nil:
		base = tree.Single(s.Bases[0].Name, base)
	}
	merged := change.With(tree.NewTable())
	if base.Table() != nil {
		merged = base.With(base.Table().Clone())
	}
	t := merged.Table()
	s.dropOldBase(t, change)
	for _, written := range change.Keys() {
		key, value := SplitName(merged, written, change.Get(written), s)
		switch known := s.Child(key); {
		case t.Items[key] == nil && isMisspelt(key, value, base, s):
			r.Fail(value, spelling.OneOf(key, base.Keys()), "%s has no entry %.60q", strings.TrimPrefix(path, "."), key)
		case !value.Is(unset) || known == nil:
			t.Set(key, r.Merge(t.Items[key], value, known, path+"."+key))
		case s.Keys == nil && t.Items[key] == nil && !r.removed[path+"."+key]:
			r.Fail(value, spelling.OneOf(key, t.Keys), "there is no %.60q to unset", key)
		default:
			t.Remove(key)
			r.noteRemoved(path + "." + key)
		}
	}
	return merged
}

func (r *Reader) noteRemoved(path string) {
	if r.removed == nil {
		r.removed = map[string]bool{}
	}
	r.removed[path] = true
}

// dropOldBase removes from t the base that a change replaces, and the keys that went with it.
func (s *Shape) dropOldBase(t *tree.Table, change *tree.Node) {
	for _, written := range change.Keys() {
		key, value := SplitKey(nil, written, change.Get(written))
		if voided, ok := s.Voids[key]; ok {
			t.Remove(voided)
		}
		if value.Is(unset) || !slices.ContainsFunc(s.Bases, func(base Named[[]string]) bool { return base.Name == key }) {
			continue
		}
		if mark := t.Items[s.StandIn]; mark != nil && mark.Value == true {
			t.Remove(slices.Clone(t.Keys)...)
		}
		for _, base := range s.Bases {
			t.Remove(base.Name)
			if base.Name != key {
				t.Remove(base.Value...)
			}
		}
	}
}

// isMisspelt reports whether a new name in a table of names is close to one in
// base, and comes without the keys that a new entry would need.
func isMisspelt(name string, entry, base *tree.Node, s *Shape) bool {
	return s.Each != nil && entry.Table() != nil && entry.At.Flag != "" && spelling.Closest(name, base.Keys()) != "" &&
		slices.ContainsFunc(s.Each.Keys, func(k KeyInfo) bool {
			_, isRequired := k.fallback.(Required)
			return isRequired && !slices.Contains(entry.Keys(), k.Name)
		})
}

// mergeOverrides merges two tables of overrides for something of shape s. An
// "unset" that finds nothing to remove is kept, since it is meant for that.
func (r *Reader) mergeOverrides(base, change *tree.Node, s *Shape, path string) *tree.Node {
	if base.List() != nil && s != nil {
		return r.Merge(base, change, s, path)
	}
	if base.Table() == nil || change.Table() == nil || s != nil && s.Replaces {
		return change
	}
	t := base.Table().Clone()
	if s != nil {
		s.dropOldBase(t, change)
	}
	for _, written := range change.Keys() {
		if key, value := SplitKey(base, written, change.Get(written)); value.Is(unset) && t.Items[key] != nil {
			t.Remove(key)
		} else {
			t.Set(key, r.mergeOverrides(t.Items[key], value, s.Child(key), path+"."+key))
		}
	}
	return base.With(t)
}

// A hole stands for a list entry that was unset. It keeps the entry's name and
// the others' positions until all overrides are in.
type hole struct{ name *tree.Node }

// mergeEntries changes the entries of a list, which change names or numbers from 1.
func (r *Reader) mergeEntries(base, change *tree.Node, s *Shape, path string) *tree.Node {
	entries := slices.Clone(base.List())
	for _, written := range change.Keys() {
		key, value := SplitKey(base, written, change.Get(written))
		i := slices.IndexFunc(entries, func(e *tree.Node) bool {
			name := entryName(e)
			return name != nil && name.Label() == key
		})
		if position, err := strconv.Atoi(key); i < 0 && err == nil && 1 <= position && position <= len(entries) {
			i = position - 1
		}
		switch {
		case i < 0 && s.IsWhole != nil && s.IsWhole(value):
			entries = append(entries, r.Merge(tree.Single("name", value.With(key)), value, s.Each, path+"."+key))
		case i < 0:
			names := entryNames(base)
			for position := range min(len(entries), 9) {
				names = append(names, strconv.Itoa(position+1))
			}
			r.Fail(value, spelling.OneOf(key, names), "%s has no entry %.60q", strings.TrimPrefix(path, "."), key)
		case value.Is(unset):
			entries[i], r.holes = value.With(hole{entryName(entries[i])}), true
		case !isHole(entries[i]):
			entries[i] = r.Merge(entries[i], value, s.Each, path+"."+key)
		}
	}
	return cmp.Or(base, change).With(entries)
}

func isHole(n *tree.Node) bool {
	_, is := n.Value.(hole)
	return is
}

// entryName returns that of a list entry, or nil.
func entryName(n *tree.Node) *tree.Node {
	if h, ok := n.Value.(hole); ok {
		return h.name
	}
	return n.Get("name")
}

// WithoutHoles closes up the lists in n, and shares all that has none.
func (r *Reader) WithoutHoles(n *tree.Node) *tree.Node {
	if !r.holes {
		return n
	}
	if list := n.List(); list != nil {
		closed := slices.DeleteFunc(slices.Clone(list), isHole)
		for i := range closed {
			closed[i] = r.WithoutHoles(closed[i])
		}
		if !slices.Equal(closed, list) {
			return n.With(closed)
		}
	}
	for _, key := range n.Keys() {
		if closed := r.WithoutHoles(n.Get(key)); closed != n.Get(key) {
			n = n.With(n.Table().Clone())
			n.Table().Set(key, closed)
		}
	}
	return n
}
