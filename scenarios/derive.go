package scenarios

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// With returns s with other options, and a fragment of TOML on top of them and of its variants.
// It reads no file again. Scenarios that stem from one Load must not be derived concurrently.
func (s *Scenario) With(fragment string, options Options) (*Scenario, error) {
	l := *s.loader
	l.options, l.found, l.sightings, l.locators = options, nil, map[Problem]*sighting{}, maps.Clone(l.locators)
	// What one derived scenario changes is not to be told of the next.
	l.shared = new(*l.shared)
	l.shared.Changes = slices.Clone(s.Changes)
	if fragment != "" {
		parsed, problems := l.parse(fmt.Sprint(fragmentPrefix, len(l.fragments)), fragment)
		if problems != nil {
			return nil, problems
		}
		l.fragments = append(slices.Clip(l.fragments), parsed)
	}
	return l.expand(l.root)
}

// fragmentPrefix starts the name of TOML that is in no file.
const fragmentPrefix = "fragment:"

// Only returns options that keep one variant, and set some more keys.
func (o Options) Only(variant string, set ...string) Options {
	o.Variants, o.Set, o.Vary = []string{variant}, slices.Concat(o.Set, set), nil
	// Setting a key takes it out of the sweep.
	o.Sweep = slices.DeleteFunc(slices.Clone(o.Sweep), func(axis string) bool {
		key, _, _ := strings.Cut(axis, "=")
		return slices.ContainsFunc(set, func(setting string) bool { return strings.HasPrefix(setting, strings.TrimSpace(key)+"=") })
	})
	return o
}

// SweptRange returns an axis of the sweep as a range.
func (s *Scenario) SweptRange(axis int) Range {
	a := s.loader.expansion.axes[axis]
	return planner{Reader: s.loader.shared.NewReader()}.listed(a.key, a.values[0], a.values)
}

// Bases returns the names of the variants before any sweep, baseline first.
func (s *Scenario) Bases() (names []string) {
	for _, v := range s.Variants {
		if !slices.Contains(names, v.Base) {
			names = append(names, v.Base)
		}
	}
	return names
}
