// Package drills is the kinds of trouble that stress puts a design through. Each is a
// fragment of a scenario, in a file beside this one, with its severity left open.
package drills

import (
	"embed"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"
	"text/template"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios"
)

//go:embed *.toml
var files embed.FS

var fragments = sync.OnceValue(func() *template.Template { return template.Must(template.ParseFS(files, "*.toml")) })

// FailurePrefix starts the name of each failure that a drill adds.
const FailurePrefix = "drill-"

// A Unit is what a drill's severity is given in.
type Unit string

// The units.
const (
	VMs   Unit = "vms"
	Hours Unit = "hours"
	Share Unit = "share"
)

// A Drill is one kind of trouble.
type Drill struct {
	Name string
	Unit Unit
	// Label names it in a table, and Trouble words it, with %s for the severity.
	Label, Trouble string
	// Severities run from the mildest to the harshest. For VMs, they and Standard depend on the fleet.
	Severities []float64
	Standard   float64
	// Lasts is how long it takes at its harshest, or 0 for all of the run.
	Lasts engine.Seconds
	// InOneZone is set if the zone has to be named.
	InOneZone bool
	// Upgrades is set if it starts an upgrade, which may fail.
	Upgrades bool

	// needs, if set, says which fleets it is for.
	needs func(*scenarios.Variant) bool
	// regular is a zone's even share of the VMs that are not Spot.
	regular int
}

var (
	hours  = []float64{0.25, 0.5, 0.75, 1, 1.25, 1.5, 1.75, 2, 2.5, 3, 3.5, 4, 4.5, 5, 6, 7, 8, 9, 10, 11, 12, 14, 16, 18, 20, 22, 24, 27, 30, 33, 36, 42, 48, 54, 60, 66, 72}
	shares = func() (all []float64) {
		for percent := 10.0; percent <= 100; percent++ {
			all = append(all, percent/100)
		}
		return all
	}()
)

// All lists them.
var All = []Drill{
	{Name: "zone-short", Label: "A zone holds few VMs", Trouble: "a zone holds only %s",
		Unit: VMs, InOneZone: true},
	{Name: "zone-sold-out", Label: "A zone is sold out", Trouble: "a zone is sold out for %s",
		Unit: Hours, Severities: hours, Standard: 24, Lasts: 72 * engine.Hour, InOneZone: true},
	{Name: "region-sold-out", Label: "Every zone is sold out", Trouble: "every zone is sold out for %s",
		Unit: Hours, Severities: hours, Standard: 6, Lasts: 72 * engine.Hour},
	{Name: "zone-lost", Label: "A zone is lost", Trouble: "%s is lost",
		Unit: Share, Severities: shares, Standard: 1, Lasts: 10 * engine.Hour},
	{Name: "zone-lost-sold-out", Label: "A zone is lost, the rest sold out", Trouble: "%s is lost while the rest are sold out",
		Unit: Share, Severities: shares, Standard: 1, Lasts: 10 * engine.Hour},
	{Name: "short-then-lost", Label: "A zone is sold out, then one lost", Trouble: "a zone is sold out for %s and then the fullest is lost",
		Unit: Hours, Severities: []float64{24}, Standard: 24, Lasts: 34 * engine.Hour, InOneZone: true},
	{Name: "spot-sold-out", Label: "Spot is sold out", Trouble: "Spot is sold out for %s",
		Unit: Hours, Severities: hours, Standard: 24, Lasts: 72 * engine.Hour, needs: (*scenarios.Variant).HasSpot},
	{Name: "upgrade-sold-out", Label: "An upgrade, every zone sold out", Trouble: "every zone is sold out during an upgrade of %s",
		Unit: Hours, Severities: hours[:slices.Index(hours, 12)+1], Standard: 2, Lasts: 12 * engine.Hour, Upgrades: true, needs: isUpgraded},
}

// isUpgraded reports whether v has pools, which AKS upgrades, or says anything of upgrades.
func isUpgraded(v *scenarios.Variant) bool {
	const usualBatch = engine.DefaultBatchPercent / 100.0
	return v.HasPools() || slices.ContainsFunc(v.Events, func(e scenarios.Event) bool { return e.Verb == scenarios.Upgrade }) ||
		v.AnyConfig(func(c *scenarios.Config) bool { return c.Upgrade != engine.UpgradePolicy{BatchShare: usualBatch} })
}

// Named returns the drill with a name, or nil.
func Named(name string) *Drill {
	if i := slices.IndexFunc(All, func(d Drill) bool { return d.Name == name }); i >= 0 {
		return &All[i]
	}
	return nil
}

