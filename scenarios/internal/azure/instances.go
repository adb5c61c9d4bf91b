package azure

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

const regional = "regional"

// A census counts the instances in one zone.
type census struct {
	all, stopped, deallocated    int
	protected, protectedInactive int
}

func (s *scaleSet) addInstance(v value) {
	if s.fleet == nil {
		s.fleet, s.counted = map[string]*census{}, map[string]bool{}
	}
	id := strings.ToLower(v.get("id").literal())
	if s.counted[id] {
		return
	}
	s.counted[id] = id != ""
	zone := regional
	if zones := v.get("zones").texts(); zones != nil {
		zone = zones[0]
	} else if s.automatic || s.zones != nil {
		s.notes.add("Instances that list no zone are taken as regional.")
	}
	if s.fleet[zone] == nil {
		s.fleet[zone] = &census{}
	}
	c := s.fleet[zone]
	c.all++

	power := v.get("powerState").literal()
	for _, status := range v.get("instanceView.statuses").list() {
		if code := status.get("code").literal(); strings.HasPrefix(code, "PowerState/") {
			power = code
		}
	}
	inactive := 0
	power = strings.ToLower(power)
	switch {
	case power == "":
		s.notes.add("Instances without a power state are taken as running; az vmss list-instances --expand instanceView gives it.")
	case strings.Contains(power, "deallocat"):
		c.deallocated, inactive = c.deallocated+1, 1
	case strings.Contains(power, "stop"):
		c.stopped, inactive = c.stopped+1, 1
	}
	if protection := v.get("protectionPolicy"); protection.get("protectFromScaleIn").is("true") || protection.get("protectFromScaleSetActions").is("true") {
		c.protected, c.protectedInactive = c.protected+1, c.protectedInactive+inactive
		s.notes.add("Approximated: both kinds of instance protection count as one, and the oldest VMs of each zone stand for the protected ones.")
	}
	if v.get("provisioningState").is("failed") {
		s.notes.add("Approximated: instances in the Failed state are taken as healthy.")
	}
}

// fleetZones returns the lists that hold instances. Regional VMs come first, as they are the oldest.
func (s *scaleSet) fleetZones() []string {
	zones := slices.Sorted(maps.Keys(s.fleet))
	if i := slices.Index(zones, regional); i >= 0 {
		zones = slices.Insert(slices.Delete(zones, i, i+1), 0, regional)
	}
	return zones
}

func (s *scaleSet) instances() (table string, total int) {
	var parts []string
	for _, zone := range s.fleetZones() {
		parts, total = append(parts, fmt.Sprintf("%s = %d", key(zone), s.fleet[zone].all)), total+s.fleet[zone].all
	}
	return "{ " + strings.Join(parts, ", ") + " }", total
}

// writeStates writes the events that put VMs into the states that they have
// today. Each verb takes the oldest VMs that it fits, so protection is first
// given to all the inactive ones too, and then taken from those that lack it.
func (w *writer) writeStates(s *scaleSet) {
	for _, zone := range s.fleetZones() {
		c := s.fleet[zone]
		bare := 0
		if c.protected > 0 {
			bare = c.stopped + c.deallocated - c.protectedInactive
		}
		for _, event := range []struct {
			verb string
			n    int
		}{{"deallocate", c.deallocated}, {"stop", c.stopped}, {"protect", c.protected + bare}, {"unprotect", bare}} {
			if event.n == 0 {
				continue
			}
			w.line("\n[[event]]\nat = \"0s\"\nscale_set = %s", quote(s.name))
			if zone != regional {
				w.line("zone = %s", quote(zone))
			}
			w.line("%s = %d", event.verb, event.n)
		}
	}
}
