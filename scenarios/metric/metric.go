// Package metric is the one table of what zonesim measures. Expectations,
// every output and the manual all read it.
package metric

// An ID identifies a metric, and indexes Table and Values.
type ID int

// The metrics. Table says what each one means.
const (
	AllocationSuccess ID = iota
	EventualSuccess
	Requested
	Failed
	HoursBelowTarget
	DemandServed
	DemandServedMin
	HoursOverloaded
	LongestOverload
	TimeResilient
	SkewMean
	SkewMax
	TimeBalanced
	LongestImbalance
	LargestZoneShare
	LargestZoneShareMax
	ZonesUsed
	InstanceHours
	Cost
	VCPUsPeak
	ScaleOperations
	ScaleReversals
	Rebalances
	RebalancesCancelled
	RebalancesRolledBack
	Repairs
	ScaleOutsRefused
	HoursStuckAtMax
	ObservedError
	Shortfalls
	ReservedIdleHours
	Evictions
	UpgradesFailed
	Count
)

// Values holds every metric of one run, NaN where there was nothing to measure.
type Values [Count]float64

// A Unit is what a metric is counted in.
type Unit string

// The units. A Share is a fraction from 0 to 1; no metric is ever negative.
const (
	Share  Unit = "share"
	Hours  Unit = "hours"
	Number Unit = "number"
)

// A Side is the direction in which a metric is better.
type Side string

// The sides.
const (
	Higher  Side = "higher"
	Lower   Side = "lower"
	Neither Side = ""
)

// A Need is what a scenario must have for a metric to be measured.
type Need string

// The needs.
const (
	Always        Need = ""
	NeedsRequests Need = "a request for instances"
	NeedsDemand   Need = "demand"
	NeedsVMs      Need = "an active VM"
	NeedsPrice    Need = "price_per_hour"
	NeedsVCPUs    Need = "vcpus"
	NeedsObserved Need = "observed"
)

// A Metric describes one measure of a run.
type Metric struct {
	Name    string // as scenarios and results spell it
	Label   string // as tables and charts show it
	Unit    Unit
	Better  Side
	Nature  Nature
	Needs   Need
	Meaning string
}

