package engine

// Nodes makes a scale set a pool of the cluster autoscaler, if it is Enabled.
type Nodes struct {
	Enabled            bool
	Min, Max, Priority int
}

// An Expander is how the cluster autoscaler picks the pool to grow (N3).
type Expander uint8

// The expanders.
const (
	AnyPool Expander = iota
	HighestPriority
	LeastWaste
)

// Expanders holds the name of each.
var Expanders = []string{"random", "priority", "least-waste"}

// A Cluster is the profile of the cluster autoscaler, which all pools share.
type Cluster struct {
	Expander Expander
	// BalanceSimilar shares growth among pools with the same kind of node.
	BalanceSimilar bool
	// Utilization is the share of the supply at or below which the need leaves slack (N5).
	Utilization float64
	// A node goes after Unneeded of slack, or Unready of being so, but not within DelayAfterAdd of growth.
	Unneeded, Unready, DelayAfterAdd Seconds
	// OrderedTies settles ties by name and age, and not by chance.
	OrderedTies bool
	// Headroom is how far the need exceeds the demand, as a share of that.
	Headroom float64
}
