package azure

import (
	"cmp"
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/zonesim/zonesim/scenarios/internal/trace"
)

// A measured is one metric of one resource, whole or split by VM.
type measured struct {
	value
	parts   []*trace.Measure
	hasPart map[string]bool
}

type metricKey struct {
	resource, metric, aggregation string
	isSplit                       bool
}

func isMetricsList(v value) bool {
	items, _ := v.raw.([]any)
	return len(items) > 0 && v.child("0", items[0]).get("timeseries").raw != nil
}

func (im *importer) readMetrics(v value) {
	text, _ := json.Marshal(v.raw) // it came from JSON
	all, err := trace.ParseJSON(text)
	v.failIf(err)
	for _, m := range all {
		key := metricKey{m.Resource, m.Metric, m.Aggregation, m.Part != ""}
		known := im.metricsByKey[key]
		if known == nil {
			known = &measured{value: v, hasPart: map[string]bool{}}
			im.metrics, im.metricsByKey[key] = append(im.metrics, known), known
		}
		if known.hasPart[m.Part] {
			v.fail("export each metric once, for the whole period", "%s holds %.60s too", known.file, m.Metric)
			continue
		}
		known.parts, known.hasPart[m.Part] = append(known.parts, m), true
	}
}

// failIf reports an error of package trace.
func (v value) failIf(err error) {
	if bad, ok := errors.AsType[*trace.Error](err); ok {
		v.fail(bad.Help, "%s", bad.Problem)
	}
}

const (
	cpuMetric   = "Percentage CPU"
	countMetric = "ObservedCapacity"
)

var settingID = regexp.MustCompile(`(?i)^.*/autoscalesettings/([^/]+)`)

// measure gives the sets the demand and the counts that their metrics show.
func (im *importer) measure(invent bool) {
	cpus, byVM, counts := map[*scaleSet]*measured{}, map[*scaleSet]*measured{}, map[*scaleSet]*measured{}
	for _, m := range im.metrics {
		first := m.parts[0]
		switch isCPU := strings.EqualFold(first.Metric, cpuMetric); {
		case !isCPU && !strings.EqualFold(first.Metric, countMetric):
			im.notes.add("Dropped: the metric %.60q. If it measures your load, make it the demand's trace.", first.Metric)
		case isCPU && first.Part != "":
			prefer(byVM, im.measuredSet(m, invent), m)
		case isCPU:
			prefer(cpus, im.measuredSet(m, invent), m)
		}
	}
	for _, m := range im.metrics {
		if strings.EqualFold(m.parts[0].Metric, countMetric) {
			prefer(counts, im.countedSet(m), m)
		}
	}
	for _, s := range im.sets {
		cpu := cmp.Or(cpus[s], byVM[s])
		if counts[s] == nil && byVM[s] != nil && byVM[s].parts[0].Aggregation == "average" {
			cpu = byVM[s] // it gives the count too
		}
		readDemand(s, cpu, counts[s])
	}
}

// prefer keeps m for a set, unless it has the average already.
func prefer(bySet map[*scaleSet]*measured, s *scaleSet, m *measured) {
	if known := bySet[s]; known == nil || known.parts[0].Aggregation != "average" {
		bySet[s] = m
	}
}

func (im *importer) measuredSet(m *measured, invent bool) *scaleSet {
	if id := m.parts[0].Resource; id != "" {
		return im.setOf(linkTo(m.value, m.child("id", id)), invent, "Metrics")
	}
	return im.onlySet(m)
}

// countedSet returns the one whose autoscale setting a count is of.
func (im *importer) countedSet(m *measured) *scaleSet {
	if name := settingID.FindStringSubmatch(m.parts[0].Resource); name != nil {
		at := slices.IndexFunc(im.settings, func(l link) bool { return strings.EqualFold(l.get("id").literal(), name[0]) })
		if at < 0 {
			at = slices.IndexFunc(im.settings, func(l link) bool { return strings.EqualFold(l.get("name").literal(), name[1]) })
		}
		if at >= 0 {
			return im.setOf(im.settings[at], false, "Metrics")
		}
		if len(im.settings) > 0 && !slices.ContainsFunc(im.settings, func(l link) bool { return l.get("name").literal() == "" }) {
			im.notes.add("Dropped: the count of %.60s, which is not among the imported autoscale settings.", name[1])
			return nil
		}
	} else if setID.MatchString(m.parts[0].Resource) {
		return im.measuredSet(m, false)
	}
	return im.onlySet(m)
}

