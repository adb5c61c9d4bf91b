package narrate

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/report/internal/phrase"
	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/sim"
)

// A narrator words the entries of a run's log.
type narrator struct{ *scenarios.Variant }

func (n narrator) line(e sim.Entry) LogLine {
	l := LogLine{At: e.At, Fleet: e.Fleet}
	switch what := e.What.(type) {
	case sim.ExistingFleet:
		l.Kind, l.Text = "fleet", "the set starts with its existing VMs"
	case sim.ScaledOut:
		l.Kind, l.Text, l.Asked, l.Placed = "scale-out", n.scaledOut(e.Set, &what), what.Asked, what.Added
		for reason, count := range what.Missing {
			if count > 0 && l.Missing == nil {
				l.Missing = map[string]int{}
			}
			if count > 0 {
				l.Missing[engine.Reason(reason).String()] = count
			}
		}
		l.gist = fmt.Sprint(what.By, what.Target, what.Added, what.Missing, what.Outcome.Requested, what.Kind)
		if what.Growth != nil {
			l.gist += fmt.Sprint(what.Growth.Backoff, what.Growth.Next)
		}
	case sim.NodeRemoved:
		l.Kind, l.Text, l.gist = "node-removal", n.nodeRemoved(&what), fmt.Sprint(what.WasUnready, what.Zone)
	case sim.ClusterHalted:
		l.Kind, l.Text = "halt", n.clusterHalted(&what)
	case sim.Evicted:
		l.Kind, l.Text = "eviction", n.evicted(&what)
	case sim.Upgraded:
		l.Kind, l.Text = "upgrade", n.upgraded(&what)
	case sim.ScaledIn:
		l.Kind, l.Text = "scale-in", scaledIn(&what)
	case sim.Decided:
		l.Kind, l.Text, l.gist, l.Fleet = "autoscale", decided(&what), fmt.Sprint(what.Action, what.Held, what.Deferred), nil
	case sim.Moved:
		l.Kind, l.Text = "move", n.moved(&what)
		if what.Result == engine.MoveRunning {
			l.Fleet = nil
		}
	case sim.Waited:
		l.Kind, l.gist = "wait", what.Reason.String()
		l.Text = fmt.Sprintf("the balancer waited %s: %s", spanText(what.For), phrase.Waits[what.Reason-1].Label)
	case sim.Repaired:
		l.Kind, l.Text = "repair", n.repaired(&what)
	case sim.FailureStarted:
		l.Kind, l.Text = "failure", n.failureStarted(&what)
	case sim.FailureEnded:
		l.Kind, l.Text = "recovery", what.Failure.Name+" ends"+n.inZone(what.Zone)
		if what.Rebooted > 0 {
			l.Text += "; booting again: " + phrase.Count(what.Rebooted, "VM")
		}
	case sim.VMFailed:
		l.Kind, l.Text, l.Fleet = "vm-failure", what.Failure.Name+": a VM"+n.inZone(what.Zone)+" turns unhealthy", nil
	case sim.LogFull:
		l.Kind, l.Text = "limit", fmt.Sprintf("the log ends here, at its limit of %s entries; the figures cover the whole run", phrase.Number(sim.MaxLog))
	case sim.Scripted:
		l.Kind, l.Text = "event", n.scripted(&what)
	}
	if e.Set != sim.NoSet {
		l.Set = n.Sets[e.Set].Name
	}
	l.gist = l.Set + l.Kind + cmp.Or(l.gist, l.Text)
	return l
}

func spanText(t engine.Seconds) string {
	switch {
	case t >= engine.Hour:
		return phrase.Number(float64(t*10/engine.Hour)/10) + " h"
	case t >= engine.Minute:
		return phrase.Number(float64(t/engine.Minute)) + " min"
	}
	return fmt.Sprint(int(t), " s")
}

func (n narrator) inZone(zone int) string {
	if zone == engine.NoZone {
		return ""
	}
	return " in zone " + n.Zones[zone].Name
}

// zonesThat names zones, followed by the form of a verb that fits their number.
func (n narrator) zonesThat(zones engine.ZoneSet, one, several string) string {
	if zones.Len() == 1 {
		return "zone " + n.ZoneNames(zones)[0] + " " + one
	}
	return "zones " + phrase.List(n.ZoneNames(zones)) + " " + several
}

