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
	"github.com/zonesim/zonesim/sim/internal/trials"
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
	// samples holds those of each case of each scenario.
	samples [][]*trials.Sample
}

type shardHead struct {
	Part                         Part
	Identity                     identity
	CheckAssumptions, QuickCheck bool
	Sources                      []scenarios.Source
	Options                      [][]byte // as JSON, since gob cannot tell a seed of 0 from none
	Cases                        []int    // of each scenario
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
	shard := &Shard{head: shardHead{Part: part, CheckAssumptions: options.CheckAssumptions, QuickCheck: options.QuickCheck}}
	var texts, traces, seeds, runs, flags []any
	for _, s := range all {
		stored, err := json.Marshal(s.Options)
		if err != nil {
			return nil, err
		}
		shard.head.Sources, shard.head.Options = append(shard.head.Sources, s.Source), append(shard.head.Options, stored)
		texts = append(texts, s.Name, sha256.Sum256(s.Source.Text))
		for _, path := range slices.Sorted(maps.Keys(s.Source.Files)) {
			traces = append(traces, sha256.Sum256(s.Source.Files[path]))
		}
		o := s.Options
		seeds, runs = append(seeds, s.Seed), append(runs, s.Runs)
		flags = append(flags, fmt.Sprintf("%q %q %q %q %t %t %t", o.Include, o.Set, o.Sweep, o.Variants, o.Compare, options.CheckAssumptions, options.QuickCheck))
	}
	shard.head.Identity = identity{
		{"version of zonesim", Version()},
		// Floating point can differ between kinds of processor.
		{"kind of processor", runtime.GOARCH},
		{"scenario", fmt.Sprintf("%x", texts)},
		{"trace or included file", fmt.Sprintf("%x", traces)},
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
	options.KeepRuns, options.Timelines = true, true // the merge may want a report
	plans, err := newPlans(all, options)
	if err != nil {
		return err
	}
	s.samples, s.head.Cases = make([][]*trials.Sample, len(plans)), make([]int, len(plans))
	for i, p := range plans {
		if s.samples[i], err = p.play(ctx, s.head.Part); err != nil {
			return err
		}
		s.head.Cases[i] = len(p.cases)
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
	err = encoder.Encode(s.head)
	for _, sample := range slices.Concat(s.samples...) {
		if err == nil {
			err = sample.Encode(encoder)
		}
	}
	return errors.Join(err, packed.Close())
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
	if n := len(s.head.Sources); !s.head.Part.valid() || len(s.head.Options) != n || len(s.head.Cases) != n {
		return nil, errors.New("its parts do not fit together")
	}
	s.samples = make([][]*trials.Sample, len(s.head.Cases))
	for i, cases := range s.head.Cases {
		for range cases {
			sample, err := trials.Decode(decoder)
			if err != nil {
				return nil, err
			}
			s.samples[i] = append(s.samples[i], sample)
		}
	}
	_, err = io.Copy(io.Discard, packed) // reading to the end tests the checksum
	return s, err
}
