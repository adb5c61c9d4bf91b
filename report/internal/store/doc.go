// Package store keeps results and shards in files, and writes files all at once or not at all.
package store
