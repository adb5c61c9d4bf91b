package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/sim/study"
)

const shardSuffix = ".zonesim"

// A ShardFile is the place in a folder for one part of a study.
type ShardFile struct {
	Path string
	// Finished is set if the part is there already, and whole.
	Finished bool
}

// OpenShardFile finds the place for a shard in dir, and makes sure that it can
// be written without replacing the work of another study.
func OpenShardFile(dir string, shard *study.Shard) (*ShardFile, error) {
	f := &ShardFile{Path: filepath.Join(dir, fmt.Sprintf("shard-%d-of-%d%s", shard.Part().Index, shard.Part().Count, shardSuffix))}
	// One that cannot be read is missing or damaged, and is run again.
	if existing, err := readShard(f.Path); err == nil {
		if difference := shard.Difference(existing); difference != "" {
			return nil, scenarios.Problems{{File: f.Path, Message: "this shard was made with another " + difference + ", and will not be replaced",
				Help: "choose another folder for --out, or remove the old shards"}}
		}
		f.Finished = existing.Part() == shard.Part()
		if f.Finished {
			return f, nil
		}
	}
	return f, Probe(dir)
}

// Write stores a shard that has been run.
func (f *ShardFile) Write(ctx context.Context, shard *study.Shard) error {
	var files Staging
	defer files.Discard()
	if err := files.Add(ctx, f.Path, shard.Write); err != nil {
		return err
	}
	return files.Commit()
}

func readShard(path string) (*study.Shard, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	return study.ReadShard(f, path)
}

// ReadShards reads the shards in some folders. A place may also be one shard's file.
func ReadShards(places []string) (shards []*study.Shard, err error) {
	var problems scenarios.Problems
	for _, place := range places {
		paths := []string{place}
		if entries, err := os.ReadDir(place); err == nil {
			paths = nil
			for _, e := range entries {
				if strings.HasSuffix(e.Name(), shardSuffix) && !strings.HasPrefix(e.Name(), ".") {
					paths = append(paths, filepath.Join(place, e.Name()))
				}
			}
		}
		for _, path := range paths {
			shard, err := readShard(path)
			if failed, ok := errors.AsType[*fs.PathError](err); ok {
				problems = append(problems, scenarios.Problem{File: path, Message: failed.Err.Error(), Help: "give the folders that --shard I/N --out DIR wrote to"})
			} else if err != nil {
				problems = append(problems, scenarios.Problem{File: path, Message: fmt.Sprintf("this shard is truncated or damaged (%v)", err), Help: "run that part again"})
			}
			shards = append(shards, shard)
		}
	}
	if problems != nil {
		return nil, problems
	}
	return shards, nil
}
