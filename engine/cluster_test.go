package engine

import (
	"fmt"
	"slices"
	"testing"
)

// pools returns similar ones from pairs of a count and a max.
func pools(sizes ...int) (all []Pool) {
	for pair := range slices.Chunk(sizes, 2) {
		all = append(all, Pool{Nodes: Nodes{Enabled: true, Max: pair[1]}, Node: NodeType{Serves: 1}, Count: pair[0]})
	}
	return all
}

// balanced returns the counts after n nodes were shared out.
func balanced(all []Pool, n float64) []int {
	counts := make([]int, len(all))
	(&Cluster{BalanceSimilar: true}).Share(all, 0, n, counts)
	for i := range all {
		counts[i] += all[i].Count
	}
	return counts
}

func TestAutoscalerExampleEachNodeGoesToTheSmallestPool(t *testing.T) {
	for n, want := range map[float64][]int{1: {2, 3, 5, 5}, 2: {3, 3, 5, 5}, 4: {4, 4, 5, 5}, 5: {5, 4, 5, 5}, 10: {6, 6, 6, 6}} {
		same(t, fmt.Sprint("adding ", n), want, balanced(pools(1, 10, 3, 10, 5, 10, 5, 10), n))
	}
	same(t, "one pool", []int{2}, balanced(pools(1, 10), 1))
	same(t, "one pool", []int{5}, balanced(pools(1, 10), 4))
}

func TestAutoscalerExampleBalancingStopsAtEachPoolsMax(t *testing.T) {
	same(t, "A", []int{1}, balanced(pools(1, 1), 1))
	same(t, "A and B", []int{1, 2}, balanced(pools(1, 1, 1, 3), 1))
	same(t, "A and B", []int{1, 3}, balanced(pools(1, 1, 1, 3), 5))
	same(t, "B and C", []int{3, 5}, balanced(pools(1, 3, 3, 10), 4))
	same(t, "B, C and D", []int{3, 8, 7}, balanced(pools(1, 3, 3, 10, 5, 7), 9))
	same(t, "B, C and D", []int{3, 10, 7}, balanced(pools(1, 3, 3, 10, 5, 7), 900))
	same(t, "B and E", []int{2, 6}, balanced(pools(1, 3, 6, 3), 1))
}

func TestOnlySimilarPoolsThatMayGrowShare(t *testing.T) {
	all := pools(5, 99, 0, 99, 0, 99, 0, 99, 0, 99, 4, 99, 4, 99)
	all[1].Node.Size, all[2].Node.Kind, all[3].Node.Serves, all[4].BackedOff, all[5].Unready = "other", Spot, 2, true, 4
	same(t, "counts", []int{6, 0, 0, 0, 0, 4, 6}, balanced(all, 3))
}

func TestAutoscalerExampleLeastWastePicksTheNodeThatFitsBest(t *testing.T) {
	c, all := &Cluster{Expander: LeastWaste}, pools(0, 9, 0, 9, 0, 9)
	all[0].Node.Serves, all[1].Node.Serves, all[2].Node.Serves = 16, 24, 12
	same(t, "of two", []int{0}, c.Favourites(all[:2], 1, nil))
	same(t, "of three", []int{2}, c.Favourites(all, 1, nil))
	same(t, "without waste", []int{0, 1, 2}, c.Favourites(all, 48, nil))
}

func TestThePriorityExpanderFallsBackOnLowerNumbers(t *testing.T) {
	c, all := &Cluster{Expander: HighestPriority}, pools(0, 9, 0, 9, 0, 9)
	all[1].Priority = 50
	same(t, "at first", []int{1}, c.Favourites(all, 1, nil))
	all[1].BackedOff = true
	same(t, "after a failure", []int{0, 2}, c.Favourites(all, 1, nil))
}

func TestAutoscalerExampleBackoffDoublesUpToHalfAnHour(t *testing.T) {
	var b Backoff
	for _, minutes := range []Seconds{5, 10, 20, 30, 30} {
		same(t, "backoff", minutes*Minute, b.Fail(b.End()))
	}
}

func TestAutoscalerExampleABackoffIsForgottenAfterThreeHours(t *testing.T) {
	for since, want := range map[Seconds]Seconds{3*Hour - 1: 10 * Minute, 3 * Hour: 5 * Minute} {
		var b Backoff
		b.Fail(Hour)
		same(t, "backoff", want, b.Fail(Hour+since))
	}
}

func TestLosingOneZoneOfTwoBreaksAClusterAndOneOfThreeDoesNot(t *testing.T) {
	same(t, "broken", []bool{true, false, false, false}, []bool{Broken(5, 10), Broken(5, 15), Broken(3, 3), Broken(9, 20)})
}
