package engine

// MaxMix is the most sizes that an instance mix may have.
const MaxMix = 5

// A MixStrategy is the order in which a new VM tries the sizes of a mix (X3).
type MixStrategy uint8

// The strategies.
const (
	LowestPrice MixStrategy = iota
	Prioritized
	CapacityOptimized
)

// MixStrategies holds the name of each.
var MixStrategies = []string{"lowest-price", "prioritized", "capacity-optimized"}
