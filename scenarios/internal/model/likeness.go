package model

import (
	"crypto/sha256"
	"fmt"
	"reflect"

	"github.com/zonesim/zonesim/engine"
)

// SameWorld reports whether two variants meet the same zones, demand, failures and Azure.
func (v *Variant) SameWorld(other *Variant) bool {
	world := func(v *Variant) []any { return []any{v.Start, v.Zones, v.Services, v.Failures, v.Assume} }
	return reflect.DeepEqual(world(v), world(other))
}

// SameRuns reports whether two variants differ at most in name and expectations.
func (v *Variant) SameRuns(other *Variant) bool {
	return v.SameWorld(other) && v.Quota == other.Quota && v.Cluster == other.Cluster && reflect.DeepEqual([]any{v.Sets, v.Events}, []any{other.Sets, other.Events})
}

// Asks returns a digest of what v asks for. It is the same for variants that
// differ only in how their VMs are placed, or in the room and quota that they find.
func (v *Variant) Asks() string {
	asks := []any{v.Services, v.Events, v.Cluster}
	for _, set := range v.Sets {
		asks = append(asks, set.FirstFleet(), set.Service)
		for _, c := range set.Configs {
			rest := *c
			rest.Policy, rest.Repairs, rest.Retry = engine.Policy{}, engine.Repairs{}, 0
			asks = append(asks, rest)
		}
	}
	digest := sha256.Sum256(fmt.Append(nil, asks...))
	return string(digest[:])
}
