// Package vet looks over a variant that has been read without a mistake. It
// refuses what is too large, and warns of what is legal but surely unmeant.
package vet

import (
	"github.com/zonesim/zonesim/scenarios/internal/form"
	"github.com/zonesim/zonesim/scenarios/internal/model"
	"github.com/zonesim/zonesim/scenarios/internal/tree"
)

// A subject is a variant, the tree that it was read from, and the reader to tell.
type subject struct {
	*model.Variant
	*form.Reader
	root *tree.Node
}

// Variant vets v, and gives its expectations their doubts.
func Variant(r *form.Reader, root *tree.Node, v *model.Variant) {
	if d := (&subject{v, r, root}); withinLimits(d) {
		warnOfTheUnmeant(d)
	}
}

// DemandOf returns where the demand of a service is written.
func DemandOf(root *tree.Node, service string) *tree.Node {
	if named := root.Get("service").Get(service); named != nil {
		return named.Near("demand")
	}
	return root.Near("demand")
}
