package azure

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios/internal/model"
	"github.com/zonesim/zonesim/scenarios/internal/prose"
	"github.com/zonesim/zonesim/scenarios/internal/units"
)

// A writer builds the scenario's text.
type writer struct {
	bytes.Buffer
	zones  []string
	period *period
	// several is set if a note must say which set it is about.
	several bool
}

func (w *writer) line(format string, args ...any) { fmt.Fprintf(&w.Buffer, format+"\n", args...) }

// comment writes text, wrapped.
func (w *writer) comment(text string) {
	const width, indent = 98, "  "
	lead := "# "
	for _, line := range prose.Wrap(scrub(strings.ToValidUTF8(text, "?")), width, float64(len(indent)), func(text string) float64 { return float64(len(text)) }) {
		w.line("%s%s", lead, line)
		lead = "# " + indent
	}
}

func quote(text string) string {
	quoted, _ := toml.Marshal(scrub(text)) // any string can be written
	return string(quoted)
}

func key(name string) string { return toml.Key{scrub(name)}.String() }

func quoteAll(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = quote(text)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

func writeScenario(im *importer) []byte {
	if len(im.sets) == 0 {
		return nil
	}
	w := &writer{period: periodOf(im), several: len(im.sets) > 1}
	services, quota, autoscaler, duration := servicesOf(im), quotaOf(im), autoscalerOf(im), engine.Week
	if w.period != nil {
		duration = engine.Seconds(w.period.To - w.period.From)
	}
	var names []string
	for _, s := range im.sets[:min(len(im.sets), 4)] {
		names = append(names, s.name)
	}
	w.comment("Imported from Azure's settings. To add failures, include preset:typical; or let zonesim stress find what breaks it.")
	for _, note := range im.notes {
		w.comment(note)
	}
	w.line("\nname = %s\nduration = %q", quote(strings.Join(names, ", ")), units.FormatTime(duration))
	if quota >= 0 {
		w.line("quota_vcpus = %d # less what others use", quota)
	}
	w.writeZones(im.sets)
	if autoscaler != nil {
		w.line("\n[cluster_autoscaler]\n%s", strings.Join(autoscaler, "\n"))
	}
	if len(services) > 1 {
		w.line("\n# Each service has its own demand. Sets that carry one load should name the same service.")
	}
	for _, v := range services {
		for _, s := range v.sets {
			w.writeSet(s, v.name)
		}
	}
	for _, v := range services {
		w.writeService(v)
	}
	for _, s := range im.sets {
		if s.observed != nil {
			w.line("\n# The count that the set really had.\n[scale_set.%s.observed]", key(s.name))
			w.writeTrace(s.observed.At)
		}
	}
	return w.Bytes()
}

// knownZones returns those that the files name, and reports whether they may be all that the region has.
func knownZones(sets []*scaleSet) (zones []string, all bool) {
	listed := true
	for _, s := range sets {
		zones = append(zones, slices.Concat(s.zones, s.include, s.exclude, s.listed, s.listedZones())...)
		listed = listed && s.listed != nil
	}
	// A set in one zone, or none, is compared with the same set in all of them.
	return zones, len(zones) > 0 && (listed || !slices.ContainsFunc(sets, func(s *scaleSet) bool { return len(s.zones) < 2 }))
}

// regionOf returns the zones of the scenario.
func regionOf(sets []*scaleSet) []string {
	zones, all := knownZones(sets)
	if !all {
		zones = append(zones, "1", "2", "3")
	}
	slices.Sort(zones)
	return slices.Compact(zones)
}

func (w *writer) writeZones(sets []*scaleSet) {
	w.zones = regionOf(sets)
	w.line("")
	if _, all := knownZones(sets); !all {
		w.comment("Assumed: the region has the zones 1, 2 and 3. Import az vm list-skus too, for those that offer your size.")
	}
	w.comment("Azure publishes no capacity, so these zones never run out unless you give them one.")
	for _, zone := range w.zones[:min(len(w.zones), engine.MaxZones+1)] {
		w.line("[zone.%s]", key(zone))
		var offered, barred []string
		for _, s := range sets {
			for _, size := range s.sizes {
				if entry := fmt.Sprintf("%s = %d", key(cmp.Or(size.name, "other")), model.MaxInstances); !size.isOfferedIn(zone) {
					barred = append(barred, size.name)
				} else if !slices.Contains(offered, entry) {
					offered = append(offered, entry)
				}
			}
		}
		if barred != nil {
			w.comment("This zone does not offer " + strings.Join(barred, ", ") + ".")
			w.line("sizes = { %s }", cmp.Or(strings.Join(offered, ", "), "other = 0"))
		}
	}
}

var noteHead = regexp.MustCompile(`^(Dropped|Approximated|Assumed):`)

func (w *writer) writeSet(s *scaleSet, service string) {
	if s.invented {
		s.zones = s.listedZones()
		if s.vms == nil {
			s.zones = []string{"1", "2", "3"}
		}
		s.notes.add("Assumed: the set's zones and policy, unless you set them, as they are not in these files. Import az vmss show too.")
	}
	w.line("")
	for _, note := range s.notes {
		if head := noteHead.FindString(note); head != "" && w.several {
			note = fmt.Sprintf("%s (%s):%s", head[:len(head)-1], s.name, note[len(head):])
		}
		w.comment(note)
	}
	w.line("[scale_set.%s]", key(s.name))
	fleet, counts := s.fleet(w.zones), []string{}
	for _, c := range fleet {
		counts = append(counts, fmt.Sprintf("%s = %d", key(c.zone), c.all))
	}
	w.line("instances = { %s }", strings.Join(counts, ", "))
	w.writePlacement(s)
	w.writeSizes(s)
	w.writeReserved(s.reserved)
	if s.spot != nil {
		writeSpot(w, s.spot)
	}
	writeNodes(w, s)
	if service != model.DefaultService {
		w.line("service = %s", quote(service))
	}
	for _, setting := range s.settings {
		w.line("%s", setting)
	}
	w.line("boot = \"3m\" # PLACEHOLDER: the time until a new VM serves")
	if s.autoscale != nil {
		w.writeAutoscale("scale_set."+key(s.name)+".autoscale", s.autoscale)
	}
	w.writeStates(s, fleet)
}

func (w *writer) writeSizes(s *scaleSet) {
	keysOf := func(size vmSize) (keys []string) {
		if size.name != "" {
			keys = append(keys, "size = "+quote(size.name))
		}
		if size.vcpus > 0 {
			keys = append(keys, fmt.Sprint("vcpus = ", size.vcpus))
		}
		return append(keys, fmt.Sprint("serves = ", size.serves()))
	}
	const unit = "# 100 for each vCPU"
	if s.strategy == "" {
		w.line("%s %s", strings.Join(keysOf(s.size()), "\n"), unit)
		return
	}
	w.line("mix = [")
	for _, size := range s.sizes {
		w.line("  { %s }, %s", strings.Join(keysOf(size), ", "), unit)
	}
	w.line("]\nmix_strategy = %q", s.strategy)
}

func (w *writer) writeReserved(slots map[string]int) {
	var byZone []string
	for _, zone := range slices.Sorted(maps.Keys(slots)) {
		byZone = append(byZone, fmt.Sprintf("%s = %d", key(zone), slots[zone]))
	}
	if byZone != nil {
		w.line("reserved = { %s }", strings.Join(byZone, ", "))
	}
}

func (w *writer) writePlacement(s *scaleSet) {
	switch {
	case s.automatic:
		w.line(`zones = "auto"`)
	case len(s.zones) == 0:
		w.line(`zones = "regional"`)
	default:
		w.line("zones = %s", quoteAll(slices.Sorted(slices.Values(s.zones))))
	}
	if s.include != nil {
		w.line("include_zones = %s", quoteAll(s.include))
	}
	if s.exclude != nil {
		w.line("exclude_zones = %s", quoteAll(s.exclude))
	}
}

func (w *writer) writeAutoscale(table string, a *autoscale) {
	w.line("\n[%s]", table)
	w.writeBounds(&a.base)
	if a.base.rules != nil {
		w.writeRules(a.base.rules)
	}
	for i, p := range a.profiles {
		w.line("\n[[%s.profiles]]\nname = %s\ntime_zone = %s", table, quote(p.name), quote(p.timeZone))
		if p.days == "" {
			w.line("from = %s\nto = %s", quote(p.from), quote(p.to))
		} else {
			w.line("days = %s\nat = %s", p.days, quote(p.at))
		}
		if p.until != "" {
			w.line("until = %s", quote(p.until))
		}
		w.writeBounds(&a.profiles[i])
		if p.rules != nil && slices.Equal(p.rules, a.base.rules) {
			w.line(`rules = "same"`)
		} else {
			w.writeRules(p.rules)
		}
	}
}

func (w *writer) writeBounds(p *profile) {
	for _, bound := range [][2]string{{"min", p.min}, {"max", p.max}, {"default", p.fallback}} {
		// A default left out follows min, which keeps a sweep of min valid.
		if bound[1] != "" && bound != [2]string{"default", p.min} {
			w.line("%s = %s", bound[0], bound[1])
		}
	}
}

func (w *writer) writeRules(rules []string) {
	if rules == nil {
		w.line("rules = []")
	} else {
		w.line("rules = [\n  %s,\n]", strings.Join(rules, ",\n  "))
	}
}
