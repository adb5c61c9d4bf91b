package azure

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/zonesim/zonesim/scenarios/internal/problem"
)

// A value is a piece of JSON. Looking into it smooths over how the tools
// differ: in letter case and underscores, in whether settings stand under
// "properties", in wrapping a block in a list, and in quoting numbers.
type value struct {
	raw  any
	path string
	*source
}

// A source is where values come from.
type source struct {
	im   *importer
	file string
	// scope is set within an ARM template, where strings can be expressions.
	scope *scope
}

func (v value) fail(help, format string, args ...any) {
	const most = 100
	p := problem.Problem{File: v.file, Message: scrub(fmt.Sprintf(format, args...)), Help: help}
	if len(v.im.problems) < most && !slices.Contains(v.im.problems, p) {
		v.im.problems = append(v.im.problems, p)
	}
}

func (v value) child(step string, raw any) value {
	return value{raw, strings.TrimPrefix(v.path+"."+step, "."), v.source}
}

// get returns the first of some dotted paths that is there. If an expression
// stands in the way, it returns that, so that using the result reports it.
func (v value) get(paths ...string) value {
	for _, path := range paths {
		found := v
		for key := range strings.SplitSeq(path, ".") {
			found = found.member(key)
		}
		found = found.resolved()
		if found.raw != nil {
			return found
		}
	}
	return v.child(paths[0], nil)
}

func (v value) member(key string) value {
	v = v.resolved()
	if v.isExpression() {
		return v
	}
	if block, ok := v.raw.([]any); ok && len(block) == 1 {
		v.raw = block[0]
	}
	object, _ := v.raw.(map[string]any)
	if raw := lookUp(object, key); raw != nil {
		return v.child(key, raw)
	}
	if properties := lookUp(object, "properties"); properties != nil {
		return value{properties, v.path, v.source}.member(key)
	}
	return v.child(key, nil)
}

func lookUp(object map[string]any, key string) any {
	if raw, ok := object[key]; ok {
		return raw
	}
	found, name := any(nil), ""
	for other, raw := range object {
		if sameKey(other, key) && (found == nil || other < name) {
			found, name = raw, other
		}
	}
	return found
}

func sameKey(a, b string) bool {
	return strings.EqualFold(strings.ReplaceAll(a, "_", ""), strings.ReplaceAll(b, "_", ""))
}

// has reports whether any of paths leads to something.
func (v value) has(paths ...string) bool {
	return slices.ContainsFunc(paths, func(path string) bool { return v.get(path).isSet() })
}

func (v value) isSet() bool {
	list, isList := v.raw.([]any)
	return v.raw != nil && v.raw != "" && (!isList || len(list) > 0)
}

// literal returns v as text, or "" if it is not known. It is for what can be done without.
func (v value) literal() string {
	switch raw := v.raw.(type) {
	case string:
		if v.isExpression() {
			return ""
		}
		return raw
	case float64:
		return strconv.FormatFloat(raw, 'f', -1, 64)
	case bool:
		return strconv.FormatBool(raw)
	}
	return ""
}

// text returns v as text, and reports it if it cannot be known.
func (v value) text() string {
	v.mustBeKnown()
	return v.literal()
}

func (v value) is(word string) bool { return strings.EqualFold(v.text(), word) }

// number returns v as a number in plain digits, or "" if it is not there.
func (v value) number() string {
	text := v.text()
	n, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil && text != "" {
		v.fail("export it again", "%s should be a number", v.path)
	}
	if err != nil {
		return ""
	}
	return strconv.FormatFloat(n, 'f', -1, 64)
}

// list returns the items of v, without the nulls. A single value counts as a list of one.
func (v value) list() (items []value) {
	if v.raw == nil || !v.mustBeKnown() {
		return nil
	}
	raw, ok := v.raw.([]any)
	if !ok {
		return []value{v}
	}
	for i, item := range raw {
		if item != nil {
			items = append(items, v.child(strconv.Itoa(i), item).resolved())
		}
	}
	return items
}

func (v value) texts() (texts []string) {
	for _, item := range v.list() {
		if text := scrub(item.text()); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

// entries yields the members of an object, in name order.
func (v value) entries() iter.Seq2[string, value] {
	object, _ := v.raw.(map[string]any)
	return func(yield func(string, value) bool) {
		for _, name := range slices.Sorted(maps.Keys(object)) {
			if !yield(name, v.child(name, object[name])) {
				return
			}
		}
	}
}
