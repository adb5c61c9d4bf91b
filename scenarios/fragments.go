package scenarios

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/BurntSushi/toml"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios/internal/designs"
	"github.com/zonesim/zonesim/scenarios/internal/keys"
	"github.com/zonesim/zonesim/scenarios/internal/tree"
)

// Stretched returns a fragment that makes the runs of s last another time. If they are to be
// shorter, they keep the busiest stretch of a measured demand. If longer, traces repeat, and observed counts go.
func (s *Scenario) Stretched(duration engine.Seconds) string {
	v := s.Variants[0]
	if duration == v.Duration {
		return ""
	}
	text := fmt.Sprintf("duration = %q\n", FormatTime(duration))
	if duration < v.Duration {
		return text + fmt.Sprintf("start = %s\n", busiestStart(v, duration).Format(time.RFC3339))
	}
	text += fmt.Sprintf("start = %s\n", v.Start.Format(time.RFC3339)) // which an observed count may have decided
	needs, neededBy := make([][]override, len(s.Variants)), map[override]int{}
	for i, v := range s.Variants {
		needs[i] = lengthening(v)
		for _, o := range needs[i] {
			neededBy[o]++
		}
	}
	// What all variants need is written once, at the top, where it wins over flags too.
	for i, v := range s.Variants {
		for _, o := range needs[i] {
			if neededBy[o] < len(s.Variants) {
				text += fmt.Sprintf("%s = %s\n", Quote("variant."+v.Base+"."+o.key), o.value)
			} else if i == 0 {
				text += fmt.Sprintf("%s = %s\n", Quote(o.key), o.value)
			}
		}
	}
	return text
}

type override struct{ key, value string }

// lengthening returns what the signals of v need for a longer run.
func lengthening(v *Variant) (all []override) {
	for path, signal := range v.WrittenSignals {
		switch key := strings.Join(path, "."); {
		case path[0] == "scale_set":
			all = append(all, override{key, `"unset"`}) // a real count says nothing of other times
		case signal.Trace != nil:
			all = append(all, override{key + ".repeat", "true"})
		}
	}
	return all
}

// busiestStart returns the day on which to start a shorter run so that it holds the peak of the first service.
func busiestStart(v *Variant, duration engine.Seconds) time.Time {
	peakAt, peak := int64(0), -1.0
	if t := v.Services[0].Demand.Trace; t != nil {
		for i, unix := range t.Unix {
			if since := unix - v.Start.Unix(); since >= 0 && since < int64(v.Duration) && t.Values[i] > peak {
				peakAt, peak = since, t.Values[i]
			}
		}
	}
	days := min(max(0, engine.Seconds(peakAt)-duration/2), v.Duration-duration) / engine.Day
	return v.Start.Add(time.Duration(days*engine.Day) * time.Second)
}

// DesignsFragment returns one that leaves s without a sweep or expectations, and unless it
// has several variants, gives it compare's.
func (s *Scenario) DesignsFragment() string {
	root, text := s.loader.expansion.root, ""
	if s.HadExpectations {
		text += "expect = \"unset\"\n"
	}
	if root.Get("sweep") != nil {
		text += "sweep = \"unset\"\n"
	}
	if len(root.Get("variant").Keys()) > 1 {
		return text
	}
	// An only variant is part of the scenario.
	own, only := "", root.Get("variant").Get(s.Variants[0].Base)
	for _, key := range overridesOf(only).Keys() {
		own += toml.Key{key}.String() + " = " + only.Get(key).TOML() + "\n"
	}
	names := designs.For(s.loader.overridden(s.loader.shared.NewReader(), only, nil))
	if only != nil && !slices.Contains(names, s.Variants[0].Base) {
		text += toml.Key{"variant", s.Variants[0].Base}.String() + " = \"unset\"\n"
	}
	for _, name := range names {
		text += fmt.Sprintf("\n[variant.%s]\n%sdesign = %q\n", name, own, name)
	}
	return text
}

// Including returns a file that includes s, wherever it is saved, and adds its overrides and a fragment.
func (s *Scenario) Including(fragment string) string {
	var files []string
	for _, name := range slices.Concat(s.Source.Exports, []string{s.Source.Path}[min(1, len(s.Source.Exports)):], s.Options.Include) {
		if absolute, err := filepath.Abs(name); err == nil && !isBuiltIn(name) {
			name = filepath.ToSlash(absolute)
		}
		files = append(files, Quote(name))
	}
	// A dotted key in quotes is an override, and cannot clash with a table further down.
	overrides := tree.NewTable()
	put := func(key string, value *tree.Node) {
		overrides.Remove(key)
		overrides.Set(key, value)
	}
	for _, setting := range s.Options.Set {
		key, written, _ := strings.Cut(setting, "=")
		key, value := strings.ReplaceAll(strings.TrimSpace(key), `"`, ""), tree.FlagValue(written, &tree.Origin{})
		put(key, value)
		// As a flag, it also won over the variants.
		for _, v := range s.Variants {
			if first, _, _ := strings.Cut(key, "."); v.Overrides != "" && len(s.Bases()) > 1 && !slices.Contains(keys.SharedKeys, first) && !value.Is("unset") {
				put("variant."+v.Base+"."+key, value)
			}
		}
	}
	for _, name := range s.loader.expansion.root.Get("variant").Keys() {
		if !slices.Contains(s.Bases(), name) {
			put("variant."+name, &tree.Node{Value: "unset"})
		}
	}
	if s.Options.Seed != nil {
		put("seed", &tree.Node{Value: s.Seed})
	}
	own, _ := tree.Decode(fragment, &tree.Origin{}) // it has been loaded before
	text := "include = [" + strings.Join(files, ", ") + "]\n"
	for _, key := range overrides.Keys {
		switch value := overrides.Items[key]; {
		case own.Get(key) == nil:
			text += toml.Key{key}.String() + " = " + value.TOML() + "\n"
		case own.Get(key).Table() != nil: // TOML has no table twice
			for _, inner := range value.Keys() {
				text += Quote(key+"."+inner) + " = " + value.Get(inner).TOML() + "\n"
			}
		}
	}
	return text + fragment
}
