package engine

import "testing"

func keysOf(refusals []Refusal) (keys string) {
	for _, r := range refusals {
		keys += r.Key
	}
	return keys
}

func TestAzureRefuses(t *testing.T) {
	for name, c := range map[string]struct {
		policy Policy
		key    string
	}{
		"include with exclude":            {Policy{Mode: Automatic, Include: zones(1, 2), Exclude: zones(3)}, "exclude_zones"},
		"zone count on fixed zones":       {Policy{Mode: Fixed, Zones: zones(1, 2), MaxZoneCount: 2}, "max_zone_count"},
		"no eligible zone":                {Policy{Mode: Automatic, Exclude: zones(1, 2, 3, 4)}, "zones"},
		"automatic strict without count":  {Policy{Mode: Automatic, Strict: true}, "balance"},
		"percent with strict":             {Policy{Mode: Automatic, Strict: true, MaxZoneCount: 3, MaxPercent: 50}, "max_instance_percent"},
		"percent below an even share":     {Policy{Mode: Automatic, Include: zones(1, 2, 4), MaxZoneCount: 2, MaxPercent: 49}, "max_instance_percent"},
		"nothing at an even share":        {Policy{Mode: Automatic, Include: zones(1, 2, 4), MaxZoneCount: 2, MaxPercent: 50}, ""},
		"strict on a regional set":        {Policy{Mode: Regional, Strict: true}, "balance"},
		"the balancer in a single zone":   {Policy{Mode: Fixed, Zones: zones(1), Rebalance: true}, "rebalance"},
		"a zone that does not offer size": {Policy{Mode: Fixed, Zones: zones(1, 5)}, "zones"},
	} {
		c.policy.Offered = zones(1, 2, 3, 4)
		same(t, name, c.key, keysOf(c.policy.Refusals()))
	}
}

func TestUpdatesMayAddZonesButNotDropThem(t *testing.T) {
	regional, two := Policy{Mode: Regional}, Policy{Mode: Fixed, Zones: zones(1, 2)}
	for _, allowed := range [][2]Policy{{regional, auto}, {regional, two}, {two, threeZones}, {threeZones, auto}, {auto, two}} {
		same(t, "allowed", "", keysOf(allowed[0].UpdateRefusals(&allowed[1])))
	}
	for _, refused := range [][2]Policy{{auto, regional}, {two, regional}, {threeZones, two}} {
		same(t, "refused", "zones", keysOf(refused[0].UpdateRefusals(&refused[1])))
	}
}

func TestGraceIsTenToNinetyMinutes(t *testing.T) {
	for grace, key := range map[Seconds]string{9: "repair_grace", 10: "", 90: "", 91: "repair_grace"} {
		same(t, "refused", key, keysOf((&Repairs{Grace: grace * Minute}).Refusals()))
	}
}

func TestDefaultLiesBetweenMinAndMax(t *testing.T) {
	same(t, "min above max", "min", keysOf((&Profile{Min: 3, Max: 2}).Refusals()))
	same(t, "default above max", "default", keysOf((&Profile{Min: 1, Max: 2, Default: 3}).Refusals()))
}
