package phrase

import (
	"github.com/zonesim/zonesim/engine"
)

// A Reason is why instances fail, or why the balancer waits.
type Reason struct {
	Name   string // as results spell it
	Label  string // short, for tables and legends
	Remedy string // what addresses it, with the key
}

// Failures lists the reasons why instances fail, by [engine.Reason].
var Failures = named[engine.Reason]([]Reason{
	engine.NoCapacity:    {Label: "no room in any eligible zone", Remedy: "more zones, a mix of sizes or reserved slots would add room, and retry asks again"},
	engine.ZoneOutage:    {Label: "a zone was down", Remedy: "headroom from before the outage (autoscale.min or instances) covers it, and retry asks again"},
	engine.OverQuota:     {Label: "over the vCPU quota", Remedy: "raise quota_vcpus"},
	engine.StrictBalance: {Label: "room, but not evenly", Remedy: `balance = "best-effort" would use that room`},
	engine.ZonePercent:   {Label: "room, but over the zone cap", Remedy: "raise max_instance_percent"},
	engine.ZoneCount:     {Label: "room, but in one zone too many", Remedy: "raise or remove max_zone_count"},
})

// Waits lists the reasons why the balancer waits, by [engine.Wait] less one.
var Waits = named[engine.Wait]([]Reason{
	engine.WaitRegionalVMs:     {Label: "the set has regional VMs", Remedy: "scale out and in again to replace them"},
	engine.WaitRecentOperation: {Label: "an operation in the last 60 minutes", Remedy: "larger steps or a longer cooldown in autoscale, or a longer retry, leave it more quiet hours"},
	engine.WaitCooldown:        {Label: "its pause after each move", Remedy: "Azure does not promise its length, which is assume.rebalance_cooldown"},
	engine.WaitNoMovableVM:     {Label: "no VM that it may move", Remedy: "it moves only active, unprotected VMs"},
	engine.WaitNoCapacity:      {Label: "no room in the emptiest zone", Remedy: "only more capacity there helps"},
	engine.WaitWouldNotHelp:    {Label: "no move would help", Remedy: "delete or start the inactive VMs that fill a zone"},
	engine.WaitQuota:           {Label: "no quota for one more VM", Remedy: "raise quota_vcpus by one VM"},
})[1:]

func named[T interface {
	~uint8
	String() string
}](reasons []Reason) []Reason {
	for i := range reasons {
		reasons[i].Name = T(i).String()
	}
	return reasons
}
