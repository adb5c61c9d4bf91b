package study

import (
	"compress/gzip"
	"context"
	"crypto/sha256"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/zonesim/zonesim/scenarios"
)

// A Part is one of Count equal shares of a study, numbered from 1.
type Part struct{ Index, Count int }

var wholeStudy = Part{1, 1}

// maxParts is more tasks than a job array holds.
const maxParts = 1_000_000

// ParsePart reads I/N.
func ParsePart(text string) (p Part, err error) {
	index, count, _ := strings.Cut(text, "/")
	p.Index, _ = strconv.Atoi(index) // what is no number is out of range
	p.Count, _ = strconv.Atoi(count)
	if !p.valid() {
		return Part{}, errors.New("write I/N with I from 1 to N, such as 3/10")
	}
	return p, nil
}

func (p Part) valid() bool { return 1 <= p.Index && p.Index <= p.Count && p.Count <= maxParts }

func (p Part) String() string { return fmt.Sprintf("%d/%d", p.Index, p.Count) }

// A Shard is the runs of one part of a study, with all that the study was made
// from, so that merging needs no other file.
type Shard struct {
	// Name is for messages, and is not stored.
	Name string
	head shardHead
	body shardBody
}

type shardHead struct {
	Part             Part
	Identity         identity
	CheckAssumptions bool
}

type shardBody struct {
	Sources []scenarios.Source
	Options [][]byte // as JSON, since gob cannot tell a seed of 0 from none
	Samples [][]*sample
}

// An identity lists, in words and digests, what all shards of a study agree on.
type identity [][2]string

// difference names the first thing in which two studies differ, or returns "".
func (id identity) difference(other identity) string {
	for i, part := range id {
		if i >= len(other) || other[i] != part {
			return part[0]
		}
	}
	return ""
}

// NewShard prepares a part of the study of some scenarios, without running it.
func NewShard(part Part, options Options, all ...*scenarios.Scenario) (*Shard, error) {
	shard := &Shard{head: shardHead{Part: part, CheckAssumptions: options.CheckAssumptions}}
	var texts, traces, seeds, runs, flags []any
	for _, s := range all {
		stored, err := json.Marshal(s.Options)
		if err != nil {
			return nil, err
		}
		shard.body.Sources, shard.body.Options = append(shard.body.Sources, s.Source), append(shard.body.Options, stored)
		texts = append(texts, s.Name, sha256.Sum256(s.Source.Text))
		for _, path := range slices.Sorted(maps.Keys(s.Source.Traces)) {
			traces = append(traces, sha256.Sum256(s.Source.Traces[path]))
		}
		o := s.Options
		seeds, runs = append(seeds, s.Seed), append(runs, s.Runs)
		flags = append(flags, fmt.Sprintf("%q %q %q %t %t", o.Set, o.Sweep, o.Variants, o.Compare, options.CheckAssumptions))
	}
	shard.head.Identity = identity{
		{"version of zonesim", Version()},
		// Floating point can differ between kinds of processor.
		{"kind of processor", runtime.GOARCH},
		{"scenario", fmt.Sprintf("%x", texts)},
		{"trace", fmt.Sprintf("%x", traces)},
		{"seed", fmt.Sprint(seeds)},
		{"command or flag", fmt.Sprint(flags)},
		{"number of runs", fmt.Sprint(runs)},
		{"number of shards", fmt.Sprint(part.Count)},
	}
	return shard, nil
}

// Part returns the share of the study that s holds.
func (s *Shard) Part() Part { return s.head.Part }

// Difference names the first thing in which the studies of two shards differ,
// such as "seed", or returns "" if they are of the same study.
func (s *Shard) Difference(other *Shard) string {
	return s.head.Identity.difference(other.head.Identity)
}

// Run plays the shard's runs. The arguments must be those of NewShard.
func (s *Shard) Run(ctx context.Context, options Options, all ...*scenarios.Scenario) error {
	options.Timelines = true // the merge may want a report
	plans, err := newPlans(all, options)
	if err != nil {
		return err
	}
	s.body.Samples = make([][]*sample, len(plans))
	for i, p := range plans {
		if s.body.Samples[i], err = p.play(ctx, s.head.Part); err != nil {
			return err
		}
	}
	return nil
}

// Write stores the shard. gzip's checksum is what shows up a damaged file.
func (s *Shard) Write(w io.Writer) error {
	packed, err := gzip.NewWriterLevel(w, gzip.BestSpeed)
	if err != nil {
		return err
	}
	packed.Comment = "zonesim shard " + s.head.Part.String()
	encoder := gob.NewEncoder(packed)
	return errors.Join(encoder.Encode(s.head), encoder.Encode(s.body), packed.Close())
}

// ReadShard reads what Write stored. It fails if any of it is missing or damaged.
func ReadShard(r io.Reader, name string) (*Shard, error) {
	s := &Shard{Name: name}
	packed, err := gzip.NewReader(r)
	if err != nil {
		return nil, err
	}
	decoder := gob.NewDecoder(packed)
	if err := decoder.Decode(&s.head); err != nil {
		return nil, err
	}
	if err := decoder.Decode(&s.body); err != nil {
		return nil, err
	}
	if _, err := io.Copy(io.Discard, packed); err != nil { // reading to the end tests the checksum
		return nil, err
	}
	if n := len(s.body.Sources); !s.head.Part.valid() || len(s.body.Options) != n || len(s.body.Samples) != n {
		return nil, errors.New("its parts do not fit together")
	}
	return s, nil
}
