package arm

import (
	"iter"
	"slices"
	"strconv"
	"strings"
)

// A Resource is one that a template deploys.
type Resource struct {
	// Path says where it is written, and Type is its full one.
	Path, Type string
	// Value is an [*Unknown] if it cannot be told whether, or how often, it is deployed.
	Value any
	// Parent is the resource that it is nested in, if any. Group is the sketch
	// of the resource group that its module is deployed to, if that is named.
	Parent any
	Group  string
}

// A Query says what to find in a template.
type Query struct {
	// Parameters are as under that key in a parameters file.
	Parameters map[string]any
	// Wanted picks resources by their full type, and by how they are written.
	Wanted func(fullType string, written map[string]any) bool
	// Assume is told of each thing that is taken for granted, perhaps after Resources has returned.
	Assume func(string)
}

const (
	moduleType   = "microsoft.resources/deployments"
	maxResources = 10_000
	// resourceWork is what each resource, or each turn of a module, takes of the budget.
	resourceWork = 100
)

// Resources returns those that a template and its modules deploy, in order.
func Resources(template map[string]any, q Query) []Resource {
	d := &deployment{expressions: map[string]*expression{}, assume: q.Assume}
	w := &walk{Query: q}
	w.all(d.newScope(template, q.Parameters), template, Resource{})
	return w.found
}

type walk struct {
	Query
	found []Resource
}

// writtenIn yields the resources of a template or a resource: by position, or as compiled Bicep has them, by symbol.
func writtenIn(holder any) iter.Seq2[string, map[string]any] {
	return func(yield func(string, map[string]any) bool) {
		resources := member(holder, "resources")
		bySymbol, _ := resources.(map[string]any)
		keys := namesOf(bySymbol)
		list, _ := resources.([]any)
		for i := range list {
			keys = append(keys, strconv.Itoa(i))
		}
		for i, key := range keys {
			v := bySymbol[key]
			if list != nil {
				v = list[i]
			}
			if written, ok := v.(map[string]any); ok && member(written, "existing") != true && !yield(key, written) {
				return
			}
		}
	}
}

func fullType(own, parent string) string {
	if provider, _, _ := strings.Cut(own, "/"); !strings.Contains(provider, ".") {
		own = parent + "/" + own
	}
	return strings.ToLower(own)
}

// holdsWanted reports whether a resource is wanted, or has any within it.
func (w *walk) holdsWanted(written map[string]any, kind string) bool {
	holder := any(written)
	if kind == moduleType {
		holder = member(written, "properties", "template")
	}
	for _, inner := range writtenIn(holder) {
		if w.holdsWanted(inner, fullType(text(member(inner, "type")), kind)) {
			return true
		}
	}
	return w.Wanted(kind, written)
}

func (w *walk) all(c context, holder any, outer Resource) {
	for key, written := range writtenIn(holder) {
		r := Resource{Path: strings.TrimPrefix(outer.Path+".resources."+key, "."), Type: fullType(text(Force(c.bind(member(written, "type")))), outer.Type), Parent: outer.Value, Group: outer.Group}
		if _, inline := member(written, "properties", "template").(map[string]any); r.Type == moduleType && !inline {
			w.Assume("A linked template was not read; import it too if it holds a scale set.")
		}
		if !w.holdsWanted(written, r.Type) {
			continue
		}
		for _, turn := range c.deployed(written) {
			inner, known := turn.(context)
			switch {
			case len(w.found) > maxResources:
				return
			case len(w.found) == maxResources || !c.spend(resourceWork):
				r.Value = tooLarge
				w.found = append(w.found, r)
			case !known:
				r.Value = turn
				w.found = append(w.found, r)
			default:
				w.one(inner, written, r)
			}
		}
	}
}

func (w *walk) one(c context, written map[string]any, r Resource) {
	r.Value = c.bind(written)
	if r.Type == moduleType {
		if group := member(r.Value, "resourceGroup"); group != nil && group != ownGroup["name"] {
			r.Group = sketchOf(group)
			if subscription, known := member(r.Value, "subscriptionId").(string); known {
				r.Group = subscription + "/" + r.Group
			}
		}
		w.all(c.enter(written), member(written, "properties", "template"), Resource{Path: r.Path, Group: r.Group})
		return
	}
	if w.Wanted(r.Type, written) {
		w.found = append(w.found, r)
	}
	w.all(c, written, r)
}

// deployed returns a context for each time that a resource is deployed, or an unknown where that cannot be told.
func (c context) deployed(written map[string]any) []any {
	ifDeployed := func(c context) any {
		if _, conditional := find(written, "condition"); !conditional {
			return c
		}
		return onCondition(c.bind(member(written, "condition")), func(holds bool) any { return map[bool]any{true: c}[holds] })
	}
	turns := ifDeployed
	if loop, isLoop := member(written, "copy").(map[string]any); isLoop {
		turns = func(c context) any { return c.repeat(loop, resourceLoop, ifDeployed) }
	}
	return slices.DeleteFunc(asArray(c.within(func() any { return turns(c) })), func(turn any) bool { return turn == nil })
}

// enter returns the context of what stands in a module.
func (c context) enter(module map[string]any) context {
	evaluation := strings.ToLower(text(member(module, "properties", "expressionEvaluationOptions", "scope")))
	if evaluation == "outer" || evaluation == "" && member(c.template, "languageVersion") == nil {
		return c
	}
	template, _ := member(module, "properties", "template").(map[string]any)
	inner := c.newScope(template, c.bind(member(module, "properties", "parameters")))
	inner.name = c.bind(member(module, "name"))
	return inner
}

// outputs binds those of a module, and turns each copy loop into a value.
func (c context) outputs(module map[string]any) any {
	written, _ := member(module, "properties", "template", "outputs").(map[string]any)
	if !c.spend(len(written)) {
		return tooLarge
	}
	outputs := map[string]any{}
	for name, output := range written {
		outputs[name] = c.bind(output)
		if loop := member(output, "copy"); loop != nil {
			outputs[name] = map[string]any{"value": c.later(func() any {
				return c.repeat(loop, resourceLoop, func(inner context) any { return inner.bind(member(loop, "input")) })
			})}
		}
	}
	return outputs
}

func (c context) findModules() any {
	modules := map[string]any{}
	for symbol, written := range writtenIn(c.template) {
		if !strings.EqualFold(text(member(written, "type")), moduleType) || member(written, "properties", "template") == nil {
			continue
		}
		for _, turn := range c.deployed(written) {
			if turn, known := turn.(context); known {
				key := symbol
				if turn.bindings != nil {
					key += "[" + text(turn.bindings.value) + "]"
				}
				outputs := c.later(func() any { return turn.enter(written).outputs(written) })
				modules[strings.ToLower(key)] = map[string]any{"outputs": outputs}
				modules[strings.ToLower(sketchOf(Force(turn.bind(member(written, "name")))))] = map[string]any{"outputs": outputs}
			}
		}
	}
	return modules
}

// reference gives the outputs of a module in the same template. Of anything else, only Azure knows the state.
func reference(c context, arguments []any) any {
	id := strings.ToLower(sketchOf(Force(arguments[0])))
	_, name, isModule := strings.Cut(id, moduleType+"/")
	if !isModule {
		name = id
	}
	modules, _ := Force(c.modules).(map[string]any)
	switch {
	case modules[name] == nil:
		return live("reference()").after("reference", id)
	case len(arguments) > 2: // 'Full'
		return map[string]any{"properties": modules[name]}
	}
	return modules[name]
}
