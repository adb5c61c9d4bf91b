package outline

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/dustin/go-humanize/english"
	"github.com/zonesim/zonesim/report/internal/phrase"
	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim/study"
)

// usageTable shows VMs by size and kind, evictions, and idle reservations with their cost.
func usageTable(v *view) *Table {
	var products []string
	hours := map[*study.Variant]map[string]float64{}
	for _, x := range v.shown {
		hours[x] = map[string]float64{}
		for _, p := range x.Usage.Products {
			name := phrase.Product(p.Size, p.Spot)
			hours[x][name] += p.Hours
			if p.Hours > 0 && !slices.Contains(products, name) {
				products = append(products, name)
			}
		}
	}
	var lines []line
	addLine := func(label string, amount func(*study.Variant) float64) {
		if v.anyVariant(func(x *study.Variant) bool { return amount(x) > 0 }) {
			lines = append(lines, lineOf(v, label, func(x *study.Variant) Cell { return Cell{Text: phrase.Number(amount(x))} }))
		}
	}
	for _, name := range products {
		lines = append(lines, lineOf(v, name+" VMs", func(x *study.Variant) Cell {
			if x.Usage.Products == nil {
				return absent
			}
			return Cell{Text: phrase.Number(hours[x][name] / v.Duration.Hours())}
		}))
	}
	addLine("Evictions "+phrase.Period(v.Duration), func(x *study.Variant) float64 { return mean(x, metric.Evictions) })
	addLine("Idle reserved VMs", func(x *study.Variant) float64 { return mean(x, metric.ReservedIdleHours) / v.Duration.Hours() })
	addLine("Their cost "+phrase.Period(v.Duration), func(x *study.Variant) float64 { return x.Usage.IdleCost })
	return tabulate(v, "What is paid for, on average", v.shown, lines)
}

// most returns the variant with the most of something, the recommended one if it has any, and the amount.
func most(v *view, amount func(*study.Variant) float64) (*study.Variant, float64) {
	x := v.featured
	if amount(x) == 0 {
		x = slices.MaxFunc(v.Variants, func(a, b *study.Variant) int { return cmp.Compare(amount(a), amount(b)) })
	}
	return x, amount(x)
}

func idleSlots(v *view) string {
	const noticeable = 0.05
	x, hours := most(v, func(x *study.Variant) float64 { return x.Usage.LopsidedHours })
	if hours < noticeable*v.Duration.Hours() {
		return ""
	}
	return v.in(x, fmt.Sprintf("for %s of the time, reserved VMs sit idle in one zone while another holds more than it has reserved. Azure does not steer VMs to a reservation.",
		phrase.Rough(hours/v.Duration.Hours())))
}

func lostSlots(v *view) string {
	for drill, x := range v.AllVariants {
		if x.Usage.LostSlotHours > 0 && drill != "" {
			return "A reservation is lost with its zone: it helps when a zone is sold out, and not in the zone that is down."
		} else if x.Usage.LostSlotHours > 0 {
			x, hours := most(v, func(x *study.Variant) float64 { return x.Usage.LostSlotHours })
			return v.in(x, "a reservation is lost with its zone: outages take "+phrase.Number(hours)+" reserved VM hours a run.")
		}
	}
	return ""
}

func deallocatedSpot(v *view) string {
	x, hours := most(v, func(x *study.Variant) float64 { return x.Usage.EvictedHours })
	if hours == 0 {
		return ""
	}
	return v.in(x, fmt.Sprintf("on average %s evicted VMs are deallocated and still count, so nothing replaces them. An eviction policy of Delete lets scaling do that.",
		phrase.Number(hours/v.Duration.Hours())))
}

func failedUpgrades(v *view) string {
	const cause = ", for want of room or quota for extra VMs, or with too many VMs unready."
	if x, failed := most(v, func(x *study.Variant) float64 { return mean(x, metric.UpgradesFailed) }); failed > 0 {
		return v.in(x, phrase.Number(failed)+" "+english.PluralWord(int(math.Ceil(failed)), "upgrade fails", "upgrades fail")+" a run"+cause)
	}
	for i := 0; v.Stress != nil && i < len(v.Drills); i++ {
		if d := v.Drills[i]; d.Outcomes[v.chosen()].UpgradeFails > 0 {
			return fmt.Sprintf("When %s, the upgrade fails in %s of runs%s", phrase.Trouble(d, d.Standard), phrase.Rough(d.Outcomes[v.chosen()].UpgradeFails), cause)
		}
	}
	return ""
}

func backoffs(v *view) string {
	longest := func(x *study.Variant) (pool string, hours float64) {
		for _, name := range slices.Sorted(maps.Keys(x.Usage.BackedOffHours)) {
			if own := x.Usage.BackedOffHours[name]; own > hours {
				pool, hours = name, own
			}
		}
		return pool, hours
	}
	x, hours := most(v, func(x *study.Variant) float64 { _, hours := longest(x); return hours })
	if hours == 0 {
		return ""
	}
	pool, _ := longest(x)
	return v.in(x, fmt.Sprintf("the pool %s is backed off for %s a run: after growth that fails, the cluster autoscaler leaves all of a pool alone.", pool, phrase.Hours(hours)))
}
