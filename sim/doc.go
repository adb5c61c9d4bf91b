// Package sim plays one run of a scenario on a virtual clock.
//
// It owns the time, the VMs, the zones and the luck, asks package engine for
// every decision, and measures what comes of it. A [Compiler] works out once
// what all runs have in common, and a [Runner] then plays any run of it,
// without allocating and with the same result every time.
package sim
