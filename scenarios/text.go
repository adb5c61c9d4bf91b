package scenarios

import (
	"regexp"
	"strings"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios/internal/prose"
	"github.com/zonesim/zonesim/scenarios/internal/tree"
	"github.com/zonesim/zonesim/scenarios/internal/units"
)

var logClock = regexp.MustCompile(`^(\d+)d (\d\d?):(\d\d)(?::(\d\d))?$`)

// TimeIn reads a time in a run of v: since its start, as a scenario or a log writes that, or as a date on its clock.
func TimeIn(v *Variant, text string) (at engine.Seconds, understood bool) {
	text = strings.TrimSpace(text)
	if date, ok := units.ParseDate(text); ok {
		return engine.Seconds(date.At(v.Start.Location()).Unix() - v.Start.Unix()), true
	}
	at, err := units.ParseTime(logClock.ReplaceAllString(text, "${1}d${2}h${3}m0${4}s"))
	return at, err == nil
}

// ParseShare reads "2%", or a number below 1 such as 0.02.
func ParseShare(text string) (share float64, understood bool) {
	if share, ok := units.ParsePercent(text); ok {
		return share, true
	}
	share, ok := units.ParseNumber(text)
	return share, ok && share < 1
}

// FormatTime writes a time as a scenario would, such as "3d 9h".
func FormatTime(t engine.Seconds) string { return units.FormatTime(t) }

// Quote writes text as a TOML string.
func Quote(text string) string { return tree.Quote(text) }

// Printable replaces control characters by spaces, so that a user's text stays text.
func Printable(text string) string { return prose.Printable(text) }

// WithoutComments returns TOML that means the same, without its comments.
func WithoutComments(text string) string { return tree.WithoutComments(text) }

// Wrap breaks text into printable lines of a width, as measure takes it.
func Wrap(text string, width float64, measure func(string) float64) []string {
	return prose.Wrap(text, width, 0, measure)
}
