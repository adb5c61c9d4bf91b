package engine

import "fmt"

// A Refusal is a setting that Azure does not accept.
type Refusal struct {
	Key     string // the scenario key at fault
	Problem string
	Fix     string
}

type refusals []Refusal

func (r *refusals) when(refused bool, key, problem, fix string) {
	if refused {
		*r = append(*r, Refusal{key, problem, fix})
	}
}

// Refusals returns all that Azure would refuse in p (V).
func (p *Policy) Refusals() []Refusal {
	var r refusals
	if p.Mode == Automatic {
		p.refuseAutomatic(&r)
		return r
	}
	onlyAutomatic := func(set bool, key string) {
		r.when(set, key, key+` needs zones = "auto"`,
			fmt.Sprintf(`set zones = "auto", or remove it (in an override, %s = "unset")`, key))
	}
	onlyAutomatic(p.Include != 0, "include_zones")
	onlyAutomatic(p.Exclude != 0, "exclude_zones")
	onlyAutomatic(p.MaxZoneCount != 0, "max_zone_count")
	onlyAutomatic(p.MaxPercent != 0, "max_instance_percent")

	const spreadOut = `list two or more zones, or set zones = "auto"`
	r.when(p.Strict && !p.CanBalance(), "balance", "strict balance needs at least two zones", spreadOut)
	r.when(p.Rebalance && !p.CanBalance(), "rebalance", "the balancer needs at least two zones", spreadOut)
	r.when(p.Zones&^p.Offered != 0, "zones", "a listed zone does not offer this set's size",
		"give the set a size that is among the sizes of each listed zone, or drop the zone")
	r.when(p.Eligible() == 0, "zones", "no zone offers this set's size",
		"give the set a size that is among the sizes of a zone")
	return r
}

func (p *Policy) refuseAutomatic(r *refusals) {
	r.when(p.Include != 0 && p.Exclude != 0, "exclude_zones",
		"include_zones and exclude_zones cannot be used together", "keep one of them")
	r.when(p.Eligible() == 0, "zones", "no zone is eligible for this set",
		"check include_zones, exclude_zones, and that a zone offers the set's size")
	r.when(p.Strict && p.MaxZoneCount == 0, "balance",
		`strict balance with zones = "auto" needs max_zone_count`, "add max_zone_count = 3")
	r.when(p.Strict && p.MaxPercent != 0, "max_instance_percent",
		"max_instance_percent cannot be used with strict balance",
		`remove it (in an override, max_instance_percent = "unset")`)

	zones := p.Eligible().Len()
	if p.MaxZoneCount > 0 {
		zones = min(zones, p.MaxZoneCount)
	}
	if p.Strict || p.MaxPercent == 0 || zones == 0 {
		return
	}
	least := Ceil(100 / float64(zones))
	r.when(p.MaxPercent < float64(least) || p.MaxPercent > 100, "max_instance_percent",
		fmt.Sprintf("with %d usable zones, max_instance_percent must be from %d to 100", zones, least),
		fmt.Sprintf("write max_instance_percent = %d or more, up to 100", least))
}

// UpdateRefusals returns what Azure would refuse in a change from p to next.
func (p *Policy) UpdateRefusals(next *Policy) []Refusal {
	var r refusals
	r.when(p.Mode != Regional && next.Mode == Regional, "zones",
		"a set with zones cannot go back to regional", "model the regional set as a second scale set")
	r.when(p.Mode == Fixed && next.Mode == Fixed && p.Zones&^next.Zones != 0, "zones",
		"an update can add zones to the list but not drop one",
		`keep every zone of the list, or update to zones = "auto" with exclude_zones`)
	return r
}

// Refusals returns what Azure would refuse in r.
func (r *Repairs) Refusals() []Refusal {
	var found refusals
	found.when(r.Grace < 10*Minute || r.Grace > 90*Minute, "repair_grace",
		"repair_grace must be from 10 to 90 minutes", `write a time such as "30m"`)
	return found
}

// Refusals returns what Azure would refuse in p.
func (p *Profile) Refusals() []Refusal {
	var r refusals
	r.refuseBounds(p.Min, p.Max)
	r.when(p.Min <= p.Max && (p.Default < p.Min || p.Default > p.Max), "default",
		fmt.Sprintf("default (%d) is outside min and max (%d to %d)", p.Default, p.Min, p.Max),
		`choose a default between them, or remove it to use min (as a flag, --set autoscale.default=unset)`)
	return r
}

// Refusals returns what Azure would refuse in n.
func (n *Nodes) Refusals() []Refusal {
	var r refusals
	r.refuseBounds(n.Min, n.Max)
	return r
}

func (r *refusals) refuseBounds(least, most int) {
	r.when(least > most, "min", fmt.Sprintf("min (%d) is above max (%d)", least, most), "lower min or raise max")
}
