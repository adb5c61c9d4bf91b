package keys

import (
	"cmp"
	"slices"
	"time"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios/internal/designs"
	"github.com/zonesim/zonesim/scenarios/internal/form"
	"github.com/zonesim/zonesim/scenarios/internal/model"
	"github.com/zonesim/zonesim/scenarios/internal/tree"
	"github.com/zonesim/zonesim/scenarios/internal/units"
	"github.com/zonesim/zonesim/scenarios/internal/vet"
)

// A Document is the whole file, as one variant sees it.
type Document struct {
	model.Variant
	shared *Shared
	// design is one of compare's, or empty for the sets as they are written.
	design             string
	root               *tree.Node
	Title, Description string
	Runs               int
	Seed               int64
	location           *time.Location
	start              *units.Date

	traced   []*tracedSignal
	sets     []form.Named[setDraft]
	failures []form.Named[model.Failure]
	events   []eventDraft
}

// SharedKeys are the top-level keys that no variant may change.
var SharedKeys = []string{"include", "name", "description", "duration", "tick", "runs", "seed", "variant", "sweep", "vary"}

var documentKeys = []form.Key[Document]{
	form.Field("include", form.Raw(IncludeKind.Shape), nil, "Scenarios, presets or Azure's JSON to merge beneath this file.",
		func(*Document, *tree.Node) {}),
	form.Field("name", form.Text, nil, "The title of reports. Default: the file's name.",
		func(d *Document, v string) { d.Title = v }),
	form.Field("description", form.Text, nil, "The question that the scenario answers.",
		func(d *Document, v string) { d.Description = v }),
	form.Field("duration", form.PositiveTime, form.Required(`duration = "7d" at the top of the file`), "The length of one run.",
		func(d *Document, v engine.Seconds) { d.Duration = v }),
	form.Field("tick", form.PositiveTime, "1m", "How often autoscale and the other controllers look.",
		func(d *Document, v engine.Seconds) { d.Tick = v }),
	form.Field("time_zone", timeZone, "UTC", "An IANA or Windows name, for dates, daily curves and profiles.",
		func(d *Document, v *time.Location) { d.location = v }),
	form.Field("start", dateKind, nil, "The date of time 0. Default: the latest first timestamp of the traces, or else Monday 2024-01-01.",
		func(d *Document, v units.Date) { d.start = &v }),
	form.Field("runs", form.Whole(1, model.MaxRuns), nil, "Runs of each variant. Default: 1000, up to 100000 if `[expect]` needs them, or 1 if nothing is random.",
		func(d *Document, v int) { d.Runs = v }),
	form.Field("seed", form.Seed, 1, "The same seed gives the same result.",
		func(d *Document, v int64) { d.Seed = v }),
	form.Field("quota_vcpus", form.Whole(0, 1e9), nil, "The vCPUs that all sets may use together. Default: no quota.",
		func(d *Document, v int) { d.Quota = v }),
	form.Field("zone", zonesKind, form.Required("[zone.1], [zone.2] and [zone.3], each on a line of its own"), "The region's zones, by name.",
		func(d *Document, v []model.Zone) { d.Zones = v }),
	form.Field("demand", signalKind, nil, "The load, shared by the sets that have `serves` and name no service.",
		func(d *Document, v *model.Signal) {
			d.Services = []model.Service{{Name: model.DefaultService, Demand: v}}
		}),
	form.Field("service", servicesKind, nil, "Separate demands, by name, each with a `demand`.", addServices),
	form.Field("scale_set", form.NamedOf(setKind, model.MaxSets, "[scale_set.web]"), form.Required(`[scale_set.web] with zones = "auto" and instances = 10`), "The scale sets, by name.",
		func(d *Document, v []form.Named[setDraft]) { d.sets = v }),
	form.Field("cluster_autoscaler", clusterKind, tree.NewTable(), "The settings for all sets with `nodes`.",
		func(d *Document, v engine.Cluster) { d.Cluster = v }),
	form.Field("failure", form.NamedOf(failureKind, model.MaxFailures, "[failure.power-cut]"), nil, "What goes wrong, by name.",
		func(d *Document, v []form.Named[model.Failure]) { d.failures = v }),
	form.Field("event", eventsKind, nil, "Scripted operations.",
		func(d *Document, v []eventDraft) { d.events = v }),
	form.Field("assume", assumeKind, tree.NewTable(), "Our choices where Azure is silent.",
		func(d *Document, v engine.Assumptions) { d.Assume = v }),
	form.Field("variant", form.Raw(variantsShape), nil, "Alternatives to compare, each a table of overrides and perhaps a `description`. The first is the baseline.",
		func(*Document, *tree.Node) {}),
	form.Field("sweep", form.Raw(sweepShape), nil, "Overrides, each with a list of values. Every combination is crossed with every variant.",
		func(*Document, *tree.Node) {}),
	form.Field("vary", form.Raw(varyShape), nil, "For `search`: overrides, each with `{ from = A, to = B }` or a list of values.",
		func(*Document, *tree.Node) {}),
	form.Field("design", form.Word(designs.Names...), nil, "Gives the sets one of `compare`'s designs.",
		func(d *Document, v int) { d.design = designs.Names[v] }),
	form.Field("expect", expectKind, nil, "Bounds on metrics, which decide the exit status.",
		func(d *Document, v []model.Expectation) { d.Expect = v }),
}

