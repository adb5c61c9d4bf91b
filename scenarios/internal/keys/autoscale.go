package keys

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios/internal/form"
	"github.com/zonesim/zonesim/scenarios/internal/model"
	"github.com/zonesim/zonesim/scenarios/internal/spelling"
	"github.com/zonesim/zonesim/scenarios/internal/tree"
	"github.com/zonesim/zonesim/scenarios/internal/units"
)

type autoscaleDraft struct {
	base     engine.Profile
	others   []profileDraft
	resolved []engine.Profile
}

var autoscaleKind = form.TableOf("autoscale", finishAutoscale,
	form.Field("min", instanceCount, form.Required("min = 2"), "The fewest instances.",
		func(a *autoscaleDraft, v int) { a.base.Min, a.base.Default = v, v }),
	form.Field("max", instanceCount, form.Required("max = 100"), "The most instances.",
		func(a *autoscaleDraft, v int) { a.base.Max = v }),
	form.Field("default", instanceCount, nil, "The count to rise to when a rule has no samples. Default: `min`.",
		func(a *autoscaleDraft, v int) { a.base.Default = v }),
	form.Field("rules", ruleList, nil, "The rules of the base profile.",
		func(a *autoscaleDraft, v []engine.Rule) { a.base.Rules = v }),
	form.Field("profiles", form.ListOf(profileKind, "list of profiles", `[{ days = ["Sat"], at = "00:00", min = 2, max = 10, rules = "same" }]`), nil, "Profiles that replace the base one at set times.",
		func(a *autoscaleDraft, v []profileDraft) { a.others = v }),
)

func finishAutoscale(r *form.Reader, n *tree.Node, a *autoscaleDraft) {
	checkBounds(r, n, &a.base)
	a.resolved = []engine.Profile{a.base}
	for _, p := range a.others {
		if p.sameRules {
			p.Rules = a.base.Rules
		}
		a.resolved = append(a.resolved, p.Profile)
	}
}

// checkBounds first lets a min that an override has raised take the default with it.
func checkBounds(r *form.Reader, n *tree.Node, p *engine.Profile) {
	if fallback := n.Get("default"); fallback != nil && !fallback.At.IsBeside(n.Get("min").At) {
		p.Default = max(p.Default, p.Min)
	}
	refuse(r, n, p.Refusals())
}

type profileDraft struct {
	engine.Profile
	sameRules bool
	from, to  units.Date
}

var profileKind = form.TableOf("a profile", finishProfile,
	form.Field("name", form.Text, nil, "A name, for overrides and logs.",
		func(p *profileDraft, v string) { p.Name = v }),
	form.Field("min", instanceCount, form.Required("min = 2"), "The fewest instances.",
		func(p *profileDraft, v int) { p.Min, p.Default = v, v }),
	form.Field("max", instanceCount, form.Required("max = 100"), "The most instances.",
		func(p *profileDraft, v int) { p.Max = v }),
	form.Field("default", instanceCount, nil, "The count to rise to when a rule has no samples. Default: `min`.",
		func(p *profileDraft, v int) { p.Default = v }),
	form.Field("rules", profileRules, form.Required(`rules = "same" for the base profile's rules, or rules = [] for none`), "Its own rules, or those of the base profile.",
		func(p *profileDraft, v []engine.Rule) { p.Rules, p.sameRules = v, v == nil }),
	form.Field("time_zone", timeZone, nil, "The zone of its dates and times. Default: the scenario's.",
		func(p *profileDraft, v *time.Location) { p.Location = v }),
	form.Field("from", dateKind, nil, "The start of a profile with fixed dates.",
		func(p *profileDraft, v units.Date) { p.from = v }),
	form.Field("to", dateKind, nil, "Its end, which is not included.",
		func(p *profileDraft, v units.Date) { p.to = v }),
	form.Field("days", form.ListOf(weekday, "list of days", `["Sat", "Sun"]`), nil, "The days on which a recurring profile starts. It lasts until another starts.",
		func(p *profileDraft, v []time.Weekday) { p.Days = v }),
	form.Field("at", timeOfDay, nil, "When on those days it starts.",
		func(p *profileDraft, v engine.Seconds) { p.At = v }),
	form.Field("until", timeOfDay, nil, "A time of day at which the base profile returns.",
		func(p *profileDraft, v engine.Seconds) { p.Until, p.Ends = v, true }),
)

