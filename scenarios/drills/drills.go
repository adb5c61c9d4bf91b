// Package drills is the kinds of trouble that stress puts a design through. Each is a
// fragment of a scenario, in a file beside this one, with its severity left open.
package drills

import (
	"embed"
	"fmt"
	"math"
	"slices"
	"strings"
	"text/template"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios"
)

//go:embed *.toml
var files embed.FS

var fragments = template.Must(template.ParseFS(files, "*.toml"))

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
	{Name: "zone-short", Unit: VMs, Label: "A zone holds few VMs", Trouble: "a zone holds only %s", InOneZone: true},
	{"zone-sold-out", Hours, "A zone is sold out", "a zone is sold out for %s", hours, 24, 72 * engine.Hour, true},
	{"region-sold-out", Hours, "Every zone is sold out", "every zone is sold out for %s", hours, 6, 72 * engine.Hour, false},
	{"zone-lost", Share, "A zone is lost", "%s is lost", shares, 1, 10 * engine.Hour, false},
	{"zone-lost-sold-out", Share, "A zone is lost, the rest sold out", "%s is lost while the rest are sold out", shares, 1, 10 * engine.Hour, false},
	{"short-then-lost", Hours, "A zone is sold out, then one lost", "a zone is sold out for %s and then the fullest is lost", []float64{24}, 24, 34 * engine.Hour, true},
}

// Named returns the drill with a name, or nil.
func Named(name string) *Drill {
	if i := slices.IndexFunc(All, func(d Drill) bool { return d.Name == name }); i >= 0 {
		return &All[i]
	}
	return nil
}

// AppliesTo reports whether d can be run on v.
func (d *Drill) AppliesTo(*scenarios.Variant) bool { return true }

// ForFleet returns d for a fleet whose even share of a zone is so many VMs at its peak.
func (d Drill) ForFleet(share int) Drill {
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

// A capacity is where the cap on a zone's hardware is written.
type capacity struct{ Table, Key string }

// Fragment returns d as TOML to go on top of v, which must last long enough. The zone counts only if it is InOneZone.
func (d *Drill) Fragment(v *scenarios.Variant, zone string, severity float64) string {
	var capacities []capacity
	for _, z := range v.Zones {
		for _, pool := range z.Pools {
			switch {
			case z.Name != zone:
			case pool.Capacity == nil:
				capacities = append(capacities, capacity{"", "capacity"})
			case pool.Size == "":
				capacities = append(capacities, capacity{".capacity", "at_most"})
			default:
				capacities = append(capacities, capacity{".sizes." + scenarios.Quote(pool.Size), "at_most"})
			}
		}
	}
	var text strings.Builder
	if err := fragments.ExecuteTemplate(&text, d.Name+".toml", map[string]any{
		"Zone": scenarios.Quote(zone), "Severity": severity, "Capacities": capacities,
		"Start": fmt.Sprintf(`{ between = ["0s", %q] }`, scenarios.FormatTime(v.Duration-d.Lasts)),
	}); err != nil {
		panic(err) // the fragments are built in, and a test renders each
	}
	return text.String()
}
