package azure

import (
	"fmt"
	"iter"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/zonesim/zonesim/scenarios/internal/arm"
	"github.com/zonesim/zonesim/scenarios/internal/problem"
)

// A value is a piece of JSON. Looking into it smooths over how the tools
// differ: in letter case, underscores and hyphens, in whether settings stand under
// "properties", in wrapping a block in a list, and in quoting numbers.
type value struct {
	raw  any
	path string
	*source
}

// A source is where values come from.
type source struct {
	im   *importer
	file string
	// group is the resource group that a template's module deploys to, if it names one.
	group string
	// planned is set for a template or a plan, whose VMs are still to be made.
	planned, inTerraform bool
}

func (v value) fail(help, format string, args ...any) {
	const most = 100
	p := problem.Problem{File: v.file, Message: scrub(fmt.Sprintf(format, args...)), Help: help}
	if len(v.im.problems) < most && !slices.Contains(v.im.problems, p) {
		v.im.problems = append(v.im.problems, p)
	}
}

func (v value) child(step string, raw any) value {
	return value{arm.Force(raw), strings.TrimPrefix(v.path+"."+step, "."), v.source}
}

// get returns the first of some dotted paths that is there. If an unknown
// stands in the way, it returns that, so that using the result reports it.
func (v value) get(paths ...string) value {
	for _, path := range paths {
		found := v
		for key := range strings.SplitSeq(path, ".") {
			found = found.member(key)
		}
		if found.raw != nil {
			return found
		}
	}
	return v.child(paths[0], nil)
}

func (v value) member(key string) value {
	own := v.own(key)
	if own.raw == nil {
		own = value{v.own("properties").raw, v.path, v.source}.own(key)
	}
	return own
}

func (v value) own(key string) value {
	if block, ok := v.raw.([]any); ok && len(block) == 1 {
		v.raw = arm.Force(block[0])
	}
	if v.unknown() != nil {
		return v
	}
	object, _ := v.raw.(map[string]any)
	return v.child(key, lookUp(object, key))
}

// unknown returns why v cannot be known before deployment, or nil if it can.
func (v value) unknown() *arm.Unknown {
	u, _ := v.raw.(*arm.Unknown)
	return u
}

// mustBeKnown reports an unknown that stands where a value is needed.
func (v value) mustBeKnown() bool {
	if u := v.unknown(); u != nil {
		v.fail(u.Help, "%s %s", v.path, u.Why)
	}
	return v.unknown() == nil
}

// sketch returns text that identifies v, even if only Azure can work it out.
func (v value) sketch() string {
	if u := v.unknown(); u != nil {
		return u.Sketch
	}
	return v.literal()
}

func lookUp(object map[string]any, key string) any {
	if raw, ok := object[key]; ok {
		return raw
	}
	found, name := any(nil), ""
	for other, raw := range object {
		if sameKey(other, key) && (found == nil || other < name) {
			found, name = raw, other
		}
	}
	return found
}

// sameKey reports whether two keys differ only in letter case, underscores and hyphens.
func sameKey(a, b string) bool {
	for {
		a, b = strings.TrimLeft(a, "_-"), strings.TrimLeft(b, "_-")
		if a == "" || b == "" {
			return a == b
		} else if !strings.EqualFold(a[:1], b[:1]) {
			return false
		}
		a, b = a[1:], b[1:]
	}
}

// has reports whether any of paths leads to something.
func (v value) has(paths ...string) bool {
	return slices.ContainsFunc(paths, func(path string) bool { return v.get(path).isSet() })
}

func (v value) isSet() bool {
	list, isList := v.raw.([]any)
	return v.raw != nil && v.raw != "" && (!isList || len(list) > 0)
}

func (v value) isCompound() bool {
	_, isObject := v.raw.(map[string]any)
	list, _ := v.raw.([]any)
	return isObject || len(list) > 0
}

// literal returns v as text, or "" if it is not known. It is for what can be done without.
func (v value) literal() string {
	switch raw := v.raw.(type) {
	case string:
		return raw
	case float64:
		return strconv.FormatFloat(raw, 'f', -1, 64)
	case bool:
		return strconv.FormatBool(raw)
	}
	return ""
}

// text returns v as text, and reports it if it cannot be known.
func (v value) text() string {
	v.mustBeKnown()
	return v.literal()
}

// word returns v as text in lower case, with single spaces within it and none around.
func (v value) word() string { return strings.ToLower(strings.Join(strings.Fields(v.text()), " ")) }

func (v value) is(word string) bool { return v.word() == strings.ToLower(word) }

// choice returns v as one of the words that Azure takes there, or "" if it is not there.
func (v value) choice(words ...string) string {
	at := slices.IndexFunc(words, func(word string) bool { return sameKey(word, v.word()) })
	if at >= 0 {
		return words[at]
	}
	if v.isSet() && v.unknown() == nil {
		v.fail("zonesim knows "+strings.Join(words, ", "), "%s is %.40q", v.path, v.literal())
	}
	return ""
}

func (v value) isTrue() bool {
	return v.choice("true", "false", "1", "0") != "" && (v.is("true") || v.is("1"))
}

// required reports a value that is not there.
func (v value) required() value {
	if !v.isSet() {
		v.fail("add it, or export it again", "%s is missing", v.path)
	}
	return v
}

// number returns v as a number in plain digits, or "" if it is not there.
func (v value) number() string {
	text := v.text()
	n, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil && (text != "" || v.isCompound()) {
		v.fail("export it again", "%s should be a number", v.path)
	}
	if err != nil {
		return ""
	}
	return strconv.FormatFloat(n, 'f', -1, 64)
}

// count is number, for one of VMs.
func (v value) count() string {
	if strings.ContainsAny(v.number(), "-.NI") { // NaN and Inf too
		v.fail("correct it, or export it again", "%s should be a whole number, 0 or more", v.path)
	}
	return v.number()
}

// whole returns v as a count, or 0 if it is not there.
func (v value) whole() int { return wholeOf(v.number()) }

func wholeOf(number string) int {
	n, _ := strconv.ParseFloat(number, 64) // none counts as 0
	return int(math.Round(min(max(n, -1), 1e9)))
}

// list returns the items of v, without the nulls. A single value counts as a list of one.
func (v value) list() (items []value) {
	if v.raw == nil || !v.mustBeKnown() {
		return nil
	}
	raw, ok := v.raw.([]any)
	if !ok {
		return []value{v}
	}
	for i, item := range raw {
		if child := v.child(strconv.Itoa(i), item); child.raw != nil {
			items = append(items, child)
		}
	}
	return items
}

func (v value) texts() (texts []string) {
	for _, item := range v.list() {
		if item.isCompound() {
			item.fail("correct it, or export it again", "%s should be text", item.path)
		}
		if text := scrub(item.text()); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

// entries yields the members of an object, in name order.
func (v value) entries() iter.Seq2[string, value] {
	object, _ := v.raw.(map[string]any)
	return func(yield func(string, value) bool) {
		for _, name := range slices.Sorted(maps.Keys(object)) {
			if !yield(name, v.child(name, object[name])) {
				return
			}
		}
	}
}
