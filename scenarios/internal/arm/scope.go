package arm

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A deployment is what all the templates within one share.
type deployment struct {
	budget
	expressions map[string]*expression
	// assume is told of what is taken for granted, whenever a value rests on it.
	assume func(string)
}

func (d *deployment) parsed(written string) *expression {
	if d.expressions[written] == nil {
		d.expressions[written] = cmp.Or(parse(written[1:len(written)-1]), &expression{literal: invalid("%.200s is no expression", written)})
	}
	return d.expressions[written]
}

// A scope gives meaning to the names in one template.
type scope struct {
	*deployment
	template              map[string]any
	parameters, variables any
	// functions holds the template's own, by lower-case name.
	functions map[string]any
	// modules holds, by lower-case name and symbol, each nested deployment with its outputs.
	modules any
	// name is that of the module whose template this is, if it is one's.
	name any
}

// newScope takes the parameters that are passed in, each as an object with a value.
func (d *deployment) newScope(template map[string]any, given any) context {
	s := &scope{deployment: d, template: template, functions: map[string]any{}}
	c, parameters := context{scope: s}, map[string]any{}
	declared, _ := member(template, "parameters").(map[string]any)
	d.spend(len(declared))
	for name, declaration := range declared {
		parameters[name] = d.later(func() any { return c.parameter(name, declaration, member(given, name)) })
	}
	s.parameters, s.variables = parameters, c.bind(member(template, "variables"))
	s.modules = d.later(c.findModules)
	for _, library := range asArray(member(template, "functions")) {
		members, _ := member(library, "members").(map[string]any)
		for name, function := range members {
			s.functions[strings.ToLower(text(member(library, "namespace"))+"."+name)] = function
		}
	}
	return c
}

// parameter returns the value of one. It never gives up a secret.
func (c context) parameter(name string, declaration, given any) any {
	secure, nullable := c.traitsOf(declaration)
	// Without a value, what is given is a reference to a vault, or an expression.
	if _, isGiven := find(given, "value"); !secure && (isGiven || given == nil || isUnknown(given)) {
		if value := member(given, "value"); value != nil {
			return value
		}
		if _, hasDefault := find(declaration, "defaultValue"); hasDefault || isGiven || nullable {
			return c.bind(member(declaration, "defaultValue"))
		}
	}
	missing := &Unknown{Why: fmt.Sprintf("needs the parameter %.60s, which has no value that can be read", name),
		Help: "import a parameters file with the template, in which it has a value that is not secure"}
	return missing.after("parameters", strings.ToLower(name), fmt.Sprintf("%p", c.scope))
}

// traitsOf follows a parameter's type through the template's own definitions.
func (c context) traitsOf(declaration any) (secure, nullable bool) {
	for depth := 0; declaration != nil && depth < maxDepth && c.spend(1); depth++ {
		secure = secure || strings.HasPrefix(strings.ToLower(text(member(declaration, "type"))), "secure")
		nullable = nullable || member(declaration, "nullable") == true
		declaration = member(c.template, strings.Split(strings.TrimPrefix(text(member(declaration, "$ref")), "#/"), "/")...)
	}
	return secure || declaration != nil, nullable
}

// callOwn applies a function that the template defines.
func (c context) callOwn(function any, arguments []any) any {
	parameters := map[string]any{}
	for i, declaration := range asArray(member(function, "parameters")) {
		if i < len(arguments) {
			parameters[text(member(declaration, "name"))] = arguments[i]
		}
	}
	inner := *c.scope
	inner.parameters = parameters
	return Force(context{scope: &inner}.bind(member(function, "output", "value")))
}

// Location stands for that of a deployment, which is assumed only if a value depends on it.
var Location = &Unknown{Why: "is the location of the deployment", Help: "give the location in a parameters file", Sketch: "<location>"}

const assumedLocation = "eastus"

var ofTheDeployment = map[string]function{
	"parameters": {1, surfaces, func(c context, arguments []any) any { return index(c.parameters, arguments[0]) }},
	"variables":  {1, surfaces, func(c context, arguments []any) any { return index(Force(c.variables), arguments[0]) }},
	"copyindex":  {0, surfaces, copyIndex},
	"pickzones":  {3, nothing, pickZones},
	"reference":  {1, nothing, reference},

	"resourceid":             {2, sketches, resourceID},
	"extensionresourceid":    {3, sketches, func(c context, arguments []any) any { return resourceID(c, arguments[1:]) }},
	"subscriptionresourceid": {2, sketches, resourceID},
	"resourcegroup":          constant(ownGroup),
	"deployment": {0, nothing, func(c context, _ []any) any {
		object := located("deployment", "name", "properties")
		if c.name != nil {
			object["name"] = c.name
		}
		return object
	}},
}

var ownGroup = located("resourceGroup", "id", "name", "tags", "managedBy", "properties")

// located returns an object with a location, and other members that only Azure knows.
func located(name string, others ...string) map[string]any {
	object := map[string]any{"location": Location}
	for _, other := range others {
		object[other] = live(name+"()."+other).after(name, other)
	}
	return object
}

func live(what string) *Unknown {
	return &Unknown{Why: fmt.Sprintf("depends on %.60s, which is left to Azure to work out", what), Help: exportInstead}
}

func copyIndex(c context, arguments []any) any {
	name, offset := "", 0.0
	for _, argument := range arguments {
		if n, isNumber := argument.(float64); isNumber {
			offset = n
		} else {
			name = text(argument)
		}
	}
	turn := c.bound(func(b *binding) bool {
		return name == "" && b.kind == resourceLoop || b.kind != lambdaVariable && strings.EqualFold(b.name, name)
	}, "copyIndex() stands outside its loop")
	if n, known := turn.(float64); known {
		return n + offset
	}
	return turn
}

func pickZones(c context, arguments []any) any {
	const zones = 3
	c.assume("pickZones() is taken to find the zones 1, 2 and 3 in the template's region.")
	n, ok := allOf[float64](append(slices.Clone(arguments[3:]), []any{1.0, 0.0}[min(2, len(arguments)-3):]...))
	if !ok || n[0] < 0 || n[1] < 0 || n[0]+n[1] > zones {
		return misfit
	}
	return c.each(int(n[0]), func(i int) any { return strconv.Itoa(int(n[1]) + i + 1) })
}

// resourceID leaves out the subscription and, unless it is given, the group.
func resourceID(_ context, arguments []any) any {
	parts, _ := allOf[string](arguments)
	at := slices.IndexFunc(parts, func(part string) bool { return strings.Contains(part, "/") })
	if at < 0 {
		return misfit
	}
	types, names := strings.Split(strings.Trim(parts[at], "/"), "/"), strings.Split(strings.Join(parts[at+1:], "/"), "/")
	id := "/providers/" + types[0]
	if at > 0 {
		id = "/resourceGroups/" + parts[at-1] + id
	}
	for i := range min(len(types)-1, len(names)) {
		id += "/" + types[i+1] + "/" + names[i]
	}
	return id
}
