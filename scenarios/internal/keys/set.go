package keys

import (
	"fmt"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios/internal/form"
	"github.com/zonesim/zonesim/scenarios/internal/model"
	"github.com/zonesim/zonesim/scenarios/internal/spelling"
	"github.com/zonesim/zonesim/scenarios/internal/tree"
)

// A setDraft is a scale set's table, before updates are applied to it.
type setDraft struct {
	model.Set
	model.Config
	mix []mixEntry
}

func (s *setDraft) hasRegionalVMs() bool {
	return len(s.Existing) > 0 && s.Existing[len(s.Existing)-1] > 0
}

func (s *setDraft) lacksServes() bool {
	return s.AnySize(func(size model.VMSize) bool { return size.Serves == 0 })
}

var setKind = form.TableOf("a scale set", finishSet,
	form.Field("instances", firstFleet, 0, "A number to scale out to at time 0, or an existing fleet such as `{ 1 = 40, 2 = 40, regional = 5 }`.",
		func(s *setDraft, v model.Set) { s.Set = v }),
	form.Field("zones", setZones, form.Required(`zones = "auto", zones = ["1", "2", "3"] or zones = "regional"`), "Who chooses the zones: Azure, nobody, or you.",
		func(s *setDraft, v engine.Policy) { s.Policy = v }),
	form.Field("balance", form.Word("best-effort", "strict"), "best-effort", "Whether a scale-out may unbalance the set or must fail. Azure's `zoneBalance`.",
		func(s *setDraft, v int) { s.Policy.Strict = v == 1 }),
	form.Field("include_zones", zoneList, nil, "The only zones that automatic placement may use.",
		func(s *setDraft, v engine.ZoneSet) { s.Policy.Include = v }),
	form.Field("exclude_zones", zoneList, nil, "Zones that automatic placement may not use.",
		func(s *setDraft, v engine.ZoneSet) { s.Policy.Exclude = v }),
	form.Field("max_zone_count", form.Whole(1, engine.MaxZones), nil, "The most zones that automatic placement may use. Default: aim for three, and expand if they run out.",
		func(s *setDraft, v int) { s.Policy.MaxZoneCount = v }),
	form.Field("max_instance_percent", form.Percent, nil, "Automatic best-effort placement's cap on one zone. Default: 50, or 100 with one zone.",
		func(s *setDraft, v float64) { s.Policy.MaxPercent = v }),
	form.Field("rebalance", form.Boolean, false, "Whether automatic zone balance moves VMs to even out the zones.",
		func(s *setDraft, v bool) { s.Policy.Rebalance, s.Repairs.Enabled = v, v }),
	form.Field("scale_in", form.Word("default", "newest", "oldest"), "default", "Which VM goes first. The default is the newest.",
		func(s *setDraft, v int) { s.Policy.OldestFirst = v == 2 }),
	form.Field("repairs", form.Boolean, nil, "Whether unhealthy VMs are repaired. Default: the same as `rebalance`.",
		func(s *setDraft, v bool) { s.Repairs.Enabled = v }),
	form.Field("repair_grace", form.TimeSpan, "10m", "How long after its boot a VM is left alone: 10 to 90 minutes.",
		func(s *setDraft, v engine.Seconds) { s.Repairs.Grace = v }),
	form.Field("repair_action", form.Word("replace", "restart", "reimage"), "replace", "What a repair does.",
		func(s *setDraft, v int) { s.Repairs.Action = engine.RepairAction(v) }),
	form.Field("retry", form.PositiveTime, nil, "How often someone asks again for instances that failed. Default: never.",
		func(s *setDraft, v engine.Seconds) { s.Retry = v }),
	form.Field("boot", randomTime, "3m", "From a VM's creation until it serves.",
		func(s *setDraft, v model.RandomTime) { s.Boot = v }),
	form.Field("size", form.Text, nil, "The VM size, which matters in zones that list `sizes`.",
		func(s *setDraft, v string) { s.Size = v }),
	form.Field("vcpus", vcpuCount, nil, "The vCPUs of one VM. Required with `quota_vcpus`.",
		func(s *setDraft, v int) { s.VCPUs = v }),
	form.Field("price_per_hour", form.Quantity, nil, "The price of one VM, for `cost`.",
		func(s *setDraft, v float64) { s.Price, s.Priced = v, true }),
	form.Field("serves", form.Quantity, nil, "The demand that one VM carries at full load.",
		func(s *setDraft, v float64) { s.Serves = v }),
	form.Field("mix", mixKind, nil, "Up to five tables, instead of `size`. Each has a `size`, and may override the three keys above.",
		func(s *setDraft, v []mixEntry) { s.mix = v }),
	form.Field("mix_strategy", form.Word(engine.MixStrategies...), "lowest-price", "Which of them a new VM tries first.",
		func(s *setDraft, v int) { s.MixStrategy = engine.MixStrategy(v) }),
	form.Field("reserved", reservation, nil, "Reserved slots in each of its zones, or by zone: `{ 1 = 40, 2 = 20 }`.",
		func(s *setDraft, v []int) { s.Reserved = v }),
	form.Field("spot", spotKind, nil, "Makes its VMs Spot.",
		func(s *setDraft, v model.Spot) { s.Spot = v }),
	form.Field("upgrade_batch", form.Share(1), fmt.Sprint(engine.DefaultBatchPercent, "%"), "The VMs that an upgrade without a surge reboots at once.",
		func(s *setDraft, v float64) { s.Upgrade.BatchShare = v }),
	form.Field("upgrade_surge", surgeKind, nil, "The extra VMs of an upgrade. Default: 0, or 10% in a regular pool.",
		func(s *setDraft, v engine.Surge) { s.Upgrade.Surge = v }),
	form.Field("service", form.Text, nil, "Whose demand it carries. Default: that of `[demand]`.",
		func(*setDraft, string) {}),
	form.Field("observed", traceKind, nil, "The real set's count, to check the simulation against.",
		func(s *setDraft, v *model.Signal) { s.Observed = v }),
	form.Field("autoscale", autoscaleKind, nil, "Azure Monitor autoscale.",
		func(s *setDraft, v autoscaleDraft) { s.Autoscale = v.resolved }),
	form.Field("nodes", nodesKind, nil, "Makes it a pool of the cluster autoscaler instead.",
		func(s *setDraft, v engine.Nodes) { s.Nodes = v }),
)