func (im *importer) onlySet(m *measured) *scaleSet {
	if len(im.sets) == 1 {
		return im.sets[0]
	} else if len(im.sets) > 1 {
		m.fail("import az monitor autoscale show for each set too, and export the metrics whole", "it cannot be told which set %.60s is of", m.parts[0].Metric)
	}
	return nil
}

// readDemand works out mean CPU × count × vCPUs. Either metric may be nil.
func readDemand(s *scaleSet, cpu, count *measured) {
	var err error
	if count != nil && count.parts[0].PerMinute {
		count.fail("export it with --aggregation Average", "this is the %s of %s, and the number of VMs is its average", count.parts[0].Aggregation, countMetric)
		return
	}
	if count != nil {
		s.observed, err = count.parts[0].Series(trace.HoldShort)
		count.failIf(err)
	}
	if cpu == nil {
		return
	}
	if aggregation := cpu.parts[0].Aggregation; aggregation != "average" {
		cpu.fail("export it with --aggregation Average", "this is the %s of %s, and demand needs its average", aggregation, cpuMetric)
		return
	}
	mean, err := meanCPU(s, cpu)
	checkPlanned(s, cpu)
	counted := s.observed
	switch {
	case err != nil:
		cpu.failIf(err)
		return
	case counted != nil:
	case !s.scales() && !s.invented:
		s.notes.add("Assumed: the set had %d instances all through its metrics, as it has no autoscale here.", s.running())
		counted = trace.Regular(mean.Unix[0], mean.End-mean.Unix[0], []float64{float64(s.running())})
	default:
		cpu.fail("import az monitor metrics list for the autoscale setting's "+countMetric+" too, or export the CPU with --dimension VMName --top 1000",
			"mean CPU is not demand without the number of VMs, which autoscale changes")
		return
	}
	s.demand = mean.Times(counted)
	if s.demand == nil {
		cpu.fail("export both for the same period", "the CPU and the count of %s have no moment in common", s.name)
		return
	}
	if !s.servesAlike() && len(s.vms) == 0 {
		cpu.fail("import az vm list as well, for the size of each VM", "the sizes of %s differ in vCPUs, so its CPU does not tell its demand", s.name)
	} else if !s.servesAlike() {
		s.notes.add("Approximated: all through the metrics, the VMs are taken to have the mean vCPUs of today's.")
	}
	vcpus := s.meanServes() / 100
	for i := range s.demand.Values {
		s.demand.Values[i] *= vcpus
	}
	if pinned := len(slices.DeleteFunc(slices.Clone(mean.Values), func(percent float64) bool { return percent < 99 })); pinned > 0 {
		s.notes.add("Approximated: CPU was pinned at 100%% in %d of %d samples, so the true demand was higher then than it is here.", pinned, len(mean.Values))
	}
}

// checkPlanned keeps demand from shrinking with a plan, whose VMs are not those that were measured.
func checkPlanned(s *scaleSet, cpu *measured) {
	switch before := s.at.own(beforeMark); {
	case !s.at.planned:
	case before.raw == nil:
		if s.id == "" {
			s.notes.add("Assumed: the metrics were measured on VMs of this size. If not, make them the demand of an included file.")
		}
	case !agree(sizeOf(before), sizeOf(s.at)) || s.observed == nil && !agree(before.get("instances", "node_count").number(), s.capacity):
		cpu.fail("make it the demand's trace in a file of your own, with the vCPUs that were measured as its scale, and add that with --include",
			"the plan changes the size or the count of %s, so this CPU was measured on other VMs", s.name)
	}
}

// meanCPU also takes the set's count from CPU that is split by VM, unless it has one.
func meanCPU(s *scaleSet, cpu *measured) (*trace.Series, error) {
	const seriesByDefault = 10
	if cpu.parts[0].Part == "" {
		return cpu.parts[0].Series(trace.HoldShort)
	}
	mean, count, err := trace.Sum(cpu.parts, trace.HoldShort)
	if err != nil {
		return nil, err
	}
	for i := range mean.Values {
		mean.Values[i] /= count.Values[i]
	}
	if len(cpu.parts) == seriesByDefault {
		s.notes.add("Approximated: the CPU is split into ten VMs, and Azure's default of ten series may have cut it short. Export it with --top 1000.")
		s.cutShort = s.observed == nil && s.firstCount() > seriesByDefault
	} else if len(cpu.parts) < s.running() && s.observed == nil && !s.at.planned {
		s.notes.add("Approximated: the CPU is split into %d VMs, but the set runs %d, so demand may be too low. Export it with --top 1000.", len(cpu.parts), s.running())
	}
	s.observed = cmp.Or(s.observed, count)
	return mean, nil
}
