package outline

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"
	"github.com/zonesim/zonesim/report/internal/phrase"
	"github.com/zonesim/zonesim/sim/study"
)

// designsOf says what each variant is, by the traits in which they differ, or the only one by all of them.
func designsOf(v *view) (terms []Term) {
	const most = 8
	var variants []*study.Variant
	for _, base := range v.Bases() {
		x := v.Variants[slices.IndexFunc(v.Variants, func(x *study.Variant) bool { return x.Base == base })]
		if v.featured.Base == base {
			x = v.featured
		}
		variants = append(variants, x)
	}
	if variants[0].Build.Sets == 0 || len(variants) > most {
		return nil // results of format 1 do not say
	}
	traits := slices.DeleteFunc([]func(*study.Variant) string{sizeOf, placementOf, purchasesOf}, func(trait func(*study.Variant) string) bool {
		return len(variants) > 1 && !slices.ContainsFunc(variants, func(x *study.Variant) bool { return trait(x) != trait(variants[0]) })
	})
	texts, count := make([]string, len(variants)), map[string]int{}
	for i, x := range variants {
		for _, trait := range traits {
			texts[i] = joined(texts[i], trait(x))
		}
		count[texts[i]]++
	}
	for i, x := range variants {
		term := Term{x.Base, texts[i]}
		switch {
		case x.Description != "":
			term.Text = phrase.Capital(strings.TrimSuffix(x.Description, ".")) + "."
		case len(variants) == 1:
			term.Name = "Design"
		case count[texts[i]] > 1 || texts[i] == "":
			term.Text = joined(term.Text, overridesOf(x))
		}
		if x.Today && x.Base != "today" {
			term.Name += " (today)"
		}
		terms = append(terms, term)
	}
	return terms
}

func overridesOf(x *study.Variant) string {
	const longest = 160
	if x.Overrides == "" {
		return "The scenario with no overrides."
	}
	return "Sets " + runewidth.Truncate(x.Overrides, longest, "…") + "."
}

func sizeOf(x *study.Variant) string {
	b := x.Build
	text := phrase.Count(b.VMs, "VM")
	if b.Max > b.Min {
		text = fmt.Sprintf("%s to %s", phrase.Number(float64(b.Min)), phrase.Count(b.Max, "VM"))
	}
	if b.Pools > 0 {
		text += " in " + phrase.Count(b.Pools, "node pool")
	} else if b.Sets > 1 {
		text += " in " + phrase.Count(b.Sets, "scale set")
	}
	return text + "."
}

func placementOf(x *study.Variant) string {
	b, zones := x.Build, phrase.Count(x.Build.Zones, "zone")
	if b.Automatic {
		zones = "the zones that Azure picks"
	}
	switch {
	case x.Strict:
		return "Keeps " + zones + " even, and goes without VMs that would make them uneven."
	case x.Rebalance:
		return "Takes VMs in any of " + zones + "; Azure's automatic zone balance slowly evens them."
	case b.Pools > 0 && b.Balanced:
		return "A pool spans " + zones + ", and the cluster autoscaler is blind to them."
	case b.BalanceSimilar:
		return "Each pool stays in one of " + zones + ", and the cluster autoscaler grows them evenly."
	case b.Balanced:
		return "Takes VMs in any of " + zones + ", however uneven that makes them."
	case b.Regional:
		return "Asks for no zone, so all its VMs may stand in one."
	case b.Zones > 1:
		return "Each set stays in one of " + zones + "."
	}
	return "Stays in one zone."
}

func purchasesOf(x *study.Variant) string {
	var parts []string
	if n := x.Build.Reserved; n > 0 {
		parts = append(parts, "reserves "+phrase.Count(n, "VM"))
	}
	if n := x.Build.Sizes; n > 1 {
		parts = append(parts, "mixes "+phrase.Count(n, "size"))
	}
	if x.Build.Spot {
		parts = append(parts, "starts with "+phrase.Count(x.Build.SpotVMs, "Spot VM"))
	}
	if parts == nil {
		return ""
	}
	return phrase.Capital(phrase.List(parts)) + "."
}

// keysOf explains those that the answer names.
func keysOf(v *view) (terms []Term) {
	var keys []string
	if v.Search != nil {
		keys = slices.Clone(v.Search.Keys)
	}
	for _, axis := range v.Sweep {
		keys = append(keys, axis.Key)
	}
	for i, key := range keys {
		if meaning := phrase.KeyMeaning(key); meaning != "" && slices.Index(keys, key) == i {
			terms = append(terms, Term{key, meaning})
		}
	}
	return terms
}
