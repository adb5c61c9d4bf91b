// Package tree decodes TOML into values that remember where they were written.
package tree
