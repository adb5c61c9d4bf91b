package model

// Limits that other packages build on.
const (
	MaxSets      = 256
	MaxInstances = 100_000   // in one set
	MaxVariants  = 10_000    // after sweeping
	MaxRuns      = 3_000_000 // over all variants
)
