package scaleset

import (
	"testing"

	"github.com/zonesim/zonesim/sim/internal/fleet"
)

func TestAClassIsRenewableOnlyAsItWasFoundSo(t *testing.T) {
	var r renewable
	zonal, regional := fleet.NewClass(0, 1, 1, fleet.Member), fleet.NewClass(0, 1, 3, fleet.Member)
	r.add(zonal, 7, 20)
	if !r.has(zonal, 7, 20) {
		t.Error("it is forgotten")
	}
	for what, has := range map[string]bool{
		"another survey": r.has(zonal, 8, 20), "another target": r.has(zonal, 7, 21), "another class in its slot": r.has(regional, 7, 20),
	} {
		if has {
			t.Errorf("it holds for %s", what)
		}
	}
	if r.add(fleet.NewClass(0, 2, 2, fleet.Member), 8, 20); r.has(zonal, 8, 20) {
		t.Error("it outlives its survey")
	}
}
