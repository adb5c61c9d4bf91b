package form

import (
	"errors"
	"fmt"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios/internal/tree"
	"github.com/zonesim/zonesim/scenarios/internal/units"
)

// TimeSchema is the JSON Schema of a time.
var TimeSchema = Object{"anyOf": []Object{{"type": "string", "pattern": `^\s*([0-9.]|[Pp])`}, {"const": 0}}}

// TimeSpan reads a time, which may be 0.
var TimeSpan = Leaf("time", TimeSchema, func(r *Reader, n *tree.Node) engine.Seconds {
	t, err := units.ParseTime(n.Label())
	switch {
	case errors.Is(err, units.ErrNoUnit):
		r.Fail(n, fmt.Sprintf(`write "%[1]ss", "%[1]sm", "%[1]sh" or "%[1]sd"`, n.Label()), "the time %s %v", n.Label(), err)
	case err != nil:
		r.Fail(n, `write a time since the start or a length of time, such as "90s", "10m", "1.5h" or "3d 9h"`, "%s %v", tree.Describe(n), err)
	}
	return t
})

// PositiveTime reads a time above 0.
var PositiveTime = Leaf("time", TimeSchema, func(r *Reader, n *tree.Node) engine.Seconds {
	before := r.BadValues
	t := TimeSpan.Read(r, n)
	if t == 0 && r.BadValues == before {
		r.Expected(n, "a time above 0", `"10m"`)
	}
	return max(t, 1)
})
