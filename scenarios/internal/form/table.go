package form

import (
	"slices"

	"github.com/zonesim/zonesim/scenarios/internal/tree"
)

// A Kind is a shape that can be read into a V.
type Kind[V any] struct {
	*Shape
	Read func(*Reader, *tree.Node) V
}

// KeyInfo is what the manual says of a key.
type KeyInfo struct {
	Name, Doc string
	shape     *Shape
	// fallback is the default as TOML would give it, nil for none, or a required.
	fallback any
}

// Required marks a key without a default, and gives a line to add.
type Required string

// A Key is one key of a table that is read into a T.
type Key[T any] struct {
	KeyInfo
	read func(*Reader, *tree.Node, *T)
}

// Field describes a key and says where its value goes.
func Field[T, V any](name string, k Kind[V], fallback any, doc string, store func(*T, V)) Key[T] {
	return Key[T]{KeyInfo{name, doc, k.Shape, fallback}, func(r *Reader, n *tree.Node, t *T) { store(t, k.Read(r, n)) }}
}

// TableOf returns the kind of a table with the given keys, read in that order.
// If they all could be read, finish checks them against each other.
func TableOf[T any](name string, finish func(*Reader, *tree.Node, *T), keys ...Key[T]) Kind[T] {
	s := ShapeOf(name, keys)
	return Kind[T]{s, func(r *Reader, n *tree.Node) (t T) {
		if ReadKeys(r, n, s, keys, &t) && finish != nil {
			finish(r, n, &t)
		}
		return t
	}}
}

// ShapeOf returns that of a table with the given keys.
func ShapeOf[T any](name string, keys []Key[T]) *Shape {
	s := &Shape{Name: name}
	for _, k := range keys {
		s.Keys = append(s.Keys, k.KeyInfo)
	}
	return s
}

// ReadKeys reads table n into t, and reports whether its own values were good.
func ReadKeys[T any](r *Reader, n *tree.Node, s *Shape, keys []Key[T], t *T) bool {
	if n.Table() == nil {
		r.Expected(n, "a table for "+s.Name, "{ "+s.Keys[0].Name+" = ... }")
		return false
	}
	meant := r.unknownKeys(n, s)
	good := true
	for _, k := range keys {
		before := r.BadValues
		example, isRequired := k.fallback.(Required)
		switch value := n.Get(k.Name); {
		case value != nil:
			k.read(r, value, t)
		case isRequired && slices.Contains(meant, k.Name):
			good = false
		case isRequired:
			r.Fail(n, "add "+string(example), "%s needs %s", s.Name, k.Name)
			good = false
		case k.fallback != nil:
			k.read(r, n.With(k.fallback), t)
		}
		good = good && (r.BadValues == before || k.shape.nested())
	}
	return good
}

// unknownKeys reports the keys of n that s lacks, and returns those probably meant.
func (r *Reader) unknownKeys(n *tree.Node, s *Shape) (meant []string) {
	for _, name := range n.Keys() {
		if s.Child(name) == nil {
			help, guess := r.Suggest(name, n.Get(name), s)
			r.Fail(n.Get(name), help, "unknown key %.60q in %s", name, s.Name)
			meant = append(meant, guess)
		}
	}
	return meant
}
