// Package arm works out what an ARM template would deploy, as far as that does not
// depend on a live deployment. Nothing is evaluated until it is asked for.
//
// A value is what encoding/json gives, or an [*Unknown]. The members of objects
// and arrays may be put off, and [Force] gives their values.
package arm

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"maps"
	"slices"
	"strings"
)

// An Unknown stands for a value that cannot be worked out.
type Unknown struct {
	// Why follows the name of whatever needs the value, and Help says how to get it.
	Why, Help string
	// Sketch is the same for unknowns that must be equal. For text, it has the parts that are known.
	Sketch string
}

// A pending value is worked out once, when it is first needed.
type pending struct {
	budget *budget
	work   func() any // nil once it has begun
	value  any
}

var circular = &Unknown{Why: "depends on itself", Help: correctIt}

const (
	correctIt     = "correct the template"
	exportInstead = "deploy it, and import az vmss show and az monitor autoscale show instead"
)

// Force returns the value that v stands for.
func Force(v any) any {
	p, isPending := v.(*pending)
	if !isPending {
		return v
	}
	if work := p.work; work != nil {
		p.work, p.value = nil, circular
		p.value = p.budget.within(func() any { return Force(work()) })
	}
	return p.value
}

// Limits on one template, so that none takes time or memory without bound.
const (
	maxDepth = 500
	maxWork  = 10_000_000 // steps, items and bytes
	maxCopy  = 800        // Azure's own
	maxRange = 10_000     // Azure's own
)

var tooLarge = &Unknown{Why: "takes more work, depth or room than the limit for a template", Help: exportInstead}

// A budget is what has been spent on a template.
type budget struct{ depth, work int }

// spend reports whether so much more work is within the limit.
func (b *budget) spend(work int) bool {
	b.work = min(b.work+min(work, maxWork+1), maxWork+1)
	return b.work <= maxWork
}

// within does some work one level deeper.
func (b *budget) within(work func() any) any {
	if b.depth == maxDepth || !b.spend(1) {
		return tooLarge
	}
	b.depth++
	defer func() { b.depth-- }()
	return work()
}

func (b *budget) later(work func() any) any { return &pending{budget: b, work: work} }

// whole returns v with nothing put off, or the first unknown in it.
func (b *budget) whole(v any) any {
	return b.within(func() any {
		switch v := Force(v).(type) {
		case []any:
			items := make([]any, len(v))
			for i := range v {
				items[i] = b.whole(v[i])
				if isUnknown(items[i]) {
					return items[i]
				}
			}
			return items
		case map[string]any:
			members := map[string]any{}
			for _, name := range namesOf(v) {
				members[name] = b.whole(v[name])
				if isUnknown(members[name]) {
					return members[name]
				}
			}
			return members
		case string:
			b.spend(len(v))
			return v
		default:
			return v
		}
	})
}

func isUnknown(v any) bool {
	_, is := v.(*Unknown)
	return is
}

func namesOf(object map[string]any) []string { return slices.Sorted(maps.Keys(object)) }

// keyIn returns how an object spells a name, whose letter case does not matter.
func keyIn(object map[string]any, name string) (key string, found bool) {
	if _, found := object[name]; found {
		return name, true
	}
	for other := range object {
		if strings.EqualFold(other, name) && (!found || other < key) {
			key, found = other, true
		}
	}
	return key, found
}

// member follows a path into v. It gives nil where that leads nowhere.
func member(v any, path ...string) any {
	v = Force(v)
	for _, name := range path {
		if isUnknown(v) {
			break
		}
		object, _ := v.(map[string]any)
		key, found := keyIn(object, name)
		if !found {
			return nil
		}
		v = Force(object[key])
	}
	return v
}

func invalid(format string, args ...any) *Unknown {
	return &Unknown{Why: "cannot be worked out: " + fmt.Sprintf(format, args...), Help: correctIt}
}

// sketchOf returns text that is equal for values that must be.
func sketchOf(v any) string {
	switch v := v.(type) {
	case *Unknown:
		return cmp.Or(v.Sketch, fmt.Sprintf("<%p>", v))
	case []any, map[string]any:
		return fmt.Sprintf("<%p>", v)
	}
	return fmt.Sprint(v)
}

// after returns the unknown that comes of applying a function to some values, of which u is one.
func (u *Unknown) after(function string, values ...any) *Unknown {
	digest := fnv.New64a()
	for _, v := range append(values, strings.ToLower(function)) {
		_, _ = fmt.Fprintln(digest, sketchOf(v)) // a hash never fails
	}
	return &Unknown{u.Why, u.Help, fmt.Sprintf("<%x>", digest.Sum64())}
}
