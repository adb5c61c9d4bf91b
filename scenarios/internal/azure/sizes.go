package azure

import (
	"slices"
	"strings"
)

// readSize finds, in the output of az vm list-skus, the zones that offer the set's size and its vCPUs.
func readSize(s *scaleSet, sizes []value) {
	if len(sizes) == 0 || s.size == "" {
		return
	}
	var matches [][2]value // a size, and its entry for one location
	for _, size := range sizes {
		if !strings.EqualFold(size.get("name").literal(), s.size) || !size.get("resourceType").is("virtualMachines") {
			continue
		}
		for _, place := range size.get("locationInfo").list() {
			if s.location == "" || place.get("location").is(s.location) {
				matches = append(matches, [2]value{size, place})
			}
		}
	}
	elsewhere := func(m [2]value) bool { return !m[1].get("location").is(matches[0][1].get("location").text()) }
	if len(matches) == 0 || slices.ContainsFunc(matches, elsewhere) {
		s.notes.add("Dropped: the list of sizes, which does not have %s for this set's region alone; export az vm list-skus --location REGION --all.", s.size)
		return
	}
	size, place := matches[0][0], matches[0][1]
	s.listed = place.get("zones").texts()
	s.offered = append([]string{}, s.listed...)
	for _, restriction := range size.get("restrictions").list() {
		if restriction.get("type").is("location") {
			size.fail("choose another size or region, or ask Azure support for access",
				"Azure does not offer %s to this subscription in %s (%s)", s.size, place.get("location").text(), restriction.get("reasonCode").text())
		}
		barred := restriction.get("restrictionInfo.zones").texts()
		s.offered = slices.DeleteFunc(s.offered, func(zone string) bool { return slices.Contains(barred, zone) })
	}
	if s.zones == nil && !s.automatic && len(s.offered) == 0 {
		s.offered = nil // a regional set needs no zone to offer its size
	}
	for _, capability := range size.get("capabilities").list() {
		if capability.get("name").is("vCPUs") {
			s.setting("vcpus", capability.get("value").number())
			break
		}
	}
}

func isOfferedIn(s *scaleSet, zone string) bool {
	return s.offered == nil || slices.Contains(s.offered, zone)
}
