package scenarios

import (
	"fmt"
	"slices"

	"github.com/zonesim/zonesim/engine"
)

var failureKinds = []string{string(ZoneOutage), string(Stockout), string(BadImage), string(VMFailure)}

// needless lists, for each kind of failure, the keys that mean nothing to it.
var needless = map[FailureKind][]string{
	Stockout:  {"share"},
	BadImage:  {"zone"},
	VMFailure: {"zone", "at", "after", "lasts", "share"},
}

var failureKind = tableOf("a failure", finishFailure,
	field("kind", word(failureKinds...), required(`kind = "zone-outage"`), "What goes wrong.",
		func(f *Failure, v int) { f.Kind = FailureKind(failureKinds[v]) }),
	field("zone", failureZones, nil, "Where an outage or stockout strikes. `any` draws one zone; `fullest` takes the one with the most active VMs.",
		func(f *Failure, v Failure) { f.Pick, f.Zones = v.Pick, v.Zones }),
	field("at", raw(momentShape), nil, "When it starts; with `after`, the delay.",
		func(*Failure, *node) {}),
	field("mtbf", positiveTime, nil, "The mean time between random starts, instead of `at`. For `vm-failure`, that of one VM.",
		func(f *Failure, v engine.Seconds) { f.MTBF = v }),
	field("after", raw(text.shape), nil, "Another failure, each start of which sets this one off.",
		func(*Failure, *node) {}),
	field("lasts", randomTime, nil, "How long it lasts. Default: to the end.",
		func(f *Failure, v RandomTime) { f.Lasts = v }),
	field("share", share(1), "100%", "The part of a zone's VMs that an outage knocks out, or the chance that a bad image spoils a VM.",
		func(f *Failure, v float64) { f.Share = v }),
)

var failureZones = kind[Failure]{
	&shape{name: `a zone, a list, "any", "fullest" or "all"`, each: zoneName.shape, list: true,
		schema: object{"anyOf": []object{{"enum": []string{"any", "fullest", "all"}}, text.schema}}},
	func(r *reader, n *node) Failure {
		switch _, isList := n.value.([]*node); {
		case isList:
			return Failure{Zones: zoneList.read(r, n)}
		case n.is("all"):
			return Failure{Zones: r.doc.AllZones()}
		case n.is("any"):
			return Failure{Zones: r.doc.AllZones(), Pick: AnyZone}
		case n.is("fullest"):
			return Failure{Zones: r.doc.AllZones(), Pick: FullestZone}
		}
		if pick := closest(n.label(), []string{"any", "all", "fullest"}); pick != "" && !slices.Contains(r.doc.ZoneNames(r.doc.AllZones()), n.label()) {
			r.fail(n, fmt.Sprintf("did you mean %q?", pick), "there is no zone %s", describe(n))
			return Failure{}
		}
		return Failure{Zones: engine.Only(zoneName.read(r, n))}
	},
}

func finishFailure(r *reader, n *node, f *Failure) {
	for _, key := range n.has(needless[f.Kind]...) {
		if value := n.get(key); key != "zone" || !value.is("all") {
			r.fail(value, fmt.Sprintf(`remove it (in an override, %s = "unset")`, key), "%s does not apply to a %s", key, f.Kind)
		}
	}
	if n.get("lasts") == nil {
		f.Lasts.A = engine.Forever
	}
	if (f.Kind == ZoneOutage || f.Kind == Stockout) && n.get("zone") == nil {
		r.fail(n, `add zone = "any", "fullest", "all", or a zone's name`, "a %s needs a zone", f.Kind)
	}
	switch timed := n.has("at", "after"); {
	case f.Kind == VMFailure && f.MTBF == 0:
		r.fail(n, `add the mean time between failures of one VM, such as mtbf = "180d"`, "a vm-failure needs mtbf")
	case f.Kind == VMFailure:
	case f.MTBF > 0 && len(timed) > 0:
		r.fail(n.get("mtbf"), `keep one (in an override, set the other to "unset")`, "a failure has %s or mtbf, not both", timed[0])
	case f.MTBF == 0 && len(timed) == 0:
		r.fail(n, `add at = "2d" for once, or mtbf = "30d" for now and then`, "a failure needs at, after or mtbf")
	}
}

// linkFailures resolves the failures that set others off.
func (r *reader) linkFailures() {
	d := r.doc
	for _, f := range d.failures {
		f.value.Name, f.value.Trigger = f.name, r.readTrigger(d.root.get("failure").get(f.name))
		d.Failures = append(d.Failures, f.value)
	}
	for i := range d.Failures {
		cause := d.Failures[i].After
		for steps := 0; cause != NoFailure && cause != i && steps < len(d.Failures); steps++ {
			cause = d.Failures[cause].After
		}
		if cause == i {
			r.fail(d.root.near("failure", d.Failures[i].Name, "after"), "give one of them at or mtbf instead", "this failure waits for itself")
			d.Failures[i].After = NoFailure
		}
	}
}
