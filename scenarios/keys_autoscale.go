package scenarios

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/zonesim/zonesim/engine"
)

type autoscaleDraft struct {
	base     engine.Profile
	others   []profileDraft
	resolved []engine.Profile
}

var autoscaleKind = tableOf("autoscale", finishAutoscale,
	field("min", instanceCount, required("min = 2"), "The fewest instances.",
		func(a *autoscaleDraft, v int) { a.base.Min, a.base.Default = v, v }),
	field("max", instanceCount, required("max = 100"), "The most instances.",
		func(a *autoscaleDraft, v int) { a.base.Max = v }),
	field("default", instanceCount, nil, "The count to rise to when a rule has no samples. Default: `min`.",
		func(a *autoscaleDraft, v int) { a.base.Default = v }),
	field("rules", ruleList, nil, "The rules of the base profile.",
		func(a *autoscaleDraft, v []engine.Rule) { a.base.Rules = v }),
	field("profiles", listOf(profileKind, "list of profiles", `[{ days = ["Sat"], at = "00:00", min = 2, max = 10, rules = "same" }]`), nil, "Profiles that replace the base one at set times.",
		func(a *autoscaleDraft, v []profileDraft) { a.others = v }),
)

func finishAutoscale(r *reader, n *node, a *autoscaleDraft) {
	r.refuse(n, a.base.Refusals())
	a.resolved = []engine.Profile{a.base}
	for _, p := range a.others {
		if p.sameRules {
			p.Rules = a.base.Rules
		}
		a.resolved = append(a.resolved, p.Profile)
	}
}

type profileDraft struct {
	engine.Profile
	sameRules bool
	from, to  date
}

var profileKind = tableOf("a profile", finishProfile,
	field("name", text, nil, "A name, for overrides and logs.",
		func(p *profileDraft, v string) { p.Name = v }),
	field("min", instanceCount, required("min = 2"), "The fewest instances.",
		func(p *profileDraft, v int) { p.Min, p.Default = v, v }),
	field("max", instanceCount, required("max = 100"), "The most instances.",
		func(p *profileDraft, v int) { p.Max = v }),
	field("default", instanceCount, nil, "The count to rise to when a rule has no samples. Default: `min`.",
		func(p *profileDraft, v int) { p.Default = v }),
	field("rules", profileRules, required(`rules = "same" for the base profile's rules, or rules = [] for none`), "Its own rules, or those of the base profile.",
		func(p *profileDraft, v []engine.Rule) { p.Rules, p.sameRules = v, v == nil }),
	field("time_zone", timeZone, nil, "The zone of its dates and times. Default: the scenario's.",
		func(p *profileDraft, v *time.Location) { p.Location = v }),
	field("from", dateKind, nil, "The start of a profile with fixed dates.",
		func(p *profileDraft, v date) { p.from = v }),
	field("to", dateKind, nil, "Its end, which is not included.",
		func(p *profileDraft, v date) { p.to = v }),
	field("days", listOf(weekday, "list of days", `["Sat", "Sun"]`), nil, "The days on which a recurring profile starts. It lasts until another starts.",
		func(p *profileDraft, v []time.Weekday) { p.Days = v }),
	field("at", timeOfDay, nil, "When on those days it starts.",
		func(p *profileDraft, v engine.Seconds) { p.At = v }),
	field("until", timeOfDay, nil, "A time of day at which the base profile returns.",
		func(p *profileDraft, v engine.Seconds) { p.Until, p.Ends = v, true }),
)

func finishProfile(r *reader, n *node, p *profileDraft) {
	r.refuse(n, p.Refusals())
	if p.Location == nil {
		p.Location = r.doc.location
	}
	switch strings.Join(n.has("from", "to", "days", "at", "until"), " ") {
	case "from to":
		if p.From, p.To = p.from.in(p.Location), p.to.in(p.Location); !p.To.After(p.From) {
			r.fail(n.get("to"), "to is not included, so a profile for one day ends on the next", "to is not after from")
		}
	case "days at", "days at until":
		if len(p.Days) == 0 {
			r.fail(n.get("days"), `for example, days = ["Sat", "Sun"]`, "the list of days is empty")
		}
	default:
		r.fail(n, `write from = 2024-01-05 and to = 2024-01-06, or days = ["Mon"] and at = "08:00"`,
			"a profile needs either from and to, or days and at")
	}
}

var ruleList = listOf(ruleKind, "list of rules", `[{ condition = "cpu > 75 avg 10m", scale = "out 1" }]`)

// profileRules gives nil for "same", and an empty list for none.
var profileRules = kind[[]engine.Rule]{
	&shape{name: `list of rules, or "same"`, schema: word("same").schema, each: ruleKind.shape, list: true},
	func(r *reader, n *node) []engine.Rule {
		if n.is("same") {
			return nil
		}
		return ruleList.read(r, n)
	},
}

