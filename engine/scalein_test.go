package engine

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// scaleIn removes up to n VMs from pools of ids, oldest first, of which the last pool is regional.
func scaleIn(p Policy, pools [][]int, protected []int, n int) (removed []int) {
	for range n {
		ranks, first := make([]RemovalRank, len(pools)), make([]int, len(pools))
		for i, ids := range pools {
			for _, id := range ids {
				if !slices.Contains(protected, id) && (first[i] == NoVM || !p.OldestFirst) {
					first[i] = id
				}
			}
			if ranks[i] = p.ZoneRank(i, len(ids), first[i]); i == len(pools)-1 {
				ranks[i] = RegionalRank(i, first[i])
			}
		}
		pool := NextToRemove(ranks)
		if pool == NoZone {
			break
		}
		removed = append(removed, first[pool])
		pools[pool] = slices.DeleteFunc(pools[pool], func(id int) bool { return id == first[pool] })
	}
	return removed
}

func azuresExample() [][]int { return [][]int{{3, 4, 5, 10}, {2, 6, 9, 11}, {1, 7, 8}, nil} }

func TestOldestVMPolicyBalancesThenTakesTheOldest(t *testing.T) {
	same(t, "order", []int{2, 3, 1, 4, 6, 5}, scaleIn(Policy{OldestFirst: true}, azuresExample(), nil, 6))
}

func TestNewestVMPolicyBalancesThenTakesTheNewest(t *testing.T) {
	same(t, "order", []int{11, 10, 9, 8, 5, 7}, scaleIn(Policy{}, azuresExample(), nil, 6))
}

func TestScaleInTakesRegionalVMsFirst(t *testing.T) {
	same(t, "order", []int{2, 1, 5}, scaleIn(Policy{}, [][]int{{3, 5}, {4}, {1, 2}}, nil, 3))
}

func TestScaleInNeverTakesProtectedVMs(t *testing.T) {
	pools := func() [][]int { return [][]int{{1, 2, 3}, {4}, nil} }
	same(t, "best-effort", []int{1, 4}, scaleIn(Policy{}, pools(), []int{2, 3}, 4))
	same(t, "strict", []int{1}, scaleIn(Policy{Strict: true}, pools(), []int{2, 3}, 4))
}

func TestAScaleInTakesEveryFullerZoneDownToItsLevel(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		pools, counts, id := make([][]int, 2+dice.IntN(5)), []int{}, 0
		for zone := range len(pools) - 1 {
			for range dice.IntN(12) {
				id++
				pools[zone] = append(pools[zone], id)
			}
			counts = append(counts, len(pools[zone]))
		}
		n := dice.IntN(id + 3)
		level, fullest := ScaleInLevel(counts, n), 0
		scaleIn(Policy{Strict: dice.IntN(2) == 0}, pools, nil, n)
		for zone, count := range counts {
			left := len(pools[zone])
			if left != min(count, level) && (count < level || left != level-1) {
				t.Fatalf("%d from %v leaves %d in zone %d, but the level is %d", n, counts, left, zone, level)
			}
			fullest = max(fullest, left)
		}
		same(t, "the fullest zone afterwards", level, fullest)
	}
}
