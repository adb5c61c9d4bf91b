package study

// Upgrade brings results of an earlier format, with the values of their runs, to
// the current one. The figures stay as they were saved.
func (r *Results) Upgrade() {
	if r.Format >= Format {
		return
	}
	r.Format = Format
	for _, s := range r.Scenarios {
		s.Warnings = []string{"these results were saved by a zonesim that gave too narrow intervals for rare losses, and passed bounds despite late failures and missing prices; run the study again before you rest a decision on them"}
		for _, v := range s.Variants {
			v.Harm = harmOf(v)
		}
		s.Decision = newContest(s, s.Variants, nil, func(variant int) string {
			if s.Compare {
				return "" // only compare is known to have changed nothing but the placement
			}
			return s.Variants[variant].Name
		}).decide()
	}
}
