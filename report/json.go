package report

import (
	"encoding/json"
	"io"

	"github.com/zonesim/zonesim/sim/study"
)

// JSON writes results for scripts. It leaves out where the scenarios came from
// and the timelines, so that the same input always gives the same bytes.
func JSON(w io.Writer, results *study.Results) error {
	shared := shareable(results)
	for _, s := range shared.Scenarios {
		s.Source, s.Incident = nil, nil
		for _, v := range s.AllVariants {
			v.Timelines = nil
		}
	}
	return writeJSON(w, shared)
}

// listingFormat is the version of the JSON of check, examples and explain.
const listingFormat = 1

func writeJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
