package arm

import (
	"cmp"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"
)

// functions holds those of Azure's that are pure, by lower-case name. It is filled by init, since they evaluate expressions.
var functions = map[string]function{}

func init() {
	for _, group := range []map[string]function{logic, numbers, texts, collections, lambdas, ofTheDeployment} {
		maps.Copy(functions, group)
	}
}

func constant(v any) function { return function{0, nothing, func(context, []any) any { return v }} }

// unary and binary make functions whose arguments must be of the given types.
func unary[A any](apply func(A) any) function {
	return function{1, surfaces, func(_ context, arguments []any) any {
		if a, ok := arguments[0].(A); ok {
			return apply(a)
		}
		return misfit
	}}
}

func binary[A, B any](apply func(A, B) any) function {
	return function{2, surfaces, func(_ context, arguments []any) any {
		a, okA := arguments[0].(A)
		if b, okB := arguments[1].(B); okA && okB {
			return apply(a, b)
		}
		return misfit
	}}
}

// allOf returns values as a slice of one type, if they all have it.
func allOf[T any](values []any) (all []T, ok bool) {
	for _, v := range values {
		typed, ok := Force(v).(T)
		if !ok {
			return nil, false
		}
		all = append(all, typed)
	}
	return all, true
}

var logic = map[string]function{
	"true": constant(true), "false": constant(false), "null": constant(nil),
	"not": unary(func(b bool) any { return !b }),
	"and": until(false), "or": until(true),
	"if": {3, nothing, func(_ context, arguments []any) any {
		if u, unknown := Force(arguments[0]).(*Unknown); unknown {
			return u.after("if", u, Force(arguments[1]), Force(arguments[2])) // Bicep writes a name out again wherever it is used
		}
		return onCondition(arguments[0], func(holds bool) any { return arguments[map[bool]int{true: 1, false: 2}[holds]] })
	}},
	"coalesce": {1, nothing, func(_ context, arguments []any) any {
		return arguments[max(0, slices.IndexFunc(arguments, func(v any) bool { return Force(v) != nil }))]
	}},
	"bool": {1, surfaces, func(_ context, arguments []any) any {
		if n, isNumber := arguments[0].(float64); isNumber {
			return n != 0
		}
		return onCondition(arguments[0], func(holds bool) any { return holds })
	}},
	"equals":          {2, everything, func(_ context, arguments []any) any { return reflect.DeepEqual(arguments[0], arguments[1]) }},
	"less":            comparing(func(order int) bool { return order < 0 }),
	"lessorequals":    comparing(func(order int) bool { return order <= 0 }),
	"greater":         comparing(func(order int) bool { return order > 0 }),
	"greaterorequals": comparing(func(order int) bool { return order >= 0 }),
}

// onCondition goes on with a condition's truth, which templates also write as text.
func onCondition(condition any, then func(holds bool) any) any {
	condition = Force(condition)
	if word := strings.ToLower(text(condition)); word == "true" || word == "false" {
		return then(word == "true")
	} else if isUnknown(condition) {
		return condition.(*Unknown).after("if", new(Unknown))
	}
	return invalid("a condition is neither true nor false")
}

// until returns a function that gives decisive if any argument does, even where another is unknown.
func until(decisive bool) function {
	return function{2, nothing, func(_ context, arguments []any) any {
		var result any = !decisive
		for _, argument := range arguments {
			if truth := onCondition(argument, func(holds bool) any { return holds }); truth == decisive {
				return decisive
			} else if isUnknown(truth) {
				result = truth
			}
		}
		return result
	}}
}

func comparing(holds func(order int) bool) function {
	return function{2, surfaces, func(_ context, arguments []any) any {
		if n, ok := allOf[float64](arguments); ok {
			return holds(cmp.Compare(n[0], n[1]))
		}
		if s, ok := allOf[string](arguments); ok {
			return holds(collate.New(language.Und).CompareString(s[0], s[1]))
		}
		return misfit
	}}
}

var numbers = map[string]function{
	"add": arithmetic(func(a, b float64) float64 { return a + b }),
	"sub": arithmetic(func(a, b float64) float64 { return a - b }),
	"mul": arithmetic(func(a, b float64) float64 { return a * b }),
	"div": arithmetic(func(a, b float64) float64 { return math.Trunc(a / b) }),
	"mod": arithmetic(math.Mod),
	"int": converting(math.Trunc), "float": converting(func(n float64) float64 { return n }),
	"min": extreme(slices.Min[[]float64]), "max": extreme(slices.Max[[]float64]),
}

// finite returns n, without a sign if it is 0, or misfit if it is no number that a template can hold.
func finite(n float64) any {
	if !(math.Abs(n) <= math.MaxInt64) {
		return misfit
	}
	return n + 0
}

func arithmetic(apply func(a, b float64) float64) function {
	return binary(func(a, b float64) any { return finite(apply(a, b)) })
}

func converting(round func(float64) float64) function {
	return unary(func(v any) any {
		if n, err := strconv.ParseFloat(strings.TrimSpace(text(v)), 64); err == nil {
			return finite(round(n))
		}
		return misfit
	})
}

func extreme(of func([]float64) float64) function {
	return function{1, everything, func(_ context, arguments []any) any {
		if list, isList := arguments[0].([]any); isList {
			arguments = list
		}
		if all, _ := allOf[float64](arguments); all != nil {
			return of(all)
		}
		return misfit
	}}
}
