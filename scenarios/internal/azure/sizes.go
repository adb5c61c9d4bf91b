package azure

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

var (
	// sizeName matches Azure's naming: family, number, active vCPUs if constrained, features, and version.
	sizeName = regexp.MustCompile(`(?i)^(?:standard|basic)_([a-z]+)([0-9]{1,4})(?:-([0-9]{1,3}))?([a-z]*)(?:_[a-z0-9]+?)??(?:_(v[0-9]+))?(?:_promo)?$`)
	// In the oldest families, the number is not that of the vCPUs.
	dSeries = map[int]int{1: 1, 2: 2, 3: 4, 4: 8, 5: 16, 11: 2, 12: 4, 13: 8, 14: 16, 15: 20}
	gSeries = map[int]int{1: 2, 2: 4, 3: 8, 4: 16, 5: 32}
	aSeries = map[int]int{0: 1, 1: 1, 2: 2, 3: 4, 4: 8, 5: 2, 6: 4, 7: 8, 8: 8, 9: 16, 10: 8, 11: 16}

	oldSeries = map[string]map[int]int{"d": dSeries, "ds": dSeries, "dv2": dSeries, "dsv2": dSeries, "g": gSeries, "gs": gSeries, "a": aSeries}
)

// fromName returns the vCPUs of a size, how many of them are active, and the family of its quota, or zeros if its name does not say.
func fromName(size string) (vcpus, active int, family string) {
	parts := sizeName.FindStringSubmatch(strings.ToLower(size))
	if parts == nil {
		return 0, 0, ""
	}
	vcpus = wholeOf(parts[2])
	if series := oldSeries[parts[1]+parts[5]]; series != nil {
		vcpus = series[vcpus]
	}
	return vcpus, cmp.Or(wholeOf(parts[3]), vcpus), "standard" + parts[1] + parts[4] + parts[5] + "family"
}

// serves returns what one VM carries: 100 for each vCPU, so that demand is CPU percent summed over vCPUs.
func (s *scaleSet) serves() int {
	if vcpus, active, _ := fromName(s.size); active < vcpus {
		return 100 * active
	}
	return 100 * max(1, s.vcpus)
}

// readSize finds the set's vCPUs, and in the output of az vm list-skus, the zones that offer its size.
func readSize(s *scaleSet, sizes []value) {
	s.vcpus, _, s.family = fromName(s.size)
	var matches [][2]value // a size, and its entry for one location
	for _, size := range sizes {
		if !strings.EqualFold(size.get("name").literal(), s.size) || !size.get("resourceType").is("virtualMachines") {
			continue
		}
		s.family = cmp.Or(size.get("family").literal(), s.family)
		for _, capability := range size.get("capabilities").list() {
			if capability.get("name").is("vCPUs") {
				s.vcpus = capability.get("value").whole()
			}
		}
		for _, place := range size.get("locationInfo").list() {
			if s.location == "" || place.get("location").is(s.location) {
				matches = append(matches, [2]value{size, place})
			}
		}
	}
	if s.vcpus == 0 && !s.invented {
		s.notes.add("Approximated: the vCPUs of the size %.60q are not known, so a VM serves as if it had one. az vm list-skus gives them.", s.size)
	}
	if len(sizes) > 0 && s.size != "" {
		readOffer(s, matches)
	}
}

// readOffer takes the entries of the set's size that may be for its region.
func readOffer(s *scaleSet, matches [][2]value) {
	elsewhere := func(m [2]value) bool { return !m[1].get("location").is(matches[0][1].get("location").text()) }
	if len(matches) == 0 || slices.ContainsFunc(matches, elsewhere) {
		s.notes.add("Dropped: the zones in the list of sizes, which does not have %s for this set's region alone; export az vm list-skus --location %s --all.", s.size, cmp.Or(s.location, "REGION"))
		return
	}
	size, place := matches[0][0], matches[0][1]
	location := place.get("location").text()
	if s.location == "" {
		s.notes.add("Assumed: the set is in %.40s, which the list of sizes is for.", location)
	}
	s.listed = place.get("zones").texts()
	s.offered = append([]string{}, s.listed...)
	for _, restriction := range size.get("restrictions").list() {
		where := restriction.get("restrictionInfo.locations", "values").texts()
		if where != nil && !slices.ContainsFunc(where, func(other string) bool { return strings.EqualFold(other, location) }) {
			continue
		}
		if restriction.get("type").is("location") {
			size.fail("choose another size or region, or ask Azure support for access",
				"Azure does not offer %s to this subscription in %s (%s)", s.size, location, restriction.get("reasonCode").text())
		}
		barred := restriction.get("restrictionInfo.zones").texts()
		s.offered = slices.DeleteFunc(s.offered, func(zone string) bool { return slices.Contains(barred, zone) })
	}
	if s.zones == nil && !s.automatic && len(s.offered) == 0 {
		s.offered = nil // a regional set needs no zone to offer its size
	}
}

func isOfferedIn(s *scaleSet, zone string) bool {
	return s.offered == nil || slices.Contains(s.offered, zone)
}
