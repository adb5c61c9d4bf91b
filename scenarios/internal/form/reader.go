package form

import (
	"fmt"

	"github.com/zonesim/zonesim/scenarios/internal/tree"
)

// A Reader walks the tree of one variant and collects what is wrong with it.
type Reader struct {
	// Context is whatever the kinds need to know besides their own value.
	Context any
	// Suggest returns help for a key that a shape lacks, and the key probably meant.
	Suggest  func(name string, value *tree.Node, s *Shape) (help, meant string)
	Findings []Finding
	// BadValues counts the findings that left a value unread.
	BadValues int
	// removed remembers what overrides have unset, so that it may be unset twice.
	removed map[string]bool
	holes   bool // some list has had an entry unset
}

// A Finding is a Problem before its position has been looked up.
type Finding struct {
	At            *tree.Origin
	Message, Help string
	Warning       bool
}

// Fail reports a mistake at n.
func (r *Reader) Fail(n *tree.Node, help, format string, args ...any) {
	r.Findings = append(r.Findings, Finding{n.At, fmt.Sprintf(format, args...), help, false})
	r.BadValues++
}

// Warn reports what is legal at n, but surely unmeant.
func (r *Reader) Warn(n *tree.Node, help, format string, args ...any) {
	r.Findings = append(r.Findings, Finding{n.At, fmt.Sprintf(format, args...), help, true})
}

// Expected reports a value of the wrong type or range.
func (r *Reader) Expected(n *tree.Node, what, example string) {
	r.Fail(n, "for example, "+example, "expected %s, found %s", what, tree.Describe(n))
}
