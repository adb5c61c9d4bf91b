package scenarios

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/zonesim/zonesim/scenarios/internal/designs"
	"github.com/zonesim/zonesim/scenarios/internal/form"
	"github.com/zonesim/zonesim/scenarios/internal/keys"
	"github.com/zonesim/zonesim/scenarios/internal/model"
	"github.com/zonesim/zonesim/scenarios/internal/spelling"
	"github.com/zonesim/zonesim/scenarios/internal/tree"
)

// defaultVariant names the one variant of a scenario that lists none.
const defaultVariant = "base"

// A expansion is a scenario's tree with all that is to be merged into it.
type expansion struct {
	root     *tree.Node
	variants []form.Named[*tree.Node]
	flags    []*tree.Node // the overrides of --set
	axes     []axis
}

// A planner reads the parts of a scenario that say which variants there are.
type planner struct {
	*form.Reader
	options Options
	shared  *keys.Shared
}

// lay applies the options that hold for all variants, and finds the variants and axes.
func (r planner) lay(root *tree.Node, fragments []*tree.Node) (l expansion) {
	var pinned []string
	apply := func(key string, value *tree.Node) {
		if first, _, _ := strings.Cut(key, "."); first == "include" {
			r.Fail(value, "use --include FILE", "include cannot be set")
		} else if slices.Contains(keys.SharedKeys, first) {
			root = r.Merge(root, tree.Single(key, value), keys.DocumentShape, "")
		} else {
			l.flags, pinned = append(l.flags, tree.Single(key, value)), append(pinned, key)
		}
	}
	for _, argument := range r.options.Set {
		if key, value := r.splitFlag("--set", argument, "balance=strict"); value != nil {
			apply(key, tree.FlagValue(value.Label(), value.At))
		}
	}
	for _, fragment := range fragments {
		for _, key := range fragment.Keys() {
			apply(key, fragment.Get(key))
		}
	}
	root = r.WithoutHoles(root)
	l.root = root
	if r.options.Compare {
		l.variants = r.designVariants(root, l.flags)
	} else {
		l.variants = r.readVariants(root.Get("variant"))
	}

	if sweep := root.Get("sweep"); sweep != nil && sweep.Table() == nil {
		r.Expected(sweep, "a table of keys to sweep", "[sweep] with max_zone_count = [2, 3]")
	}
	l.axes = r.readSweep(root.Get("sweep"), "")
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

func (r planner) readVariants(n *tree.Node) (variants []form.Named[*tree.Node]) {
	if n != nil && n.Table() == nil {
		r.Expected(n, "a table of variants", "[variant.strict], with one pair of brackets")
	}
	for _, name := range n.Keys() {
		if n.Get(name).Table() == nil || strings.TrimSpace(name) == "" {
			r.Fail(n.Get(name), "give the table a name, as in [variant.strict]", "overrides belong in a variant with a name")
		}
		variants = append(variants, form.Named[*tree.Node]{Name: name, Value: n.Get(name)})
	}
	if variants == nil {
		return []form.Named[*tree.Node]{{Name: defaultVariant}}
	}
	return variants
}

// expand reads every variant of every sweep combination.
func (l *loader) expand(root *tree.Node) (*Scenario, error) {
	r := planner{l.shared.NewReader(), l.options, l.shared}
	l.expansion = r.lay(root, l.fragments)
	plan := &l.expansion
	l.root = root
	s := &Scenario{Options: l.options, Caveats: l.caveats, Presets: l.presets, Vary: r.readVary(plan.root.Get("vary")), loader: l}
	count := len(plan.variants)
	for _, a := range plan.axes {
		s.Sweep = append(s.Sweep, r.describeAxis(a))
		count = min(count*len(a.values), model.MaxVariants+1)
	}
	if count > model.MaxVariants {
		r.Fail(root.Near("sweep"), "sweep fewer values, or fewer keys at once", "there are more variants than the limit of 10,000")
	}
	l.collect(r.Reader, "")
	if r.BadValues > 0 {
		return nil, l.problems(1)
	}

	var first *keys.Document
	for i := range count {
		number := i / len(plan.variants)
		if !plan.wants(i%len(plan.variants), l.options.Variants) {
			continue
		}
		var settings []form.Named[*tree.Node]
		for a, position := range Coordinates(s.Sweep, number) {
			settings = append(settings, form.Named[*tree.Node]{Name: plan.axes[a].key, Value: plan.axes[a].values[position]})
		}
		d := l.readVariant(plan.variants[i%len(plan.variants)], settings)
		d.Combination = number
		first, s.Variants = cmp.Or(first, d), append(s.Variants, new(d.Variant))
	}
	s.Warnings = l.problems(len(s.Variants))
	if slices.ContainsFunc(s.Warnings, isError) {
		return nil, slices.DeleteFunc(s.Warnings, func(p Problem) bool { return p.Warning })
	}
	s.Name, s.Description, s.Changes = cmp.Or(first.Title, l.source.title()), first.Description, l.shared.Changes
	s.Source, s.Seed, s.Runs = *l.source, *cmp.Or(l.options.Seed, &first.Seed), cmp.Or(l.options.Runs, first.Runs)
	if s.Runs == 0 {
		s.Runs = s.EnoughRuns()
	}
	s.HadExpectations = len(root.Get("expect").Keys()) > 0 || slices.ContainsFunc(s.Variants, func(v *Variant) bool { return v.Expect != nil })
	if l.options.Compare && l.options.Variants == nil && !slices.ContainsFunc(s.Variants, func(v *Variant) bool { return !v.IsToday }) {
		return nil, Problems{{File: s.Source.Path, Help: "declare more zones that offer the size, or use zonesim run for the scenario as it is",
			Message: "there is nothing to compare: no set can have more than one zone"}}
	}
	if err := s.selectVariants(); err != nil {
		return nil, err
	}
	return s, s.CheckSize(len(s.Variants))
}

// wants reports whether a variant must be read. Where only others are asked for by their own names, it need not be.
func (l *expansion) wants(variant int, names []string) bool {
	isBase := func(name string) bool {
		return slices.ContainsFunc(l.variants, func(v form.Named[*tree.Node]) bool { return v.Name == name })
	}
	return len(names) != 1 || !isBase(names[0]) || l.variants[variant].Name == names[0]
}

func isError(p Problem) bool { return !p.Warning }

// overridden returns the tree of a variant, which may be nil, with some settings. Flags win
// over the variant, and the settings over both.
func (l *loader) overridden(r *form.Reader, variant *tree.Node, settings []form.Named[*tree.Node]) *tree.Node {
	root := keys.Override(r, l.expansion.root, overridesOf(variant))
	for _, flag := range l.expansion.flags {
		root = keys.Override(r, root, flag)
	}
	for _, s := range settings {
		root = keys.Override(r, root, tree.Single(s.Name, s.Value))
	}
	return root
}

// overridesOf returns the table of a variant without its description, which is its own and overrides nothing.
func overridesOf(variant *tree.Node) *tree.Node {
	if variant.Get("description") == nil {
		return variant
	}
	return variant.Without("description")
}

// readVariant reads one of the file's variants with some settings.
func (l *loader) readVariant(variant form.Named[*tree.Node], settings []form.Named[*tree.Node]) *keys.Document {
	r := l.shared.NewReader()
	root, name, swept := l.overridden(r, variant.Value, settings), variant.Name, map[string]any{}
	for _, s := range settings {
		name += fmt.Sprintf(", %s=%s", s.Name, s.Value.Label())
		swept[s.Name] = s.Value.Plain()
	}
	d := keys.Read(r, root)
	if description := variant.Value.Get("description"); description != nil {
		d.Summary = form.Text.Read(r, description)
	}
	l.collect(r, name)
	if variant.Value != nil && variant.Value.Get("design") == nil {
		d.Overrides = strings.TrimSuffix(strings.TrimPrefix(overridesOf(variant.Value).Label(), "{"), "}")
	}
	d.Name, d.Base, d.Swept = name, variant.Name, swept
	return d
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
			return Problems{{File: s.Source.Path, Flag: "--variant " + name, Message: fmt.Sprintf("there is no variant %q", name), Help: spelling.OneOf(name, names)}}
		}
	}
	s.Variants = slices.DeleteFunc(s.Variants, func(v *Variant) bool {
		return !slices.Contains(wanted, v.Base) && !slices.Contains(wanted, v.Name)
	})
	return nil
}

