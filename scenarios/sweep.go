package scenarios

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zonesim/zonesim/engine"
)

// An axis is one key of a sweep, with its values.
type axis struct {
	key    string
	values []*node
}

// readSweep flattens a [sweep] table into its axes.
func (r *reader) readSweep(n *node, prefix string) (axes []axis) {
	for _, key := range n.keys() {
		switch value := n.get(key); {
		case value.table() != nil:
			axes = append(axes, r.readSweep(value, prefix+key+".")...)
		case len(value.list()) == 0:
			r.expected(value, "a list of values to sweep", prefix+key+" = [2, 3]")
		default:
			axes = append(axes, axis{prefix + key, value.list()})
		}
	}
	return axes
}

// splitFlag parses the KEY=VALUE of a flag into the key and the value's text.
func (r *reader) splitFlag(flag, argument, example string) (key string, value *node) {
	key, written, found := strings.Cut(argument, "=")
	value = &node{strings.TrimSpace(written), &origin{flag: flag + " " + argument}}
	if key = strings.ReplaceAll(strings.TrimSpace(key), `"`, ""); !found || key == "" || value.value == "" {
		r.fail(value, "for example, "+flag+" "+example, "%s needs a key, = and a value", flag)
		return "", nil
	}
	if metric, isBound := strings.CutSuffix(strings.ReplaceAll(key, "<", ">"), ">"); isBound {
		r.fail(value, fmt.Sprintf("write %s '%s=%s= %s'", flag, strings.TrimSpace(metric), key[len(metric):], value.label()), "an = must stand between the key and its bound")
		return "", nil
	}
	if flag == "--sweep" && strings.Contains(value.label(), "..") && !strings.ContainsAny(value.label(), `/\`) {
		r.fail(value, "list the values, as in "+example, "a sweep takes no range")
		return "", nil
	}
	r.checkNotCompared(key, value)
	return key, value
}

// flagValue reads text as TOML, or else as a string, so that 7d needs no quotes.
func flagValue(text string, at *origin) *node {
	if tooDeep(text) {
		return &node{text, at}
	}
	if parsed, err := decode("value = "+text, at); err == nil && len(parsed.keys()) == 1 {
		return parsed.get("value")
	}
	return &node{strings.TrimSpace(text), at}
}

// sweepValues splits A,B,C at the commas that stand outside brackets and quotes.
func sweepValues(n *node) (values []*node) {
	written := n.label() + ","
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
			values, start = append(values, flagValue(written[start:i], n.at)), i+1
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

func (r *reader) describeAxis(a axis) Axis {
	described := Axis{Key: a.key}
	seen := map[string]bool{}
	for _, value := range a.values {
		if seen[value.label()] {
			r.fail(value, "list each value once", "the sweep of %s has %s twice", a.key, describe(value))
		}
		seen[value.label()] = true
		described.Labels = append(described.Labels, value.label())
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
func magnitude(n *node) (float64, bool) {
	if v, ok := n.number(); ok {
		return v, true
	}
	if v, ok := parsePercent(n.value); ok {
		return v, true
	}
	t, err := ParseTime(n.label())
	return float64(t) / float64(engine.Hour), err == nil
}
