package azure

import (
	"cmp"
	"maps"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"
)

const regional = "regional"

// An instance is one VM of a set, as it is today.
type instance struct {
	zone, power, size  string
	protected, planned bool
}

// A census counts the instances in one zone.
type census struct {
	zone                         string
	all, stopped, deallocated    int
	protected, protectedInactive int
}

// addInstance takes in a VM, of which a Flexible set's own list and az vm list each tell a part.
func (s *scaleSet) addInstance(v value) {
	if s.vms == nil {
		s.vms = map[string]instance{}
	}
	name := strings.ToLower(cmp.Or(v.ownAddress(), v.get("name").sketch(), path.Base(v.get("id").literal())))
	if name == "." {
		name = strconv.Itoa(len(s.vms))
	}
	vm := s.vms[name]
	vm.planned, vm.size = v.planned, cmp.Or(vm.size, v.get("hardwareProfile.vmSize", "size", "sku.name").literal())
	if zones := v.get("zones", "zone").texts(); zones != nil {
		vm.zone = zones[0]
	}
	vm.power = cmp.Or(v.get("powerState").literal(), vm.power)
	for _, status := range v.get("instanceView.statuses").list() {
		if code := status.get("code").literal(); strings.HasPrefix(code, "PowerState/") {
			vm.power = code
		}
	}
	if protection := v.get("protectionPolicy"); protection.get("protectFromScaleIn").isTrue() || protection.get("protectFromScaleSetActions").isTrue() {
		vm.protected = true
		s.notes.add("Approximated: both kinds of instance protection count as one, and the oldest VMs of each zone stand for the protected ones.")
	}
	if v.get("provisioningState").is("failed") {
		s.notes.add("Approximated: instances in the Failed state are taken as healthy.")
	}
	s.vms[name] = vm
}

// settleFleet checks the set's instances against what it says of itself.
func (s *scaleSet) settleFleet() {
	for _, name := range slices.Sorted(maps.Keys(s.vms)) {
		vm := s.vms[name]
		s.sizes[0].name = cmp.Or(s.size().name, scrub(vm.size))
		if vm.zone == "" && (s.automatic || s.zones != nil) {
			s.notes.add("Approximated: instances that list no zone are taken as regional.")
		}
		if vm.power == "" && !vm.planned {
			s.notes.add("Assumed: instances without a power state are running. For a Uniform set, az vmss list-instances --expand instanceView gives it; for a Flexible one, az vm list -d.")
		}
		if vm.size != "" && !strings.EqualFold(vm.size, s.sizeNamed(vm.size).name) {
			s.notes.add("Approximated: instances of the size %.60s are taken to have the set's.", vm.size)
		}
	}
	switch listed := len(s.vms); {
	case listed == 0 && s.capacity == "" && !s.scales() && !s.invented && s.at.im.problems == nil:
		s.at.fail("import az vm list as well, for the VMs that are attached to it", "%s has no capacity, so the number of its instances is not known", s.name)
	case listed > 0 && s.capacity != "" && wholeOf(s.capacity) != listed && !s.at.planned:
		s.notes.add("Approximated: the set's capacity is %s, but its list has %d instances; the list is used.", s.capacity, listed)
	}
}

// unlisted returns how many VMs the set starts with besides those that are listed one by one.
func (s *scaleSet) unlisted() int {
	for _, vm := range s.vms {
		if !vm.planned {
			return 0
		}
	}
	switch {
	case s.scales() && s.observed != nil:
		return int(math.Round(min(s.observed.Values[0], 1e9))) // the run starts when the metrics do
	case s.autoscale == nil:
		return wholeOf(s.capacity)
	}
	return wholeOf(cmp.Or(s.capacity, s.autoscale.base.fallback, s.autoscale.base.min))
}

func (s *scaleSet) firstCount() int { return len(s.vms) + s.unlisted() }

// running returns how many of the first VMs report CPU.
func (s *scaleSet) running() int {
	var listed census
	for _, vm := range s.vms {
		listed.count(vm)
	}
	return s.firstCount() - listed.stopped - listed.deallocated
}

// meanServes returns what the listed VMs carry on average, or without a list, the first size.
func (s *scaleSet) meanServes() float64 {
	if len(s.vms) == 0 {
		return float64(s.size().serves())
	}
	sum := 0
	for _, vm := range s.vms {
		sum += s.sizeNamed(vm.size).serves()
	}
	return float64(sum) / float64(len(s.vms))
}

// listedZones returns those in which instances are listed.
func (s *scaleSet) listedZones() (zones []string) {
	for _, vm := range s.vms {
		zones = append(zones, vm.zone)
	}
	slices.Sort(zones)
	return slices.DeleteFunc(slices.Compact(zones), func(zone string) bool { return zone == "" })
}

// spread returns the zones, of those in the region, over which the set's unlisted VMs are dealt out.
func (s *scaleSet) spread(region []string) []string {
	if !s.automatic && s.zones == nil {
		return []string{regional}
	} else if !s.automatic {
		return slices.Sorted(slices.Values(s.zones))
	}
	eligible := slices.DeleteFunc(slices.Clone(region), func(zone string) bool {
		return !s.isOfferedIn(zone) || s.include != nil && !slices.Contains(s.include, zone) || slices.Contains(s.exclude, zone)
	})
	return eligible[:min(len(eligible), max(0, cmp.Or(s.maxZones, 3)))]
}

// fleet returns the first VMs, zone by zone. Regional ones come first, as they are the oldest.
func (s *scaleSet) fleet(region []string) (all []*census) {
	in := func(zone string) *census {
		if !slices.ContainsFunc(all, func(c *census) bool { return c.zone == zone }) {
			all = append(all, &census{zone: zone})
		}
		return all[slices.IndexFunc(all, func(c *census) bool { return c.zone == zone })]
	}
	zones, n := s.spread(region), s.unlisted()
	for i, zone := range zones {
		if share := (n + len(zones) - 1 - i) / len(zones); share != 0 {
			in(zone).all += share
		}
	}
	for _, vm := range s.vms {
		in(cmp.Or(vm.zone, regional)).count(vm)
	}
	slices.SortFunc(all, func(a, b *census) int {
		return cmp.Compare(strings.TrimPrefix(a.zone, regional), strings.TrimPrefix(b.zone, regional))
	})
	return all
}

func (c *census) count(vm instance) {
	c.all++
	inactive := 0
	switch power := strings.ToLower(vm.power); {
	case strings.Contains(power, "deallocat"):
		c.deallocated, inactive = c.deallocated+1, 1
	case strings.Contains(power, "stop"):
		c.stopped, inactive = c.stopped+1, 1
	}
	if vm.protected {
		c.protected, c.protectedInactive = c.protected+1, c.protectedInactive+inactive
	}
}

// writeStates writes the events that put VMs into the states that they have
// today. Each verb takes the oldest VMs that it fits, so protection is first
// given to all the inactive ones too, and then taken from those that lack it.
func (w *writer) writeStates(s *scaleSet, fleet []*census) {
	for _, c := range fleet {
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
			if c.zone != regional {
				w.line("zone = %s", quote(c.zone))
			}
			w.line("%s = %d", event.verb, event.n)
		}
	}
}
