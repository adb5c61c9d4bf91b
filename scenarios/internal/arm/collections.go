package arm

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"
)

var collections = map[string]function{
	lookInto:          {2, surfaces, func(_ context, arguments []any) any { return index(arguments[0], arguments[1]) }},
	"tryget":          {2, surfaces, tryGet},
	"indexfromend":    binary(func(list []any, n float64) any { return index(list, float64(len(list))-n) }),
	"tryindexfromend": binary(func(list []any, n float64) any { return tryGet(context{}, []any{list, float64(len(list)) - n}) }),

	"createarray":  {0, nothing, func(_ context, arguments []any) any { return arguments }},
	"createobject": {0, nothing, createObject},
	"array":        unary(func(v any) any { return asArray(v) }),
	"range":        {2, surfaces, wholeNumbers},
	"concat":       {1, sketches, concat},
	"flatten":      {1, surfaces, func(c context, arguments []any) any { return c.over(arguments[0], "concat", []any{}) }},
	"shallowmerge": {1, surfaces, shallowMerge},
	"union":        {1, surfaces, union},
	"distinct":     {1, surfaces, func(c context, arguments []any) any { return union(c, []any{asArray(arguments[0])}) }},
	"intersection": {2, everything, intersection},

	"length": {1, surfaces, func(_ context, arguments []any) any { return float64(lengthOf(arguments[0])) }},
	"empty":  {1, surfaces, func(_ context, arguments []any) any { return lengthOf(arguments[0]) == 0 }},
	"first":  unary(func(v any) any { return only(slice(v, 0, 1)) }),
	"last":   unary(func(v any) any { return only(slice(v, float64(lengthOf(v)-1), math.MaxInt32)) }),
	"take":   binary(func(v any, n float64) any { return slice(v, 0, n) }),
	"skip":   binary(func(v any, n float64) any { return slice(v, n, math.MaxInt32) }),

	"contains":    {2, surfaces, contains},
	"indexof":     searching(strings.Index, slices.All),
	"lastindexof": searching(strings.LastIndex, slices.Backward),
	"objectkeys":  unary(func(object map[string]any) any { return byName(object, func(name string) any { return name }) }),
	"items": unary(func(object map[string]any) any {
		return byName(object, func(name string) any { return map[string]any{"key": name, "value": object[name]} })
	}),
}

func asArray(v any) []any {
	if list, isList := v.([]any); isList {
		return list
	}
	return []any{v}
}

func lengthOf(v any) int {
	if s, isText := v.(string); isText {
		return utf8.RuneCountInString(s)
	}
	return sizeOf(v)
}

func find(container, key any) (v any, found bool) {
	list, _ := container.([]any)
	if i, isNumber := key.(float64); isNumber && i >= 0 && i < float64(len(list)) {
		return list[int(i)], true
	}
	object, _ := container.(map[string]any)
	name, found := keyIn(object, text(key))
	return object[name], found
}

func index(container, key any) any {
	if v, found := find(container, key); found {
		return v
	}
	return invalid("it asks for the member %.60s of something that lacks it", text(key))
}

func tryGet(_ context, arguments []any) any {
	v, found := find(arguments[0], arguments[1])
	if !found {
		return nil
	}
	for _, key := range arguments[2:] {
		if !isUnknown(Force(v)) {
			v = index(Force(v), key)
		}
	}
	return v
}

// slice returns the part of an array or a text between two positions, as far as there is any.
func slice(v any, from, to float64) any {
	within := func(at float64) int { return int(min(max(at, 0), float64(lengthOf(v)))) }
	switch v := v.(type) {
	case string:
		return string([]rune(v)[within(from):within(to)])
	case []any:
		return v[within(from):within(to)]
	}
	return misfit
}

// only returns the item of a slice, or null if it has none. Text stays as it is.
func only(v any) any {
	if list, isList := v.([]any); isList {
		return append(slices.Clip(list), nil)[0]
	}
	return v
}

func byName(object map[string]any, item func(name string) any) []any {
	items := []any{}
	for _, name := range slices.SortedStableFunc(slices.Values(namesOf(object)), func(a, b string) int { return cmp.Compare(strings.ToLower(a), strings.ToLower(b)) }) {
		items = append(items, item(name))
	}
	return items
}

func createObject(_ context, arguments []any) any {
	object := map[string]any{}
	for pair := range slices.Chunk(arguments, 2) {
		if name := Force(pair[0]); isUnknown(name) {
			return name
		} else if len(pair) < 2 {
			return misfit
		}
		object[text(Force(pair[0]))] = pair[1]
	}
	return object
}

