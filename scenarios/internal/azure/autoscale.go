package azure

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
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

func (s *scaleSet) readAutoscale(setting link) {
	switch {
	case setting.has("enabled") && !setting.get("enabled").isTrue():
		s.notes.add("Dropped: an autoscale setting that is disabled.")
		return
	case !setting.has("enabled") && setting.ownAddress() == "":
		s.notes.add("Dropped: an autoscale setting that does not say enabled, which Azure's reference takes as off.")
		return
	}
	earlier := s.autoscale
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
	if earlier != nil && !reflect.DeepEqual(earlier, s.autoscale) {
		setting.fail("import the one that is in force; Azure allows a set only one", "%s has two autoscale settings that differ", s.name)
	}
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
	type loss struct {
		rule value
		why  string
	}
	var losses []loss
	stillScalesIn := false
	for _, rule := range v.get("rules", "rule").list() {
		if text, dropped := readRule(s, rule.get("metricTrigger"), rule.get("scaleAction"), setting); dropped == "" {
			p.rules, stillScalesIn = append(p.rules, text), stillScalesIn || scalesIn(rule)
		} else {
			losses = append(losses, loss{rule, dropped})
		}
	}
	for _, l := range losses {
		effect := "may now scale out later than on Azure"
		if scalesIn(l.rule) && stillScalesIn {
			effect = "now scales in sooner than on Azure, where all such rules must agree"
		} else if scalesIn(l.rule) {
			effect = "now never scales in"
		}
		s.notes.add("Dropped: the rule %q in the profile %.60q, since %s. The set %s.", ruleText(l.rule), p.name, l.why, effect)
	}
	return p
}

func (s *scaleSet) withDates(p profile, dates value) profile {
	p.timeZone = cmp.Or(dates.get("timeZone").text(), "UTC")
	p.from, p.to = wallClock(dates.get("start").text()), wallClock(dates.get("end").text())
	s.notes.add("Assumed: the dates of a profile are on the clock of its time zone.")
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
