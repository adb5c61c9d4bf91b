package azure

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/zonesim/zonesim/engine"
)

// A spot says what becomes of a set's evicted VMs, and how many are regular.
type spot struct {
	onEviction                  string
	regularBase, regularPercent int
}

func readSpot(s *scaleSet, v value) {
	// Low is what Spot was first called.
	if priority := v.get("virtualMachineProfile.priority", "scaleSetPriority", "priority").choice("regular", "spot", "low"); priority == "" || priority == "regular" {
		return
	}
	usual := "deallocate"
	if s.isPool {
		usual = "delete"
	}
	mix := v.get("priorityMixPolicy", "priority_mix")
	s.spot = &spot{
		onEviction:     cmp.Or(v.get("virtualMachineProfile.evictionPolicy", "scaleSetEvictionPolicy", "eviction_policy").choice("deallocate", "delete"), usual),
		regularBase:    wholeOf(mix.get("baseRegularPriorityCount", "base_regular_count").count()),
		regularPercent: wholeOf(mix.get("regularPriorityPercentageAboveBase", "regular_percentage_above_base").count()),
	}
}

// regularOf returns how many of so many VMs are regular. Without Spot, all are.
func (s *spot) regularOf(total int) int {
	if s == nil {
		return total
	}
	return engine.PriorityMix{RegularBase: s.regularBase, RegularShare: float64(s.regularPercent) / 100}.Wanted(total)
}

func (s *spot) hasRegular() bool { return s == nil || s.regularBase > 0 || s.regularPercent > 0 }

// settleSpot gives up what Azure allows beside Spot, and a scenario does not.
func settleSpot(s *scaleSet) {
	if s.spot == nil {
		return
	}
	if s.unset("rebalance") {
		s.notes.add("Dropped: automatic zone balance, which is not modelled for Spot VMs.")
		if !slices.ContainsFunc(s.settings, func(line string) bool { return strings.HasPrefix(line, "repairs = ") }) {
			s.setting("repairs", "true") // as the balancer had them
		}
	}
	if s.unset("upgrade_surge") {
		s.notes.add("Approximated: Spot VMs are upgraded without a surge.")
	}
	if !s.automatic || !s.spot.hasRegular() {
		return
	}
	if zones := s.spread(regionOf(s.at.im.sets)); len(zones) > 0 { // with none, loading refuses it
		s.zones, s.automatic, s.include, s.exclude = zones, false, nil, nil
		s.unset("max_zone_count")
		s.unset("max_instance_percent")
		s.notes.add("Approximated: with both Spot and regular VMs, automatic placement is taken as fixed zones.")
	}
}

func writeSpot(w *writer, s *spot) {
	regular := ""
	if s.regularBase > 0 {
		regular = fmt.Sprintf(", regular_base = %d", s.regularBase)
	}
	if s.regularPercent > 0 {
		regular += fmt.Sprintf(`, regular_share = "%d%%"`, s.regularPercent)
	}
	w.comment("PLACEHOLDER: this eviction rate is made up, and no expectation passes on it. Azure's portal shows the rate and the discount for your size and region.")
	w.line(`spot = { evictions = "5%%", placeholder = true, on_eviction = %q%s }`, s.onEviction, regular)
}