var (
	// DocumentShape is that of the whole file.
	DocumentShape = form.ShapeOf("the scenario", documentKeys)
	// IncludeKind reads the names of the files to include.
	IncludeKind   = form.ListOf(form.Text, "list of files", `include = ["fleet.toml", "preset:typical"]`)
	variantsShape = &form.Shape{Name: "table", Each: &form.Shape{Name: "overrides", Overrides: true}}
	varyShape     = &form.Shape{Name: "table", Schema: form.Object{"type": "object"}, Overrides: true}
	sweepShape    = &form.Shape{Name: "table", Schema: form.Object{"type": "object"}, Overrides: true}
)

// Read reads the tree of one variant, and checks its parts against each other.
func Read(r *form.Reader, root *tree.Node) *Document {
	d := docOf(r)
	written := r.WithoutHoles(root)
	d.root, d.Quota = designs.Reshape(written, d.shared.NoteChange), engine.Unlimited
	before := r.BadValues
	if !form.ReadKeys(r, d.root, DocumentShape, documentKeys, d) {
		return d
	}
	settleStart(r)
	linkFailures(r)
	linkEvents(r)
	buildSets(r)
	// What follows would only echo an earlier mistake.
	if r.BadValues > before {
		return d
	}
	if d.design != "" {
		d.IsToday = !designs.Apply(d.design, &d.Variant, d.shared.NoteChange) && d.root == written
	}
	checkServices(r)
	checkMeasurable(r)
	vet.Variant(r, d.root, &d.Variant)
	return d
}

// settleStart fixes the date of time 0, which the traces must then cover.
func settleStart(r *form.Reader) {
	d := docOf(r)
	d.Start = time.Date(2024, time.January, 1, 0, 0, 0, 0, d.location)
	if d.start != nil {
		d.Start = d.start.At(d.location)
	} else if len(d.traced) > 0 {
		latest := slices.MaxFunc(d.traced, func(a, b *tracedSignal) int { return cmp.Compare(a.Trace.Unix[0], b.Trace.Unix[0]) })
		d.Start = time.Unix(latest.Trace.Unix[0], 0).In(d.location)
	}
	for _, s := range d.traced {
		checkCoverage(r, s)
	}
}

// Schema returns the JSON Schema of a scenario.
func Schema() ([]byte, error) { return form.JSONSchema(DocumentShape, "zonesim scenario") }

// Reference returns the keys of a scenario as Markdown tables.
func Reference() string {
	return form.Markdown([]form.Named[*form.Shape]{
		{Name: "Top level", Value: DocumentShape}, {Name: "`[zone.NAME]`", Value: zoneKind.Shape}, {Name: "A signal: `[demand]`, `capacity`", Value: signalKind.Shape},
		{Name: "`[scale_set.NAME]`", Value: setKind.Shape}, {Name: "`[scale_set.NAME.autoscale]`", Value: autoscaleKind.Shape},
		{Name: "A rule", Value: ruleKind.Shape}, {Name: "A profile", Value: profileKind.Shape},
		{Name: "`spot`", Value: spotKind.Shape},
		{Name: "`nodes`", Value: nodesKind.Shape}, {Name: "`[cluster_autoscaler]`", Value: clusterKind.Shape},
		{Name: "`[[event]]`", Value: eventKind.Shape}, {Name: "`[failure.NAME]`", Value: failureKind.Shape}, {Name: "`[assume]`", Value: assumeKind.Shape},
	})
}