func finishProfile(r *form.Reader, n *tree.Node, p *profileDraft) {
	checkBounds(r, n, &p.Profile)
	if p.Location == nil {
		p.Location = docOf(r).location
	}
	switch strings.Join(n.Has("from", "to", "days", "at", "until"), " ") {
	case "from to":
		p.From, p.To = p.from.At(p.Location), p.to.At(p.Location)
		if !p.To.After(p.From) {
			r.Fail(n.Get("to"), "to is not included, so a profile for one day ends on the next", "to is not after from")
		}
	case "days at", "days at until":
		if len(p.Days) == 0 {
			r.Fail(n.Get("days"), `for example, days = ["Sat", "Sun"]`, "the list of days is empty")
		}
	default:
		r.Fail(n, `write from = 2024-01-05 and to = 2024-01-06, or days = ["Mon"] and at = "08:00"`,
			"a profile needs either from and to, or days and at")
	}
}

var ruleList = form.ListOf(ruleKind, "list of rules", `[{ condition = "cpu > 75 avg 10m", scale = "out 1" }]`)

// profileRules gives nil for "same", and an empty list for none.
var profileRules = form.Kind[[]engine.Rule]{
	Shape: &form.Shape{Name: `list of rules, or "same"`, Schema: form.Word("same").Schema, Each: ruleKind.Shape, List: true},
	Read: func(r *form.Reader, n *tree.Node) []engine.Rule {
		if n.Is("same") {
			return nil
		}
		return ruleList.Read(r, n)
	},
}

var ruleKind = form.TableOf("a rule", finishRule,
	form.Field("condition", condition, form.Required(`condition = "cpu > 75 avg 10m"`), "`METRIC OP NUMBER AGG WINDOW`. METRIC is `cpu`, `demand` or `demand_per_instance`; OP is `>`, `>=`, `<` or `<=`; AGG is `avg`, `min`, `max` or `last`.",
		func(rule *engine.Rule, v engine.Rule) { *rule = v }),
	form.Field("threshold", threshold, nil, "Replaces the NUMBER of the condition, for overrides.",
		func(rule *engine.Rule, v float64) { rule.Threshold = v }),
	form.Field("scale", scaleAction, form.Required(`scale = "out 1"`), "`out N`, `out N%`, `in N`, `in N%` or `to N`.",
		func(rule *engine.Rule, v engine.Rule) {
			rule.Step, rule.Amount = v.Step, v.Amount
			rule.Out = v.Out || v.Step == engine.ToCount && rule.Operator.Upward()
		}),
	form.Field("cooldown", form.TimeSpan, "5m", "How long after any autoscale action this rule stays silent.",
		func(rule *engine.Rule, v engine.Seconds) { rule.Cooldown = v }),
	form.Field("name", form.Text, nil, "A name, for overrides and logs.",
		func(rule *engine.Rule, v string) { rule.Name = v }),
)

// finishRule warns of times that Azure's reference does not allow.
func finishRule(r *form.Reader, n *tree.Node, rule *engine.Rule) {
	if rule.Window < 5*engine.Minute || rule.Window > 12*engine.Hour {
		r.Warn(n.Near("condition"), "use one that Azure accepts", "a window of %s is outside Azure's limits of 5m to 12h", units.FormatTime(rule.Window))
	}
	if rule.Cooldown < engine.Minute || rule.Cooldown > engine.Week {
		r.Warn(n.Near("cooldown"), "use one that Azure accepts", "a cooldown of %s is outside Azure's limits of 1m to 7d", units.FormatTime(rule.Cooldown))
	}
}

