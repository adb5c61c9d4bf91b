package changes

import (
	"maps"
	"testing"

	"github.com/zonesim/zonesim/scenarios"
)

func TestEachReaderHearsOnceOfEverySetThatChanged(t *testing.T) {
	var b Board
	b.Reset(scenarios.MaxSets, nil)
	for _, r := range []Reader{Meter, Windows} {
		if heard := maps.Collect(b.BySet(r)); len(heard) != scenarios.MaxSets {
			t.Errorf("reader %d hears of %d sets at the start", r, len(heard))
		}
	}
	want := map[int]Kind{3: Serving, 19: Serving, 40: Serving, scenarios.MaxSets - 1: Serving}
	for set := range want {
		b.Announce(set, Serving|Health)
	}
	for _, r := range []Reader{Meter, Windows} {
		if heard := maps.Collect(b.BySet(r)); !maps.Equal(heard, want) {
			t.Errorf("reader %d hears %v, want %v", r, heard, want)
		}
		if again := maps.Collect(b.BySet(r)); len(again) > 0 {
			t.Errorf("reader %d hears %v again", r, again)
		}
	}
}