// Table describes every metric.
var Table = [Count]Metric{
	AllocationSuccess:    {"allocation_success", "Allocation success", Share, Higher, Extreme, NeedsRequests, "Requested instances that were placed when first asked for."},
	EventualSuccess:      {"eventual_success", "Eventual success", Share, Higher, Extreme, NeedsRequests, "Requested instances that were placed, at once or when asked for again."},
	Requested:            {"requested", "Instances requested", Number, Neither, Counted, Always, "Instances asked for. Each counts once, however often it is asked for again."},
	Failed:               {"failed", "Instances failed", Number, Lower, Counted, Always, "Requested instances that were not placed when first asked for."},
	HoursBelowTarget:     {"hours_below_target", "Hours below target", Hours, Lower, Summed, Always, "Time with some set holding fewer instances than were asked for."},
	DemandServed:         {"demand_served", "Demand served", Share, Higher, Summed, NeedsDemand, "The part of all demand that ready VMs could carry."},
	DemandServedMin:      {"demand_served_min", "Served at the worst moment", Share, Higher, Extreme, NeedsDemand, "The part of demand that ready VMs could carry at the worst moment."},
	HoursOverloaded:      {"hours_overloaded", "Hours overloaded", Hours, Lower, Summed, NeedsDemand, "Time with more demand than ready VMs could carry."},
	LongestOverload:      {"longest_overload", "Longest overload", Hours, Lower, Summed, NeedsDemand, "The longest unbroken stretch of overload."},
	TimeResilient:        {"time_resilient", "Time able to survive a zone loss", Share, Higher, Summed, NeedsDemand, "Time when demand could be carried even without the zone that serves most."},
	SkewMean:             {"skew_mean", "Mean skew between zones", Number, Lower, Counted, Always, "VMs in a set's fullest zone less its emptiest, for the most skewed set, over time."},
	SkewMax:              {"skew_max", "Peak skew", Number, Lower, Counted, Always, "That skew at its worst."},
	TimeBalanced:         {"time_balanced", "Time with even zones", Share, Higher, Summed, Always, "Time with every set at a skew of 0 or 1."},
	LongestImbalance:     {"longest_imbalance", "Longest imbalance", Hours, Lower, Summed, Always, "The longest unbroken stretch with some set unbalanced."},
	LargestZoneShare:     {"largest_zone_share", "VMs in the largest zone", Share, Lower, Summed, NeedsVMs, "Active VMs that stand in the fullest zone, over time: what one outage would take."},
	LargestZoneShareMax:  {"largest_zone_share_max", "Peak of VMs in one zone", Share, Lower, Extreme, NeedsVMs, "That share at its worst."},
	ZonesUsed:            {"zones_used", "Zones used", Number, Higher, Counted, Always, "Zones with an active VM, over time."},
	InstanceHours:        {"instance_hours", "VM hours", Number, Lower, Billable, Always, "Hours of VMs that are not deallocated, and of idle reserved slots."},
	Cost:                 {"cost", "Cost", Number, Lower, Billable, NeedsPrice, "Those hours times each VM's price per hour."},
	VCPUsPeak:            {"vcpus_peak", "Peak vCPUs", Number, Lower, Billable, NeedsVCPUs, "The most quota in use at once."},
	ScaleOperations:      {"scale_operations", "Scale operations", Number, Neither, Counted, Always, "Scripted and autoscale operations, without the first fleet and retries."},
	ScaleReversals:       {"scale_reversals", "Autoscale steps undone", Number, Lower, Counted, Always, "Autoscale actions that oppose the one before, less than an hour after it."},
	Rebalances:           {"rebalances", "Moves completed", Number, Neither, Counted, Always, "VMs that the balancer moved to another zone."},
	RebalancesCancelled:  {"rebalances_cancelled", "Moves cancelled", Number, Neither, Counted, Always, "Moves that an operation cut short."},
	RebalancesRolledBack: {"rebalances_rolled_back", "Moves rolled back", Number, Neither, Counted, Always, "Moves whose new VM was not ready within 90 minutes."},
	Repairs:              {"repairs", "Repairs", Number, Neither, Counted, Always, "Automatic repairs started."},
	ScaleOutsRefused:     {"scale_outs_refused", "Scale-outs refused", Number, Lower, Counted, Always, "Scale operations that asked for instances and placed fewer."},
	HoursStuckAtMax:      {"hours_stuck_at_max", "Hours held at max by Failed VMs", Hours, Lower, Summed, Always, "Time when Failed VMs filled some set up to autoscale's `max`, so that it could not scale out."},
	ObservedError:        {"observed_error", "Error against the real count", Number, Lower, Counted, NeedsObserved, "The gap between a set's count and its `observed` one, as a share of that, over time, for the set that is furthest off."},
	Shortfalls:           {"shortfalls", "Shortfalls", Number, Lower, Counted, NeedsDemand, "Overloads, of which those less than an hour apart count as one."},
	ReservedIdleHours:    {"reserved_idle_hours", "Idle reserved hours", Number, Lower, Billable, Always, "Hours of reserved slots with no VM in them."},
	Evictions:            {"evictions", "Evictions", Number, Lower, Counted, Always, "Spot VMs that Azure took back."},
	UpgradesFailed:       {"upgrades_failed", "Upgrades failed", Number, Lower, Counted, Always, "Upgrades that found no surge, or too many VMs unready."},
}

// OfDemand lists the metrics that each service has of its own. A run's value is that of its worst service.
var OfDemand = [...]ID{DemandServed, DemandServedMin, HoursOverloaded, LongestOverload, TimeResilient, Shortfalls}

// IsWorse reports whether one value of the metric is worse than another.
func (id ID) IsWorse(value, other float64) bool {
	if Table[id].Better == Higher {
		return value < other
	}
	return value > other
}

// In returns the name of the metric in a service, or with none named, in the whole run.
func (id ID) In(service string) string {
	if service == "" {
		return id.String()
	}
	return service + "." + id.String()
}

// String returns the metric's name.
func (id ID) String() string { return Table[id].Name }

// PerRequest reports whether the metric is a rate per requested instance. Over
// many runs, such a rate is total over total and not a mean of rates.
func (id ID) PerRequest() bool { return Table[id].Needs == NeedsRequests }

// Named returns the metric with the given name.
func Named(name string) (ID, bool) {
	for id := range Count {
		if Table[id].Name == name {
			return id, true
		}
	}
	return 0, false
}
