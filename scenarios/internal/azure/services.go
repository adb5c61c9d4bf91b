package azure

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios/internal/model"
	"github.com/zonesim/zonesim/scenarios/internal/trace"
	"github.com/zonesim/zonesim/scenarios/internal/units"
)

// A service is some sets that share a demand.
type service struct {
	name string
	sets []*scaleSet
	// isSystem is set for the system pools of a cluster that has others.
	isSystem bool
}

// servicesOf gives each scale set one of its own, and the pools of a cluster one together.
// The only set, or the only cluster, has the default one.
func servicesOf(im *importer) (all []*service) {
	var main []*service
	for _, s := range im.sets {
		inCluster := func(other *scaleSet) bool {
			return s.isPool && other.isPool && strings.EqualFold(other.cluster, s.cluster) && agree(other.group, s.group)
		}
		isSystem := s.isSystem && slices.ContainsFunc(im.sets, func(other *scaleSet) bool { return inCluster(other) && !other.isSystem })
		if at := slices.IndexFunc(all, func(v *service) bool { return inCluster(v.sets[0]) && v.isSystem == isSystem }); at >= 0 {
			all[at].sets = append(all[at].sets, s)
			continue
		}
		all = append(all, &service{s.name, []*scaleSet{s}, isSystem})
		if !isSystem {
			main = append(main, all[len(all)-1])
		}
	}
	if len(main) == 1 {
		main[0].name = model.DefaultService
	}
	for _, v := range all {
		if v.name == model.DefaultService && (len(main) > 1 || v.isSystem) {
			v.name += "-set"
		}
	}
	return all
}

func (v *service) isMeasured() bool {
	return !slices.ContainsFunc(v.sets, func(s *scaleSet) bool { return s.demand == nil })
}

// A period is the longest stretch that all metrics cover without a hole, in steps of the shortest interval.
type period struct {
	trace.Stretch
	every int64
}

// periodOf returns nil if there are no metrics.
func periodOf(im *importer) *period {
	var all *trace.Series
	for _, s := range im.sets {
		for _, series := range []*trace.Series{s.demand, s.observed} {
			if series == nil {
				continue
			}
			all = cmp.Or(all, series).Times(series)
			if all == nil {
				s.at.fail("export them all for the same period", "the metrics of %s and those of the other sets have no moment in common", s.name)
				return nil
			}
		}
	}
	if all == nil {
		return nil
	}
	p, from := &period{every: all.Interval}, all.Unix[0]
	for _, hole := range append(all.Holes, trace.Stretch{From: all.End}) {
		if hole.From-from > p.To-p.From {
			p.Stretch = trace.Stretch{From: from, To: hole.From}
		}
		from = max(from, hole.To)
	}
	if len(all.Holes) > 0 {
		im.notes.add("Approximated: the metrics have long gaps, so the run covers only their longest unbroken stretch.")
	}
	if steps := (p.To - p.From) / p.every; steps < 1 || steps > 1e6 {
		im.sets[0].at.fail("export a week or a month, with --interval 5m", "the metrics span %d intervals, and a scenario takes from one to a million", steps)
		return nil
	}
	return p
}

func (w *writer) writeService(v *service) {
	table, level := "demand", 0
	if v.name != model.DefaultService {
		table = "service." + key(v.name) + ".demand"
	}
	const typicalShare = 0.6
	for _, s := range v.sets {
		level += int(typicalShare * float64(s.size().serves()*max(1, s.firstCount())))
	}
	w.line("")
	switch {
	case v.isMeasured():
		w.comment("Mean CPU percent times vCPUs, summed over the VMs, from your metrics.")
		w.line("[%s]", table)
		if slices.ContainsFunc(v.sets, func(s *scaleSet) bool { return s.cutShort }) {
			w.line("placeholder = true")
		}
		w.writeTrace(func(unix int64) (sum float64) {
			for _, s := range v.sets {
				sum += s.demand.At(unix)
			}
			return sum
		})
	case v.isSystem:
		w.comment("Approximated: the system pools are taken to need one running node, and no more.")
		w.line("[%s]\nlevel = 100", table)
	default:
		w.comment("PLACEHOLDER: this demand is made up, and no expectation passes on it. For the real one, import az monitor metrics list for " +
			cpuMetric + " and " + countMetric + " too. Or write your own: CPU percent summed over all vCPUs.")
		w.line("[%s]\nplaceholder = true\nlevel = %d\ndaily_swing = \"30%%\"\nnoise = \"5%%\"", table, level)
	}
}

// writeTrace writes out a value for each step of the period.
func (w *writer) writeTrace(at func(unix int64) float64) {
	p := w.period
	if p == nil {
		return // its problem has been reported
	}
	var values []string
	for unix := p.From; unix < p.To; unix += p.every {
		rounded, _ := strconv.ParseFloat(fmt.Sprintf("%.5g", at(unix)), 64) // what was just written can be read
		values = append(values, strconv.FormatFloat(rounded, 'f', -1, 64)+",")
	}
	w.line("trace = { from = %s, every = %q, values = [", time.Unix(p.From, 0).UTC().Format(time.RFC3339), units.FormatTime(engine.Seconds(p.every)))
	for row := range slices.Chunk(values, 12) {
		w.line("  %s", strings.Join(row, " "))
	}
	w.line("] }")
}
