package azure

import (
	"cmp"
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
	// address is that of the set in a Terraform plan, or those that it may be, and key the linking resource's own index.
	address, key string
	// target is the id as it is written.
	target value
}

var (
	setID = regexp.MustCompile(`(?i)^.*/virtualMachineScaleSets/([^/]+)`)
	// poolsSet matches the name that AKS gives the scale set behind a node pool.
	poolsSet = regexp.MustCompile(`(?i)^aks-([a-z0-9]+)-[0-9]+-vmss`)
)

// linkTo reads the resource id by which v refers to a scale set. The name stays
// empty if it refers to something else.
func linkTo(v, target value) link {
	l := link{value: v, target: target}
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
	for what, links := range map[string][]link{"Instances": im.instances, "Autoscale settings": im.settings} {
		for _, l := range links {
			im.referred[[2]string{what, strings.ToLower(l.id)}] = true
		}
	}
	for _, m := range im.metrics {
		im.referred[[2]string{"Metrics", strings.ToLower(setID.FindString(m.parts[0].Resource))}] = true
	}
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
		readSizes(set, im.sizes)
		settleSpot(set)
	}
	reserve(im)
	settlePools(im)
	im.measure(invent)
}

// dropSetsBehindPools keeps a node pool from counting twice, as itself and as its scale set.
func (im *importer) dropSetsBehindPools() {
	pools := slices.DeleteFunc(slices.Clone(im.sets), func(s *scaleSet) bool { return !s.isPool })
	im.sets = slices.DeleteFunc(im.sets, func(s *scaleSet) bool {
		return !s.isPool && slices.ContainsFunc(pools, func(pool *scaleSet) bool {
			return !strings.EqualFold(pool.key, s.key) && pool.isNamed(s.key) && pool.mayOwn(s.id)
		})
	})
}

func (im *importer) setOf(l link, invent bool, what string) *scaleSet {
	named := resourcesAt(im.sets, func(s *scaleSet) string { return s.address }, l.address, l.key)
	for _, set := range im.sets {
		switch {
		case l.id != "" && strings.EqualFold(l.id, set.id):
			return set
		case l.id != "" && set.id != "" && im.referred[[2]string{what, strings.ToLower(set.id)}]: // it has its own, so these are a namesake's
		case set.isNamed(l.name) && set.mayOwn(l.id):
			named = append(named, set)
		}
	}
	if len(named) > 1 && l.address == "" && (l.group != "" || l.planned) {
		if inGroup := slices.DeleteFunc(slices.Clone(named), func(set *scaleSet) bool { return set.group != strings.ToLower(l.group) }); len(inGroup) > 0 || l.group != "" {
			named = inGroup
		}
	}
	switch {
	case l.address != "" && isInDoubt(l, len(named), len(im.sets)), len(named) == 0 && !invent && unknownPart.MatchString(l.name):
		l.target.mustBeKnown()
	case len(named) == 1:
		if named[0].linkedBy == nil {
			named[0].linkedBy = map[string]string{}
		}
		if !agree(named[0].linkedBy[what], l.id) {
			l.fail("export those of one resource group", "%s refer to several scale sets called %.60s", strings.ToLower(what), l.name)
		}
		named[0].linkedBy[what] = cmp.Or(l.id, named[0].linkedBy[what])
		if l.id != "" && named[0].id != "" && !named[0].isPool {
			named[0].notes.add("Assumed: %s belong to this set, which has the name, though they are from another resource group or subscription.", strings.ToLower(what))
		}
		return named[0]
	case len(named) > 1:
		l.fail("import one scale set at a time", "%s refer to %.60s, and several scale sets have that name", strings.ToLower(what), l.name)
	case l.name == "" && l.address == "":
		im.notes.add("Dropped: %s of something other than a scale set.", strings.ToLower(what))
	case invent && l.name != "" && len(im.sets) <= model.MaxSets:
		set := &scaleSet{name: scrub(l.name), key: l.name, id: l.id, invented: true, at: l.value, sizes: []vmSize{{}}}
		im.enter(set)
		return set
	default:
		im.notes.add("Dropped: %s of %.60s, which is not among the imported scale sets.", strings.ToLower(what), l.name+l.address)
	}
	return nil
}
