package azure

import (
	"maps"
	"slices"
	"strings"
)

// quotaOf returns the vCPUs that az vm list-usage leaves the sets: the lower of the
// region's and their families', less what others use. It is negative for none.
func quotaOf(im *importer) int {
	const region = "cores"
	own := map[string]int{} // by the name of the quota
	for _, s := range im.sets {
		if im.usages != nil && s.vcpus == 0 {
			im.notes.add("Dropped: the quota, since the vCPUs of %s are not known.", s.name)
			return -1
		}
		used := s.vcpus * max(len(s.vms), wholeOf(s.capacity))
		if s.at.planned && im.usages != nil {
			before := s.at.own(beforeMark)
			vcpus, _, _ := fromName(sizeOf(before))
			if before.raw != nil || s.id == "" {
				used = vcpus * before.get("instances", "node_count").whole()
			}
			if used == 0 {
				s.notes.add("Assumed: the set is not deployed yet, so all the quota in use is others'.")
			}
		}
		own[region] += used
		own[strings.ToLower(s.family)] += used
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
	case im.usages == nil:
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
