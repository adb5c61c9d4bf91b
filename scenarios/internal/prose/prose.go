// Package prose makes text fit to show, wherever it is shown.
package prose

import (
	"regexp"
	"strings"
	"unicode"
)

// Wrap breaks text into lines of a width, as measure takes it. All lines but the
// first are narrower by indent. Only a word that is longer than a line is split.
func Wrap(text string, width, indent float64, measure func(string) float64) (lines []string) {
	left := 0.0 // on the last line
	startLine := func() {
		left = width - indent
		if lines == nil {
			left = width
		}
		lines = append(lines, "")
	}
	write := func(part string) {
		lines[len(lines)-1] += part
		left -= measure(part)
	}
	for word := range strings.FieldsSeq(Printable(text)) {
		if lines != nil && measure(" "+word) <= left {
			write(" " + word)
			continue
		}
		startLine()
		for _, letter := range strings.Split(word, "") {
			if measure(letter) > left && lines[len(lines)-1] != "" {
				startLine()
			}
			write(letter)
		}
	}
	return lines
}

// Printable replaces control characters by spaces, so that a user's text
// cannot steer a terminal or break a line, a table or an SVG file.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == 0xFFFE || r == 0xFFFF {
			return ' '
		}
		return r
	}, text)
}

// SubscriptionID matches what is shaped like one.
var SubscriptionID = regexp.MustCompile(`(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)
