package engine

import "testing"

func TestRollingUpgradeExampleTenVMsGoTwoAtATime(t *testing.T) {
	same(t, "plan", UpgradePlan{Batch: 2, BatchTime: 10 * Minute}, (&UpgradePolicy{BatchShare: 0.2}).Plan(10, 10, 50*Minute))
}

func TestRollingUpgradeExampleItStopsAtThreeUnhealthyOfTenAndNotAtTwo(t *testing.T) {
	plan := UpgradePlan{Batch: 2}
	same(t, "steps", []UpgradeStep{UpgradeReboots, UpgradeUnhealthy}, []UpgradeStep{plan.Next(4, 2, 10), plan.Next(4, 3, 10)})
}

func TestRollingUpgradeExampleFiveVMsOrFewerGoSingly(t *testing.T) {
	for vms := 1; vms <= 5; vms++ {
		same(t, "batch", 1, (&UpgradePolicy{BatchShare: 0.2}).Plan(vms, vms, Hour).Batch)
	}
}

func TestASurgeIsRoundedUpAndNoLargerThanTheList(t *testing.T) {
	same(t, "33% of 10", 4, (&UpgradePolicy{Surge: Surge{Share: 0.33}}).Plan(10, 10, Hour).Surge)
	same(t, "5 for 3", 3, (&UpgradePolicy{Surge: Surge{VMs: 5}}).Plan(3, 10, Hour).Surge)
}