func (n narrator) scaledOut(set int, s *sim.ScaledOut) string {
	if s.Growth != nil {
		return n.grew(set, s)
	}
	text := fmt.Sprintf("%s: asked for %d", s.By, s.Asked)
	switch {
	case s.Config.Spot.Enabled:
		text += fmt.Sprintf(" %s to reach %d", kindNames[s.Kind], s.Target)
	case s.Asked != s.Target:
		text += fmt.Sprintf(" more to reach %d", s.Target)
	}
	if again := s.Asked - s.Outcome.Requested; again > 0 {
		text += fmt.Sprintf(" (%d of them again)", again)
	}
	return text + ", placed " + placed(s) + n.failed(s)
}

var kindNames = [engine.NumKinds]string{engine.Regular: "regular", engine.Spot: "Spot"}

// placed says where the VMs of a request went, and what they are.
func placed(s *sim.ScaledOut) string {
	text := countsText(s.Added)
	if s.Config.Policy.Mode == engine.Regional {
		text += " as regional VMs"
	}
	var details clauses
	for i, vms := range s.Sizes {
		details.when(vms > 0, "%d of %s", vms, s.Config.Mix[i].Size)
	}
	inSlots := 0
	for zone, free := range s.Free {
		inSlots += min(free, s.Added[zone])
	}
	details.when(inSlots > 0, "%d in reserved slots", inSlots)
	if details != nil {
		text += " (" + details.String() + ")"
	}
	return text
}

// failed gives the reasons for those that found no place.
func (n narrator) failed(s *sim.ScaledOut) (text string) {
	for _, reason := range []engine.Reason{engine.StrictBalance, engine.ZonePercent, engine.ZoneCount, engine.OverQuota, engine.ZoneOutage, engine.NoCapacity} {
		if s.Missing[reason] > 0 {
			text += fmt.Sprintf("; %d failed: %s", s.Missing[reason], n.because(reason, s))
		}
	}
	return text
}

// because gives the arithmetic behind a reason.
func (n narrator) because(reason engine.Reason, s *sim.ScaledOut) string {
	p := &s.Config.Policy
	var spare engine.ZoneSet
	for z := range p.Eligible().All() {
		if s.Room[z] > s.Added[z] {
			spare |= engine.Only(z)
		}
	}
	hasRoom := func(zones engine.ZoneSet) string {
		left := 0
		for z := range zones.All() {
			left += s.Room[z] - s.Added[z]
		}
		if left >= engine.Unlimited/2 {
			return n.zonesThat(zones, "has", "have") + " room"
		}
		return fmt.Sprintf("%s room for %d more", n.zonesThat(zones, "has", "have"), left)
	}
	switch down := s.Outage & p.Eligible(); {
	case reason == engine.OverQuota:
		return fmt.Sprintf("they need %d vCPUs, and the quota of %d has %d left; Azure refuses the whole request", s.VCPUs, n.Quota, s.Quota)
	case reason == engine.ZonePercent && (spare&s.Zones).Len() == 1:
		return fmt.Sprintf("%s but is at its cap of %d (%g%% of %d)", hasRoom(spare&s.Zones), s.Cap, p.CapPercent(), s.Target)
	case reason == engine.ZonePercent:
		return fmt.Sprintf("%s but are at their cap of %d (%g%% of %d)", hasRoom(spare&s.Zones), s.Cap, p.CapPercent(), s.Target)
	case reason == engine.ZoneCount:
		return fmt.Sprintf("%s, but max_zone_count is %d", hasRoom(spare&^s.Zones), p.MaxZoneCount)
	case reason == engine.StrictBalance:
		return hasRoom(spare) + ", but " + n.uneven(s)
	case reason == engine.ZoneOutage && p.Frozen(s.Outage):
		return n.zonesThat(down, "is", "are") + " down, and with two down Azure blocks all scaling"
	case reason == engine.ZoneOutage && p.Eligible()&^down&^spare == 0:
		return n.zonesThat(down, "is", "are") + " down"
	case reason == engine.ZoneOutage:
		return n.zonesThat(down, "is", "are") + " down and " + n.lacking(p.Eligible()&^down&^spare, s)
	case spare == p.Eligible():
		return "no zone has room for them"
	}
	return n.lacking(p.Eligible()&^spare, s)
}