// AppliesTo reports whether v has what d puts to the test.
func (d *Drill) AppliesTo(v *scenarios.Variant) bool { return d.needs == nil || d.needs(v) }

// ForFleet returns d for a fleet whose even share of a zone is so many VMs at its peak, of which so many are not Spot.
func (d Drill) ForFleet(share, regular int) Drill {
	d.regular = regular
	if d.Unit == VMs {
		for vms := share; vms >= 0; vms-- {
			d.Severities = append(d.Severities, float64(vms))
		}
		d.Standard = math.Round(float64(share) * 2 / 3)
	}
	return d
}

// Duration returns that of a run in which d can finish, whatever the time of day at which it starts.
func (d *Drill) Duration(usual engine.Seconds) engine.Seconds {
	if d.Lasts > 0 && usual < d.Lasts+engine.Day/2 {
		return d.Lasts + engine.Day
	}
	return usual
}

// Fragment returns d as TOML to go on top of v, which must last long enough. The zone counts only if it is InOneZone.
func (d *Drill) Fragment(v *scenarios.Variant, zone string, severity float64) string {
	blanks := map[string]any{
		"Zone": scenarios.Quote(zone), "Severity": strconv.FormatFloat(severity, 'f', -1, 64), "SpotRoom": max(0, int(severity)-d.regular),
		"LatestStart": scenarios.FormatTime(v.Duration - d.Lasts),
	}
	var sets, capacities []string
	for _, set := range v.Sets {
		sets = append(sets, scenarios.Quote(set.Name))
	}
	if at := slices.Index(v.ZoneNames(v.AllZones()), zone); at >= 0 {
		for _, pool := range v.Zones[at].Pools {
			key := "capacity"
			if pool.Size != "" {
				key = "sizes." + scenarios.Quote(pool.Size)
			}
			capacities = append(capacities, capOf(key, pool.Capacity))
		}
		if v.HasSpot() {
			blanks["SpotCapacity"] = capOf("spot_capacity", v.Zones[at].SpotCapacity)
		}
	}
	blanks["Sets"], blanks["Capacities"] = sets, capacities
	var text strings.Builder
	if err := fragments().ExecuteTemplate(&text, d.Name+".toml", blanks); err != nil {
		panic(err) // the fragments are built in, and a test renders each
	}
	return text.String()
}

// capOf returns the key that caps a capacity, which is nil if there is none yet.
func capOf(key string, capacity *scenarios.Signal) string {
	if capacity == nil {
		return key
	}
	return key + ".at_most"
}

// shortagesIn returns the stockouts of regular VMs that a drill added to v.
func shortagesIn(v *scenarios.Variant) []scenarios.Failure {
	return slices.DeleteFunc(slices.Clone(v.Failures), func(f scenarios.Failure) bool {
		return f.Kind != scenarios.Stockout || f.OnlySpot || !strings.HasPrefix(f.Name, FailurePrefix)
	})
}

// RunsShort reports whether d, which a variant has been given, leaves a zone short of regular VMs other than by an outage.
func (d *Drill) RunsShort(drilled *scenarios.Variant) bool {
	return d.Unit == VMs || len(shortagesIn(drilled)) > 0
}

// ForSizes returns the Fragment that a variant has been given, with only some sizes short. A zone
// that would hold few VMs gives no new ones of those sizes at all.
func (d *Drill) ForSizes(drilled *scenarios.Variant, zone string, severity float64, sizes []string) string {
	var text strings.Builder
	stockout := func(name, keys, size string) {
		fmt.Fprintf(&text, "%q = { kind = \"stockout\", size = %s%s }\n", "failure."+name, scenarios.Quote(size), keys)
	}
	if d.Unit == VMs {
		for i, size := range sizes {
			stockout(fmt.Sprint(FailurePrefix, "short-", i), ", at = 0, zone = "+scenarios.Quote(zone), size)
		}
		return text.String()
	}
	for _, f := range shortagesIn(drilled) {
		stockout(f.Name, "", sizes[0])
		zones := `"all"`
		if f.Zones.Len() == 1 {
			zones = scenarios.Quote(drilled.ZoneNames(f.Zones)[0])
		}
		for i, size := range sizes[1:] {
			stockout(fmt.Sprint(f.Name, "-", i), fmt.Sprintf(", after = %q, lasts = %q, zone = %s", f.Name, scenarios.FormatTime(f.Lasts.A), zones), size)
		}
	}
	return text.String() + d.Fragment(drilled, zone, severity)
}