var (
	conditionPattern = regexp.MustCompile(`^\s*(.+?)\s*([<>]=?)\s*([-+0-9.e]+)\s*%?\s+([a-z]+)\s+(.+)$`)
	scalePattern     = regexp.MustCompile(`^\s*(out|in|to)\s*([0-9.]+)\s*(%?)\s*$`)

	// These are in the order of engine's constants.
	ruleMetrics    = []string{"cpu", "demand", "demand_per_instance"}
	ruleAggregates = []string{"avg", "min", "max", "last"}
)

var condition = form.Leaf("text", form.Object{"type": "string"}, func(r *form.Reader, n *tree.Node) engine.Rule {
	rule := engine.Rule{Operator: engine.Above}
	parts := conditionPattern.FindStringSubmatch(strings.ToLower(n.Label()))
	if parts == nil {
		r.Expected(n, "a metric, > >= < or <=, a number, avg min max or last, and a window", `"cpu > 75 avg 10m"`)
		return rule
	}
	name := strings.TrimPrefix(spelling.Squash(strings.Trim(parts[1], `"'`)), "percentage")
	metric := slices.IndexFunc(ruleMetrics, func(known string) bool { return spelling.Squash(known) == name })
	if metric < 0 {
		r.Fail(n, spelling.OneOf(parts[1], ruleMetrics), "a rule cannot watch %.40q", parts[1])
	}
	rule.Metric, rule.Operator = engine.Metric(max(metric, 0)), engine.Operator(parts[2])
	rule.Threshold = form.Quantity.Read(r, n.With(parts[3]))
	rule.Aggregate = engine.Aggregate(aggregate.Read(r, n.With(parts[4])))
	rule.Window = form.PositiveTime.Read(r, n.With(parts[5]))
	return rule
})

var threshold = form.Leaf("number", form.Object{"type": []string{"number", "string"}}, func(r *form.Reader, n *tree.Node) float64 {
	return form.Quantity.Read(r, n.With(strings.TrimSuffix(n.Label(), "%")))
})

var aggregate = form.Word(ruleAggregates...)

var scaleAction = form.Leaf("text", form.Object{"type": "string"}, func(r *form.Reader, n *tree.Node) (rule engine.Rule) {
	const examples = `"out 2", "out 10%", "in 1", "in 10%" or "to 20"`
	parts := scalePattern.FindStringSubmatch(strings.ToLower(n.Label()))
	if parts == nil || parts[1] == "to" && parts[3] == "%" {
		r.Expected(n, "a direction and an amount", examples)
		return rule
	}
	amount, ok := units.ParseNumber(parts[2])
	rule.Out, rule.Amount = parts[1] == "out", amount
	switch {
	case parts[1] == "to":
		rule.Step = engine.ToCount
	case parts[3] == "%":
		rule.Step = engine.ByPercent
	}
	if !ok || amount > model.MaxInstances || amount == 0 && rule.Step != engine.ToCount ||
		amount != math.Trunc(amount) && rule.Step != engine.ByPercent {
		r.Expected(n, "a step of at least one whole instance or a percentage above 0", examples)
	}
	return rule
})

// FormatRule writes a rule's condition and its action as a scenario would.
func FormatRule(rule *engine.Rule) (condition, scale string) {
	number := func(v float64) string { return (&tree.Node{Value: v}).Label() }
	condition = strings.Join([]string{ruleMetrics[rule.Metric], string(rule.Operator), number(rule.Threshold),
		ruleAggregates[rule.Aggregate], units.FormatTime(rule.Window)}, " ")
	switch {
	case rule.Step == engine.ToCount:
		scale = "to "
	case rule.Out:
		scale = "out "
	default:
		scale = "in "
	}
	scale += number(rule.Amount)
	if rule.Step == engine.ByPercent {
		scale += "%"
	}
	return condition, scale
}
