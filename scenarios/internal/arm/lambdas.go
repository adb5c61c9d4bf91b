package arm

import (
	"slices"
	"sort"
	"strings"
)

var lambdas = map[string]function{
	"lambdavariables": {1, surfaces, func(c context, arguments []any) any {
		return c.bound(func(b *binding) bool {
			return b.kind == lambdaVariable && strings.EqualFold(b.name, text(arguments[0]))
		}, "it names a variable that no lambda has")
	}},
	"map": binary(func(list []any, l *lambda) any {
		return l.each(len(list), func(i int) any { return l.of(list[i], float64(i)) })
	}),
	"mapvalues": binary(func(object map[string]any, l *lambda) any {
		mapped := map[string]any{}
		for name, v := range object {
			mapped[name] = l.of(v)
		}
		return mapped
	}),
	"filter":   binary(filter),
	"sort":     binary(sortBy),
	"groupby":  binary(group),
	"toobject": {2, surfaces, toObject},
	"reduce":   {3, surfaces, reduce},
}

func filter(list []any, test *lambda) any {
	kept := []any{}
	for i, item := range list {
		if keep := onCondition(test.of(item, float64(i)), func(holds bool) any { return holds }); isUnknown(keep) {
			return keep
		} else if keep == true {
			kept = append(kept, item)
		}
	}
	return kept
}

func sortBy(list []any, before *lambda) (sorted any) {
	list = slices.Clone(list)
	sorted = list
	sort.SliceStable(list, func(i, j int) bool {
		first := onCondition(before.of(list[i], list[j]), func(holds bool) any { return holds })
		if isUnknown(first) {
			sorted = first
		}
		return first == true
	})
	return sorted
}

// group returns an object with the items for each key.
func group(list []any, key *lambda) any {
	groups := map[string]any{}
	for _, item := range list {
		name := Force(key.of(item))
		if isUnknown(name) {
			return name
		}
		earlier, _ := groups[text(name)].([]any)
		groups[text(name)] = append(earlier, item)
	}
	return groups
}

func toObject(_ context, arguments []any) any {
	list, isList := arguments[0].([]any)
	parts, ok := allOf[*lambda](arguments[1:])
	if !isList || !ok {
		return misfit
	}
	groups := group(list, parts[0])
	object, _ := groups.(map[string]any)
	for name, items := range object {
		object[name] = asArray(items)[0]
		if len(parts) > 1 {
			object[name] = parts[1].of(object[name])
		}
	}
	return groups
}

func reduce(_ context, arguments []any) any {
	list, isList := arguments[0].([]any)
	step, isLambda := arguments[2].(*lambda)
	if !isList || !isLambda {
		return misfit
	}
	sum := arguments[1]
	for i, item := range list {
		sum = Force(step.of(sum, item, float64(i)))
	}
	return sum
}
