package keys

import (
	"fmt"
	"slices"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios/internal/form"
	"github.com/zonesim/zonesim/scenarios/internal/model"
	"github.com/zonesim/zonesim/scenarios/internal/spelling"
	"github.com/zonesim/zonesim/scenarios/internal/tree"
)

func failureKindNames() (names []string) {
	for _, traits := range model.FailureKinds {
		names = append(names, string(traits.Kind))
	}
	return names
}

// needless lists the keys that mean nothing to a kind of failure.
func needless(traits model.FailureTraits) (keys []string) {
	if !traits.Zonal {
		keys = append(keys, "zone")
	}
	if traits.PerVM {
		keys = append(keys, "at", "after", "lasts")
	}
	if !traits.HasShare {
		keys = append(keys, "share")
	}
	if !traits.Selective {
		keys = append(keys, "size", "spot")
	}
	return keys
}

var failureKind = form.TableOf("a failure", finishFailure,
	form.Field("kind", form.Word(failureKindNames()...), form.Required(`kind = "zone-outage"`), "What goes wrong.",
		func(f *model.Failure, v int) { f.Kind = model.FailureKinds[v].Kind }),
	form.Field("zone", failureZones, nil, "Where an outage or stockout strikes. `any` draws one zone; `fullest` takes the one with the most active VMs.",
		func(f *model.Failure, v model.Failure) { f.Pick, f.Zones = v.Pick, v.Zones }),
	form.Field("at", form.Raw(startShape), nil, "When it starts; with `after`, the delay. `any` is any time that lets it finish.",
		func(*model.Failure, *tree.Node) {}),
	form.Field("mtbf", form.PositiveTime, nil, "The mean time between random starts, instead of `at`. For `vm-failure`, that of one VM.",
		func(f *model.Failure, v engine.Seconds) { f.MTBF = v }),
	form.Field("after", form.Raw(form.Text.Shape), nil, "Another failure, each start of which sets this one off.",
		func(*model.Failure, *tree.Node) {}),
	form.Field("lasts", randomTime, nil, "How long it lasts. Default: to the end.",
		func(f *model.Failure, v model.RandomTime) { f.Lasts = v }),
	form.Field("share", form.Share(1), "100%", "The part of a zone's VMs that an outage knocks out, or the chance that a bad image spoils a VM.",
		func(f *model.Failure, v float64) { f.Share = v }),
	form.Field("size", form.Text, nil, "The only VM size that a stockout strikes.",
		func(f *model.Failure, v string) { f.Size = v }),
	form.Field("spot", form.Boolean, false, "Whether a stockout strikes only Spot VMs.",
		func(f *model.Failure, v bool) { f.OnlySpot = v }),
)

var failureZones = form.Kind[model.Failure]{
	Shape: &form.Shape{Name: `a zone, a list, "any", "fullest" or "all"`, Each: zoneName.Shape, List: true,
		Schema: form.Object{"anyOf": []form.Object{{"enum": []string{"any", "fullest", "all"}}, form.Text.Schema}}},
	Read: func(r *form.Reader, n *tree.Node) model.Failure {
		switch _, isList := n.Value.([]*tree.Node); {
		case isList:
			return model.Failure{Zones: zoneList.Read(r, n)}
		case n.Is("all"):
			return model.Failure{Zones: docOf(r).AllZones()}
		case n.Is("any"):
			return model.Failure{Zones: docOf(r).AllZones(), Pick: model.AnyZone}
		case n.Is("fullest"):
			return model.Failure{Zones: docOf(r).AllZones(), Pick: model.FullestZone}
		}
		if pick := spelling.Closest(n.Label(), []string{"any", "all", "fullest"}); pick != "" && !slices.Contains(docOf(r).ZoneNames(docOf(r).AllZones()), n.Label()) {
			r.Fail(n, fmt.Sprintf("did you mean %q?", pick), "there is no zone %s", tree.Describe(n))
			return model.Failure{}
		}
		return model.Failure{Zones: engine.Only(zoneName.Read(r, n))}
	},
}

func finishFailure(r *form.Reader, n *tree.Node, f *model.Failure) {
	traits := f.Kind.Traits()
	for _, key := range n.Has(needless(traits)...) {
		if value := n.Get(key); key != "zone" || !value.Is("all") {
			r.Fail(value, fmt.Sprintf(`remove it (in an override, %s = "unset")`, key), "%s does not apply to a %s", key, f.Kind)
		}
	}
	if n.Get("lasts") == nil {
		f.Lasts.A = engine.Forever
	}
	if traits.Zonal && n.Get("zone") == nil {
		r.Fail(n, `add zone = "any", "fullest", "all", or a zone's name`, "a %s needs a zone", f.Kind)
	}
	switch timed := n.Has("at", "after"); {
	case traits.PerVM && f.MTBF == 0:
		r.Fail(n, `add the mean time between failures of one VM, such as mtbf = "180d"`, "a %s needs mtbf", f.Kind)
	case traits.PerVM:
	case f.MTBF > 0 && len(timed) > 0:
		r.Fail(n.Get("mtbf"), `keep one (in an override, set the other to "unset")`, "a failure has %s or mtbf, not both", timed[0])
	case f.MTBF == 0 && len(timed) == 0:
		r.Fail(n, `add at = "2d" for once, or mtbf = "30d" for now and then`, "a failure needs at, after or mtbf")
	}
}

// linkFailures resolves the failures that set others off.
func linkFailures(r *form.Reader) {
	d := docOf(r)
	for _, f := range d.failures {
		f.Value.Name, f.Value.Trigger = f.Name, readStart(r, d.root.Get("failure").Get(f.Name), f.Value.Lasts)
		d.Failures = append(d.Failures, f.Value)
	}
	for i := range d.Failures {
		cause := d.Failures[i].After
		for steps := 0; cause != model.NoFailure && cause != i && steps < len(d.Failures); steps++ {
			cause = d.Failures[cause].After
		}
		if cause == i {
			r.Fail(d.root.Near("failure", d.Failures[i].Name, "after"), "give one of them at or mtbf instead", "this failure waits for itself")
			d.Failures[i].After = model.NoFailure
		}
	}
}
