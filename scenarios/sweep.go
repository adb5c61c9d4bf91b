package scenarios

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios/internal/tree"
	"github.com/zonesim/zonesim/scenarios/internal/units"
)

// An axis is one key of a sweep, with its values.
type axis struct {
	key    string
	values []*tree.Node
}

// readSweep flattens a [sweep] table into its axes.
func (r planner) readSweep(n *tree.Node, prefix string) (axes []axis) {
	for _, key := range n.Keys() {
		switch value := n.Get(key); {
		case value.Table() != nil:
			axes = append(axes, r.readSweep(value, prefix+key+".")...)
		case len(value.List()) == 0:
			r.Expected(value, "a list of values to sweep", prefix+key+" = [2, 3]")
		default:
			axes = append(axes, axis{prefix + key, value.List()})
		}
	}
	return axes
}

// splitFlag parses the KEY=VALUE of a flag into the key and the value's text.
func (r planner) splitFlag(flag, argument, example string) (key string, value *tree.Node) {
	key, written, found := strings.Cut(argument, "=")
	value = &tree.Node{Value: strings.TrimSpace(written), At: &tree.Origin{Flag: flag + " " + argument}}
	key = strings.ReplaceAll(strings.TrimSpace(key), `"`, "")
	if !found || key == "" || value.Value == "" {
		r.Fail(value, "for example, "+flag+" "+example, "%s needs a key, = and a value", flag)
		return "", nil
	}
	if metric, isBound := strings.CutSuffix(strings.ReplaceAll(key, "<", ">"), ">"); isBound {
		r.Fail(value, fmt.Sprintf("write %s '%s=%s= %s'", flag, strings.TrimSpace(metric), key[len(metric):], value.Label()), "an = must stand between the key and its bound")
		return "", nil
	}
	if _, _, isRange := cutRange(value); isRange && flag == "--sweep" {
		r.Fail(value, "list the values, as in "+example+"; or use zonesim search --vary", "a sweep takes no range")
		return "", nil
	}
	r.checkNotCompared(key, value)
	return key, value
}

// sweepValues splits A,B,C at the commas that stand outside brackets and quotes.
func sweepValues(n *tree.Node) (values []*tree.Node) {
	written := n.Label() + ","
	start, depth, quoted := 0, 0, false
	for i, c := range written {
		switch {
		case c == '"':
			quoted = !quoted
		case quoted && i < len(written)-1:
		case c == '[' || c == '{':
			depth++
		case c == ']' || c == '}':
			depth--
		case c == ',' && (depth == 0 || i == len(written)-1):
			values, start = append(values, tree.FlagValue(written[start:i], n.At)), i+1
		}
	}
	return values
}

// withoutAxis drops the axis of a key that a flag has taken over.
func withoutAxis(axes []axis, key string) []axis {
	return slices.DeleteFunc(axes, func(a axis) bool { return a.key == key })
}

// Coordinates returns the position on each axis of a sweep's combination. The
// last axis varies fastest.
func Coordinates(axes []Axis, combination int) []int {
	positions := make([]int, len(axes))
	for a, axis := range slices.Backward(axes) {
		positions[a], combination = combination%len(axis.Labels), combination/len(axis.Labels)
	}
	return positions
}

func (r planner) describeAxis(a axis) Axis {
	described := Axis{Key: a.key}
	seen := map[string]bool{}
	for _, value := range a.values {
		if seen[value.Label()] {
			r.Fail(value, "list each value once", "the sweep of %s has %s twice", a.key, tree.Describe(value))
		}
		seen[value.Label()] = true
		described.Labels = append(described.Labels, value.Label())
		if position, ok := magnitude(value); ok {
			described.Positions = append(described.Positions, position)
		}
	}
	if len(described.Positions) < len(a.values) {
		described.Positions = nil
	}
	return described
}

// magnitude returns the size of a number, a share or a time.
func magnitude(n *tree.Node) (float64, bool) {
	if v, ok := n.Number(); ok {
		return v, true
	}
	if v, ok := units.ParsePercent(n.Value); ok {
		return v, true
	}
	t, err := units.ParseTime(n.Label())
	return float64(t) / float64(engine.Hour), err == nil
}
