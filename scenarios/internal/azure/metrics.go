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
	parts []*trace.Measure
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
		at := slices.IndexFunc(im.metrics, func(known measured) bool {
			first := known.parts[0]
			return first.Resource == m.Resource && first.Metric == m.Metric && first.Aggregation == m.Aggregation && (first.Part == "") == (m.Part == "")
		})
		switch {
		case at < 0:
			im.metrics = append(im.metrics, measured{v, []*trace.Measure{m}})
		case slices.ContainsFunc(im.metrics[at].parts, func(known *trace.Measure) bool { return known.Part == m.Part }):
			v.fail("export each metric once, for the whole period", "%s holds %.60s too", im.metrics[at].file, m.Metric)
		default:
			im.metrics[at].parts = append(im.metrics[at].parts, m)
		}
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

var settingID = regexp.MustCompile(`(?i)/autoscalesettings/([^/]+)`)

// measure gives the sets the demand and the counts that their metrics show.
func (im *importer) measure(invent bool) {
	cpus, counts := map[*scaleSet]*measured{}, map[*scaleSet]*measured{}
	for _, m := range im.metrics {
		first := m.parts[0]
		switch isCPU := strings.EqualFold(first.Metric, cpuMetric); {
		case !isCPU && !strings.EqualFold(first.Metric, countMetric):
			im.notes.add("Dropped: the metric %.60q. If it measures your load, make it the demand's trace.", first.Metric)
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
		readDemand(s, cpus[s], counts[s])
	}
}

// prefer keeps m for a set, unless it has the average already.
func prefer(bySet map[*scaleSet]*measured, s *scaleSet, m measured) {
	if known := bySet[s]; known == nil || known.parts[0].Aggregation != "average" {
		bySet[s] = &m
	}
}

func (im *importer) measuredSet(m measured, invent bool) *scaleSet {
	if id := m.parts[0].Resource; id != "" {
		return im.setOf(linkTo(m.value, m.child("id", id)), invent, "Metrics")
	}
	return im.onlySet(m)
}

// countedSet returns the one whose autoscale setting a count is of.
func (im *importer) countedSet(m measured) *scaleSet {
	if name := settingID.FindStringSubmatch(m.parts[0].Resource); name != nil {
		for _, l := range im.settings {
			if strings.EqualFold(l.get("name").literal(), name[1]) {
				return im.setOf(l, false, "Metrics")
			}
		}
	} else if setID.MatchString(m.parts[0].Resource) {
		return im.measuredSet(m, false)
	}
	return im.onlySet(m)
}

func (im *importer) onlySet(m measured) *scaleSet {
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
	counted := s.observed
	switch {
	case err != nil:
		cpu.failIf(err)
		return
	case counted != nil:
	case s.autoscale == nil && !s.invented:
		s.notes.add("Assumed: the set had %d instances all through its metrics, as it has no autoscale here.", s.firstCount())
		counted = trace.Regular(mean.Unix[0], mean.End-mean.Unix[0], []float64{float64(s.firstCount())})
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
	for i := range s.demand.Values {
		s.demand.Values[i] *= float64(s.serves()) / 100
	}
	if pinned := len(slices.DeleteFunc(slices.Clone(mean.Values), func(percent float64) bool { return percent < 99 })); pinned > 0 {
		s.notes.add("Approximated: CPU was pinned at 100%% in %d of %d samples, so the true demand was higher then than it is here.", pinned, len(mean.Values))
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
	}
	s.observed = cmp.Or(s.observed, count)
	return mean, nil
}
