package study

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/sim/internal/trials"
)

// Merge joins shards, in any order, into the very Results that [Run] would
// have given. A shard given twice counts once. Those that are missing or of
// another study are named in a [scenarios.Problems]. The shards are used up.
func Merge(ctx context.Context, options Options, shards ...*Shard) (*Results, error) {
	ordered, err := complete(shards)
	if err != nil {
		return nil, err
	}
	first := ordered[0]
	all, err := first.scenarios()
	if err != nil {
		return nil, err
	}
	options.CheckAssumptions, options.QuickCheck = first.head.CheckAssumptions, first.head.QuickCheck
	// The same scenarios, loaded here, show whether this zonesim made the shards.
	own, err := NewShard(first.Part(), options, all...)
	if err != nil {
		return nil, err
	}
	if difference := own.Difference(first); difference != "" {
		return nil, scenarios.Problems{{File: first.Name, Message: "these shards were made with another " + difference,
			Help: "merge them with the zonesim that ran them: " + first.head.Identity[0][1]}}
	}
	plans, err := newPlans(all, options)
	if err != nil {
		return nil, err
	}
	return conclude(ctx, plans, func(i int) ([]*trials.Sample, error) { return join(plans[i], i, ordered) })
}

// complete returns one shard for each part, in order.
func complete(shards []*Shard) ([]*Shard, error) {
	if len(shards) == 0 {
		return nil, scenarios.Problems{{File: "merge", Message: "there are no shards", Help: "give the folders that --shard I/N --out DIR wrote to"}}
	}
	// The study is the one with the most parts here; the others are the strangers.
	studies := map[string]map[int]*Shard{}
	var most map[int]*Shard
	for _, s := range shards {
		key := fmt.Sprint(s.head.Identity)
		if studies[key] == nil {
			studies[key] = map[int]*Shard{}
		}
		studies[key][s.Part().Index] = s
		if len(studies[key]) > len(most) {
			most = studies[key]
		}
	}
	ordered := slices.SortedFunc(maps.Values(most), func(a, b *Shard) int { return a.Part().Index - b.Part().Index })
	var problems scenarios.Problems
	for _, s := range shards {
		if difference := ordered[0].Difference(s); difference != "" {
			problems = append(problems, scenarios.Problem{File: s.Name, Help: "remove it, and run that part with the same command and files as the others",
				Message: fmt.Sprintf("this shard was made with another %s than %s", difference, ordered[0].Name)})
		}
	}
	var missing []string
	count := ordered[0].Part().Count
	for i := 1; i <= count && len(missing) < 20; i++ {
		if most[i] == nil {
			missing = append(missing, Part{i, count}.String())
		}
	}
	if missing != nil {
		problems = append(problems, scenarios.Problem{File: "merge", Help: "submit the study again: shards that are finished return at once",
			Message: fmt.Sprintf("missing %d of %d shards: %s", count-len(ordered), count, strings.Join(missing, ", "))})
	}
	if problems != nil {
		return nil, problems
	}
	return ordered, nil
}

func (s *Shard) scenarios() (all []*scenarios.Scenario, err error) {
	for i, source := range s.head.Sources {
		var options scenarios.Options
		if err := json.Unmarshal(s.head.Options[i], &options); err != nil {
			return nil, err
		}
		loaded, err := source.Load(options)
		if err != nil {
			return nil, err
		}
		all = append(all, loaded)
	}
	return all, nil
}

// join puts the shards' samples of the plan with the given index together.
func join(p *plan, index int, shards []*Shard) ([]*trials.Sample, error) {
	samples := make([]*trials.Sample, len(p.cases))
	for c := range p.cases {
		var parts []*trials.Sample
		for _, shard := range shards {
			held := shard.samples[index]
			if from, to := p.runsOf(shard.Part(), c); c >= len(held) || held[c].From != from || held[c].To != to {
				return nil, scenarios.Problems{{File: shard.Name, Message: "this shard does not hold the runs that it should", Help: "remove it and run that part again"}}
			}
			parts = append(parts, held[c])
		}
		samples[c] = trials.Join(parts)
	}
	return samples, nil
}
