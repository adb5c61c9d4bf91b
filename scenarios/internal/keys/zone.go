package keys

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios/internal/form"
	"github.com/zonesim/zonesim/scenarios/internal/model"
	"github.com/zonesim/zonesim/scenarios/internal/spelling"
	"github.com/zonesim/zonesim/scenarios/internal/tree"
)

var zoneName = form.Leaf("zone", form.Text.Schema, func(r *form.Reader, n *tree.Node) int {
	return zoneNamed(r, n.Label(), n)
})

func zoneNamed(r *form.Reader, name string, n *tree.Node) int {
	z := slices.IndexFunc(docOf(r).Zones, func(z model.Zone) bool { return z.Name == name })
	switch {
	case len(docOf(r).Zones) == 0:
		r.BadValues++ // the lack of zones has been reported
	case z < 0:
		r.Fail(n, fmt.Sprintf("declare it with [zone.%.40s], or use one of: %s", name,
			strings.Join(docOf(r).ZoneNames(docOf(r).AllZones()), ", ")), "there is no zone %.40q", name)
	}
	return max(z, 0)
}

var zoneNames = form.ListOf(zoneName, "list of zones", `["1", "2", "3"]`)

var zoneList = form.Kind[engine.ZoneSet]{Shape: zoneNames.Shape, Read: func(r *form.Reader, n *tree.Node) (zones engine.ZoneSet) {
	before := r.BadValues
	for i, z := range zoneNames.Read(r, n) {
		if zones.Has(z) && r.BadValues == before {
			r.Fail(n.List()[i], "list each zone once", "zone %s is listed twice", tree.Describe(n.List()[i]))
		}
		zones |= engine.Only(z)
	}
	if zones == 0 && r.BadValues == before {
		r.Fail(n, `name at least one zone, as in ["1"], or remove the key`, "the list of zones is empty")
	}
	return zones
}}

var zoneKind = form.TableOf("a zone", finishZone,
	form.Field("capacity", signalKind, nil, "The VMs that the zone can hold for us, ours included. Default: unlimited.",
		func(z *model.Zone, v *model.Signal) { z.Pools = []model.Pool{{Capacity: v}} }),
	form.Field("sizes", form.NamedOf(signalKind, model.MaxSizes, "sizes = { Standard_D2s_v5 = 40 }"), nil, "A capacity for each VM size, instead. Other sizes are not offered.",
		func(z *model.Zone, sizes []form.Named[*model.Signal]) {
			for _, size := range sizes {
				z.Pools = append(z.Pools, model.Pool{Size: size.Name, Capacity: size.Value})
			}
		}),
	form.Field("spot_capacity", signalKind, nil, "The Spot VMs that it can hold besides. Default: unlimited.",
		func(z *model.Zone, v *model.Signal) { z.SpotCapacity = v }),
)

func finishZone(r *form.Reader, n *tree.Node, _ *model.Zone) {
	switch sizes := n.Get("sizes"); {
	case sizes != nil && n.Get("capacity") != nil:
		r.Fail(sizes, `keep one (in an override, set the other to "unset")`, "a zone has capacity or sizes, not both")
	case sizes.Table() != nil && len(sizes.Keys()) == 0:
		r.Fail(sizes, "list a size, or write capacity = 0", "sizes is empty")
	}
}

var namedZones = form.NamedOf(zoneKind, engine.MaxZones, "[zone.1]")

var zonesKind = form.Kind[[]model.Zone]{Shape: namedZones.Shape, Read: func(r *form.Reader, n *tree.Node) (zones []model.Zone) {
	if n.Table() != nil && len(n.Keys()) == 0 {
		r.Fail(n, "name each zone in its header, as in [zone.1]", "the scenario has no zones")
	}
	for _, z := range namedZones.Read(r, n) {
		if slices.Contains([]string{"any", "all", "fullest", "regional", "auto", "*"}, spelling.Fold(z.Name)) {
			r.Fail(n.Get(z.Name), "name each zone on its own, as in zone.1", "%q cannot name a zone", z.Name)
		}
		if z.Value.Pools == nil {
			z.Value.Pools = []model.Pool{{}}
		}
		z.Value.Name = z.Name
		zones = append(zones, z.Value)
	}
	return zones
}}
