package azure

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios/internal/model"
	"github.com/zonesim/zonesim/scenarios/internal/prose"
)

// A writer builds the scenario's text.
type writer struct{ bytes.Buffer }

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

// placeholderServes makes demand read as CPU percent summed over VMs.
const placeholderServes = 100

func writeScenario(im *importer) []byte {
	if len(im.sets) == 0 {
		return nil
	}
	w, names, vms := &writer{}, []string{}, 0
	needsDemand := slices.ContainsFunc(im.sets, func(s *scaleSet) bool { return s.autoscale.hasRules() })
	for _, s := range im.sets {
		names = append(names, s.name)
		if !needsDemand || s.autoscale.hasRules() {
			vms += s.firstCount()
		}
	}
	w.comment("Imported from Azure's settings. Azure cannot tell us what is marked PLACEHOLDER: choose those values before you trust a result.")
	for _, note := range im.notes {
		w.comment(note)
	}
	w.line("\nname = %s\nduration = \"7d\"", quote(strings.Join(names[:min(len(names), 4)], ", ")))
	lastZone := writeZones(im, w)
	w.writeDemand(needsDemand, vms)
	for _, s := range im.sets {
		w.writeSet(s)
	}
	w.line("")
	w.comment("PLACEHOLDER: what goes wrong. Remove the # from the failure that you want to ask about.")
	w.line("# [failure.shortage]\n# kind = \"stockout\"\n# zone = %s\n# at = \"0s\"\n# lasts = { median = \"12h\", p95 = \"50h\" }", quote(lastZone))
	w.line("\n# [failure.power-cut]\n# kind = \"zone-outage\"\n# zone = \"fullest\"\n# at = \"1d 14h\"\n# lasts = { median = \"12h\", p95 = \"50h\" }")
	return w.Bytes()
}

// firstCount returns the VMs that the set starts with.
func (s *scaleSet) firstCount() int {
	if _, total := s.instances(); total > 0 {
		return total
	}
	capacity := s.capacity
	if s.autoscale != nil {
		capacity = cmp.Or(capacity, s.autoscale.base.fallback, s.autoscale.base.min)
	}
	n, _ := strconv.ParseFloat(capacity, 64) // none counts as 0
	return int(min(max(n, -1), 1e9))
}

// writeZones returns the name of the last zone, for use in hints.
func writeZones(im *importer, w *writer) (last string) {
	var zones []string
	known := true
	for _, s := range im.sets {
		zones = slices.Concat(zones, s.zones, s.include, s.exclude, s.listed, s.fleetZones())
		known = known && (s.zones != nil || s.listed != nil)
	}
	w.line("")
	if !known {
		zones = append(zones, "1", "2", "3")
		w.comment("PLACEHOLDER: the region's zones are taken to be 1, 2 and 3. Import az vm list-skus as well to get those that offer your size.")
	}
	slices.Sort(zones)
	zones = slices.DeleteFunc(slices.Compact(zones), func(zone string) bool { return zone == regional })
	if len(zones) > 0 {
		last = zones[len(zones)-1]
	}
	w.comment("PLACEHOLDER: zone capacity, the VMs that a zone can hold for you, yours included. Without one a zone never runs " +
		"out, and all policies look alike. Azure publishes none: use the count at which you have seen allocation fail, or " +
		"ask what if, as in --sweep zone." + last + ".capacity=10,20,30.")
	for _, zone := range zones[:min(len(zones), engine.MaxZones+1)] {
		w.line("[zone.%s]", key(zone))
		var offered, barred []string
		for _, s := range im.sets {
			if entry := fmt.Sprintf("%s = %d", key(cmp.Or(s.size, "other")), model.MaxInstances); !isOfferedIn(s, zone) {
				barred = append(barred, s.size)
			} else if !slices.Contains(offered, entry) {
				offered = append(offered, entry)
			}
		}
		if barred == nil {
			w.line("# capacity = { level = 40, noise = \"15%%\", noise_lasts = \"6h\" }")
			continue
		}
		w.comment("This zone does not offer " + strings.Join(barred, ", ") + ".")
		w.line("sizes = { %s }", cmp.Or(strings.Join(offered, ", "), "other = 0"))
	}
	return last
}

func (w *writer) writeDemand(needed bool, vms int) {
	w.line("")
	w.comment("PLACEHOLDER: demand, in the unit of serves. With serves = 100 it is the mean CPU percent times the number of VMs. " +
		`For measured load, replace these keys by trace = "load.csv".`)
	prefix := "# "
	if needed {
		prefix = ""
	}
	const typicalPercent = 60
	w.line("%[1]s[demand]\n%[1]slevel = %[2]d\n%[1]sdaily_swing = \"30%%\"\n%[1]snoise = \"5%%\"", prefix, typicalPercent*max(vms, 1))
}

func (w *writer) writeSet(s *scaleSet) {
	w.line("")
	table, total := s.instances()
	if s.capacity != "" && total > 0 && s.capacity != strconv.Itoa(total) {
		s.notes.add("The set's capacity is %s, but its list has %d instances; the list is used.", s.capacity, total)
	}
	for _, note := range s.notes {
		w.comment(note)
	}
	w.line("[scale_set.%s]", key(s.name))
	if total == 0 {
		table = strconv.Itoa(s.firstCount())
		if s.capacity == "" {
			w.comment("PLACEHOLDER: the files do not give the number of instances.")
		}
	}
	w.line("instances = %s", table)
	w.writePlacement(s)
	if s.size != "" {
		w.line("size = %s", quote(s.size))
	}
	for _, setting := range s.settings {
		w.line("%s", setting)
	}
	w.comment("PLACEHOLDER: serves, the demand that one VM carries at full load, and boot, the time until a new VM does.")
	if !s.autoscale.hasRules() {
		w.WriteString("# ")
	}
	w.line("serves = %d\nboot = \"3m\"", placeholderServes)
	if s.autoscale != nil {
		w.writeAutoscale("scale_set."+key(s.name)+".autoscale", s.autoscale)
	} else {
		w.comment("No autoscale setting was imported. To try one, remove the # here, from serves and from [demand].")
		w.line("# autoscale.min = %d\n# autoscale.max = %d", max(1, s.firstCount()), 3*max(1, s.firstCount()))
		w.line(`# autoscale.rules = [{ condition = "cpu > 75 avg 10m", scale = "out 10%%" }, { condition = "cpu < 50 avg 30m", scale = "in 1" }]`)
	}
	w.writeStates(s)
}

func (w *writer) writePlacement(s *scaleSet) {
	zones := s.zones
	if s.invented {
		w.comment("PLACEHOLDER: the set's zones and policy are not in these files. Import az vmss show as well.")
		zones = slices.DeleteFunc(s.fleetZones(), func(zone string) bool { return zone == regional })
		if s.fleet == nil {
			zones = []string{"1", "2", "3"}
		}
	}
	switch {
	case s.automatic:
		w.line(`zones = "auto"`)
	case len(zones) == 0:
		w.line(`zones = "regional"`)
	default:
		w.line("zones = %s", quoteAll(slices.Sorted(slices.Values(zones))))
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
