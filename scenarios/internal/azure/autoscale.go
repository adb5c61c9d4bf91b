package azure

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

type autoscale struct {
	base     profile
	profiles []profile
}

// A profile holds its values as TOML.
type profile struct {
	name, min, max, fallback string
	rules                    []string
	timeZone                 string
	from, to                 string
	days, at, until          string
	// ends names the profile that this one exists only to end.
	ends string
}

func (p *profile) actsLike(other *profile) bool {
	return p.min == other.min && p.max == other.max && p.fallback == other.fallback && slices.Equal(p.rules, other.rules)
}

func (a *autoscale) hasRules() bool {
	return a != nil && (a.base.rules != nil || slices.ContainsFunc(a.profiles, func(p profile) bool { return p.rules != nil }))
}

func (s *scaleSet) readAutoscale(setting link) {
	switch {
	case setting.get("enabled").is("false"):
		s.notes.add("Dropped: an autoscale setting that is disabled.")
		return
	case s.autoscale != nil:
		s.notes.add("Dropped: a second autoscale setting for this set.")
		return
	}
	if mode := setting.get("predictiveAutoscalePolicy.scaleMode", "predictive.scale_mode"); mode.isSet() && !strings.EqualFold(mode.literal(), "disabled") {
		s.notes.add("Dropped: predictive autoscale.")
	}
	var regular, timed []profile
	for _, v := range setting.get("profiles", "profile").list() {
		p := s.readProfile(v, setting)
		switch {
		case v.has("fixedDate"):
			timed = append(timed, s.withDates(p, v.get("fixedDate")))
		case v.has("recurrence") && !v.get("recurrence.frequency").is("none"):
			timed = append(timed, recurring(p, v.get("recurrence.schedule", "recurrence"))...)
		default:
			regular = append(regular, p)
		}
	}
	if len(regular) > 1 {
		s.notes.add("Dropped: all but the first of the profiles without a schedule.")
	}
	if regular == nil && timed == nil {
		setting.fail("export it with az monitor autoscale show", "the autoscale setting of %s has no profile", s.name)
		return
	}
	if regular == nil {
		// The portal and the CLI turn the default profile into one that ends each of the others.
		i := slices.IndexFunc(timed, func(p profile) bool { return p.ends != "" })
		regular = []profile{timed[max(i, 0)]}
		if i < 0 {
			s.notes.add("Approximated: there is no default profile, so the first also serves as the base.")
		}
	}
	s.autoscale = &autoscale{base: regular[0]}
	s.autoscale.add(timed)
}

// add takes in the profiles, and turns one that only ends another on the same day into until.
func (a *autoscale) add(timed []profile) {
	for _, p := range timed {
		i := slices.IndexFunc(timed, func(other profile) bool {
			return other.name == p.ends && other.days == p.days && other.timeZone == p.timeZone
		})
		if p.ends != "" && i >= 0 && timed[i].at < p.at && timed[i].until == "" && p.actsLike(&a.base) {
			timed[i].until = p.at
		}
	}
	for _, p := range timed {
		if !slices.ContainsFunc(timed, func(other profile) bool { return other.name == p.ends && other.until == p.at && p.ends != "" }) {
			a.profiles = append(a.profiles, p)
		}
	}
}

func (s *scaleSet) readProfile(v value, setting link) profile {
	p := profile{
		name: v.get("name").literal(), min: v.get("capacity.minimum").number(), max: v.get("capacity.maximum").number(),
		fallback: v.get("capacity.default").number(),
	}
	var ender struct{ Name, For string }
	if json.Unmarshal([]byte(p.name), &ender) == nil && ender.For != "" {
		p.name, p.ends = ender.Name+" after "+ender.For, ender.For
	}
	for _, rule := range v.get("rules", "rule").list() {
		if text, dropped := s.readRule(rule.get("metricTrigger"), rule.get("scaleAction"), setting); dropped == "" {
			p.rules = append(p.rules, text)
		} else {
			s.notes.add("Dropped: a rule on %.60q in the profile %.60q, since %s.", rule.get("metricTrigger.metricName").literal(), p.name, dropped)
		}
	}
	return p
}

var (
	operators  = map[string]string{"greaterthan": ">", "greaterthanorequal": ">=", "lessthan": "<", "lessthanorequal": "<="}
	aggregates = map[string]string{"average": "avg", "minimum": "min", "maximum": "max", "last": "last"}
	directions = map[string]string{"increase": "out", "decrease": "in"}
)

// readRule returns a rule as TOML, or why it cannot be modelled.
func (s *scaleSet) readRule(trigger, action value, setting link) (rule, dropped string) {
	word := func(v value) string { return strings.ToLower(v.text()) }
	operator, aggregate := operators[word(trigger.get("operator"))], aggregates[word(trigger.get("timeAggregation"))]
	kind, direction, amount := word(action.get("type")), directions[word(action.get("direction"))], cmp.Or(action.get("value").number(), "1")
	watched := trigger.get("metricResourceUri", "metric_resource_id")
	switch {
	case !trigger.get("metricName").is("Percentage CPU"):
		return "", "only Percentage CPU can be read; if it measures load, write a rule on demand or demand_per_instance"
	case watched.literal() != "" && setting.name != "" && !strings.EqualFold(linkTo(watched, watched).name, setting.name):
		return "", "it watches another resource"
	case operator == "":
		return "", "it compares for equality"
	case aggregate == "" || trigger.get("statistic").is("sum") || trigger.get("statistic").is("count") || trigger.get("dividePerInstance", "divide_by_instance_count").is("true"):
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

func (s *scaleSet) withDates(p profile, dates value) profile {
	p.timeZone = cmp.Or(dates.get("timeZone").text(), "UTC")
	p.from, p.to = wallClock(dates.get("start").text()), wallClock(dates.get("end").text())
	s.notes.add("The dates of a profile are read on the clock of its time zone. Set start at the top to bring one into the run.")
	return p
}

// wallClock drops the mark of UTC, which Azure puts on dates that are in fact local.
func wallClock(date string) string {
	return strings.TrimSuffix(strings.TrimSuffix(date, "Z"), "+00:00")
}

// recurring returns a profile for each time of day at which a schedule starts.
func recurring(p profile, schedule value) (all []profile) {
	p.timeZone, p.days = cmp.Or(schedule.get("timeZone").text(), "UTC"), quoteAll(schedule.get("days").texts())
	numbers := func(v value, most int) (found []int) {
		for _, item := range v.list() {
			if n, err := strconv.Atoi(item.number()); err == nil && n >= 0 && n < most && !slices.Contains(found, n) {
				found = append(found, n)
			}
		}
		if found == nil {
			v.fail("export it again", "%s should list numbers from 0 to %d", v.path, most-1)
		}
		return found
	}
	for _, hour := range numbers(schedule.get("hours"), 24) {
		for _, minute := range numbers(schedule.get("minutes"), 60) {
			p.at = fmt.Sprintf("%02d:%02d", hour, minute)
			all = append(all, p)
		}
	}
	return all
}
