// Package scenarios turns TOML into a validated [Scenario], and holds the
// built-in examples.
//
// A file is decoded to a tree that remembers where each value came from.
// Variants, sweeps and flags are merged into that tree, and one strict reader
// walks the result. Each of those steps has a package under internal.
package scenarios
