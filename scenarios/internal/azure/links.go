package azure

import (
	"regexp"
	"slices"
	"strings"

	"github.com/zonesim/zonesim/scenarios/internal/model"
)

// A link is a resource that belongs to a scale set, and what it knows of that set.
type link struct {
	value
	// name is the set's name, or in a template perhaps its sketch.
	name, id string
	// address is that of the set in a Terraform plan, and key the linking resource's own index.
	address, key string
}

var (
	setID = regexp.MustCompile(`(?i)^.*/virtualMachineScaleSets/([^/]+)`)
	// poolsSet matches the name that AKS gives the scale set behind a node pool.
	poolsSet = regexp.MustCompile(`(?i)^aks-([a-z0-9]+)-[0-9]+-vmss`)
)

// linkTo reads the resource id by which v refers to a scale set. The name stays
// empty if it refers to something else.
func linkTo(v, target value) link {
	l := link{value: v}
	if id := setID.FindStringSubmatch(target.sketch()); id != nil {
		l.name = id[1]
		if target.unknown() == nil && strings.HasPrefix(strings.ToLower(id[0]), "/subscriptions/") {
			l.id = id[0]
		}
	} else if !strings.Contains(strings.ToLower(target.sketch()), "/providers/") {
		target.mustBeKnown()
	}
	return l
}

// connect gives each set all that belongs to it.
func (im *importer) connect() {
	im.dropSetsBehindPools()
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
		set.settleFleet()
		readSize(set, im.sizes)
	}
	im.measure(invent)
}

// dropSetsBehindPools keeps a node pool from counting twice, as itself and as its scale set.
func (im *importer) dropSetsBehindPools() {
	pools := slices.DeleteFunc(slices.Clone(im.sets), func(s *scaleSet) bool { return !s.isPool })
	im.sets = slices.DeleteFunc(im.sets, func(s *scaleSet) bool {
		return poolsSet.MatchString(s.key) && slices.ContainsFunc(pools, func(pool *scaleSet) bool { return pool.isNamed(s.key) })
	})
}

func (im *importer) setOf(l link, invent bool, what string) *scaleSet {
	var named []*scaleSet
	for _, set := range im.sets {
		switch {
		case l.id != "" && strings.EqualFold(l.id, set.id), l.address != "" && (set.address == l.address || set.address == l.address+l.key):
			return set
		case set.isNamed(l.name):
			named = append(named, set)
		}
	}
	if len(named) > 1 && l.group != "" {
		named = slices.DeleteFunc(named, func(set *scaleSet) bool { return set.group != l.group })
	}
	switch {
	case len(named) == 1:
		if l.id != "" && named[0].id != "" && !named[0].isPool {
			named[0].notes.add("Assumed: %s belong to this set, which has the name, though they are from another resource group or subscription.", strings.ToLower(what))
		}
		return named[0]
	case len(named) > 1:
		l.fail("import one scale set at a time", "%s refer to %.60s, and several scale sets have that name", strings.ToLower(what), l.name)
	case l.name == "" && l.address == "":
		im.notes.add("Dropped: %s of something other than a scale set.", strings.ToLower(what))
	case invent && l.name != "" && len(im.sets) <= model.MaxSets:
		set := &scaleSet{name: scrub(l.name), key: l.name, id: l.id, invented: true, at: l.value}
		im.enter(set)
		return set
	default:
		im.notes.add("Dropped: %s of %.60s, which is not among the imported scale sets.", strings.ToLower(what), l.name+l.address)
	}
	return nil
}
