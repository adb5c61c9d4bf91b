package form

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/zonesim/zonesim/scenarios/internal/spelling"
	"github.com/zonesim/zonesim/scenarios/internal/tree"
	"github.com/zonesim/zonesim/scenarios/internal/units"
)

// Object is a piece of JSON Schema.
type Object = map[string]any

// Leaf returns the kind of a value that is neither a table nor a list.
func Leaf[V any](name string, schema Object, read func(*Reader, *tree.Node) V) Kind[V] {
	return Kind[V]{&Shape{Name: name, Schema: schema}, read}
}

// Text reads a string, or a whole number as its digits.
var Text = Leaf("text", Object{"type": []string{"string", "integer"}}, func(r *Reader, n *tree.Node) string {
	switch n.Value.(type) {
	case string, int64:
		return n.Label()
	}
	r.Expected(n, "text", `"web"`)
	return ""
})

// Boolean reads true or false, in quotes too.
var Boolean = Leaf("true or false", Object{"type": "boolean"}, func(r *Reader, n *tree.Node) bool {
	if n.Value == true || n.Is("true") {
		return true
	}
	if n.Value != false && !n.Is("false") {
		r.Expected(n, "true or false", "true")
	}
	return false
})

// Whole reads a whole number within bounds.
func Whole(least, most int) Kind[int] {
	return Leaf("whole number", Object{"type": "integer", "minimum": least, "maximum": most}, func(r *Reader, n *tree.Node) int {
		v, ok := n.Number()
		switch {
		case ok && v > float64(most):
			r.Fail(n, fmt.Sprintf("write %d or less", most), "%s is more than the limit of %d", n.Label(), most)
		case !ok || v != math.Trunc(v) || v < float64(least):
			r.Expected(n, fmt.Sprintf("a whole number from %d up", least), strconv.Itoa(max(least, 3)))
		default:
			return int(v)
		}
		return least
	})
}

// Seed reads any whole number of 64 bits.
var Seed = Leaf("whole number", Object{"type": "integer"}, func(r *Reader, n *tree.Node) int64 {
	v, err := strconv.ParseInt(n.Label(), 10, 64)
	if err != nil {
		r.Expected(n, "a whole number", "42")
	}
	return v
})

// Quantities stay within these bounds, so that no sum or ratio of them overflows.
const leastQuantity, mostQuantity = 1e-9, 1e15

// Quantity reads a number that is not negative.
var Quantity = Leaf("number", Object{"type": "number", "minimum": 0}, func(r *Reader, n *tree.Node) float64 {
	v, ok := n.Number()
	if !ok || v > mostQuantity || v != 0 && v < leastQuantity {
		r.Expected(n, "a number from 0 to 1e15", "100 or 0.25")
		return 0
	}
	return v
})

// Share reads "40%" or 0.4, up to most.
func Share(most float64) Kind[float64] {
	schema := Object{"type": []string{"string", "number"}, "minimum": 0, "maximum": most, "pattern": `^\s*[0-9.]+\s*%?\s*$`}
	return Leaf("share", schema, func(r *Reader, n *tree.Node) float64 {
		v, ok := units.ParsePercent(n.Value)
		if !ok {
			v, ok = n.Number()
			if ok && v > most && v <= 100*most {
				r.Fail(n, fmt.Sprintf(`write "%s%%" or %.10g`, n.Label(), v/100), "a share of %s would be %.10g%%", n.Label(), v*100)
				return 0
			}
		}
		if !ok || v < 0 || v > most {
			r.Expected(n, fmt.Sprintf("a share from 0 to %g%%", most*100), `"40%" or 0.4`)
			return 0
		}
		return v
	})
}

// Percent reads 60 or "60%" as 60.
var Percent = Leaf("percent", Object{"type": []string{"number", "string"}, "minimum": 1, "maximum": 100}, func(r *Reader, n *tree.Node) float64 {
	v, ok := units.ParseNumber(strings.TrimSuffix(n.Label(), "%"))
	if !ok || v < 1 {
		r.Expected(n, "a percentage from 1 to 100", "60")
	}
	return v
})

// Word reads one of words, and gives its position.
func Word(words ...string) Kind[int] {
	schema := Object{"anyOf": []Object{{"enum": words}, {"type": "string", "pattern": anySpelling(words)}}}
	return Leaf(`"`+strings.Join(words, `", "`)+`"`, schema, func(r *Reader, n *tree.Node) int {
		i := slices.IndexFunc(words, n.Is)
		if i < 0 {
			r.Fail(n, spelling.OneOf(n.Label(), words), "%s is not one of %s", tree.Describe(n), strings.Join(words, ", "))
		}
		return max(i, 0)
	})
}

// anySpelling returns a pattern for words in any letter case and with any separator.
func anySpelling(words []string) string {
	var b strings.Builder
	for _, c := range strings.Join(words, "|") {
		switch c {
		case '|':
			b.WriteRune(c)
		case '-':
			b.WriteString("[-_ ]")
		default:
			fmt.Fprintf(&b, "[%c%s]", c, strings.ToUpper(string(c)))
		}
	}
	return "^(" + b.String() + ")$"
}
