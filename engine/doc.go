// Package engine states the rules by which Azure runs a Virtual Machine Scale
// Set: placement, scale-in, automatic zone balance, repairs, autoscale,
// reservations, mixed sizes, Spot, upgrades, AKS's cluster autoscaler, and which
// policies it accepts.
//
// Every rule takes state in and gives a decision and its reason out. The
// caller owns the clock, the randomness and the VMs. Labels such as P3 name
// the rules of docs/model.md.
package engine
