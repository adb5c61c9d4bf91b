package scenarios

import (
	"fmt"
	"slices"
	"strings"
)

// A reader walks the tree of one variant and collects what is wrong with it.
type reader struct {
	*loader
	doc      *document
	base     string // the name of the variant, without its sweep combination
	findings []finding
	// badValues counts the findings that left a value unread.
	badValues int
	// removed remembers what overrides have unset, so that it may be unset twice.
	removed map[string]bool
	holes   bool // some list has had an entry unset
}

// A finding is a Problem before its position has been looked up.
type finding struct {
	at            *origin
	message, help string
	warning       bool
}

func (r *reader) fail(n *node, help, format string, args ...any) {
	r.findings = append(r.findings, finding{n.at, fmt.Sprintf(format, args...), help, false})
	r.badValues++
}

func (r *reader) warn(n *node, help, format string, args ...any) {
	r.findings = append(r.findings, finding{n.at, fmt.Sprintf(format, args...), help, true})
}

// expected reports a value of the wrong type or range.
func (r *reader) expected(n *node, what, example string) {
	r.fail(n, "for example, "+example, "expected %s, found %s", what, describe(n))
}

func describe(n *node) string {
	switch v := n.value.(type) {
	case *table:
		return "a table"
	case []*node:
		return "a list"
	case string:
		return fmt.Sprintf("%.60q", v)
	}
	return n.label()
}

// A shape describes a type of value, for overrides, the schema and the manual.
type shape struct {
	name   string
	schema map[string]any // for a value that is not a table, or not only one
	keys   []keyInfo      // of a table with fixed keys
	each   *shape         // of a table of names, or of a list
	list   bool
	// replaces is set on tables that an override replaces instead of merging.
	replaces bool
	// overrides is set on tables that are themselves overrides.
	overrides bool
	signal    bool
}

// child returns the shape under a key or list position, or nil if there is none.
func (s *shape) child(name string) *shape {
	if s == nil {
		return nil
	}
	if i := slices.IndexFunc(s.keys, func(k keyInfo) bool { return k.name == name }); i >= 0 {
		return s.keys[i].shape
	}
	return s.each
}

func (s *shape) keyNames() []string {
	names := make([]string, len(s.keys))
	for i, k := range s.keys {
		names[i] = k.name
	}
	return names
}

// nested reports whether values of this shape are checked on their own, so
// that a mistake inside one need not stop the checks around it.
func (s *shape) nested() bool { return s.keys != nil || s.each != nil && s.each.nested() }

// A kind is a shape that can be read into a V.
type kind[V any] struct {
	*shape
	read func(*reader, *node) V
}

// keyInfo is what the manual says of a key.
type keyInfo struct {
	name, doc string
	shape     *shape
	// fallback is the default as TOML would give it, nil for none, or a required.
	fallback any
}

// required marks a key without a default, and gives a line to add.
type required string

// A key is one key of a table that is read into a T.
type key[T any] struct {
	keyInfo
	read func(*reader, *node, *T)
}

// field describes a key and says where its value goes.
func field[T, V any](name string, k kind[V], fallback any, doc string, store func(*T, V)) key[T] {
	return key[T]{keyInfo{name, doc, k.shape, fallback}, func(r *reader, n *node, t *T) { store(t, k.read(r, n)) }}
}

// tableOf returns the kind of a table with the given keys, read in that order.
// If they all could be read, finish checks them against each other.
func tableOf[T any](name string, finish func(*reader, *node, *T), keys ...key[T]) kind[T] {
	s := shapeOf(name, keys)
	return kind[T]{s, func(r *reader, n *node) (t T) {
		if readKeys(r, n, s, keys, &t) && finish != nil {
			finish(r, n, &t)
		}
		return t
	}}
}

func shapeOf[T any](name string, keys []key[T]) *shape {
	s := &shape{name: name}
	for _, k := range keys {
		s.keys = append(s.keys, k.keyInfo)
	}
	return s
}

// readKeys reads table n into t, and reports whether its own values were good.
func readKeys[T any](r *reader, n *node, s *shape, keys []key[T], t *T) bool {
	if n.table() == nil {
		r.expected(n, "a table for "+s.name, "{ "+s.keys[0].name+" = ... }")
		return false
	}
	meant := r.unknownKeys(n, s)
	good := true
	for _, k := range keys {
		before := r.badValues
		example, isRequired := k.fallback.(required)
		switch value := n.get(k.name); {
		case value != nil:
			k.read(r, value, t)
		case isRequired && slices.Contains(meant, k.name):
			good = false
		case isRequired:
			r.fail(n, "add "+string(example), "%s needs %s", s.name, k.name)
			good = false
		case k.fallback != nil:
			k.read(r, &node{k.fallback, n.at}, t)
		}
		good = good && (r.badValues == before || k.shape.nested())
	}
	return good
}

// unknownKeys reports the keys of n that s lacks, and returns those probably meant.
func (r *reader) unknownKeys(n *node, s *shape) (meant []string) {
	for _, name := range n.keys() {
		if s.child(name) == nil {
			help, guess := suggestKey(name, n.get(name), s)
			r.fail(n.get(name), help, "unknown key %.60q in %s", name, s.name)
			meant = append(meant, guess)
		}
	}
	return meant
}

// An entry is one value of a table of names.
type entry[V any] struct {
	name  string
	value V
}

// namedOf returns the kind of a table whose keys are the user's own names. It
// is read in name order, and refused at once if it has more than most.
func namedOf[V any](each kind[V], most int, example string) kind[[]entry[V]] {
	return kind[[]entry[V]]{&shape{name: "table", each: each.shape}, func(r *reader, n *node) []entry[V] {
		if n.table() == nil {
			r.expected(n, "a table of names", example)
		}
		if len(n.keys()) > most {
			r.fail(n, "split the scenario", "%d entries are more than the limit of %d", len(n.keys()), most)
			return nil
		}
		var entries []entry[V]
		for _, name := range slices.Sorted(slices.Values(n.keys())) {
			item := n.get(name)
			if item.table() == nil && each.child(name) != nil && each.schema == nil {
				r.fail(item, "give the table a name, as in "+example, "%s belongs in %s with a name", name, each.name)
				continue
			}
			if strings.TrimSpace(name) == "" {
				r.fail(item, "for example, "+example, "a name cannot be empty")
			}
			entries = append(entries, entry[V]{name, each.read(r, item)})
		}
		return entries
	}}
}

// listOf returns the kind of a list.
func listOf[V any](each kind[V], name, example string) kind[[]V] {
	return kind[[]V]{&shape{name: name, each: each.shape, list: true}, func(r *reader, n *node) []V {
		items, ok := n.value.([]*node)
		if !ok {
			r.expected(n, "a "+name, example)
		}
		values := make([]V, len(items))
		for i, item := range items {
			values[i] = each.read(r, item)
		}
		return values
	}}
}

// raw keeps a value as a node, to be read once its context is known.
func raw(s *shape) kind[*node] {
	return kind[*node]{s, func(_ *reader, n *node) *node { return n }}
}
