package engine

import "testing"

var replacing = Repairs{Enabled: true, Grace: 30 * Minute}

func TestRepairsWaitOutTheGracePeriod(t *testing.T) {
	same(t, "left", 5*Minute, replacing.Due(&Assumptions{}, &RepairCandidate{Unhealthy: true, SinceBoot: 25 * Minute}))
	same(t, "left", 0, replacing.Due(&Assumptions{}, &RepairCandidate{Unhealthy: true, SinceBoot: 30 * Minute}))
}

func TestRepairsSpareProtectedVMs(t *testing.T) {
	same(t, "due", Forever, replacing.Due(&Assumptions{}, &RepairCandidate{Unhealthy: true, Protected: true, SinceBoot: Day}))
}

func TestRepairsDoNotPromiseToReplaceVMsLostToAnOutage(t *testing.T) {
	lost := RepairCandidate{KnockedOut: true, InOutage: true}
	same(t, "by default", Forever, replacing.Due(&Assumptions{}, &lost))
	same(t, "with outage_repairs", 0, replacing.Due(&Assumptions{OutageRepairs: true}, &lost))
}

func TestRepairsTakeFivePercentAtATimeAndAtLeastOne(t *testing.T) {
	same(t, "limits", []int{1, 1, 2, 5}, []int{RepairLimit(3), RepairLimit(39), RepairLimit(40), RepairLimit(100)})
}
