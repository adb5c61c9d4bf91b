package tree

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/BurntSushi/toml"

	"github.com/zonesim/zonesim/scenarios/internal/spelling"
	"github.com/zonesim/zonesim/scenarios/internal/units"
)

// A Node is a TOML value that remembers where it was written. Nodes are never
// changed once built, so variants share all that they do not override.
type Node struct {
	Value any // a scalar, []*node or *table
	At    *Origin
}

// With returns another value from the same place.
func (n *Node) With(value any) *Node { return &Node{value, n.At} }

// An Origin is a path in one of the scenario's files, or a flag.
type Origin struct {
	parent *Origin
	Step   string // a key, or a list position from 1
	Flag   string
	// File is the name of an included file, from the scenario's folder, or else empty.
	File string
}

func (o *Origin) child(step string) *Origin {
	return &Origin{parent: o, Step: step, Flag: o.Flag, File: o.File}
}

// Resolve returns a path that was written at o as seen from the scenario's folder.
func (o *Origin) Resolve(written string) string {
	written = strings.ReplaceAll(written, `\`, "/")
	if filepath.IsAbs(written) {
		return written
	}
	return path.Join(path.Dir(o.File), written)
}

// IsBeside reports whether two values were written in one table.
func (o *Origin) IsBeside(other *Origin) bool { return o.parent == other.parent }

// Path returns the keys and positions that lead to o.
func (o *Origin) Path() []string {
	var steps []string
	for ; o.parent != nil; o = o.parent {
		steps = append(steps, o.Step)
	}
	slices.Reverse(steps)
	return steps
}

// A Table keeps its keys in the order in which they were written.
type Table struct {
	Keys  []string
	Items map[string]*Node
}

// NewTable returns an empty one.
func NewTable() *Table { return &Table{Items: map[string]*Node{}} }

// Clone returns a copy that shares its nodes.
func (t *Table) Clone() *Table { return &Table{slices.Clone(t.Keys), maps.Clone(t.Items)} }

// Set gives a key a value. A new key comes last.
func (t *Table) Set(key string, n *Node) {
	if t.Items[key] == nil {
		t.Keys = append(t.Keys, key)
	}
	t.Items[key] = n
}

// Remove drops keys.
func (t *Table) Remove(keys ...string) {
	for _, key := range keys {
		delete(t.Items, key)
	}
	t.Keys = slices.DeleteFunc(t.Keys, func(key string) bool { return t.Items[key] == nil })
}

// Without returns a copy of a table that lacks some keys.
func (n *Node) Without(keys ...string) *Node {
	t := n.Table().Clone()
	t.Remove(keys...)
	return n.With(t)
}

// Single returns a table that holds only key.
func Single(key string, value *Node) *Node {
	t := NewTable()
	t.Set(key, value)
	return &Node{t, value.At}
}

// Table returns n's table, or nil if n is nil or something else.
func (n *Node) Table() *Table {
	if n == nil {
		return nil
	}
	t, _ := n.Value.(*Table)
	return t
}

// List returns n's entries, or nil if n is nil or something else.
func (n *Node) List() []*Node {
	if n == nil {
		return nil
	}
	list, _ := n.Value.([]*Node)
	return list
}

// Keys returns the keys of n, if it is a table.
func (n *Node) Keys() []string {
	if t := n.Table(); t != nil {
		return t.Keys
	}
	return nil
}

// Get returns the value of a key, or nil.
func (n *Node) Get(key string) *Node {
	if t := n.Table(); t != nil {
		return t.Items[key]
	}
	return nil
}

// Near returns the node at the end of path, or as far along it as exists.
func (n *Node) Near(path ...string) *Node {
	for _, key := range path {
		if n.Get(key) == nil {
			break
		}
		n = n.Get(key)
	}
	return n
}

// Has returns those of keys that n has.
func (n *Node) Has(keys ...string) []string {
	return slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return n.Get(key) == nil })
}

// Is reports whether n is the given word, however it is spelt.
func (n *Node) Is(word string) bool {
	text, ok := n.Value.(string)
	return ok && spelling.Fold(text) == word
}

// Plain returns n as maps, slices and scalars.
func (n *Node) Plain() any {
	switch v := n.Value.(type) {
	case *Table:
		m := map[string]any{}
		for key, item := range v.Items {
			m[key] = item.Plain()
		}
		return m
	case []*Node:
		list := make([]any, len(v))
		for i, item := range v {
			list[i] = item.Plain()
		}
		return list
	case time.Time:
		return n.Label()
	}
	return n.Value
}

// Label returns n as a variant's name shows it: much like TOML, without quotes.
func (n *Node) Label() string {
	var parts []string
	switch v := n.Value.(type) {
	case string:
		return v
	case *Table:
		for _, key := range v.Keys {
			parts = append(parts, key+"="+v.Items[key].Label())
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case []*Node:
		for _, item := range v {
			parts = append(parts, item.Label())
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64)
	case time.Time:
		return labelTime(v)
	}
	return fmt.Sprint(n.Value)
}

// Decode parses TOML into a tree whose nodes lie under at.
func Decode(text string, at *Origin) (*Node, error) {
	var raw map[string]any
	meta, err := toml.Decode(text, &raw)
	if err != nil {
		return nil, err
	}
	root := &keyOrder{}
	for i, key := range meta.Keys() {
		order := root
		for _, step := range key {
			order = order.child(step, i)
		}
	}
	return grow(raw, at, root), nil
}

// A keyOrder records when each key was first written, which maps forget.
type keyOrder struct {
	first    int
	children map[string]*keyOrder
}

func (o *keyOrder) child(key string, position int) *keyOrder {
	if o.children == nil {
		o.children = map[string]*keyOrder{}
	}
	if o.children[key] == nil {
		o.children[key] = &keyOrder{first: position}
	}
	return o.children[key]
}

func grow(raw any, at *Origin, order *keyOrder) *Node {
	switch v := raw.(type) {
	case map[string]any:
		t := NewTable()
		for _, key := range slices.SortedFunc(maps.Keys(v), func(a, b string) int {
			return cmp.Or(order.child(a, 0).first-order.child(b, 0).first, cmp.Compare(a, b))
		}) {
			t.Set(key, grow(v[key], at.child(key), order.child(key, 0)))
		}
		return &Node{t, at}
	case []map[string]any:
		return growList(v, at, order)
	case []any:
		return growList(v, at, order)
	}
	return &Node{raw, at}
}

func growList[T any](raw []T, at *Origin, order *keyOrder) *Node {
	list := make([]*Node, len(raw))
	for i, item := range raw {
		list[i] = grow(item, at.child(strconv.Itoa(i+1)), order)
	}
	return &Node{list, at}
}

// Number returns n as a finite number. Digits in quotes count.
func (n *Node) Number() (float64, bool) {
	switch v := n.Value.(type) {
	case int64:
		return float64(v), true
	case int:
		return float64(v), true
	case float64:
		return v, !math.IsNaN(v) && !math.IsInf(v, 0)
	case string:
		return units.ParseNumber(v)
	}
	return 0, false
}

// The TOML library marks what was written without an offset by these zones.
const (
	localDateTime = "datetime-local"
	localDate     = "date-local"
	localTime     = "time-local"
)

func labelTime(t time.Time) string {
	switch t.Location().String() {
	case localTime:
		return t.Format(time.TimeOnly)
	case localDate:
		return t.Format(time.DateOnly)
	case localDateTime:
		return t.Format("2006-01-02T15:04:05")
	}
	return t.Format(time.RFC3339)
}

// Describe names a value for a message.
func Describe(n *Node) string {
	switch v := n.Value.(type) {
	case *Table:
		return "a table"
	case []*Node:
		return "a list"
	case string:
		return fmt.Sprintf("%.60q", v)
	}
	return n.Label()
}
