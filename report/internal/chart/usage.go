package chart

import (
	"cmp"
	"fmt"
	"image/color"
	"slices"
	"strings"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/report/internal/phrase"
	"github.com/zonesim/zonesim/scenarios/metric"
	"github.com/zonesim/zonesim/sim"
	"github.com/zonesim/zonesim/sim/study"
)

// The charts in this file show what a typical run holds: sizes and Spot, reservations, and pools.

// holding returns the first few variants whose typical run has something to show, the recommended one first.
func holding(s *scene, has func(*sim.Timeline) bool) []*study.Variant {
	const most = 3
	variants := slices.DeleteFunc(slices.Clone(s.timed), func(v *study.Variant) bool { return !has(&v.Timelines.Typical) })
	if i := slices.IndexFunc(variants, func(v *study.Variant) bool { return slices.Contains(s.Reference().Variants, v.Name) }); i > 0 {
		variants[0], variants[i] = variants[i], variants[0]
	}
	return variants[:min(len(variants), most)]
}

// A layer is one part of a fleet over time.
type layer struct {
	name string
	vms  sim.Series
}

// stackedChart gives each variant a panel, with the layers of its typical run on top of each other.
func stackedChart(s *scene, f *Figure, variants []*study.Variant, layersOf func(*study.Variant) (layers []layer, figures string)) *Figure {
	var names []string
	var panels []*panel
	highest := 0.0
	for _, v := range variants {
		layers, figures := layersOf(v)
		for i := range layers {
			if !slices.Contains(names, layers[i].name) {
				f.addLegend(len(names) < len(variantColours), legendEntry{label: layers[i].name, area: layerColour(len(names))})
				names = append(names, layers[i].name)
			}
			if i > 0 {
				layers[i].vms = combine(layers[i-1].vms, layers[i].vms, sum)
			}
			highest = max(highest, peak(layers[i].vms))
		}
		panels = append(panels, &panel{title: strings.TrimSuffix(s.name(v)+": "+figures, ": "), x: runAxis(s, 1), paint: func(e *canvas) {
			for _, l := range slices.Backward(layers) {
				e.fill(layerColour(slices.Index(names, l.name)), l.vms, s.Duration)
			}
		}})
	}
	for _, p := range panels {
		p.y = counts(highest).titled("VMs")
	}
	f.Place, f.panels, f.rowHeight = Main, grid(1, panels), timelineHeight(len(panels))
	f.subtitle = s.subtitle("Each panel is a typical run.") + longRunNote(s.Duration) + s.some(variants)
	return f
}

func layerColour(i int) color.NRGBA { return tint(markOf(i).colour, 0.6) }

func productsChart(s *scene) *Figure {
	variants := holding(s, func(t *sim.Timeline) bool { return t.Products != nil })
	if len(variants) == 0 {
		return nil
	}
	total, largest, main := 0.0, 0.0, "no size"
	for _, p := range variants[0].Usage.Products {
		total += p.Hours
		if p.Hours > largest {
			largest, main = p.Hours, phrase.Product(p.Size, p.Spot)
		}
	}
	title := fmt.Sprintf("%s VMs make up %s of %s", main, phrase.Rough(largest/max(total, 1e-9)), s.name(variants[0]))
	return stackedChart(s, &Figure{Name: "sizes", Title: title}, variants, func(v *study.Variant) (layers []layer, figures string) {
		run := &v.Timelines.Typical
		for _, p := range run.Products {
			if peak(p.VMs) > 0 {
				layers = append(layers, layer{phrase.Product(p.Size, p.Spot), p.VMs})
			}
		}
		if run.Evictions.At != nil {
			figures = phrase.Count(int(peak(run.Evictions)), "eviction")
		}
		return layers, figures
	})
}

func reservationsChart(s *scene) *Figure {
	variants := holding(s, func(t *sim.Timeline) bool {
		return slices.ContainsFunc(t.Zones, func(z sim.ZoneTimeline) bool { return z.FreeSlots.At != nil })
	})
	if len(variants) == 0 {
		return nil
	}
	idle := summary(variants[0], metric.ReservedIdleHours).Mean / s.Duration.Hours()
	title := fmt.Sprintf("On average %s of the %d reserved VMs sit idle in %s", phrase.Number(idle), variants[0].Build.Reserved, s.name(variants[0]))
	return stackedChart(s, &Figure{Name: "reservations", Title: title}, variants, func(v *study.Variant) ([]layer, string) {
		layers := []layer{{name: "running"}}
		for _, z := range v.Timelines.Typical.Zones {
			layers[0].vms = combine(layers[0].vms, z.Instances, sum)
			if peak(z.FreeSlots) > 0 {
				layers = append(layers, layer{"idle in zone " + z.Name, z.FreeSlots})
			}
		}
		return layers, phrase.Count(v.Build.Reserved, "VM") + " reserved"
	})
}

func poolsChart(s *scene) *Figure {
	variants := holding(s, func(t *sim.Timeline) bool { return t.Pools != nil })
	if len(variants) == 0 {
		return nil
	}
	largest := slices.MaxFunc(variants[0].Timelines.Typical.Pools, func(a, b sim.PoolTimeline) int { return cmp.Compare(peak(a.Nodes), peak(b.Nodes)) })
	title := fmt.Sprintf("The largest pool of %s, %s, reaches %s", s.name(variants[0]), largest.Name, phrase.Count(int(peak(largest.Nodes)), "node"))
	return stackedChart(s, &Figure{Name: "pools", Title: title}, variants, func(v *study.Variant) (layers []layer, figures string) {
		longest := engine.Seconds(0)
		for _, pool := range v.Timelines.Typical.Pools {
			layers = append(layers, layer{pool.Name, pool.Nodes})
			backedOff := engine.Seconds(0)
			for _, span := range pool.BackedOff {
				backedOff += span[1] - span[0]
			}
			if backedOff > longest {
				longest, figures = backedOff, pool.Name+" is backed off for "+phrase.Hours(backedOff.Hours())
			}
		}
		return layers, figures
	})
}
