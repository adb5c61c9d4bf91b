package azure

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// A groupKey tells a capacity reservation group from others. The name may be a sketch or an address in a plan, and the id empty.
type groupKey struct{ name, id string }

func (k groupKey) isSameAs(other groupKey) bool {
	return k.name != "" && strings.EqualFold(k.name, other.name) && agree(k.id, other.id)
}

// A reservation is some slots of one size in one place. In Terraform, its group is found once all have been read.
type reservation struct {
	value
	group groupKey
}

var reservationGroupID = regexp.MustCompile(`(?i)^.*/capacityReservationGroups/([^/]+)`)

// groupOf returns the group that a reservation's own id or name gives.
func groupOf(v value) groupKey {
	if name, _, isChild := strings.Cut(v.get("name").sketch(), "/"); isChild && !v.has("id") {
		return groupKey{name: name}
	}
	return groupAt(v, v.get("id").required())
}

// groupAt returns the group to which a resource refers by an id.
func groupAt(from, id value) groupKey {
	if addresses, planned := strings.CutPrefix(id.sketch(), addressMark); planned {
		groups := resourcesAt(from.im.reservationGroups, value.ownAddress, addresses, instanceKey.FindString(from.ownAddress()))
		if len(groups) == 1 {
			return groupKey{name: groups[0].ownAddress()}
		}
	}
	found := reservationGroupID.FindStringSubmatch(id.sketch())
	switch {
	case found == nil && id.isSet() && id.mustBeKnown():
		id.fail("correct it, or export it again", "%s is not the id of a capacity reservation group", id.path)
	case found == nil:
	case id.unknown() == nil && resourceGroup.MatchString(found[0]):
		return groupKey{found[1], found[0]}
	default:
		return groupKey{name: found[1]}
	}
	return groupKey{}
}

// A holding is a reservation that has been read.
type holding struct {
	group      groupKey
	size, zone string
	slots      int
}

// holdingsOf returns each usable reservation once.
func holdingsOf(im *importer) (all []holding) {
	seen := map[holding]value{}
	for _, r := range im.reservations {
		if r.ownAddress() != "" {
			r.group = groupAt(r.value, r.get("capacity_reservation_group_id").required())
		}
		h := holding{group: r.group, size: scrub(r.get("sku.name").required().text()), zone: append(r.get("zones", "zone").texts(), regional)[0]}
		place := holding{group: groupKey{name: strings.ToLower(cmp.Or(h.group.id, h.group.name))}, size: strings.ToLower(h.size), zone: h.zone}
		slots := r.get("sku.capacity").required()
		h.slots = wholeOf(slots.count())
		switch earlier, twice := seen[place]; {
		case twice && earlier.whole() != h.slots:
			r.fail("import the one that is in force; Azure allows a group only one", "the group %.60s has two reservations of %.60s in one place", h.group.name, h.size)
		case twice:
		case r.get("provisioningState").is("failed"):
			im.notes.add("Dropped: a reservation of %d %.60s in the state Failed, which no VM can use.", h.slots, h.size)
		default:
			all = append(all, h)
		}
		seen[place] = slots
	}
	return all
}

// reserve gives each set that names a group the slots that it has for it.
func reserve(im *importer) {
	groups := map[*scaleSet]groupKey{}
	for _, s := range im.sets {
		if s.reservationGroup.isSet() && mayReserve(s) {
			groups[s] = groupAt(s.at, s.reservationGroup)
		}
	}
	for _, h := range holdingsOf(im) {
		users := slices.DeleteFunc(slices.Clone(im.sets), func(s *scaleSet) bool {
			return !groups[s].isSameAs(h.group) || !strings.EqualFold(s.size().name, h.size) || !slices.Contains(s.spread(nil), h.zone)
		})
		if len(users) == 0 {
			im.notes.add("Dropped: a reservation of %d %.60s, and its cost, since no imported set names its group and has its size and zone.", h.slots, h.size)
		}
		share(h, users)
	}
	for _, s := range im.sets {
		if group, names := groups[s]; names && s.reserved == nil && unknownPart.MatchString(group.name) {
			s.reservationGroup.mustBeKnown() // it may be any of those that were imported
		} else if names {
			settleReserved(s)
		}
	}
	for _, group := range im.reservationGroups {
		if kind := group.get("reservationType").literal(); kind != "" && !strings.EqualFold(kind, "targeted") {
			im.notes.add("Approximated: a reservation group of the type %.20s serves only the sets that name it, which may go beyond it.", kind)
		}
	}
}

// mayReserve refuses what Azure does beside a reservation, and reports whether any were imported.
func mayReserve(s *scaleSet) bool {
	const group = "a capacity reservation group"
	switch given := s.at.im.reservations != nil; {
	case s.reservationGroup.unknown() != nil && !given && !reservationGroupID.MatchString(s.reservationGroup.sketch()):
		s.notes.add("Dropped: %s, if it names one when deployed.", group)
	case s.automatic:
		refuseIfAutomatic(s, s.at, group)
	case s.spot != nil || s.strategy != "":
		s.at.fail("remove one of them", "Azure refuses %s together with Spot or instance mix, as %s has it", group, s.name)
	case !given:
		s.notes.add("Dropped: %s. Import az capacity reservation list -g GROUP --capacity-reservation-group NAME too.", group)
	default:
		return true
	}
	return false
}

// share deals out a reservation in proportion to the sets' VMs, as slots belong to one set in a scenario.
func share(h holding, sets []*scaleSet) {
	left, vms := h.slots, 0
	for _, s := range sets {
		vms += max(1, s.firstCount())
	}
	for _, s := range sets {
		own := max(1, s.firstCount())
		if s.reserved == nil {
			s.reserved = map[string]int{}
		}
		s.reserved[h.zone] = left * own / vms
		left, vms = left-s.reserved[h.zone], vms-own
		if len(sets) > 1 {
			s.notes.add("Approximated: the reservation that this set shares with others is split by their counts, and none can use another's part.")
		}
	}
}

// settleReserved gives every VM of a set with slots a zone.
func settleReserved(s *scaleSet) {
	for _, zone := range s.spread(nil) {
		if _, has := s.reserved[zone]; !has {
			s.notes.add("Approximated: no imported reservation fits the set's group and size in the zone %s, where its VMs take ordinary room. If there is none, Azure refuses them.", zone)
		}
	}
	if s.reserved == nil {
		return
	}
	if s.zones == nil {
		region := regionOf(s.at.im.sets)
		zone := region[max(0, slices.IndexFunc(region, s.isOfferedIn))]
		s.zones, s.reserved = []string{zone}, map[string]int{zone: s.reserved[regional]}
		s.notes.add("Approximated: Azure keeps a regional reservation and all its VMs in one zone, which it does not name. Here that is zone %s.", zone)
	}
	for i, name := range slices.Sorted(maps.Keys(s.vms)) {
		if vm := s.vms[name]; vm.zone == "" {
			vm.zone = s.zones[i%len(s.zones)]
			s.vms[name] = vm
			s.notes.add("Approximated: to use the reservation, instances without a zone are dealt out over the set's zones.")
		}
	}
}
