package scenarios

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// defaultVariant names the one variant of a scenario that lists none.
const defaultVariant = "base"

// A layout is a scenario's tree with all that is to be merged into it.
type layout struct {
	root     *node
	variants []entry[*node]
	flags    []*node // the overrides of --set
	axes     []axis
}

// lay applies the options that hold for all variants, and finds the variants and axes.
func (r *reader) lay(root *node) (l layout) {
	var pinned []string
	for _, argument := range r.options.Set {
		key, value := r.splitFlag("--set", argument, "balance=strict")
		if value == nil {
			continue
		}
		change := single(key, flagValue(value.label(), value.at))
		if first, _, _ := strings.Cut(key, "."); slices.Contains(sharedKeys, first) {
			root = r.merge(root, change, documentShape, "")
		} else {
			l.flags, pinned = append(l.flags, change), append(pinned, key)
		}
	}
	root = r.withoutHoles(root)
	l.root, l.variants = root, r.readVariants(root.get("variant"))

	if sweep := root.get("sweep"); sweep != nil && sweep.table() == nil {
		r.expected(sweep, "a table of keys to sweep", "[sweep] with max_zone_count = [2, 3]")
	}
	l.axes = r.readSweep(root.get("sweep"), "")
	for _, key := range pinned {
		l.axes = withoutAxis(l.axes, key)
	}
	for _, a := range l.axes {
		r.checkNotCompared(a.key, a.values[0])
	}
	for _, argument := range r.options.Sweep {
		if key, value := r.splitFlag("--sweep", argument, "autoscale.min=60,80,100"); value != nil {
			l.axes = append(withoutAxis(l.axes, key), axis{key, sweepValues(value)})
		}
	}
	return l
}

func (r *reader) readVariants(n *node) (variants []entry[*node]) {
	if r.options.Compare {
		return r.policyVariants(n)
	}
	if n != nil && n.table() == nil {
		r.expected(n, "a table of variants", "[variant.strict], with one pair of brackets")
	}
	for _, name := range n.keys() {
		if n.get(name).table() == nil || strings.TrimSpace(name) == "" {
			r.fail(n.get(name), "give the table a name, as in [variant.strict]", "overrides belong in a variant with a name")
		}
		variants = append(variants, entry[*node]{name, n.get(name)})
	}
	if variants == nil {
		return []entry[*node]{{name: defaultVariant}}
	}
	return variants
}

// expand reads every variant of every sweep combination.
func (l *loader) expand(root *node) (*Scenario, error) {
	r := l.newReader()
	plan := r.lay(root)
	s := &Scenario{Options: l.options}
	count := len(plan.variants)
	for _, a := range plan.axes {
		s.Sweep = append(s.Sweep, r.describeAxis(a))
		count = min(count*len(a.values), MaxVariants+1)
	}
	if count > MaxVariants {
		r.fail(root.near("sweep"), "sweep fewer values, or fewer keys at once", "there are more variants than the limit of 10,000")
	}
	if l.collect(r, ""); r.badValues > 0 {
		return nil, l.problems(1)
	}

	var first *document
	for i := range count {
		d := l.readVariant(&plan, s.Sweep, i)
		first, s.Variants = cmp.Or(first, d), append(s.Variants, new(d.Variant))
	}
	if s.Warnings = l.problems(count); slices.ContainsFunc(s.Warnings, isError) {
		return nil, slices.DeleteFunc(s.Warnings, func(p Problem) bool { return p.Warning })
	}
	s.Name, s.Description, s.Changes = cmp.Or(first.name, l.source.title()), first.description, l.changes
	s.Source, s.Seed, s.Runs = *l.source, *cmp.Or(l.options.Seed, &first.seed), cmp.Or(l.options.Runs, first.runs)
	if s.Runs == 0 {
		s.Runs = s.enoughRuns()
	}
	s.HadExpectations = len(root.get("expect").keys()) > 0 || slices.ContainsFunc(s.Variants, func(v *Variant) bool { return v.Expect != nil })
	if err := s.selectVariants(); err != nil {
		return nil, err
	}
	return s, s.CheckSize(len(s.Variants))
}

func isError(p Problem) bool { return !p.Warning }

// readVariant reads the i-th variant. Flags win over the file's variant, and
// the sweep over both.
func (l *loader) readVariant(plan *layout, sweep []Axis, i int) *document {
	variant, number := plan.variants[i%len(plan.variants)], i/len(plan.variants)
	r := l.newReader()
	r.base = variant.name
	root, name, swept := r.override(plan.root, variant.value), variant.name, map[string]any{}
	for _, flag := range plan.flags {
		root = r.override(root, flag)
	}
	for a, position := range Coordinates(sweep, number) {
		key, value := plan.axes[a].key, plan.axes[a].values[position]
		root = r.override(root, single(key, value))
		name += fmt.Sprintf(", %s=%s", key, value.label())
		swept[key] = value.plain()
	}
	r.readDocument(r.withoutHoles(root))
	l.collect(r, name)
	r.doc.Name, r.doc.Base, r.doc.Combination, r.doc.Swept = name, variant.name, number, swept
	return r.doc
}

func (s *Scenario) selectVariants() error {
	wanted := s.Options.Variants
	if len(wanted) == 0 {
		return nil
	}
	var names []string
	for _, v := range s.Variants {
		if v.Combination == 0 {
			names = append(names, v.Base)
		}
	}
	for _, name := range wanted {
		if !slices.ContainsFunc(s.Variants, func(v *Variant) bool { return v.Base == name || v.Name == name }) {
			return Problems{{File: s.Source.Path, Flag: "--variant " + name, Message: fmt.Sprintf("there is no variant %q", name), Help: oneOf(name, names)}}
		}
	}
	s.Variants = slices.DeleteFunc(s.Variants, func(v *Variant) bool {
		return !slices.Contains(wanted, v.Base) && !slices.Contains(wanted, v.Name)
	})
	return nil
}
