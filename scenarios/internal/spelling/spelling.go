// Package spelling matches words however they are spelt, and finds the one that was meant.
package spelling

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// OneOf returns help for a name that is not among choices.
func OneOf(name string, choices []string) string {
	switch guess := Closest(name, choices); {
	case guess != "":
		return fmt.Sprintf("did you mean %q?", guess)
	case len(choices) == 0:
		return "the scenario has none; add one"
	}
	return "choose from: " + strings.Join(choices[:min(len(choices), 40)], ", ")
}

// Closest returns the choice that name is most likely a misspelling of, or "".
func Closest(name string, choices []string) string {
	const longest = 80
	name = Squash(name)
	if len(name) > longest {
		return ""
	}
	best, limit := "", min((len(name)+2)/3, len(name)-1)+1
	for _, choice := range choices {
		if len(choice) > longest {
			continue
		}
		distance := levenshtein.ComputeDistance(name, Squash(choice))
		if len(name) > 3 && strings.HasPrefix(Squash(choice), name) {
			distance = min(distance, 2)
		}
		if distance < limit {
			best, limit = choice, distance
		}
	}
	return best
}

var (
	toHyphens   = strings.NewReplacer("_", "-", " ", "-")
	noSeparator = strings.NewReplacer("_", "", " ", "", "-", "")
)

// Fold gives the one spelling of a word: lower case, with hyphens.
func Fold(word string) string { return toHyphens.Replace(strings.ToLower(strings.TrimSpace(word))) }

// Squash gives a word in lower case, without its separators.
func Squash(word string) string { return noSeparator.Replace(strings.ToLower(word)) }
