package scenarios

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/BurntSushi/toml"
)

// A node is a TOML value that remembers where it was written. Nodes are never
// changed once built, so variants share all that they do not override.
type node struct {
	value any // a scalar, []*node or *table
	at    *origin
}

// An origin is a path in the scenario file, or a flag.
type origin struct {
	parent *origin
	step   string // a key, or a list position from 1
	flag   string
}

func (o *origin) child(step string) *origin {
	return &origin{parent: o, step: step, flag: o.flag}
}

func (o *origin) path() []string {
	var steps []string
	for ; o.parent != nil; o = o.parent {
		steps = append(steps, o.step)
	}
	slices.Reverse(steps)
	return steps
}

// A table keeps its keys in the order in which they were written.
type table struct {
	keys  []string
	items map[string]*node
}

func newTable() *table { return &table{items: map[string]*node{}} }

func (t *table) clone() *table { return &table{slices.Clone(t.keys), maps.Clone(t.items)} }

func (t *table) set(key string, n *node) {
	if t.items[key] == nil {
		t.keys = append(t.keys, key)
	}
	t.items[key] = n
}

func (t *table) remove(keys ...string) {
	for _, key := range keys {
		delete(t.items, key)
	}
	t.keys = slices.DeleteFunc(t.keys, func(key string) bool { return t.items[key] == nil })
}

// single returns a table that holds only key.
func single(key string, value *node) *node {
	t := newTable()
	t.set(key, value)
	return &node{t, value.at}
}

// table returns n's table, or nil if n is nil or something else.
func (n *node) table() *table {
	if n == nil {
		return nil
	}
	t, _ := n.value.(*table)
	return t
}

// list returns n's entries, or nil if n is nil or something else.
func (n *node) list() []*node {
	if n == nil {
		return nil
	}
	list, _ := n.value.([]*node)
	return list
}

// keys returns the keys of n, if it is a table.
func (n *node) keys() []string {
	if t := n.table(); t != nil {
		return t.keys
	}
	return nil
}

// get returns the value of a key, or nil.
func (n *node) get(key string) *node {
	if t := n.table(); t != nil {
		return t.items[key]
	}
	return nil
}

// near returns the node at the end of path, or as far along it as exists.
func (n *node) near(path ...string) *node {
	for _, key := range path {
		if n.get(key) == nil {
			break
		}
		n = n.get(key)
	}
	return n
}

// has returns those of keys that n has.
func (n *node) has(keys ...string) []string {
	return slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return n.get(key) == nil })
}

// is reports whether n is the given word, however it is spelt.
func (n *node) is(word string) bool {
	text, ok := n.value.(string)
	return ok && fold(text) == word
}

// plain returns n as maps, slices and scalars.
func (n *node) plain() any {
	switch v := n.value.(type) {
	case *table:
		m := map[string]any{}
		for key, item := range v.items {
			m[key] = item.plain()
		}
		return m
	case []*node:
		list := make([]any, len(v))
		for i, item := range v {
			list[i] = item.plain()
		}
		return list
	case time.Time:
		return n.label()
	}
	return n.value
}

// label returns n as a variant's name shows it: much like TOML, without quotes.
func (n *node) label() string {
	var parts []string
	switch v := n.value.(type) {
	case *table:
		for _, key := range v.keys {
			parts = append(parts, key+"="+v.items[key].label())
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case []*node:
		for _, item := range v {
			parts = append(parts, item.label())
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64)
	case time.Time:
		return labelTime(v)
	}
	return fmt.Sprint(n.value)
}

// decode parses TOML into a tree whose nodes lie under at.
func decode(text string, at *origin) (*node, error) {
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

func grow(raw any, at *origin, order *keyOrder) *node {
	switch v := raw.(type) {
	case map[string]any:
		t := newTable()
		for _, key := range slices.SortedFunc(maps.Keys(v), func(a, b string) int {
			return cmp.Or(order.child(a, 0).first-order.child(b, 0).first, cmp.Compare(a, b))
		}) {
			t.set(key, grow(v[key], at.child(key), order.child(key, 0)))
		}
		return &node{t, at}
	case []map[string]any:
		return growList(v, at, order)
	case []any:
		return growList(v, at, order)
	}
	return &node{raw, at}
}

func growList[T any](raw []T, at *origin, order *keyOrder) *node {
	list := make([]*node, len(raw))
	for i, item := range raw {
		list[i] = grow(item, at.child(strconv.Itoa(i+1)), order)
	}
	return &node{list, at}
}