func wholeNumbers(c context, arguments []any) any {
	n, ok := allOf[float64](arguments)
	if !ok || n[1] < 0 || n[1] > maxRange {
		return misfit
	}
	return c.each(int(n[1]), func(i int) any { return n[0] + float64(i) })
}

// over calls a function with a first argument, and then the items of an array.
func (c context) over(list any, name string, first any) any {
	return c.call(name, functions[name], append([]any{first}, asArray(list)...))
}

func concat(_ context, arguments []any) any {
	if lists, ok := allOf[[]any](arguments); ok {
		return append([]any{}, slices.Concat(lists...)...)
	}
	var joined strings.Builder
	for _, part := range arguments {
		if _, isList := part.([]any); isList {
			return misfit
		}
		joined.WriteString(text(part))
	}
	return joined.String()
}

// merge joins objects, of which later ones win. If deep, objects within them are joined too.
func (c context) merge(objects []any, deep bool) any {
	merged := map[string]any{}
	for _, v := range objects {
		object, isObject := Force(v).(map[string]any)
		if isUnknown(Force(v)) {
			return v
		} else if !isObject && Force(v) != nil || !c.spend(len(object)*(1+len(merged)/16)) {
			return misfit
		}
		for _, name := range namesOf(object) {
			key, twice := keyIn(merged, name)
			earlier, later := merged[key], object[name]
			merged[cmp.Or(key, name)] = later
			if twice && deep {
				merged[key] = c.later(func() any { return c.mergeMembers(earlier, later) })
			}
		}
	}
	return merged
}

func (c context) mergeMembers(earlier, later any) any {
	if _, isObject := Force(later).(map[string]any); isObject {
		if _, wasObject := Force(earlier).(map[string]any); wasObject || isUnknown(Force(earlier)) {
			return c.merge([]any{earlier, later}, true)
		}
	}
	return later
}

func shallowMerge(c context, arguments []any) any { return c.merge(asArray(arguments[0]), false) }

func union(c context, arguments []any) any {
	lists, ok := allOf[[]any](arguments)
	if !ok {
		return c.merge(arguments, true)
	}
	all := c.whole(slices.Concat(lists...))
	if isUnknown(all) {
		return all
	}
	return distinct(all.([]any))
}

func identityOf(v any) string { return fmt.Sprintf("%T %s", v, text(v)) }

func distinct(list []any) []any {
	seen := map[string]bool{}
	return slices.DeleteFunc(list, func(item any) (again bool) {
		again, seen[identityOf(item)] = seen[identityOf(item)], true
		return again
	})
}

func intersection(_ context, arguments []any) any {
	if objects, ok := allOf[map[string]any](arguments); ok {
		for _, other := range objects[1:] {
			maps.DeleteFunc(objects[0], func(name string, v any) bool { return !reflect.DeepEqual(v, member(other, name)) })
		}
		return objects[0]
	}
	lists, ok := allOf[[]any](arguments)
	if !ok {
		return misfit
	}
	for _, other := range lists[1:] {
		there := map[string]bool{}
		for _, item := range other {
			there[identityOf(item)] = true
		}
		lists[0] = slices.DeleteFunc(lists[0], func(item any) bool { return !there[identityOf(item)] })
	}
	return distinct(lists[0])
}

func contains(c context, arguments []any) any {
	switch container := arguments[0].(type) {
	case string:
		return strings.Contains(container, text(arguments[1]))
	case map[string]any:
		_, found := find(container, arguments[1])
		return found
	}
	at := c.call("contains", functions["indexof"], arguments)
	if position, known := at.(float64); known {
		return position >= 0
	}
	return at
}

// searching returns a function that finds text in text, whatever its case, or an item in an array.
func searching(inText func(s, part string) int, order func([]any) iter.Seq2[int, any]) function {
	return function{2, everything, func(_ context, arguments []any) any {
		if s, isText := arguments[0].(string); isText {
			s = strings.ToLower(s)
			at := inText(s, strings.ToLower(text(arguments[1])))
			return float64(min(at, utf8.RuneCountInString(s[:max(0, at)])))
		}
		for i, item := range order(asArray(arguments[0])) {
			if reflect.DeepEqual(item, arguments[1]) {
				return float64(i)
			}
		}
		return float64(-1)
	}}
}
