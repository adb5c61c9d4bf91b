package keys

import (
	"slices"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios/internal/form"
	"github.com/zonesim/zonesim/scenarios/internal/model"
	"github.com/zonesim/zonesim/scenarios/internal/tree"
	"github.com/zonesim/zonesim/scenarios/internal/units"
)

// A Switch is one key of [assume].
type Switch struct {
	Key, Doc string
	// Value returns the switch's setting as a scenario writes it.
	Value func(engine.Assumptions) string
	// Flip changes the setting to the other way that Azure might behave.
	Flip func(*engine.Assumptions)
	// Reaches reports whether the switch can make any difference to a variant.
	Reaches func(*model.Variant) bool

	key form.Key[engine.Assumptions]
}

// Switches lists the keys of [assume].
var Switches = []Switch{
	choice("strict_fixed_zones", "How much is refused of a strict scale-out that does not fit.",
		"all-or-nothing", "partial", func(a *engine.Assumptions) *bool { return &a.PartialStrict }, placesBy(engine.Fixed, true)),
	choice("strict_auto_zones", "Whether automatic strict placement prefers more zones or more instances.",
		"most-zones", "most-instances", func(a *engine.Assumptions) *bool { return &a.MostInstances }, placesBy(engine.Automatic, true)),
	choice("full_zone", "Whether best-effort on fixed zones passes over a full zone, or fails in it.",
		"skipped", "fails", func(a *engine.Assumptions) *bool { return &a.FullZoneFails }, placesBy(engine.Fixed, false)),
	choice("failed_instances", "Whether Failed VMs stay and count as instances, or someone deletes them at once.",
		"kept", "removed", func(a *engine.Assumptions) *bool { return &a.RemoveFailed },
		func(v *model.Variant) bool {
			short := v.CanRunShort()
			return v.AnyConfig(func(c *model.Config) bool { return !c.Nodes.Enabled && (short || c.Policy.Mode == engine.Automatic) })
		}),
	newSwitch(form.Field("outage_repairs", form.Boolean, false, "Whether repairs replace VMs that an outage knocked out.",
		func(a *engine.Assumptions, v bool) { a.OutageRepairs = v }),
		func(a engine.Assumptions) string { return (&tree.Node{Value: a.OutageRepairs}).Label() },
		func(a *engine.Assumptions) { a.OutageRepairs = !a.OutageRepairs },
		func(v *model.Variant) bool {
			return v.HasFailure(model.ZoneOutage) && v.AnyConfig(func(c *model.Config) bool { return c.Repairs.Enabled && c.Repairs.Action == engine.Replace })
		}),
	period("rebalance_cooldown", "How long the balancer pauses after a move.",
		12*engine.Hour, engine.Hour, func(a *engine.Assumptions) *engine.Seconds { return &a.RebalanceCooldown },
		func(v *model.Variant) bool {
			return v.AnyConfig(func(c *model.Config) bool { return c.Policy.Rebalance })
		}),
	period("metric_delay", "How long a metric takes to reach autoscale.",
		engine.Minute, 4*engine.Minute, func(a *engine.Assumptions) *engine.Seconds { return &a.MetricDelay },
		func(v *model.Variant) bool {
			return v.AnyConfig(func(c *model.Config) bool { return slices.ContainsFunc(c.Autoscale, hasRules) })
		}),
}

var assumeKind = form.TableOf("[assume]", nil, switchKeys()...)

func switchKeys() (keys []form.Key[engine.Assumptions]) {
	for _, s := range Switches {
		keys = append(keys, s.key)
	}
	return keys
}

func newSwitch(k form.Key[engine.Assumptions], value func(engine.Assumptions) string, flip func(*engine.Assumptions), reaches func(*model.Variant) bool) Switch {
	return Switch{k.Name, k.Doc, value, flip, reaches, k}
}

// choice returns a switch between two words, of which the first is the default.
func choice(name, doc, off, on string, flag func(*engine.Assumptions) *bool, reaches func(*model.Variant) bool) Switch {
	return newSwitch(form.Field(name, form.Word(off, on), off, doc, func(a *engine.Assumptions, v int) { *flag(a) = v == 1 }),
		func(a engine.Assumptions) string {
			if *flag(&a) {
				return on
			}
			return off
		},
		func(a *engine.Assumptions) { *flag(a) = !*flag(a) }, reaches)
}

// period returns a switch that takes any time. Flipping it leads from the usual
// time to the other one, and from any other back to the usual.
func period(name, doc string, usual, other engine.Seconds, setting func(*engine.Assumptions) *engine.Seconds, reaches func(*model.Variant) bool) Switch {
	return newSwitch(form.Field(name, form.TimeSpan, units.FormatTime(usual), doc, func(a *engine.Assumptions, v engine.Seconds) { *setting(a) = v }),
		func(a engine.Assumptions) string { return units.FormatTime(*setting(&a)) },
		func(a *engine.Assumptions) {
			if *setting(a) == usual {
				*setting(a) = other
			} else {
				*setting(a) = usual
			}
		}, reaches)
}

func placesBy(mode engine.Mode, strict bool) func(*model.Variant) bool {
	return func(v *model.Variant) bool {
		return v.CanRunShort() && v.AnyConfig(func(c *model.Config) bool {
			return c.Policy.Mode == mode && c.Policy.Strict == strict && c.Policy.Eligible().Len() > 1
		})
	}
}
