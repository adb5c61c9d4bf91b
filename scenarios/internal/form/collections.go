package form

import (
	"slices"
	"strings"

	"github.com/zonesim/zonesim/scenarios/internal/tree"
)

// An Named is one value of a table of names.
type Named[V any] struct {
	Name  string
	Value V
}

// NamedOf returns the kind of a table whose keys are the user's own names. It
// is read in name order, and refused at once if it has more than most.
func NamedOf[V any](each Kind[V], most int, example string) Kind[[]Named[V]] {
	return Kind[[]Named[V]]{&Shape{Name: "table", Each: each.Shape}, func(r *Reader, n *tree.Node) []Named[V] {
		if n.Table() == nil {
			r.Expected(n, "a table of names", example)
		}
		if len(n.Keys()) > most {
			r.Fail(n, "split the scenario", "%d entries are more than the limit of %d", len(n.Keys()), most)
			return nil
		}
		var entries []Named[V]
		for _, name := range slices.Sorted(slices.Values(n.Keys())) {
			item := n.Get(name)
			if item.Table() == nil && each.Child(name) != nil && each.Schema == nil {
				r.Fail(item, "give the table a name, as in "+example, "%s belongs in %s with a name", name, each.Name)
				continue
			}
			if strings.TrimSpace(name) == "" {
				r.Fail(item, "for example, "+example, "a name cannot be empty")
			}
			entries = append(entries, Named[V]{name, each.Read(r, item)})
		}
		return entries
	}}
}

// ListOf returns the kind of a list.
func ListOf[V any](each Kind[V], name, example string) Kind[[]V] {
	return Kind[[]V]{&Shape{Name: name, Each: each.Shape, List: true}, func(r *Reader, n *tree.Node) []V {
		items, ok := n.Value.([]*tree.Node)
		if !ok {
			r.Expected(n, "a "+name, example)
		}
		values := make([]V, len(items))
		for i, item := range items {
			values[i] = each.Read(r, item)
		}
		return values
	}}
}

// Raw keeps a value as a node, to be read once its context is known.
func Raw(s *Shape) Kind[*tree.Node] {
	return Kind[*tree.Node]{s, func(_ *Reader, n *tree.Node) *tree.Node { return n }}
}