// designVariants returns the variants of a comparison, in place of the file's own.
func (r planner) designVariants(root *tree.Node, flags []*tree.Node) (variants []form.Named[*tree.Node]) {
	own := root.Get("variant")
	lost := slices.DeleteFunc(slices.Clone(own.Keys()), func(name string) bool {
		v := own.Get(name)
		return slices.Contains(designs.Names, name) && len(v.Keys()) == len(v.Has("balance", "rebalance", "design"))
	})
	if len(lost) > 0 {
		r.shared.NoteChange("The file's own variants (%s) are set aside.", strings.Join(lost, ", "))
	}
	for _, flag := range flags {
		root = keys.Override(r.shared.NewReader(), root, flag) // its mistakes are met again in each variant
	}
	for _, name := range designs.For(root) {
		variants = append(variants, form.Named[*tree.Node]{Name: name, Value: tree.Single("design", root.With(name))})
	}
	return variants
}

// checkNotCompared refuses a flag or sweep that Options.Compare would overrule.
func (r planner) checkNotCompared(key string, n *tree.Node) {
	last := key[strings.LastIndex(key, ".")+1:]
	if r.options.Compare && (last == "balance" || last == "rebalance" || key == "design" || strings.HasPrefix(key, "variant.")) {
		r.Fail(n, "use zonesim run to choose the variants yourself", "compare sets %s itself", last)
	}
}
