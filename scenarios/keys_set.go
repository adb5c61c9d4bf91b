package scenarios

import (
	"slices"

	"github.com/zonesim/zonesim/engine"
)

// A setDraft is a scale set's table, before updates are applied to it.
type setDraft struct {
	Set
	Config
}

var setKind = tableOf("a scale set", finishSet,
	field("instances", firstFleet, 0, "A number to scale out to at time 0, or an existing fleet such as `{ 1 = 40, 2 = 40, regional = 5 }`.",
		func(s *setDraft, v Set) { s.Set = v }),
	field("zones", setZones, required(`zones = "auto", zones = ["1", "2", "3"] or zones = "regional"`), "Who chooses the zones: Azure, nobody, or you.",
		func(s *setDraft, v engine.Policy) { s.Policy = v }),
	field("balance", word("best-effort", "strict"), "best-effort", "Whether a scale-out may unbalance the set or must fail. Azure's `zoneBalance`.",
		func(s *setDraft, v int) { s.Policy.Strict = v == 1 }),
	field("include_zones", zoneList, nil, "The only zones that automatic placement may use.",
		func(s *setDraft, v engine.ZoneSet) { s.Policy.Include = v }),
	field("exclude_zones", zoneList, nil, "Zones that automatic placement may not use.",
		func(s *setDraft, v engine.ZoneSet) { s.Policy.Exclude = v }),
	field("max_zone_count", whole(1, engine.MaxZones), nil, "The most zones that automatic placement may use. Default: aim for three, and expand if they run out.",
		func(s *setDraft, v int) { s.Policy.MaxZoneCount = v }),
	field("max_instance_percent", percent, nil, "The most of the target that automatic best-effort placement puts in one zone. Default: 50, or 100 with one zone.",
		func(s *setDraft, v float64) { s.Policy.MaxPercent = v }),
	field("rebalance", boolean, false, "Whether automatic zone balance moves VMs to even out the zones.",
		func(s *setDraft, v bool) { s.Policy.Rebalance, s.Repairs.Enabled = v, v }),
	field("scale_in", word("default", "newest", "oldest"), "default", "Which VM of the fullest zones goes first. The default is the newest.",
		func(s *setDraft, v int) { s.Policy.OldestFirst = v == 2 }),
	field("repairs", boolean, nil, "Whether unhealthy VMs are repaired. Default: the same as `rebalance`.",
		func(s *setDraft, v bool) { s.Repairs.Enabled = v }),
	field("repair_grace", timeSpan, "10m", "How long after its boot a VM is left alone: 10 to 90 minutes.",
		func(s *setDraft, v engine.Seconds) { s.Repairs.Grace = v }),
	field("repair_action", word("replace", "restart", "reimage"), "replace", "What a repair does.",
		func(s *setDraft, v int) { s.Repairs.Action = engine.RepairAction(v) }),
	field("retry", positiveTime, nil, "How often someone asks again for instances that failed. Default: never.",
		func(s *setDraft, v engine.Seconds) { s.Retry = v }),
	field("boot", randomTime, "3m", "From a VM's creation until it serves.",
		func(s *setDraft, v RandomTime) { s.Boot = v }),
	field("size", text, nil, "The VM size, which matters in zones that list `sizes`.",
		func(s *setDraft, v string) { s.Size = v }),
	field("vcpus", whole(1, 10_000), nil, "The vCPUs of one VM. Required with `quota_vcpus`.",
		func(s *setDraft, v int) { s.VCPUs = v }),
	field("price_per_hour", quantity, nil, "The price of one VM, for `cost`.",
		func(s *setDraft, v float64) { s.Price, s.Priced = v, true }),
	field("serves", quantity, nil, "The demand that one VM carries at full load.",
		func(s *setDraft, v float64) { s.Serves = v }),
	field("autoscale", autoscaleKind, nil, "Azure Monitor autoscale.",
		func(s *setDraft, v autoscaleDraft) { s.Autoscale = v.resolved }),
)

var firstFleet = kind[Set]{
	&shape{name: "whole number or table", schema: instanceCount.schema, each: instanceCount.shape, replaces: true},
	func(r *reader, n *node) Set {
		if n.table() == nil {
			return Set{Request: instanceCount.read(r, n)}
		}
		existing := make([]int, len(r.doc.Zones)+1)
		for _, name := range n.keys() {
			pool := len(r.doc.Zones)
			if fold(name) != "regional" {
				pool = r.zoneNamed(name, n.get(name))
			}
			existing[pool] += instanceCount.read(r, n.get(name))
		}
		return Set{Existing: existing}
	},
}

var setZones = kind[engine.Policy]{
	&shape{name: `"auto", "regional" or a list of zones`, schema: word("auto", "regional").schema, each: zoneName.shape, list: true},
	func(r *reader, n *node) engine.Policy {
		switch _, isList := n.value.([]*node); {
		case isList:
			return engine.Policy{Mode: engine.Fixed, Zones: zoneList.read(r, n)}
		case n.is("auto"):
			return engine.Policy{Mode: engine.Automatic}
		case !n.is("regional"):
			r.expected(n, `"auto", "regional" or a list of zones`, `zones = "auto" or zones = ["1", "2", "3"]`)
		}
		return engine.Policy{Mode: engine.Regional}
	},
}

func finishSet(r *reader, n *node, s *setDraft) {
	if len(r.doc.Zones) == 0 {
		return
	}
	s.Policy.Offered = r.doc.offering(s.Size)
	r.refuse(n, s.Policy.Refusals())
	r.refuse(n, s.Repairs.Refusals())
	if s.VCPUs == 0 && r.doc.Quota != engine.Unlimited {
		r.fail(n, "add the vCPUs of one VM, such as vcpus = 4", "with quota_vcpus, every scale set needs vcpus")
	}
	if regional := len(s.Existing) - 1; regional > 0 && s.Existing[regional] > 0 && s.Policy.Offered == 0 {
		r.fail(n.get("instances"), "give the set a size that a zone offers", "no zone can hold the regional VMs")
	}
	watchesCPU := func(p engine.Profile) bool {
		return slices.ContainsFunc(p.Rules, func(rule engine.Rule) bool { return rule.Metric == engine.CPU })
	}
	if r.doc.Demand == nil && slices.ContainsFunc(s.Autoscale, hasRules) {
		r.fail(n.near("autoscale", "rules"), "add a [demand] table, such as level = 1000, and serves = 100 to the set",
			"autoscale rules need [demand] to react to")
	}
	if s.Serves == 0 && slices.ContainsFunc(s.Autoscale, watchesCPU) {
		r.fail(n.near("autoscale", "rules"), "add to the set the demand that one VM carries at full load, such as serves = 100",
			"a cpu rule needs serves")
	}
}

func hasRules(p engine.Profile) bool { return len(p.Rules) > 0 }

// refuse reports what Azure would not accept in table n.
func (r *reader) refuse(n *node, refusals []engine.Refusal) {
	for _, refusal := range refusals {
		r.fail(n.near(refusal.Key), refusal.Fix, "%s", refusal.Problem)
	}
}

func (r *reader) checkDemandIsServed() {
	if r.doc.Demand != nil && !r.doc.AnyConfig(func(c *Config) bool { return c.Serves > 0 }) {
		r.fail(r.doc.root.get("demand"), "add to a scale set the demand that one VM carries at full load, such as serves = 100",
			"no scale set serves the demand")
	}
}
