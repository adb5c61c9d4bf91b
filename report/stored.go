package report

import (
	"io"

	"github.com/zonesim/zonesim/report/internal/store"
	"github.com/zonesim/zonesim/sim/study"
)

// Open reads the results.json of a [Folder], of this format or an earlier one. The name is for messages.
func Open(r io.Reader, name string) (*study.Results, error) { return store.Open(r, name) }

// A ShardFile is the place in a folder for one part of a study.
type ShardFile = store.ShardFile

// OpenShardFile finds the place for a shard in dir, without replacing the work of another study.
func OpenShardFile(dir string, shard *study.Shard) (*ShardFile, error) {
	return store.OpenShardFile(dir, shard)
}

// ReadShards reads the shards in some folders. A place may also be one shard's file.
func ReadShards(places []string) ([]*study.Shard, error) { return store.ReadShards(places) }
