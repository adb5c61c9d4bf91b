package engine

import "testing"

func wantMove(t *testing.T, f *Fleet, from, to int) {
	t.Helper()
	move, wait := threeZones.PlanMove(f)
	same(t, "wait", NotWaiting, wait)
	same(t, "move", Move{from - 1, to - 1}, move)
}

func wantWait(t *testing.T, f *Fleet, want Wait) {
	t.Helper()
	_, wait := threeZones.PlanMove(f)
	same(t, "wait", want.String(), wait.String())
}

func roomy(count ...int) *Fleet { return fleetWithRoom(plenty, plenty, plenty).holding(count...) }

func TestBalancedMeansWithinOneVM(t *testing.T) {
	same(t, "2/3/3", true, Balanced(threeZones.Skew(roomy(2, 3, 3))))
	same(t, "1/3/3", false, Balanced(threeZones.Skew(roomy(1, 3, 3))))
}

func TestSkewIsMeasuredAgainstTheSetsOwnZones(t *testing.T) {
	p := Policy{Mode: Automatic, Offered: zones(1, 2, 3)}
	strict := p.Stricter()
	same(t, "best-effort", 50, p.Skew(roomy(50, 50, 0)))
	same(t, "strict", 0, strict.Skew(roomy(50, 50, 0)))
}

func TestBalancerMovesFromTheFullestZoneToTheEmptiest(t *testing.T) {
	wantMove(t, roomy(1, 3, 3), 2, 1)
}

func TestBalancerCountsInactiveVMsButMovesOnlyActiveOnes(t *testing.T) {
	f := roomy(2, 4, 7)
	f.Active[2] = 5
	wantMove(t, f, 3, 1)
}

func TestBalancerNeverWorsensTheSpreadOfActiveVMs(t *testing.T) {
	f := roomy(7, 4, 4)
	f.Active[0] = 2
	wantWait(t, f, WaitWouldNotHelp)
}

func TestBalancerLeavesProtectedVMs(t *testing.T) {
	f := roomy(1, 2, 4)
	f.Pinned[2] = 4
	wantWait(t, f, WaitNoMovableVM)
}

func TestBalancerNeedsCapacityInTheEmptiestZone(t *testing.T) {
	wantWait(t, fleetWithRoom(0, plenty, plenty).holding(1, 2, 6), WaitNoCapacity)
}

func TestBalancerNeedsQuotaForOneMoreVM(t *testing.T) {
	f := roomy(1, 3, 3)
	f.Quota = 0
	wantWait(t, f, WaitQuota)
}

func TestBalancerDoesNotReactToOutages(t *testing.T) {
	f := roomy(3, 3, 3)
	f.Outage, f.Room[0] = zones(1), 0
	same(t, "skew", 0, threeZones.Skew(f))
}

func TestBalancerWaitsAnHourAfterAnOperation(t *testing.T) {
	wait, left := Pause(&Assumptions{}, roomy(1, 3, 3), 59*Minute, Forever)
	same(t, "at 59 minutes", [2]int{int(WaitRecentOperation), 60}, [2]int{int(wait), int(left)})
	wait, _ = Pause(&Assumptions{}, roomy(1, 3, 3), 60*Minute, Forever)
	same(t, "at 60 minutes", NotWaiting, wait)
}

func TestBalancerCoolsDownAfterAMove(t *testing.T) {
	wait, _ := Pause(&Assumptions{RebalanceCooldown: Hour}, roomy(1, 3, 3), Forever, 59*Minute)
	same(t, "wait", WaitCooldown, wait)
}

func TestBalancerAvoidsSetsWithRegionalVMs(t *testing.T) {
	f := roomy(1, 3, 3)
	f.Regional = 1
	wait, _ := Pause(&Assumptions{}, f, Forever, Forever)
	same(t, "wait", WaitRegionalVMs, wait)
}

func TestMoveCompletesOnceTheNewVMIsHealthy(t *testing.T) {
	same(t, "ready", MoveCompleted, JudgeMove(Minute, true, true))
	same(t, "not ready", MoveRunning, JudgeMove(89*Minute, false, true))
}

func TestAfterNinetyMinutesTheHealthOfTheSourceDecides(t *testing.T) {
	same(t, "healthy source", MoveRolledBack, JudgeMove(90*Minute, false, true))
	same(t, "unhealthy source", MoveCompleted, JudgeMove(90*Minute, false, false))
}
