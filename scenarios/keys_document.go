package scenarios

import (
	"cmp"
	"slices"
	"time"

	"github.com/zonesim/zonesim/engine"
)

// A document is the whole file, as one variant sees it.
type document struct {
	Variant
	root              *node
	name, description string
	runs              int
	seed              int64
	location          *time.Location
	start             *date

	traced   []*tracedSignal
	sets     []entry[setDraft]
	failures []entry[Failure]
	events   []eventDraft
}

// sharedKeys are the top-level keys that no variant may change.
var sharedKeys = []string{"name", "description", "duration", "tick", "runs", "seed", "variant", "sweep"}

var documentKeys = []key[document]{
	field("name", text, nil, "The title of reports. Default: the file's name.",
		func(d *document, v string) { d.name = v }),
	field("description", text, nil, "The question that the scenario answers.",
		func(d *document, v string) { d.description = v }),
	field("duration", positiveTime, required(`duration = "7d" at the top of the file`), "The length of one run.",
		func(d *document, v engine.Seconds) { d.Duration = v }),
	field("tick", positiveTime, "1m", "How often retries, repairs, autoscale and the balancer look.",
		func(d *document, v engine.Seconds) { d.Tick = v }),
	field("time_zone", timeZone, "UTC", "An IANA or Windows name, for dates, daily curves and profiles.",
		func(d *document, v *time.Location) { d.location = v }),
	field("start", dateKind, nil, "The date of time 0. Default: the latest first timestamp of the traces, or else Monday 2024-01-01.",
		func(d *document, v date) { d.start = &v }),
	field("runs", whole(1, MaxRuns), nil, "Monte Carlo runs of each variant. Default: 1000, or up to 100000 if the bounds of `[expect]` need them, or 1 when nothing is random.",
		func(d *document, v int) { d.runs = v }),
	field("seed", seed, 1, "The same seed gives the same result.",
		func(d *document, v int64) { d.seed = v }),
	field("quota_vcpus", whole(0, 1e9), nil, "The vCPUs that all sets may use together. Default: no quota.",
		func(d *document, v int) { d.Quota = v }),
	field("zone", zonesKind, required("[zone.1], [zone.2] and [zone.3], each on a line of its own"), "The region's zones, by name.",
		func(d *document, v []Zone) { d.Zones = v }),
	field("demand", signalKind, nil, "The load, shared by the sets that have `serves`.",
		func(d *document, v *Signal) { d.Demand = v }),
	field("scale_set", namedOf(setKind, MaxSets, "[scale_set.web]"), required(`[scale_set.web] with zones = "auto" and instances = 10`), "The scale sets, by name.",
		func(d *document, v []entry[setDraft]) { d.sets = v }),
	field("failure", namedOf(failureKind, maxFailures, "[failure.power-cut]"), nil, "What goes wrong, by name.",
		func(d *document, v []entry[Failure]) { d.failures = v }),
	field("event", listOf(eventKind, "list of events", "[[event]], with two brackets, above each one"), nil, "Scripted operations.",
		func(d *document, v []eventDraft) { d.events = v }),
	field("assume", assumeKind, newTable(), "Our choices where Azure does not say how it behaves.",
		func(d *document, v engine.Assumptions) { d.Assume = v }),
	field("variant", raw(variantsShape), nil, "Alternatives to compare, each a table of overrides. The first is the baseline.",
		func(*document, *node) {}),
	field("sweep", raw(sweepShape), nil, "Overrides, each with a list of values. Every combination is crossed with every variant.",
		func(*document, *node) {}),
	field("expect", expectKind, nil, "Bounds on metrics, which decide the exit status.",
		func(d *document, v []Expectation) { d.Expect = v }),
}

var (
	documentShape = shapeOf("the scenario", documentKeys)
	variantsShape = &shape{name: "table", each: &shape{name: "overrides", overrides: true}}
	sweepShape    = &shape{name: "table", schema: object{"type": "object"}, overrides: true}
)

var zoneKind = tableOf("a zone", finishZone,
	field("capacity", signalKind, nil, "The VMs that the zone can hold for us, ours included. Default: unlimited.",
		func(z *Zone, v *Signal) { z.Pools = []Pool{{Capacity: v}} }),
	field("sizes", namedOf(signalKind, maxSizes, "sizes = { Standard_D2s_v5 = 40 }"), nil, "A capacity for each VM size, instead. Other sizes are not offered.",
		func(z *Zone, sizes []entry[*Signal]) {
			for _, size := range sizes {
				z.Pools = append(z.Pools, Pool{size.name, size.value})
			}
		}),
)

func finishZone(r *reader, n *node, _ *Zone) {
	switch sizes := n.get("sizes"); {
	case sizes != nil && n.get("capacity") != nil:
		r.fail(sizes, `keep one (in an override, set the other to "unset")`, "a zone has capacity or sizes, not both")
	case sizes.table() != nil && len(sizes.keys()) == 0:
		r.fail(sizes, "list a size, or write capacity = 0", "sizes is empty")
	}
}

var namedZones = namedOf(zoneKind, engine.MaxZones, "[zone.1]")

var zonesKind = kind[[]Zone]{namedZones.shape, func(r *reader, n *node) (zones []Zone) {
	if n.table() != nil && len(n.keys()) == 0 {
		r.fail(n, "name each zone in its header, as in [zone.1]", "the scenario has no zones")
	}
	for _, z := range namedZones.read(r, n) {
		if slices.Contains([]string{"any", "all", "fullest", "regional", "auto", "*"}, fold(z.name)) {
			r.fail(n.get(z.name), "name each zone on its own, as in zone.1", "%q cannot name a zone", z.name)
		}
		if z.value.Pools == nil {
			z.value.Pools = []Pool{{}}
		}
		zones = append(zones, Zone{z.name, z.value.Pools})
	}
	return zones
}}

// readDocument reads the tree of one variant, and checks its parts against each other.
func (r *reader) readDocument(root *node) {
	d := &document{root: root, Variant: Variant{Quota: engine.Unlimited}}
	r.doc = d
	before := r.badValues
	if !readKeys(r, root, documentShape, documentKeys, d) {
		return
	}
	r.settleStart()
	r.linkFailures()
	r.linkEvents()
	r.buildSets()
	// What follows would only echo an earlier mistake.
	if r.badValues > before {
		return
	}
	if r.options.Compare {
		r.applyPolicy()
	}
	r.checkDemandIsServed()
	r.checkMeasurable()
	if r.withinLimits() {
		r.warnOfTheUnmeant()
	}
}

// settleStart fixes the date of time 0, which the traces must then cover.
func (r *reader) settleStart() {
	d := r.doc
	d.Start = time.Date(2024, time.January, 1, 0, 0, 0, 0, d.location)
	if d.start != nil {
		d.Start = d.start.in(d.location)
	} else if len(d.traced) > 0 {
		latest := slices.MaxFunc(d.traced, func(a, b *tracedSignal) int { return cmp.Compare(a.Trace.Unix[0], b.Trace.Unix[0]) })
		d.Start = time.Unix(latest.Trace.Unix[0], 0).In(d.location)
	}
	for _, s := range d.traced {
		r.checkCoverage(s)
	}
}
