// Package model is what a scenario describes, as plain values, and what follows
// from them without simulating.
package model
