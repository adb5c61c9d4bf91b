package form

import (
	"slices"

	"github.com/zonesim/zonesim/scenarios/internal/tree"
)

// A Shape describes a type of value, for overrides, the schema and the manual.
type Shape struct {
	Name   string
	Schema map[string]any // for a value that is not a table, or not only one
	Keys   []KeyInfo      // of a table with fixed keys
	Each   *Shape         // of a table of names, of a list, or of the names beside Keys
	List   bool
	// IsWhole, if set, reports whether an override that names no entry of a list can stand as a new one.
	IsWhole func(*tree.Node) bool
	// Replaces is set on tables that an override replaces instead of merging.
	Replaces bool
	// Overrides is set on tables that are themselves overrides.
	Overrides bool
	// Target, if set, gives the shape of what those overrides change.
	Target func() *Shape
	// Bases lists keys that replace each other, each with the keys that go with it. A
	// value that is no table stands for a table with only the first of them.
	Bases []Named[[]string]
	// StandIn names a key that, if true, has a new base replace the whole table.
	StandIn string
	// Voids maps a key to another that an override of it removes.
	Voids map[string]string
}

// Child returns the shape under a key or list position, or nil if there is none.
func (s *Shape) Child(name string) *Shape {
	if s == nil {
		return nil
	}
	if i := slices.IndexFunc(s.Keys, func(k KeyInfo) bool { return k.Name == name }); i >= 0 {
		return s.Keys[i].shape
	}
	return s.Each
}

// KeyNames lists the keys of a table.
func (s *Shape) KeyNames() []string {
	names := make([]string, len(s.Keys))
	for i, k := range s.Keys {
		names[i] = k.Name
	}
	return names
}

// nested reports whether values of this shape are checked on their own, so
// that a mistake inside one need not stop the checks around it.
func (s *Shape) nested() bool { return s.Keys != nil || s.Each != nil && s.Each.nested() }

// overriddenBy returns the shape of what a table of overrides changes, if that is known.
func overriddenBy(s *Shape) *Shape {
	if s.Target == nil {
		return nil
	}
	return s.Target()
}
