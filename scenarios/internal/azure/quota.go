package azure

import (
	"maps"
	"slices"
	"strings"
)

// quotaOf returns the vCPUs that az vm list-usage leaves the sets: the lower of the
// region's and their families', less what others use. It is negative for none.
func quotaOf(im *importer) int {
	if im.usages == nil {
		return -1
	}
	const region = "cores"
	own := map[string]int{} // by the name of the quota
	for _, s := range im.sets {
		switch {
		case slices.ContainsFunc(s.sizes, func(size vmSize) bool { return size.vcpus == 0 }):
			im.notes.add("Dropped: the quota, since the vCPUs of %s are not known.", s.name)
			return -1
		case s.spot != nil:
			im.notes.add("Dropped: the quota of Spot VMs, which is apart from that of regular ones.")
		}
		if !s.spot.hasRegular() {
			continue
		}
		for _, size := range s.sizes {
			own[strings.ToLower(size.family)] += 0 // its family counts, even if no VM has it today
		}
		used := vcpusInUse(s)
		own[region] += used
		own[strings.ToLower(s.size().family)] += used
	}
	if len(own) == 0 {
		return -1
	}
	left := map[string]int{}
	for _, usage := range im.usages {
		name := strings.ToLower(strings.ReplaceAll(usage.get("name.value").literal(), " ", ""))
		room := max(0, usage.get("limit").whole()-max(0, usage.get("currentValue").whole()-own[name]))
		if earlier, twice := left[name]; twice && earlier != room {
			usage.fail("import az vm list-usage once, for the set's region", "the quota %.60s is listed twice, with different numbers", name)
		}
		left[name] = room
	}
	var limits []int
	if limit, listed := left[region]; listed {
		limits = append(limits, limit)
	}
	families, allListed := 0, true
	for _, family := range slices.Sorted(maps.Keys(own)) {
		if limit, listed := left[family]; family != region {
			families, allListed = families+limit, allListed && listed
		}
	}
	switch {
	case !allListed:
		im.notes.add("Dropped: the quota of the size's family, which the usage does not list.")
	case len(own) > 2:
		im.notes.add("Approximated: the quotas of the sets' families are taken as one.")
		fallthrough
	default:
		limits = append(limits, families)
	}
	if limits == nil {
		return -1
	}
	return slices.Min(limits)
}

// vcpusInUse returns the regular quota that a set and its reservations take today.
func vcpusInUse(s *scaleSet) (used int) {
	if before := s.at.own(beforeMark); s.at.planned && (before.raw != nil || s.id == "") {
		vcpus, _, _ := fromName(sizeOf(before))
		used = vcpus * s.spot.regularOf(before.get("instances", "node_count").whole())
		if used == 0 {
			s.notes.add("Assumed: the set is not deployed yet, so all the quota in use is others'.")
		}
		return used
	}
	count := max(len(s.vms), wholeOf(s.capacity))
	used = s.size().vcpus * (count - len(s.vms))
	for _, vm := range s.vms {
		used += s.sizeNamed(vm.size).vcpus
	}
	used = used * s.spot.regularOf(count) / max(1, count)
	idle := maps.Clone(s.reserved)
	for _, c := range s.fleet(nil) {
		if idle[c.zone] > 0 {
			idle[c.zone] = max(0, idle[c.zone]-c.all)
		}
	}
	for _, slots := range idle {
		used += s.size().vcpus * slots
	}
	return used
}