// lacking says why some zones that are up had no more room for a request.
func (n narrator) lacking(zones engine.ZoneSet, s *sim.ScaledOut) string {
	var reasons []string
	if soldOut := zones & s.SoldOut; soldOut != 0 {
		reasons = append(reasons, n.zonesThat(soldOut, "is", "are")+" sold out")
	}
	if full := zones &^ s.SoldOut; full != 0 {
		reasons = append(reasons, n.zonesThat(full, "is", "are")+" full")
	}
	if s.Kind == engine.Spot {
		return phrase.List(reasons) + " for Spot"
	}
	return phrase.List(reasons)
}

// uneven names the zone that held a strict scale-out back.
func (n narrator) uneven(s *sim.ScaledOut) string {
	limit := engine.NoZone
	for z := range s.Zones.All() {
		if limit == engine.NoZone || s.Count[z]+s.Room[z] < s.Count[limit]+s.Room[limit] {
			limit = z
		}
	}
	if limit == engine.NoZone {
		return "the set already uses as many zones as max_zone_count allows"
	}
	text := fmt.Sprintf("zone %s stops at %d and strict balance keeps the others within one of it", n.Zones[limit].Name, s.Count[limit]+s.Room[limit])
	if s.Refused {
		text += ", so the whole request is refused"
	}
	return text
}

func scaledIn(s *sim.ScaledIn) string {
	if s.Held == s.Target {
		return fmt.Sprintf("%s: asked for %d, which the set holds already", s.By, s.Target)
	}
	text := fmt.Sprintf("%s: asked for %d fewer to reach %d, removed %d", s.By, s.Held-s.Target, s.Target, s.Held-s.Reached)
	if s.Slots > 0 {
		text += fmt.Sprintf(" (%d of them Failed)", s.Slots)
	}
	switch left := s.Reached - s.Target; {
	case left > 0 && s.Frozen:
		return fmt.Sprintf("%s; %d stay: with two zones down Azure blocks all scaling", text, left)
	case left > 0:
		return fmt.Sprintf("%s; %d stay: the VMs that would go next are protected", text, left)
	}
	return text
}

func decided(d *sim.Decided) string {
	a, p := d.Action, d.Profile
	text := "autoscale"
	if p.Name != "" {
		text += " (" + p.Name + ")"
	}
	switch a.Cause {
	case engine.OutOfBounds:
		text += fmt.Sprintf(" finds %d outside its bounds of %d to %d", d.Held, p.Min, p.Max)
	case engine.NoSample:
		text += fmt.Sprintf(" has no samples, so goes to its default of %d", p.Default)
	default:
		condition, scale := scenarios.FormatRule(&p.Rules[a.Rule])
		text += fmt.Sprintf(" reads %s on %q, so %s from %d", phrase.Number(d.Value), condition, scale, d.Held)
	}
	if a.Flapping != engine.NoRule {
		condition, _ := scenarios.FormatRule(&p.Rules[a.Flapping])
		text += fmt.Sprintf("; but at %d, %q would read %s and undo it, so it stops at %d", d.Wanted, condition, phrase.Number(d.Projected), a.To)
	}
	if d.Deferred {
		text += "; the scale-in waits for the running move"
	}
	return text
}

func (n narrator) evicted(e *sim.Evicted) string {
	text := "Azure evicts " + phrase.Count(e.VMs, "Spot VM") + n.inZone(e.Zone)
	switch e.Cause {
	case engine.EvictedInStockout:
		text += ", which is sold out"
	case engine.EvictedForRoom:
		text += ", whose Spot capacity is too low"
	default:
	}
	if e.Deleted {
		return text + "; deleted, which lowers the target"
	}
	return text + "; deallocated, so still counted and not replaced"
}

