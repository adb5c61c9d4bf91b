package azure

import (
	"cmp"
	"math"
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

// A vmSize is one that a set uses.
type vmSize struct {
	name   string
	vcpus  int
	family string // that its quota goes by
	// offered holds the zones that offer it, or nil if that is not known.
	offered []string
}

// serves returns what one VM carries: 100 for each vCPU, so that demand is CPU percent summed over vCPUs.
func (size vmSize) serves() int {
	if vcpus, active, _ := fromName(size.name); active < vcpus {
		return 100 * active
	}
	return 100 * max(1, size.vcpus)
}

func (size vmSize) isOfferedIn(zone string) bool {
	return size.offered == nil || slices.Contains(size.offered, zone)
}

// size returns that of the set's first VMs.
func (s *scaleSet) size() vmSize { return s.sizes[0] }

// sizeNamed returns the one of the set's sizes that has a name, or else the first.
func (s *scaleSet) sizeNamed(name string) vmSize {
	return s.sizes[max(0, slices.IndexFunc(s.sizes, func(size vmSize) bool { return strings.EqualFold(size.name, name) }))]
}

func (s *scaleSet) isOfferedIn(zone string) bool {
	return slices.ContainsFunc(s.sizes, func(size vmSize) bool { return size.isOfferedIn(zone) })
}

// servesAlike reports whether all the set's sizes carry the same.
func (s *scaleSet) servesAlike() bool {
	return !slices.ContainsFunc(s.sizes, func(size vmSize) bool { return size.serves() != s.size().serves() })
}

var mixStrategies = map[string]string{"": "lowest-price", "lowestprice": "lowest-price", "capacityoptimized": "capacity-optimized", "prioritized": "prioritized"}

// readMix takes the sizes of an instance mix, if the set has one.
func readMix(s *scaleSet, profile value) {
	listed := profile.get("virtual_machine_size").list()
	if listed == nil {
		listed = profile.get("vmSizes").list()
	}
	if listed == nil {
		if strings.EqualFold(s.size().name, "mix") && profile.unknown() == nil {
			profile.fail("export it with a newer az CLI or API version", "%s is an instance mix, but skuProfile does not list its sizes", s.name)
		}
		return
	}
	refuseIfAutomatic(s, s.at, "instance mix")
	s.sizes, s.strategy = nil, mixStrategies[profile.get("allocationStrategy").choice("lowestprice", "capacityoptimized", "prioritized")]
	if s.strategy == "prioritized" {
		slices.SortStableFunc(listed, func(a, b value) int { return cmp.Compare(rankOf(a), rankOf(b)) })
	}
	for i, entry := range listed {
		if s.strategy == "prioritized" && i > 0 && rankOf(entry) == rankOf(listed[i-1]) {
			s.notes.add("Approximated: sizes of one rank are tried as listed. Azure shares VMs among them.")
		}
		if entry.isCompound() {
			entry = entry.get("name").required()
		}
		s.sizes = append(s.sizes, vmSize{name: scrub(entry.text())})
	}
}

// rankOf returns that of a size in a mix. One without a rank comes last.
func rankOf(entry value) int {
	rank := entry.get("rank")
	// Terraform's ranks start at 1, and it writes 0 for none.
	if !rank.isSet() || entry.inTerraform && rank.whole() == 0 {
		return math.MaxInt
	}
	return rank.whole()
}

// readSizes learns what it can of each of the set's sizes.
func readSizes(s *scaleSet, list map[string][]value) {
	for i := range s.sizes {
		readSize(s, &s.sizes[i], list)
	}
	if s.strategy == "lowest-price" && len(s.sizes) > 1 {
		slices.SortStableFunc(s.sizes, func(a, b vmSize) int { return cmp.Compare(a.vcpus, b.vcpus) })
		s.notes.add("Approximated: exports have no prices, so the sizes are tried by fewest vCPUs and then as listed. Give each its price_per_hour.")
	}
	if !s.servesAlike() {
		s.notes.add("Approximated: the first VMs all have the first size that their zone offers.")
	}
}

// readSize finds the vCPUs of one, and in the output of az vm list-skus, the zones that offer it.
func readSize(s *scaleSet, own *vmSize, sizes map[string][]value) {
	own.vcpus, _, own.family = fromName(own.name)
	var matches [][2]value // a size, and its entry for one location
	for _, size := range sizes[strings.ToLower(own.name)] {
		if !size.get("resourceType").is("virtualMachines") {
			continue
		}
		own.family = cmp.Or(size.get("family").literal(), own.family)
		for _, capability := range size.get("capabilities").list() {
			if capability.get("name").is("vCPUs") {
				own.vcpus = capability.get("value").whole()
			}
		}
		for _, place := range size.get("locationInfo").list() {
			if s.location == "" || place.get("location").is(s.location) {
				matches = append(matches, [2]value{size, place})
			}
		}
	}
	if own.vcpus == 0 && !s.invented {
		s.notes.add("Approximated: the vCPUs of the size %.60q are not known, so a VM serves as if it had one. az vm list-skus gives them.", own.name)
	}
	if len(sizes) > 0 && own.name != "" {
		readOffer(s, own, matches)
	}
}

// readOffer takes the entries of a size that may be for the set's region.
func readOffer(s *scaleSet, own *vmSize, matches [][2]value) {
	elsewhere := func(m [2]value) bool { return !m[1].get("location").is(matches[0][1].get("location").text()) }
	if len(matches) == 0 || slices.ContainsFunc(matches, elsewhere) {
		s.notes.add("Dropped: the zones in the list of sizes, which does not have %s for this set's region alone; export az vm list-skus --location %s --all.", own.name, cmp.Or(s.location, "REGION"))
		return
	}
	size, place := matches[0][0], matches[0][1]
	location := place.get("location").text()
	if s.location == "" {
		s.notes.add("Assumed: the set is in %.40s, which the list of sizes is for.", location)
	}
	own.offered = append([]string{}, place.get("zones").texts()...)
	s.listed = append(s.listed, own.offered...)
	for _, restriction := range size.get("restrictions").list() {
		where := restriction.get("restrictionInfo.locations", "values").texts()
		if where != nil && !slices.ContainsFunc(where, func(other string) bool { return strings.EqualFold(other, location) }) {
			continue
		}
		if restriction.get("type").is("location") {
			size.fail("choose another size or region, or ask Azure support for access",
				"Azure does not offer %s to this subscription in %s (%s)", own.name, location, restriction.get("reasonCode").text())
		}
		barred := restriction.get("restrictionInfo.zones").texts()
		own.offered = slices.DeleteFunc(own.offered, func(zone string) bool { return slices.Contains(barred, zone) })
	}
	if s.zones == nil && !s.automatic && len(own.offered) == 0 {
		own.offered = nil // a regional set needs no zone to offer its size
	}
}
