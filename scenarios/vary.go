package scenarios

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios/internal/tree"
	"github.com/zonesim/zonesim/scenarios/internal/units"
)

// A Range is the values that a search may give a key, from first to last.
type Range struct {
	Key string
	Len int
	// Label returns a value as an override writes it.
	Label func(i int) string
}

// Set returns the override that gives the key one of its values.
func (r *Range) Set(i int) string { return r.Key + "=" + r.Label(i) }

// Value returns one as JSON shows it.
func (r *Range) Value(i int) any { return tree.FlagValue(r.Label(i), &tree.Origin{}).Plain() }

// readVary returns the ranges of [vary] and of the flags, which replace those of the same key.
func (r planner) readVary(table *tree.Node) []Range {
	if table != nil && table.Table() == nil {
		r.Expected(table, "a table of keys to vary", "[vary] with autoscale.min = { from = 40, to = 160 }")
	}
	ranges := r.flattenVary(table, "")
	for _, argument := range r.options.Vary {
		key, value := r.splitFlag("--vary", argument, "autoscale.min=40..160")
		if value == nil {
			continue
		}
		ranges = slices.DeleteFunc(ranges, func(other Range) bool { return other.Key == key })
		if from, to, isRange := cutRange(value); isRange {
			ranges = append(ranges, r.between(key, tree.FlagValue(from, value.At), tree.FlagValue(to, value.At)))
		} else {
			ranges = append(ranges, r.listed(key, value, sweepValues(value)))
		}
	}
	return ranges
}

// cutRange returns the ends of a flag's A..B. The dots of a path make no range.
func cutRange(value *tree.Node) (from, to string, isRange bool) {
	from, to, isRange = strings.Cut(value.Label(), "..")
	return from, to, isRange && !strings.ContainsAny(value.Label(), `/\`)
}

func (r planner) flattenVary(n *tree.Node, prefix string) (ranges []Range) {
	for _, key := range n.Keys() {
		switch value := n.Get(key); {
		case len(value.Has("from", "to")) == 2 && len(value.Keys()) == 2:
			ranges = append(ranges, r.between(prefix+key, value.Get("from"), value.Get("to")))
		case len(value.Keys()) > 0 && len(value.Has("from", "to")) == 0:
			ranges = append(ranges, r.flattenVary(value, prefix+key+".")...)
		default:
			ranges = append(ranges, r.listed(prefix+key, value, value.List()))
		}
	}
	return ranges
}

func (r planner) listed(key string, at *tree.Node, values []*tree.Node) Range {
	// Quantities are put in order, so that neighbours in the range are neighbours in size.
	if !slices.ContainsFunc(values, func(n *tree.Node) bool { _, isQuantity := magnitude(n); return !isQuantity }) {
		values = slices.SortedStableFunc(slices.Values(values), func(a, b *tree.Node) int {
			first, _ := magnitude(a)
			second, _ := magnitude(b)
			return cmp.Compare(first, second)
		})
	}
	var labels []string
	for _, value := range values {
		labels = append(labels, value.AsFlag())
	}
	if labels == nil || slices.Contains(labels, "") {
		r.Fail(at, "give a range with both ends, as in 40..160 or { from = 40, to = 160 }, or list the values", "%s has an empty range, or an empty value", key)
	}
	return Range{key, len(labels), func(i int) string { return labels[i] }}
}

// rangeSteps is about how many a range has, unless its ends are whole.
const rangeSteps = 100

func (r planner) between(key string, from, to *tree.Node) Range {
	first, kind := endOf(from)
	last, otherKind := endOf(to)
	if kind != otherKind && kind+otherKind == wholeEnd+realEnd {
		kind, otherKind = realEnd, realEnd
	} else if first == 0 && kind == wholeEnd {
		kind = otherKind // 0 needs no unit
	}
	switch {
	case from.Label() == "" || to.Label() == "":
		r.Fail(from, "give both ends, as in 40..160", "the range of %s is empty", key)
	case kind != otherKind || kind == noEnd:
		r.Fail(from, "write two numbers, two times or two shares, as in 40..160, 5m..1h or 10%..90%; or list the values", "%s and %s make no range", tree.Describe(from), tree.Describe(to))
	case last < first:
		r.Fail(from, fmt.Sprintf("write %s..%s", to.Label(), from.Label()), "the range of %s is reversed", key)
	case last-first > 1e12:
		r.Fail(from, "narrow it", "the range of %s spans more than the limit of 1e12", key)
	default:
		step := kind.step(last - first)
		return Range{key, engine.Ceil((last-first)/step) + 1, func(i int) string { return kind.write(min(last, first+float64(i)*step)) }}
	}
	return Range{Key: key}
}

// An endKind is what the end of a range is written as.
type endKind int

const (
	noEnd    endKind = 0
	wholeEnd endKind = 1 << iota
	realEnd
	shareEnd
	timeEnd
)

// endOf returns an end in percent, in seconds, or as it is.
func endOf(n *tree.Node) (float64, endKind) {
	if whole, ok := n.Value.(int64); ok {
		return float64(whole), wholeEnd
	} else if v, ok := n.Number(); ok {
		return v, realEnd
	}
	if v, ok := units.ParsePercent(n.Value); ok {
		return 100 * v, shareEnd
	}
	if t, err := units.ParseTime(n.Label()); err == nil {
		return float64(t), timeEnd
	}
	return 0, noEnd
}

// step returns a round one for a range that spans so much.
func (k endKind) step(span float64) float64 {
	if k == wholeEnd || span == 0 {
		return 1
	} else if k != timeEnd {
		return math.Pow10(int(math.Floor(math.Log10(span / rangeSteps * 5))))
	}
	steps := []float64{1, 15, 60, 300, 900, 3600, 6 * 3600, 86400}
	return steps[max(0, sort.SearchFloat64s(steps, span/rangeSteps*5+1)-1)]
}

func (k endKind) write(v float64) string {
	if k == timeEnd {
		return units.FormatTime(engine.Seconds(v))
	}
	v, _ = strconv.ParseFloat(fmt.Sprintf("%.13g", v), 64) // steps add up to a hair beside round
	return strconv.FormatFloat(v, 'f', -1, 64) + map[endKind]string{shareEnd: "%"}[k]
}
