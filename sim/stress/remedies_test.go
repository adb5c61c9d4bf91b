package stress

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/zonesim/zonesim/sim/study"
)

// remediesOf returns those that help in a drill.
func remediesOf(s *study.Scenario, drill string) []study.Remedy {
	return slices.DeleteFunc(slices.Clone(s.Remedies), func(r study.Remedy) bool { return r.Drill != drill || len(r.Set) == 0 })
}

func kindsOf(remedies []study.Remedy) (kinds []string) {
	for _, r := range remedies {
		kinds = append(kinds, r.Kind)
	}
	return kinds
}

func withoutCost(t *testing.T, r study.Remedy, want float64) study.Remedy {
	t.Helper()
	same(t, fmt.Sprintf("%.4f", want), fmt.Sprintf("%.4f", r.ExtraCost))
	r.ExtraCost = 0
	return r
}

func TestEachRemedyMendsThePrintedDrill(t *testing.T) {
	tried := map[string]bool{}
	for _, c := range []struct {
		text string
		set  []string
	}{
		{growing, []string{"zones=regional", "instances={regional=36}"}},
		{growing, []string{"autoscale.max=60", "autoscale.rules.1.threshold=68", "autoscale.rules.2.threshold=50"}},
		{growing, []string{"quota_vcpus=126", "autoscale.rules.1.threshold=68", "autoscale.rules.2.threshold=50"}},
		{growing, []string{"spot={evictions=0,discount=0.7}"}},
		{cluster, nil},
	} {
		s := stress(t, usual, c.text, c.set...)
		for _, d := range s.Drills {
			text := printed(t, c.text, d.Name, c.set...)
			for _, r := range remediesOf(s, d.Name) {
				tried[r.Kind] = true
				// A second size takes a drill of its own, which the next test has.
				if r.Kind != "second-size" && spoiltRuns(t, text, s.Recommended, r.Set...) > 5 {
					t.Errorf("%v: %+v does not", c.set, r)
				}
			}
		}
	}
	for kind := range strings.FieldsSeq("more-vms reservation second-size headroom higher-maximum higher-quota regular-base regular-vms upgrade-in-place") {
		if !tried[kind] {
			t.Errorf("no fleet was given %s", kind)
		}
	}
}

func TestShortagesAreMetByCost(t *testing.T) {
	s := stress(t, usual, growing, "size=D2")
	remedies, text := remediesOf(s, "region-sold-out"), printed(t, growing, "region-sold-out", "size=D2")
	same(t, []string{"second-size", "reservation", "more-vms"}, kindsOf(remedies))
	same(t, "only D2 runs short, and another size with the same power and price does not", remedies[0].Assumes)
	same(t, 0, remedies[0].ExtraCost)
	onlyD2 := strings.Replace(text, `kind = "stockout"`, "kind = \"stockout\"\nsize = \"D2\"", 1)
	if spoiltRuns(t, onlyD2, s.Recommended, remedies[0].Set...) > 0 || spoiltRuns(t, text, s.Recommended, remedies[0].Set...) <= 5 {
		t.Errorf("%+v should help only if it is spared", remedies[0])
	}
	var least int
	if _, err := fmt.Sscanf(remedies[2].Change, "a minimum of %d", &least); err != nil ||
		spoiltRuns(t, text, s.Recommended, fmt.Sprint("autoscale.min=", least-1), "instances="+evenly(least-1, []string{"1", "2", "3"})) <= 5 {
		t.Errorf("%+v is not the least: %v", remedies[2], err)
	}
	// Nothing is short in the loss of a zone.
	same(t, []string{"headroom", "more-vms"}, kindsOf(remediesOf(s, "zone-lost")))
}

func TestARemedySaysIfItNeedsMoreQuota(t *testing.T) {
	same(t, "", stress(t, usual, still, "quota_vcpus=226").Remedies[0].Assumes)
	same(t, "the quota is raised to 226 vCPUs or more", stress(t, usual, still, "quota_vcpus=200").Remedies[0].Assumes)
}

func TestNothingMendsTheLossOfTheOnlyZone(t *testing.T) {
	s := stress(t, usual, still, "zone={2=\"unset\",3=\"unset\"}", "zones=[1]", "instances=90")
	same(t, 0, len(remediesOf(s, "zone-lost")))
}

func TestARemedyIsPricedAgainstTodayOrElseTheChoice(t *testing.T) {
	s := stress(t, usual, still+"[variant.small]\ninstances = 78\n[variant.large]\n")
	same(t, "large", s.CostBasis)
	withoutCost(t, s.Remedies[0], 23.0/90)
	same(t, "today", stress(t, usual, still, "zones=[1]", "instances=90").CostBasis)
}
