package azure

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

var (
	operators  = map[string]string{"greaterthan": ">", "greaterthanorequal": ">=", "lessthan": "<", "lessthanorequal": "<="}
	aggregates = map[string]string{"average": "avg", "minimum": "min", "maximum": "max", "last": "last"}
	directions = map[string]string{"increase": "out", "decrease": "in"}
)

// readRule returns a rule as TOML, or why it cannot be modelled.
func readRule(s *scaleSet, trigger, action value, setting link) (rule, dropped string) {
	operator := operators[trigger.get("operator").choice("greaterthan", "greaterthanorequal", "lessthan", "lessthanorequal", "equals", "notequals")]
	aggregate := aggregates[trigger.get("timeAggregation").choice("average", "minimum", "maximum", "last", "total", "count")]
	kind := action.get("type").choice("changecount", "percentchangecount", "exactcount", "serviceallowednextvalue")
	direction, amount := directions[action.get("direction").choice("increase", "decrease", "none")], cmp.Or(action.get("value").number(), "1")
	inGuest := guestCPU.MatchString(trigger.get("metricName").required().text())
	switch {
	case !inGuest && !trigger.get("metricName").is(cpuMetric):
		return "", "only CPU can be read"
	case watchesAnother(s, trigger, setting):
		return "", "it watches another resource"
	case operator == "":
		return "", "it compares for equality"
	case aggregate == "" || trigger.get("statistic").is("sum") || trigger.get("statistic").is("count") || trigger.get("dividePerInstance", "divide_by_instance_count").isTrue():
		return "", "it totals, counts or divides its samples"
	case kind == "exactcount":
		if direction != "" && (direction == "out") != (operator[0] == '>') {
			s.notes.add("Approximated: a rule that scales to an exact count takes its direction from its operator.")
		}
		direction = "to"
	case direction == "" || kind != "changecount" && kind != "percentchangecount" || amount == "0":
		return "", "its action is no change by a count or a percentage"
	case kind == "percentchangecount":
		amount += "%"
	}
	if inGuest {
		s.notes.add("Approximated: CPU as the guest measures it is taken as %s.", cpuMetric)
	}
	if statistic := trigger.get("statistic"); statistic.isSet() && !statistic.is("average") {
		s.notes.add("Approximated: the statistic %.20s over instances is taken as their average.", statistic.text())
	}
	if grain := timeText(trigger.get("timeGrain")); grain != "" && grain != "1m" {
		s.notes.add("Approximated: a time grain of %s is taken as one sample each tick.", grain)
	}
	if trigger.has("dimensions") {
		s.notes.add("Dropped: the dimension filters of a rule.")
	}
	condition := fmt.Sprintf("cpu %s %s %s %s", operator, trigger.get("threshold").number(), aggregate, timeText(trigger.get("timeWindow")))
	return fmt.Sprintf("{ condition = %s, scale = %s, cooldown = %s }", quote(condition), quote(direction+" "+amount), cmp.Or(timeOf(action.get("cooldown")), `"5m"`)), ""
}

func scalesIn(rule value) bool {
	return strings.EqualFold(rule.get("scaleAction.direction").literal(), "decrease")
}

// ruleText gives the gist of a rule that cannot be modelled, as far as it is known.
func ruleText(rule value) string {
	part := func(path string) string { return fmt.Sprintf("%.60s", rule.get(path).literal()) }
	worded := func(words map[string]string, path string) string {
		return cmp.Or(words[strings.ToLower(part(path))], part(path))
	}
	return strings.Join(strings.Fields(strings.Join([]string{
		part("metricTrigger.metricName"), worded(operators, "metricTrigger.operator"), part("metricTrigger.threshold"),
		worded(aggregates, "metricTrigger.timeAggregation"), part("metricTrigger.timeWindow") + ":", worded(directions, "scaleAction.direction"), part("scaleAction.value"),
	}, " ")), " ")
}

// guestCPU matches the names that diagnostics extensions give the CPU within a VM.
var guestCPU = regexp.MustCompile(`(?i)^[\\/](builtin/)?processor( information)?(\(_total\))?[\\/](percent|% ?)processor ?time$`)

var namedGroup = regexp.MustCompile(`(?i)^/resourceGroups/[^/<]+/`)

// watchesAnother reports whether a rule reads the metric of some other resource than its setting's target.
func watchesAnother(s *scaleSet, trigger value, setting link) bool {
	watched := trigger.get("metricResourceUri", "metric_resource_id")
	switch address, planned := strings.CutPrefix(watched.sketch(), addressMark); {
	case planned:
		return address != setting.address
	case !watched.isSet():
		return false
	case watched.unknown() != nil && setting.address != "": // a dynamic block or a local leaves no trace of what it refers to
		if len(trigger.im.sets) > 1 {
			s.notes.add("Assumed: the rules watch this set's own CPU, which the plan does not tell.")
		}
		return false
	}
	other := linkTo(watched, watched)
	if unknownPart.MatchString(other.name) && !slices.ContainsFunc(trigger.im.sets, func(set *scaleSet) bool { return set.isNamed(other.name) }) {
		watched.mustBeKnown()
	}
	// An id in a template names a resource group only if it is not the template's own.
	if group := namedGroup.FindString(watched.sketch()); group != "" && !strings.Contains(strings.ToLower(setting.target.sketch()), strings.ToLower(group)) {
		return true
	}
	return setting.name == "" || !strings.EqualFold(other.name, setting.name) || other.id != "" && setting.id != "" && !strings.EqualFold(other.id, setting.id)
}
