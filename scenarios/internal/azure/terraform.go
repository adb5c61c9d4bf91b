package azure

import (
	"regexp"
	"slices"
	"strings"
)

// A plan is the output of terraform show -json, for a plan or a state.
type plan struct {
	value
	// unknown holds, by address, the attributes that only apply will tell.
	unknown map[string]value
}

func readTerraform(v value) {
	p := plan{v, map[string]value{}}
	for _, change := range v.get("resource_changes").list() {
		p.unknown[change.get("address").literal()] = change.get("change.after_unknown")
	}
	p.readModule(v.get("planned_values.root_module", "values.root_module"))
}

func (p plan) readModule(module value) {
	for _, r := range module.get("resources").list() {
		address, kind, attributes := r.get("address").literal(), r.get("type").literal(), r.get("values")
		attributes.path = address
		sets := len(p.im.sets)
		switch {
		case r.get("mode").literal() == "data":
		case strings.HasPrefix(kind, "azurerm_") && strings.HasSuffix(kind, "virtual_machine_scale_set"):
			p.mustKnow(attributes, "zones", "zone_balance")
			p.im.readScaleSet(attributes)
		case kind == "azurerm_kubernetes_cluster_node_pool":
			p.mustKnow(attributes, "zones")
			p.im.readNodePool(attributes)
		case kind == "azurerm_kubernetes_cluster":
			p.im.readNodePool(attributes.get("default_node_pool"))
		case kind == "azurerm_monitor_autoscale_setting":
			p.mustKnow(attributes, "enabled", "profile")
			p.im.settings = append(p.im.settings, p.linkOf(attributes))
		case kind == "azapi_resource" && wantedTypes.MatchString(strings.Split(attributes.get("type").literal(), "@")[0]):
			p.im.notes.add("Dropped: %s, as azapi resources are not read; import az vmss show instead.", address)
		}
		for _, set := range p.im.sets[sets:] {
			set.address = address
		}
	}
	for _, child := range module.get("child_modules").list() {
		p.readModule(child)
	}
}

// mustKnow refuses attributes that a plan leaves out for not knowing them, as they would read as unset.
func (p plan) mustKnow(attributes value, names ...string) {
	unknown, planned := p.unknown[attributes.path]
	for _, name := range names {
		if !planned {
			return
		}
		raw := unknown.get(name).raw
		if items, _ := raw.([]any); raw == true || slices.Contains(items, any(true)) {
			attributes.fail("apply the plan, and import terraform show -json of the state", "%s.%s is known only after apply", attributes.path, name)
		}
	}
}

var (
	moduleStep   = regexp.MustCompile(`^module\.([^.\[]+)(\[[^\]]*\])?\.`)
	instanceKey  = regexp.MustCompile(`\[[^\]]*\]$`)
	setReference = regexp.MustCompile(`^azurerm_\w*virtual_machine_scale_set\.[\w-]+(\[[^\]]*\])?`)
)

// linkOf ties an autoscale setting to its set: by id, or before apply by the
// references in the configuration.
func (p plan) linkOf(setting value) link {
	if setting.has("target_resource_id") {
		return linkTo(setting, setting.get("target_resource_id"))
	}
	modules, rest := []frame{{config: p.get("configuration.root_module")}}, setting.path
	for step := moduleStep.FindStringSubmatch(rest); step != nil; step = moduleStep.FindStringSubmatch(rest) {
		modules, rest = append(modules, modules[len(modules)-1].enter(step)), rest[len(step[0]):]
	}
	l := link{value: setting, key: instanceKey.FindString(rest)}
	for _, r := range modules[len(modules)-1].config.get("resources").list() {
		if r.get("address").literal()+l.key == rest {
			l.address = follow(modules, r.get("expressions.target_resource_id"), 0)
		}
	}
	if l.address == "" {
		setting.fail("apply the plan, and import terraform show -json of the state", "the scale set that %s applies to is known only after apply", setting.path)
	}
	return l
}

// A frame is one module on the way down to a resource.
type frame struct {
	prefix       string
	call, config value
}

func (f frame) enter(step []string) frame {
	call := f.config.get("module_calls." + step[1])
	return frame{f.prefix + step[0], call, call.get("module")}
}

// follow returns the address of the scale set that an expression refers to,
// through variables and outputs, or "".
func follow(modules []frame, expression value, depth int) string {
	const most = 8 // modules between a setting and its set
	here := modules[len(modules)-1]
	references := expression.get("references").texts()
	for _, reference := range references[:min(len(references), 4)] {
		found := ""
		variable, isVariable := strings.CutPrefix(reference, "var.")
		switch step := moduleStep.FindStringSubmatch(reference); {
		case depth == most:
		case setReference.MatchString(reference):
			found = here.prefix + setReference.FindString(reference)
		case isVariable && len(modules) > 1:
			found = follow(modules[:len(modules)-1], here.call.get("expressions."+variable), depth+1)
		case step != nil:
			child := here.enter(step)
			found = follow(append(slices.Clip(modules), child), child.config.get("outputs."+reference[len(step[0]):]+".expression"), depth+1)
		}
		if found != "" {
			return found
		}
	}
	return ""
}
