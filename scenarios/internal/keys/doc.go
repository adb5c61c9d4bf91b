// Package keys describes each key of a scenario once, and checks the keys against
// each other. [Read] turns the tree of one variant into its model.
package keys
