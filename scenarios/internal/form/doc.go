// Package form reads a tree strictly by a description of its keys. The same
// description merges overrides, and gives the JSON Schema and the manual's tables.
// It knows nothing of scenarios.
package form
