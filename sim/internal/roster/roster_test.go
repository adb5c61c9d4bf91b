package roster

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/zonesim/zonesim/scenarios"
)

func TestARankingKnowsTheFirstSetWithTheLowestNumber(t *testing.T) {
	dice := rand.New(rand.NewPCG(5, 6))
	for _, sets := range []int{1, 2, 3, 7, 100, scenarios.MaxSets} {
		var r Ranking
		r.Reset(sets)
		numbers := make([]int, sets)
		for set := range sets {
			r.Put(set, 0)
		}
		for range 2000 {
			set := dice.IntN(sets)
			numbers[set] = dice.IntN(2*sets) - sets
			r.Put(set, numbers[set])
			if n, first := r.First(); n != slices.Min(numbers) || first != slices.Index(numbers, n) || r.Of(set) != numbers[set] {
				t.Fatalf("set %d comes first with %d, of %v", first, n, numbers)
			}
		}
	}
}

func TestARosterYieldsEachSetOnce(t *testing.T) {
	var r Roster
	for _, set := range []int{scenarios.MaxSets - 1, 64, 0, 63, 64} {
		r.Add(set)
	}
	var got []int
	for !r.IsEmpty() {
		got = append(got, r.Take())
	}
	if want := []int{0, 63, 64, scenarios.MaxSets - 1}; !slices.Equal(got, want) || r != (Roster{}) {
		t.Errorf("drained %v and left %v, want %v and nothing", got, r, want)
	}
}
