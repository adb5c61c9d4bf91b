package arm

import (
	"cmp"
	"strconv"
	"strings"
)

// A context is where an expression stands: in a template, and perhaps within loops and lambdas.
type context struct {
	*scope
	bindings *binding
}

// A binding gives a loop its index, or a lambda's variable its value.
type binding struct {
	kind  bindingKind
	name  string
	value any
	outer *binding
}

type bindingKind uint8

const (
	resourceLoop bindingKind = iota
	propertyLoop
	lambdaVariable
)

func (c context) with(kind bindingKind, name string, value any) context {
	return context{c.scope, &binding{kind, name, value, c.bindings}}
}

// bound returns the innermost binding that passes test.
func (c context) bound(test func(*binding) bool, orElse string) any {
	for b := c.bindings; b != nil; b = b.outer {
		if test(b) {
			return b.value
		}
	}
	return invalid("%s", orElse)
}

// bind returns a piece of a template as a value.
func (c context) bind(written any) any {
	switch written := written.(type) {
	case string:
		if len(written) < 2 || written[0] != '[' || written[len(written)-1] != ']' {
			return written
		} else if written[1] == '[' {
			return written[1:]
		}
		return c.later(func() any { return c.evaluate(c.parsed(written)) })
	case []any:
		return c.later(func() any { return c.each(len(written), func(i int) any { return c.bind(written[i]) }) })
	case map[string]any:
		return c.later(func() any { return c.object(written) })
	}
	return written
}

// each returns an array of so many items.
func (c context) each(n int, item func(i int) any) any {
	if !c.spend(n) {
		return tooLarge
	}
	items := make([]any, n)
	for i := range items {
		items[i] = item(i)
	}
	return items
}

// object binds the members of one, and turns its copy loops into arrays.
func (c context) object(written map[string]any) any {
	if !c.spend(len(written)) {
		return tooLarge
	}
	object := make(map[string]any, len(written))
	for _, key := range namesOf(written) {
		loops, _ := written[key].([]any)
		if !strings.EqualFold(key, "copy") || loops == nil {
			// A member whose name cannot be known is none that import looks for.
			if name, known := Force(c.bind(key)).(string); known {
				object[name] = c.bind(written[key])
			}
			continue
		}
		for _, loop := range loops {
			name, _ := member(c.bind(loop), "name").(string)
			object[name] = c.later(func() any {
				return c.repeat(loop, propertyLoop, func(inner context) any { return inner.bind(member(loop, "input")) })
			})
		}
	}
	return object
}

// repeat returns an array with an item for each turn of a copy loop.
func (c context) repeat(loop any, kind bindingKind, item func(context) any) any {
	name, _ := member(c.bind(loop), "name").(string)
	count := member(c.bind(loop), "count")
	if isUnknown(count) {
		return count
	}
	n, err := strconv.Atoi(text(count))
	if err != nil || n < 0 || n > maxCopy {
		return invalid("the count of the loop %.60s is not a whole number from 0 to %d", name, maxCopy)
	}
	return c.each(n, func(i int) any { return item(c.with(kind, name, float64(i))) })
}

func (c context) evaluate(e *expression) any {
	if e.function == "" {
		return e.literal
	}
	return c.within(func() any {
		name := strings.ToLower(e.function)
		if own := c.functions[name]; own != nil {
			return c.callOwn(own, c.putOff(e.arguments))
		}
		f, known := functions[name]
		switch {
		case name == "lambda" && len(e.arguments) > 0:
			return &lambda{c, e.arguments}
		case !known:
			arguments := c.putOff(e.arguments)
			for i := range arguments {
				arguments[i] = Force(arguments[i])
			}
			return live(e.function+"()").after(name, arguments...)
		case len(e.arguments) < f.least:
			return invalid("%s() has too few arguments", e.function)
		}
		return Force(c.call(e.function, f, c.putOff(e.arguments)))
	})
}

func (c context) putOff(expressions []*expression) []any {
	values := make([]any, len(expressions))
	for i, e := range expressions {
		values[i] = c.later(func() any { return c.evaluate(e) })
	}
	return values
}

// forceAll works out values in place, for a function to use.
func (c context) forceAll(values []any) []any {
	for i := range values {
		values[i] = Force(values[i])
		if values[i] == Location {
			values[i] = assumedLocation
			c.assume("The template's location is taken to be " + assumedLocation + ", since a setting depends on it. Give it in a parameters file.")
		}
	}
	return values
}

// A function takes at least so many arguments. It returns misfit if they are of the wrong kinds.
type function struct {
	least int
	needs need
	apply func(c context, arguments []any) any
}

// A need is how much of its arguments a function must have worked out before it is applied.
type need uint8

const (
	nothing need = iota
	// sketches means that text may be unknown, and its sketch will do.
	sketches
	surfaces
	everything
)

var misfit = new(Unknown)

func (c context) call(name string, f function, arguments []any) any {
	var unknown *Unknown
	if f.needs > nothing {
		c.forceAll(arguments)
	}
	for i, argument := range arguments {
		if f.needs == everything {
			argument = c.whole(argument)
		}
		if u, is := argument.(*Unknown); is && f.needs > nothing {
			unknown, argument = cmp.Or(unknown, u), sketchOf(u)
		}
		if !c.spend(sizeOf(argument)) {
			return tooLarge
		}
		arguments[i] = argument
	}
	if unknown != nil && f.needs != sketches {
		return unknown.after(name, arguments...)
	}
	result := f.apply(c, arguments)
	switch sketch, isText := result.(string); {
	case !c.spend(sizeOf(result)):
		return tooLarge
	case unknown != nil && isText:
		return &Unknown{unknown.Why, unknown.Help, sketch}
	case unknown != nil:
		return unknown.after(name, arguments...)
	case result == misfit:
		return invalid("%s is given values that it does not take", strings.Replace(name+"()", lookInto+"()", "an index", 1))
	}
	return result
}

// sizeOf returns the bytes, items or members of v.
func sizeOf(v any) int {
	switch v := v.(type) {
	case string:
		return len(v)
	case []any:
		return len(v)
	case map[string]any:
		return len(v)
	}
	return 0
}

// A lambda is the names of its variables, and then its body.
type lambda struct {
	context
	parts []*expression
}

func (l *lambda) of(values ...any) any {
	c, last := l.context, len(l.parts)-1
	for i, name := range l.parts[:min(last, len(values))] {
		c = c.with(lambdaVariable, text(name.literal), values[i])
	}
	return c.later(func() any { return c.evaluate(l.parts[last]) })
}
