// Package scenarios turns TOML into a validated [Scenario], and holds the
// built-in examples.
//
// A file is decoded to a tree that remembers where each value came from.
// Variants, sweeps and flags are merged into that tree, and one strict reader
// walks the result. The reader, the JSON Schema and the reference page all
// come from the same description of the keys, in the keys_*.go files.
package scenarios
