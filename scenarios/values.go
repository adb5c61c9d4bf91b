package scenarios

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/zonesim/zonesim/engine"
)

// object is a piece of JSON Schema.
type object = map[string]any

func leaf[V any](name string, schema object, read func(*reader, *node) V) kind[V] {
	return kind[V]{&shape{name: name, schema: schema}, read}
}

// number returns n as a finite number. Digits in quotes count.
func (n *node) number() (float64, bool) {
	switch v := n.value.(type) {
	case int64:
		return float64(v), true
	case int:
		return float64(v), true
	case float64:
		return v, !math.IsNaN(v) && !math.IsInf(v, 0)
	case string:
		return parseNumber(v)
	}
	return 0, false
}

func parseNumber(text string) (float64, bool) {
	v, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	return v, err == nil && !math.IsNaN(v) && !math.IsInf(v, 0)
}

// parsePercent reads "40%" as 0.4. Shifting the exponent gives the very number
// that 0.4 does, where dividing by 100 might not.
func parsePercent(value any) (float64, bool) {
	text, _ := value.(string)
	digits, ok := strings.CutSuffix(strings.TrimSpace(text), "%")
	if !ok {
		return 0, false
	}
	return parseNumber(strings.TrimSpace(digits) + "e-2")
}

var text = leaf("text", object{"type": []string{"string", "integer"}}, func(r *reader, n *node) string {
	switch n.value.(type) {
	case string, int64:
		return n.label()
	}
	r.expected(n, "text", `"web"`)
	return ""
})

var boolean = leaf("true or false", object{"type": "boolean"}, func(r *reader, n *node) bool {
	if n.value == true || n.is("true") {
		return true
	}
	if n.value != false && !n.is("false") {
		r.expected(n, "true or false", "true")
	}
	return false
})

func whole(least, most int) kind[int] {
	return leaf("whole number", object{"type": "integer", "minimum": least, "maximum": most}, func(r *reader, n *node) int {
		v, ok := n.number()
		switch {
		case ok && v > float64(most):
			r.fail(n, fmt.Sprintf("write %d or less", most), "%s is more than the limit of %d", n.label(), most)
		case !ok || v != math.Trunc(v) || v < float64(least):
			r.expected(n, fmt.Sprintf("a whole number from %d up", least), strconv.Itoa(max(least, 3)))
		default:
			return int(v)
		}
		return least
	})
}

var instanceCount = whole(0, MaxInstances)

var seed = leaf("whole number", object{"type": "integer"}, func(r *reader, n *node) int64 {
	v, err := strconv.ParseInt(n.label(), 10, 64)
	if err != nil {
		r.expected(n, "a whole number", "42")
	}
	return v
})

// Quantities stay within these bounds, so that no sum or ratio of them overflows.
const leastQuantity, mostQuantity = 1e-9, 1e15

var quantity = leaf("number", object{"type": "number", "minimum": 0}, func(r *reader, n *node) float64 {
	v, ok := n.number()
	if !ok || v > mostQuantity || v != 0 && v < leastQuantity {
		r.expected(n, "a number from 0 to 1e15", "100 or 0.25")
		return 0
	}
	return v
})

// share reads "40%" or 0.4, up to most.
func share(most float64) kind[float64] {
	schema := object{"type": []string{"string", "number"}, "minimum": 0, "maximum": most, "pattern": `^\s*[0-9.]+\s*%?\s*$`}
	return leaf("share", schema, func(r *reader, n *node) float64 {
		v, ok := parsePercent(n.value)
		if !ok {
			if v, ok = n.number(); ok && v > most && v <= 100*most {
				r.fail(n, fmt.Sprintf(`write "%s%%" or %.10g`, n.label(), v/100), "a share of %s would be %.10g%%", n.label(), v*100)
				return 0
			}
		}
		if !ok || v < 0 || v > most {
			r.expected(n, fmt.Sprintf("a share from 0 to %g%%", most*100), `"40%" or 0.4`)
			return 0
		}
		return v
	})
}

var percent = leaf("percent", object{"type": []string{"number", "string"}, "minimum": 1, "maximum": 100}, func(r *reader, n *node) float64 {
	v, ok := parseNumber(strings.TrimSuffix(n.label(), "%"))
	if !ok || v < 1 {
		r.expected(n, "a percentage from 1 to 100", "60")
	}
	return v
})

// word reads one of words, and gives its position.
func word(words ...string) kind[int] {
	schema := object{"anyOf": []object{{"enum": words}, {"type": "string", "pattern": anySpelling(words)}}}
	return leaf(`"`+strings.Join(words, `", "`)+`"`, schema, func(r *reader, n *node) int {
		i := slices.IndexFunc(words, n.is)
		if i < 0 {
			r.fail(n, oneOf(n.label(), words), "%s is not one of %s", describe(n), strings.Join(words, ", "))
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

var zoneName = leaf("zone", text.schema, func(r *reader, n *node) int {
	return r.zoneNamed(n.label(), n)
})

func (r *reader) zoneNamed(name string, n *node) int {
	z := slices.IndexFunc(r.doc.Zones, func(z Zone) bool { return z.Name == name })
	switch {
	case len(r.doc.Zones) == 0:
		r.badValues++ // the lack of zones has been reported
	case z < 0:
		r.fail(n, fmt.Sprintf("declare it with [zone.%.40s], or use one of: %s", name,
			strings.Join(r.doc.ZoneNames(r.doc.AllZones()), ", ")), "there is no zone %.40q", name)
	}
	return max(z, 0)
}

var zoneNames = listOf(zoneName, "list of zones", `["1", "2", "3"]`)

var zoneList = kind[engine.ZoneSet]{zoneNames.shape, func(r *reader, n *node) (zones engine.ZoneSet) {
	before := r.badValues
	for i, z := range zoneNames.read(r, n) {
		if zones.Has(z) && r.badValues == before {
			r.fail(n.list()[i], "list each zone once", "zone %s is listed twice", describe(n.list()[i]))
		}
		zones |= engine.Only(z)
	}
	if zones == 0 && r.badValues == before {
		r.fail(n, `name at least one zone, as in ["1"], or remove the key`, "the list of zones is empty")
	}
	return zones
}}
