package outline

import (
	"maps"
	"slices"
	"strings"

	"github.com/zonesim/zonesim/report/internal/phrase"
	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim/study"
)

// summaryTables have what decides: harm as users feel it, then what else differs, the cost, and the verdicts.
// Where variants have a row each, the verdicts and the cost come first, in a table of their own.
func summaryTables(v *view) []*Table {
	lines := harmLines(v)
	for _, id := range decidingMetrics(v) {
		lines = append(lines, metricLine(v, id))
	}
	lines = append(lines, finalLine(v)...)
	price := metricLine(v, v.PriceMetric())
	price.label = phrase.PriceLabel(v.Scenario)
	verdicts, notes := verdictLines(v)
	title := "Means of " + phrase.Count(v.Runs, "run")
	if v.Exact() {
		title = "Exact figures"
	} else {
		notes = append(notes, intervalsNote(v))
	}
	tables := []*Table{tabulate(v, title, v.shown, slices.Concat(lines, []line{price}, verdicts))}
	if v.wide() && verdicts != nil {
		tables = present(tabulate(v, "Expectations", v.shown, append(verdicts, price)), tabulate(v, title, v.shown, lines))
	}
	tables[0].Note = joined(append(notes, notShown(v))...)
	return tables
}

func decidingMetrics(v *view) (ids []metric.ID) {
	const most = 6
	if v.differs(metric.TimeResilient) || len(v.Variants) == 1 {
		ids = append(ids, metric.TimeResilient)
	}
	if v.question != study.WhichPass {
		ids = slices.Concat(ids, []metric.ID{metric.AllocationSuccess, metric.LargestZoneShare, metric.ObservedError}, v.contrasted())
	}
	ids = append(ids, v.occurring(metric.UpgradesFailed)...)
	if v.metQuota() {
		ids = append(ids, metric.VCPUsPeak)
	}
	if v.allRebalance() {
		ids = append(ids, metric.Rebalances)
	}
	ids = slices.DeleteFunc(v.measured(ids...), func(id metric.ID) bool {
		return id == v.PriceMetric() || id != metric.TimeResilient && slices.Contains(metric.OfDemand[:], id)
	})
	return ids[:min(len(ids), most)]
}

func lineOf(v *view, label string, cell func(*study.Variant) Cell) line {
	l := line{label: label}
	for _, x := range v.shown {
		l.cells = append(l.cells, cell(x))
	}
	return l
}

// harmLines say how often the variants fall short, how deep and how long.
func harmLines(v *view) []line {
	if !v.anyVariant(func(x *study.Variant) bool { return x.Harm != nil }) {
		return nil
	}
	ifShort := func(otherwise string, cell func(*study.Variant) Cell) func(*study.Variant) Cell {
		return func(x *study.Variant) Cell {
			if x.Harm == nil {
				return absent
			} else if !fallsShort(x) {
				return Cell{Text: otherwise}
			}
			return cell(x)
		}
	}
	shortfall := lineOf(v, "Shortfall", ifShort("none", func(x *study.Variant) Cell {
		return Cell{Text: phrase.Short(x.Harm.Depth.Mean, x.Harm.Hours.Mean), Harmful: true}
	}))
	if v.Exact() || !v.anyVariant(fallsShort) {
		return []line{shortfall}
	}
	runs := lineOf(v, "Runs that fall short", ifShort("none", func(x *study.Variant) Cell {
		return Cell{Text: phrase.Rough(x.Harm.Runs.Mean), Harmful: true}
	}))
	shortfall = lineOf(v, "Their mean shortfall", ifShort("-", func(x *study.Variant) Cell {
		return Cell{Text: phrase.Short(x.Harm.Depth.Mean, x.Harm.Hours.Mean)}
	}))
	bad := lineOf(v, "Their bad case (1 in 20)", ifShort("-", func(x *study.Variant) Cell {
		return Cell{Text: phrase.Short(x.Harm.Depth.Bad, x.Harm.Hours.Bad)}
	}))
	if v.wide() {
		bad.label = "Bad case (1 in 20)"
		return []line{runs, bad}
	}
	lines := []line{runs, shortfall, bad}
	if v.measured(metric.Shortfalls) == nil {
		return lines
	} else if v.addsUpToYears() && v.peak(metric.HoursOverloaded) < v.Duration.Hours()/2 {
		return append(lines, lineOf(v, "How often", ifShort("-", func(x *study.Variant) Cell { return Cell{Text: phrase.Often(perYear(v, x))} })))
	}
	return append(lines, lineOf(v, "Shortfalls "+phrase.Period(v.Duration), ifShort("0", func(x *study.Variant) Cell {
		return Cell{Text: phrase.Number(mean(x, metric.Shortfalls))}
	})))
}

// finalLine says where the VMs end up, if placing them is all that the scenario is about.
func finalLine(v *view) []line {
	if v.wide() || v.measured(metric.DemandServed) != nil {
		return nil
	}
	return []line{lineOf(v, "VMs by zone at the end", func(x *study.Variant) Cell {
		byZone := map[string]float64{}
		for _, set := range slices.Sorted(maps.Keys(x.Final)) {
			for zone, vms := range x.Final[set] {
				byZone[zone] += vms
			}
		}
		var counts []string
		for _, zone := range slices.Sorted(maps.Keys(byZone)) {
			if zone != "regional" {
				counts = append(counts, phrase.Fixed(byZone[zone], 0))
			}
		}
		if regional := byZone["regional"]; regional > 0 {
			return Cell{Text: strings.Join(counts, "/") + ", and " + phrase.Fixed(regional, 0) + " regional"}
		}
		return Cell{Text: strings.Join(counts, "/")}
	})}
}
