package azure

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

// A scope gives meaning to the references in one ARM template.
type scope struct {
	template value
	// given holds the parameters passed in, by lower-case name.
	given map[string]value
}

const (
	plainReference = `(?i:(parameters|variables))\(\s*'([^']+)'\s*\)`
	// maxDepth stops references that go in a circle, and nesting without end.
	maxDepth = 32

	exportInstead = "only literals and plain parameters() and variables() can be read; deploy it, and import az vmss show and az monitor autoscale show instead"
)

var wholeReference = regexp.MustCompile(`^\[\s*` + plainReference + `\s*\]$`)

func (v value) isExpression() bool {
	text, ok := v.raw.(string)
	return ok && v.scope != nil && strings.HasPrefix(text, "[") && !strings.HasPrefix(text, "[[") && strings.HasSuffix(text, "]")
}

// resolved follows plain references as far as they lead.
func (v value) resolved() value {
	for depth := 0; depth < maxDepth && v.isExpression(); depth++ {
		reference := wholeReference.FindStringSubmatch(v.raw.(string))
		if reference == nil {
			break
		}
		next, ok := v.scope.lookUp(reference[1], reference[2])
		if !ok {
			break
		}
		v.raw, v.source = next.raw, next.source
	}
	return v
}

// lookUp returns a parameter or a variable as it was written. It never gives up a secret.
func (s *scope) lookUp(kind, name string) (value, bool) {
	in := func(v value, key string) value {
		object, _ := v.raw.(map[string]any)
		return v.child(key, lookUp(object, key))
	}
	declared := in(in(s.template, kind), name)
	if strings.EqualFold(kind, "variables") {
		return declared, declared.raw != nil
	}
	if kind, _ := in(declared, "type").raw.(string); strings.HasPrefix(strings.ToLower(kind), "secure") {
		return declared, false
	}
	found := in(declared, "defaultValue")
	if given, ok := s.given[strings.ToLower(name)]; ok {
		found = in(given, "value")
	}
	return found, found.raw != nil || in(declared, "nullable").raw == true
}

// mustBeKnown reports an expression that stands where a value is needed.
func (v value) mustBeKnown() bool {
	if !v.isExpression() {
		return true
	}
	if reference := wholeReference.FindStringSubmatch(v.raw.(string)); reference != nil && strings.EqualFold(reference[1], "parameters") {
		v.fail("import a parameters file with the template, in which it has a value that is not secure",
			"%s needs the parameter %s, which has no value that can be read", v.path, reference[2])
	} else {
		v.fail(exportInstead, "%s is the expression %.200s", v.path, v.raw)
	}
	return false
}

func (im *importer) readTemplate(template value, given map[string]value, depth int) {
	s := &scope{given: given}
	template.source = &source{im, template.file, s}
	s.template = template
	im.readResources(template.get("resources"), depth)
}

var wantedTypes = regexp.MustCompile(`(?i)^microsoft\.(compute/virtualmachinescalesets|insights/autoscalesettings|` +
	`containerservice/managedclusters(/agentpools)?|standbypool/standbyvirtualmachinepools)$`)

// readResources reads a list of resources, or, as compiled Bicep has it, an object of them.
func (im *importer) readResources(resources value, depth int) {
	var all []value
	if _, isObject := resources.raw.(map[string]any); isObject {
		for _, resource := range resources.entries() {
			all = append(all, resource)
		}
	} else {
		all = resources.list()
	}
	for _, r := range all {
		kind := r.get("type").literal()
		switch isModule := strings.EqualFold(kind, "Microsoft.Resources/deployments"); {
		case depth > maxDepth || r.get("existing").raw == true:
		case isModule && r.has("templateLink"):
			im.notes.add("A linked template was not read; import it too if it holds a scale set.")
		case isModule && holdsWantedType(r.raw) && isDeployedOnce(r):
			im.readModule(r, depth+1)
		case wantedTypes.MatchString(kind) && isDeployedOnce(r):
			im.readResource(r)
		}
	}
}

func holdsWantedType(raw any) bool {
	switch raw := raw.(type) {
	case string:
		return wantedTypes.MatchString(raw)
	case []any:
		return slices.ContainsFunc(raw, holdsWantedType)
	case map[string]any:
		return slices.ContainsFunc(slices.Collect(maps.Values(raw)), holdsWantedType)
	}
	return false
}

// isDeployedOnce reports whether a resource exists, and refuses a loop of them.
func isDeployedOnce(r value) bool {
	if object, _ := r.raw.(map[string]any); lookUp(object, "copy") != nil {
		r.fail(exportInstead, "%s is a copy loop, with the count %.200v and the name %.200v", r.path, r.get("copy.count").raw, r.get("name").raw)
		return false
	}
	return !r.get("condition").is("false")
}

func (im *importer) readModule(module value, depth int) {
	if !module.get("expressionEvaluationOptions.scope").is("inner") {
		im.readResources(module.get("template.resources"), depth)
		return
	}
	im.readTemplate(module.get("template"), parametersOf(module), depth)
}

// parametersOf returns those that a parameters file or a module passes in, by lower-case name.
func parametersOf(v value) map[string]value {
	given := map[string]value{}
	for name, parameter := range v.get("parameters").entries() {
		given[strings.ToLower(name)] = parameter
	}
	return given
}
