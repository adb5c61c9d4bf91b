package script

import (
	"testing"

	"github.com/zonesim/zonesim/scenarios"
)

func TestEveryKindOfFailureHasItsEffect(t *testing.T) {
	for _, traits := range scenarios.FailureKinds {
		e := effects[traits.Kind]
		if e == nil || traits.PerVM != (e.strike != nil) || traits.PerVM == (e.start != nil && e.end != nil) {
			t.Errorf("%s has the effect %+v", traits.Kind, e)
		}
	}
}
