// Package stats estimates means, differences, shares and percentiles from
// weighted runs, with 95% intervals that hold for skewed and thin data. It
// knows nothing of what the runs measured.
//
// The run is the unit throughout, since the requests of one run fail together.
// Sums are plain loops in run order, which keeps results identical to the bit.
package stats
