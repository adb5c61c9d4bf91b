package scenarios

import (
	"fmt"
	"strings"
	"testing"

	"github.com/zonesim/zonesim/engine"
)

const plainSet = `duration = "1d"
zone = { 1 = {}, 2 = {}, 3 = {} }
demand = 500
[scale_set.web]
zones = [1, 2]
instances = 6
serves = 100
`

const twoSizes = `mix=[{size="a"},{size="b",serves=50,price_per_hour=2}]`

func plainWith(t *testing.T, set ...string) *Scenario {
	t.Helper()
	return mustLoad(t, plainSet, Options{Set: set})
}

func configWith(t *testing.T, set ...string) *Config {
	t.Helper()
	return plainWith(t, set...).Variants[0].Sets[0].Configs[0]
}

func TestANumberReservesSlotsInTheSetsOwnZones(t *testing.T) {
	same(t, []int{4, 4, 0}, configWith(t, "reserved=4").Reserved)
	same(t, []int{0, 7, 0}, configWith(t, "reserved={2=7}").Reserved)
	same(t, []int(nil), configWith(t, "reserved=0", "zones=auto").Reserved)
}

func TestTheSizesOfAMixDefaultToTheSet(t *testing.T) {
	same(t, []VMSize{{Size: "a", VCPUs: 4, Serves: 100}, {Size: "b", VCPUs: 4, Serves: 50, Price: 2, Priced: true}}, configWith(t, twoSizes, "vcpus=4").Sizes())
}

func TestPoolsHaveTheDefaultsOfAKS(t *testing.T) {
	const pool, spot = "nodes={min=1,max=9}", "spot.evictions=5%"
	same(t, []bool{false, true}, []bool{configWith(t, spot).Spot.Deletes, configWith(t, spot, pool).Spot.Deletes})
	same(t, []engine.Surge{{}, {Share: 0.1}, {}, {VMs: 1}, {Share: 1}}, []engine.Surge{
		configWith(t).Upgrade.Surge, configWith(t, pool).Upgrade.Surge, configWith(t, pool, spot).Upgrade.Surge,
		configWith(t, "upgrade_surge=1").Upgrade.Surge, configWith(t, "upgrade_surge=100%").Upgrade.Surge,
	})
}

func TestAPlaceholderRateOfEvictionsDecidesNothingUntilItIsGiven(t *testing.T) {
	const marked = plainSet + "spot = { evictions = '5%', placeholder = true }\n[expect]\nfailed = '< 1'"
	for override, want := range map[string]bool{"spot.discount=50%": true, "spot.evictions=5%": false, "scale_set.web.spot={evictions=0}": false} {
		v := mustLoad(t, marked, Options{Set: []string{override}}).Variants[0]
		same(t, []bool{want, want, false}, []bool{v.HasPlaceholderEvictions(), v.Expect[0].Doubt != "", v.HasPlaceholder()})
	}
}

func TestWhatAzureDoesNotCombineIsRefused(t *testing.T) {
	const pool, spot = "nodes={min=1,max=9} ", "spot.evictions=5% "
	for overrides, want := range map[string]string{
		"reserved=2 zones=auto":             "reserved needs fixed zones",
		"reserved={3=2}":                    "cannot use slots in zone",
		"reserved=2 instances={regional=1}": "regional VMs cannot have reserved",
		"reserved=2 " + twoSizes:            "reserved cannot be used with mix",
		spot + "reserved=2":                 "reserved cannot be used with spot",
		"zones=auto " + twoSizes:            "mix cannot be used with zones",
		"size=a " + twoSizes:                "mix cannot be used with size",
		"mix=[]":                            "from 1 to 5 sizes",
		"mix=[{size=1},{size=2},{size=3},{size=4},{size=5},{size=6}]":           "from 1 to 5 sizes",
		"mix=[{size='a'},{size='a'}]":                                           "listed twice",
		"mix=[{vcpus=2},7]":                                                     "a size needs size",
		"mix=[{size='a',vcpus=2},{size='b'}] quota_vcpus=9":                     "needs vcpus",
		pool + "autoscale={min=1,max=2}":                                        "nodes cannot be used with autoscale",
		pool + "retry=1m":                                                       "nodes cannot be used with retry",
		pool + twoSizes:                                                         "nodes cannot be used with mix",
		pool + "nodes.min=10":                                                   "min (10) is above max (9)",
		pool + "serves=unset":                                                   "a pool needs serves",
		pool + "demand=unset":                                                   "a pool needs a demand",
		pool + spot + "spot.regular_base=1":                                     "all Spot or all regular",
		"spot.discount=0.5":                                                     "spot needs evictions",
		spot + "rebalance=true":                                                 "balancer cannot be used with spot",
		spot + "upgrade_surge=1":                                                "without a surge",
		spot + "event=[{at='1h',attach=1,zone=1}]":                              "cannot be attached",
		spot + "spot.regular_share=0.5 zones=auto":                              "regular VMs in spot cannot",
		spot + "event=[{at='1h',update={rebalance=true}}]":                      "balancer cannot be used with spot",
		"event=[{at='1h',update={spot.evictions=0}}]":                           "cannot change spot",
		pool + "event=[{at='1h',update={vcpus=2}}]":                             "cannot change vcpus in a set with nodes",
		"spot.evictions=0.9 instances=90000 duration=1y":                        "could be evicted in one run",
		"upgrade_surge=1.5":                                                     "a whole number",
		"failure.f={kind='zone-outage',zone=1,at='1h',spot=true}":               "spot does not apply",
		"size=Standard_D2 failure.f={kind='stockout',zone=1,at='1h',size='d2'}": `did you mean "Standard_D2"`,
	} {
		if _, err := load(plainSet, Options{Set: strings.Fields(overrides)}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", overrides, err, want)
		}
	}
}

func TestWhatWouldMisleadIsPointedOut(t *testing.T) {
	for overrides, want := range map[string]string{
		"failure.f={kind='stockout',zone=1,at='1h',size='x'}": "strikes nothing",
		"spot.evictions=0 zone.1.capacity=0":                  "spot_capacity",
		"scale_set.api={zones=[1],serves=1} autoscale={min=1,max=9,rules=[{condition='demand_per_instance>9\tavg\t5m',scale='out1'}]}": "each divide the whole demand",
	} {
		if got := fmt.Sprint(plainWith(t, strings.Split(overrides, " ")...).Warnings.Briefs()); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %q", overrides, got, want)
		}
	}
}

func TestWhatAzureSellsIsAChoiceAndItsTermsAreTheWorld(t *testing.T) {
	for key, want := range map[string]bool{
		"reserved": true, "mix": true, "mix.2.size": true, "spot.regular_share": true, "scale_set.web.nodes.min": true, "cluster_autoscaler.headroom": true,
		"mix.2.price_per_hour": false, "scale_set.web.spot.evictions": false, "spot.discount": false, "zone.1.spot_capacity": false, "failure.f.spot": false,
	} {
		if IsChoice(key, 1) != want {
			t.Errorf("IsChoice(%s) is not %t", key, want)
		}
	}
	same(t, false, IsChoice("spot", map[string]any{"evictions": 0.1}))
}

func TestFailedVMsMeanNothingToPoolsButFullZonesDo(t *testing.T) {
	v := plainWith(t, "nodes={min=1,max=9}", "spot.evictions=0", "zone.1.spot_capacity=2").Variants[0]
	var reached []string
	for _, s := range Switches {
		if s.Reaches(v) {
			reached = append(reached, s.Key)
		}
	}
	same(t, []string{"full_zone"}, reached)
}
