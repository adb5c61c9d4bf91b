// Package study runs scenarios many times and says what can be concluded.
//
// [Run] plays every variant against the same luck on all cores, and returns
// [Results]: one plain value with means, 95% intervals, paired comparisons and
// verdicts. The same input gives the same Results on any number of cores, or
// split over machines with [NewShard] and [Merge]. docs/method.md explains the
// statistics.
package study