var firstFleet = form.Kind[model.Set]{
	Shape: &form.Shape{Name: "whole number or table", Schema: instanceCount.Schema, Each: instanceCount.Shape, Replaces: true},
	Read: func(r *form.Reader, n *tree.Node) model.Set {
		if n.Table() == nil {
			return model.Set{Request: instanceCount.Read(r, n)}
		}
		existing := make([]int, len(docOf(r).Zones)+1)
		for _, name := range n.Keys() {
			pool := len(docOf(r).Zones)
			if spelling.Fold(name) != "regional" {
				pool = zoneNamed(r, name, n.Get(name))
			}
			existing[pool] += instanceCount.Read(r, n.Get(name))
		}
		return model.Set{Existing: existing}
	},
}

var setZones = form.Kind[engine.Policy]{
	Shape: &form.Shape{Name: `"auto", "regional" or a list of zones`, Schema: form.Word("auto", "regional").Schema, Each: zoneName.Shape, List: true},
	Read: func(r *form.Reader, n *tree.Node) engine.Policy {
		switch _, isList := n.Value.([]*tree.Node); {
		case isList:
			return engine.Policy{Mode: engine.Fixed, Zones: zoneList.Read(r, n)}
		case n.Is("auto"):
			return engine.Policy{Mode: engine.Automatic}
		case !n.Is("regional"):
			r.Expected(n, `"auto", "regional" or a list of zones`, `zones = "auto" or zones = ["1", "2", "3"]`)
		}
		return engine.Policy{Mode: engine.Regional}
	},
}

func finishSet(r *form.Reader, n *tree.Node, s *setDraft) {
	if len(docOf(r).Zones) == 0 {
		return
	}
	finishMix(r, n, s)
	for _, size := range s.Sizes() {
		s.Policy.Offered |= docOf(r).Offering(size.Size)
	}
	refuse(r, n, s.Policy.Refusals())
	refuse(r, n, s.Repairs.Refusals())
	if s.AnySize(func(size model.VMSize) bool { return size.VCPUs == 0 }) && docOf(r).Quota != engine.Unlimited {
		r.Fail(n, "add the vCPUs of one VM, such as vcpus = 4", "with quota_vcpus, every scale set needs vcpus")
	}
	if s.hasRegionalVMs() && s.Policy.Offered == 0 {
		r.Fail(n.Get("instances"), "give the set a size that a zone offers", "no zone can hold the regional VMs")
	}
	joinService(r, n, s)
	if s.lacksServes() && s.AnyRule(func(rule engine.Rule) bool { return rule.Metric == engine.CPU }) {
		r.Fail(n.Near("autoscale", "rules"), addServes, "a cpu rule needs serves")
	}
	finishReserved(r, n, s)
	finishPool(r, n, s)
	finishSpot(r, n, s)
}

func hasRules(p engine.Profile) bool { return len(p.Rules) > 0 }

// refuse reports what Azure would not accept in table n.
func refuse(r *form.Reader, n *tree.Node, refusals []engine.Refusal) {
	for _, refusal := range refusals {
		r.Fail(n.Near(refusal.Key), refusal.Fix, "%s", refusal.Problem)
	}
}

var (
	instanceCount = form.Whole(0, model.MaxInstances)
	vcpuCount     = form.Whole(1, 10_000)
)
