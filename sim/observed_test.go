package sim

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/scenarios/metric"
)

// exportMetrics plays a run of one set, and returns its mean CPU and its count as az monitor metrics list would.
func exportMetrics(m *Model) (cpu, count []byte) {
	const interval = 5 * engine.Minute
	r, points := begun(m), m.Duration/interval
	demand, cpus, counts := r.draws.Cursor(m.demands[0]), make([]float64, points), make([]float64, points)
	for more := true; more; {
		since, vms := r.clock.Now(), r.sets[0].Count()
		supply, _ := r.region.Supply(0)
		more = r.step()
		for now := since; now < r.clock.Now(); now++ {
			demand.Seek(now)
			cpus[now/interval] += 100 * min(1, demand.Value()/supply) / float64(interval)
			counts[now/interval] += float64(vms) / float64(interval)
		}
	}
	export := func(resource, name, unit string, values []float64) []byte {
		var data []string
		for i, value := range values {
			at := m.Start.Add(time.Duration(i) * time.Duration(interval) * time.Second)
			data = append(data, fmt.Sprintf(`{"average": %.3g, "timeStamp": %q}`, value, at.Format(time.RFC3339)))
		}
		return fmt.Appendf(nil, `{"interval": "PT5M", "value": [{
"id": "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/shop/providers/%s/providers/Microsoft.Insights/metrics/%s",
"name": {"value": %[2]q}, "unit": %q, "timeseries": [{"metadatavalues": [], "data": [
%s
]}]}]}
`, resource, name, unit, strings.Join(data, ",\n"))
	}
	return export("Microsoft.Compute/virtualMachineScaleSets/web", "Percentage CPU", "Percent", cpus),
		export("Microsoft.Insights/autoscaleSettings/web-autoscale", "ObservedCapacity", "Count", counts)
}

func TestImportedMetricsGiveBackTheRunThatTheyCameFrom(t *testing.T) {
	var exports []scenarios.Export
	imported := func() string {
		text, err := scenarios.Import(exports...)
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	for _, name := range []string{"vmss.json", "autoscale.json"} {
		data, err := os.ReadFile("../docs/tutorial/" + name)
		if err != nil {
			t.Fatal(err)
		}
		exports = append(exports, scenarios.Export{Name: name, Data: data})
	}
	cpu, count := exportMetrics(compile(t, imported(), "demand={level=17000,daily_swing=0.4,weekend=0.8,noise=0.04}", "start=2024-03-04"))
	exports = append(exports, scenarios.Export{Data: cpu}, scenarios.Export{Data: count})
	right := play(t, imported()).Metrics[metric.ObservedError]
	wrong := play(t, imported(), "autoscale.rules.1.condition=cpu > 60 avg 10m").Metrics[metric.ObservedError]
	if !(right < 0.05 && wrong > 0.15) {
		t.Errorf("the count is off by %v, and with a wrong threshold by %v", right, wrong)
	}
}