var ruleKind = tableOf[engine.Rule]("a rule", nil,
	field("condition", condition, required(`condition = "cpu > 75 avg 10m"`), "`METRIC OP NUMBER AGG WINDOW`. METRIC is `cpu`, `demand` or `demand_per_instance`; OP is `>`, `>=`, `<` or `<=`; AGG is `avg`, `min`, `max` or `last`.",
		func(rule *engine.Rule, v engine.Rule) { *rule = v }),
	field("scale", scaleAction, required(`scale = "out 1"`), "`out N`, `out N%`, `in N`, `in N%` or `to N`.",
		func(rule *engine.Rule, v engine.Rule) {
			rule.Step, rule.Amount = v.Step, v.Amount
			rule.Out = v.Out || v.Step == engine.ToCount && rule.Operator.Upward()
		}),
	field("cooldown", timeSpan, "5m", "How long after any autoscale action this rule stays silent.",
		func(rule *engine.Rule, v engine.Seconds) { rule.Cooldown = v }),
	field("name", text, nil, "A name, for overrides and logs.",
		func(rule *engine.Rule, v string) { rule.Name = v }),
)

var (
	conditionPattern = regexp.MustCompile(`^\s*(.+?)\s*([<>]=?)\s*([-+0-9.e]+)\s*%?\s+([a-z]+)\s+(.+)$`)
	scalePattern     = regexp.MustCompile(`^\s*(out|in|to)\s*([0-9.]+)\s*(%?)\s*$`)

	// These are in the order of engine's constants.
	ruleMetrics    = []string{"cpu", "demand", "demand_per_instance"}
	ruleAggregates = []string{"avg", "min", "max", "last"}
)

var condition = leaf("text", object{"type": "string"}, func(r *reader, n *node) engine.Rule {
	rule := engine.Rule{Operator: engine.Above}
	parts := conditionPattern.FindStringSubmatch(strings.ToLower(n.label()))
	if parts == nil {
		r.expected(n, "a metric, > >= < or <=, a number, avg min max or last, and a window", `"cpu > 75 avg 10m"`)
		return rule
	}
	name := strings.TrimPrefix(squash(strings.Trim(parts[1], `"'`)), "percentage")
	metric := slices.IndexFunc(ruleMetrics, func(known string) bool { return squash(known) == name })
	if metric < 0 {
		r.fail(n, oneOf(parts[1], ruleMetrics), "a rule cannot watch %.40q", parts[1])
	}
	rule.Metric, rule.Operator = engine.Metric(max(metric, 0)), engine.Operator(parts[2])
	rule.Threshold = quantity.read(r, &node{parts[3], n.at})
	rule.Aggregate = engine.Aggregate(aggregate.read(r, &node{parts[4], n.at}))
	rule.Window = positiveTime.read(r, &node{parts[5], n.at})
	return rule
})

var aggregate = word(ruleAggregates...)

var scaleAction = leaf("text", object{"type": "string"}, func(r *reader, n *node) (rule engine.Rule) {
	const examples = `"out 2", "out 10%", "in 1", "in 10%" or "to 20"`
	parts := scalePattern.FindStringSubmatch(strings.ToLower(n.label()))
	if parts == nil || parts[1] == "to" && parts[3] == "%" {
		r.expected(n, "a direction and an amount", examples)
		return rule
	}
	amount, ok := parseNumber(parts[2])
	rule.Out, rule.Amount = parts[1] == "out", amount
	switch {
	case parts[1] == "to":
		rule.Step = engine.ToCount
	case parts[3] == "%":
		rule.Step = engine.ByPercent
	}
	if !ok || amount > MaxInstances || amount == 0 && rule.Step != engine.ToCount ||
		amount != math.Trunc(amount) && rule.Step != engine.ByPercent {
		r.expected(n, "a step of at least one whole instance or a percentage above 0", examples)
	}
	return rule
})

// FormatRule writes a rule's condition and its action as a scenario would.
func FormatRule(rule *engine.Rule) (condition, scale string) {
	number := func(v float64) string { return (&node{value: v}).label() }
	condition = strings.Join([]string{ruleMetrics[rule.Metric], string(rule.Operator), number(rule.Threshold),
		ruleAggregates[rule.Aggregate], FormatTime(rule.Window)}, " ")
	switch {
	case rule.Step == engine.ToCount:
		scale = "to "
	case rule.Out:
		scale = "out "
	default:
		scale = "in "
	}
	if scale += number(rule.Amount); rule.Step == engine.ByPercent {
		scale += "%"
	}
	return condition, scale
}
