package report

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/zonesim/zonesim/report/internal/redact"
	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/sim/study"
)

// shareable returns results without absolute paths, the scenarios' comments and
// subscription ids. Every format but the terminal's is written from it.
func shareable(results *study.Results) *study.Results {
	return redact.Copy(edited(results, func(s *study.Scenario) {
		source := *s.Source
		source.Text, source.Options = scenarios.WithoutComments(source.Text), source.Options.WithoutComments()
		if folder := filepath.Dir(source.Path); filepath.IsAbs(folder) {
			source.Path, source.Files = filepath.Base(source.Path), slices.Clone(source.Files)
			for i, file := range source.Files {
				source.Files[i] = filepath.ToSlash(strings.TrimPrefix(file, folder+string(filepath.Separator)))
			}
		}
		source.Path = filepath.ToSlash(source.Path)
		s.Source = &source
	}))
}

// edited returns results with a changed copy of each scenario.
func edited(results *study.Results, edit func(*study.Scenario)) *study.Results {
	copied := &study.Results{Format: results.Format, Version: results.Version}
	for _, s := range results.Scenarios {
		s = new(*s)
		edit(s)
		copied.Scenarios = append(copied.Scenarios, s)
	}
	return copied
}
