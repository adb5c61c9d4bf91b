package azure

import (
	"regexp"
	"strings"

	"github.com/zonesim/zonesim/scenarios/internal/model"
)

// A link is a resource that belongs to a scale set, and what it knows of that set.
type link struct {
	value
	// name is the set's name, or in a template perhaps the expression for it.
	name, id string
	// address is that of the set in a Terraform plan, and key the linking resource's own index.
	address, key string
}

var (
	setID         = regexp.MustCompile(`(?i)^.*/virtualMachineScaleSets/([^/]+)`)
	setExpression = regexp.MustCompile(`(?i)virtualMachineScaleSets/?'\s*,\s*(.+?)\s*\)\s*\]$`)
)

// linkTo reads the resource id by which v refers to a scale set. The name stays
// empty if it refers to something else.
func linkTo(v, target value) link {
	l := link{value: v}
	if target.isExpression() {
		if argument := setExpression.FindStringSubmatch(target.raw.(string)); argument == nil {
			target.mustBeKnown()
		} else if quoted, ok := strings.CutPrefix(argument[1], "'"); ok {
			l.name = strings.TrimSuffix(quoted, "'")
		} else {
			l.name = nameKey(value{"[" + argument[1] + "]", target.path, target.source}.resolved())
		}
	} else if id := setID.FindStringSubmatch(target.literal()); id != nil {
		l.id, l.name = id[0], id[1]
	}
	return l
}

// nameKey returns what identifies a name, even one that only Azure can work out.
func nameKey(name value) string {
	text, _ := name.raw.(string)
	return text
}

// connect gives each set its instances, autoscale setting and standby pool.
func (im *importer) connect() {
	// With no set in the files, those that are referred to get placeholders.
	invent := len(im.sets) == 0
	for _, l := range im.instances {
		if set := im.setOf(l, invent, "Instances"); set != nil {
			set.addInstance(l.value)
		}
	}
	for _, l := range im.settings {
		if set := im.setOf(l, invent, "Autoscale settings"); set != nil {
			set.readAutoscale(l)
		}
	}
	for _, l := range im.standby {
		if set := im.setOf(l, false, "Standby pools"); set != nil {
			unmodelled(set, l.value, feature{what: "a standby pool", barsAutomatic: true})
		}
	}
	for _, set := range im.sets {
		readSize(set, im.sizes)
	}
}

func (im *importer) setOf(l link, invent bool, what string) *scaleSet {
	var named []*scaleSet
	for _, set := range im.sets {
		switch {
		case l.id != "" && strings.EqualFold(l.id, set.id), l.address != "" && (set.address == l.address || set.address == l.address+l.key):
			return set
		case l.name != "" && strings.EqualFold(l.name, set.key):
			named = append(named, set)
		}
	}
	switch {
	case len(named) == 1:
		if l.id != "" && named[0].id != "" {
			named[0].notes.add("%s were matched to this set by name; they are from another resource group or subscription.", what)
		}
		return named[0]
	case len(named) > 1:
		l.fail("import one scale set at a time", "%s refer to %.60s, and several scale sets have that name", strings.ToLower(what), l.name)
	case l.name == "" && l.address == "":
		im.notes.add("Dropped: %s of something other than a scale set.", strings.ToLower(what))
	case invent && l.name != "" && len(im.sets) <= model.MaxSets:
		set := im.newSet(value{l.name, "", l.source}, l.id)
		set.invented = true
		return set
	default:
		im.notes.add("Dropped: %s of %.60s, which is not among the imported scale sets.", strings.ToLower(what), l.name+l.address)
	}
	return nil
}