func (n narrator) upgraded(u *sim.Upgraded) string {
	batches := fmt.Sprintf("%s, %d at a time for %s each", phrase.Count(u.Left, "VM"), u.Plan.Batch, spanText(u.Plan.BatchTime))
	var surge string
	if u.Surge != nil {
		surge = "the upgrade asked for a surge of " + fmt.Sprint(u.Surge.Asked)
		if u.Step != engine.UpgradeSurges {
			surge += n.failed(u.Surge)
		}
	}
	switch u.Step {
	case engine.UpgradeNeedless:
		return "no upgrade starts: one is running, or no VM is active"
	case engine.UpgradeSurges:
		return surge + ", placed " + placed(u.Surge) + "; once that has booted, it takes " + batches
	case engine.UpgradeTriesOne:
		return surge + "; it tries for one instead"
	case engine.UpgradeNoSurge:
		return surge + "; the upgrade fails"
	case engine.UpgradeInPlace:
		return strings.TrimPrefix(surge+"; without a surge, the upgrade takes ", "; ") + batches
	case engine.UpgradeReboots:
		return "the upgrade reboots " + phrase.Count(u.Rebooted, "VM")
	case engine.UpgradeUnhealthy:
		return fmt.Sprintf("the upgrade fails with %s to go: %d of %d are unready, which is over 20%%", phrase.Count(u.Left, "VM"), u.Unready, u.Count)
	default:
		return "the upgrade is complete"
	}
}

func (n narrator) moved(m *sim.Moved) string {
	route := fmt.Sprintf("from zone %s to zone %s", n.Zones[m.From].Name, n.Zones[m.To].Name)
	switch m.Result {
	case engine.MoveRunning:
		return "the balancer starts to move a VM " + route
	case engine.MoveCompleted:
		return "the move " + route + " is complete"
	case engine.MoveRolledBack:
		return "the move " + route + " is rolled back: the new VM was not ready in 90 minutes"
	default:
		return "the move " + route + " is cancelled by an operation"
	}
}

func (n narrator) repaired(r *sim.Repaired) string {
	switch {
	case r.To == engine.NoZone:
		return "a VM" + n.inZone(r.From) + " is due for repair, but no replacement can be placed"
	case r.Action == engine.Replace:
		return "a repair replaces a VM" + n.inZone(r.From) + " by one" + n.inZone(r.To)
	}
	return "a repair boots a VM" + n.inZone(r.From) + " again"
}

func (n narrator) failureStarted(f *sim.FailureStarted) string {
	text := fmt.Sprintf("%s: a %s starts%s, and lasts ", f.Failure.Name, strings.ReplaceAll(string(f.Failure.Kind), "-", " "), n.inZone(f.Zone))
	if f.Lasts == 0 {
		text += "to the end"
	} else {
		text += spanText(f.Lasts)
	}
	if only := strikesText(f.Failure); only != "" {
		text += "; it strikes only " + only
	}
	if f.Failure.Kind == scenarios.ZoneOutage {
		text += "; it knocks out " + phrase.Count(f.KnockedOut, "VM")
	}
	return text
}

func (n narrator) scripted(s *sim.Scripted) string {
	e := s.Event
	text := strings.TrimSpace("event "+e.Name) + ": "
	switch e.Verb {
	case scenarios.Update:
		return text + "updates the set to " + policyText(n.Variant, s.Config)
	case scenarios.Upgrade:
		return text + "asks for an upgrade, planned to take " + spanText(engine.Seconds(e.N))
	case scenarios.DeleteSet:
		return text + "deletes the set and its " + phrase.Count(s.Affected, "VM")
	default:
		text += fmt.Sprintf("%s %s%s", e.Verb, phrase.Count(e.N, "VM"), n.inZone(e.Zone))
	}
	switch {
	case s.Affected == e.N:
		return text
	case e.Verb == scenarios.Attach:
		return text + " is refused: the zone is down, not eligible, or one too many"
	case s.Picked < e.N:
		text += fmt.Sprintf("; it applies to only %d", s.Picked)
	}
	if s.Affected < s.Picked {
		text += fmt.Sprintf("; %d could not start, as %s", s.Picked-s.Affected, n.whyUnstarted(s))
	}
	return text
}

func (n narrator) whyUnstarted(s *sim.Scripted) string {
	var reasons []string
	if down := s.Unstarted & s.Outage; down != 0 {
		reasons = append(reasons, n.zonesThat(down, "is", "are")+" down")
	}
	if full := s.Unstarted &^ s.Outage; full != 0 {
		reasons = append(reasons, n.zonesThat(full, "has", "have")+" no room")
	}
	return phrase.List(reasons)
}
