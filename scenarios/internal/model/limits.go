package model

import "github.com/zonesim/zonesim/engine"

// Limits that other packages build on.
const (
	MaxDuration     = 10*engine.Year + 3*engine.Day // with leap days
	MaxSets         = 256
	MaxFailures     = 10_000
	MaxSizes        = 1000      // in one zone
	MaxUpdates      = 5000      // of one set
	MaxUpdateOrders = 1000      // the ways in which they can overtake each other
	MaxInstances    = 100_000   // in one set
	MaxVariants     = 10_000    // after sweeping
	MaxRuns         = 3_000_000 // over all variants
)
