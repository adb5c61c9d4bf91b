// Package problem is the form of a mistake in the user's input: its place, what is wrong, and its fix.
package problem

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/zonesim/zonesim/scenarios/internal/prose"
)

// A Problem is one mistake in a scenario, with its place and its fix.
type Problem struct {
	File string
	// Line, Column and Source locate the problem in File, unless a Flag caused it.
	Line, Column int
	Source       string
	Flag         string
	// Variant names the variant that has the problem, unless all of them do.
	Variant       string
	Message, Help string
	Warning       bool
}

// Error returns the problem as a compiler would show it.
func (p Problem) Error() string {
	var b strings.Builder
	b.WriteString(p.File)
	if p.Line > 0 {
		fmt.Fprintf(&b, ":%d:%d", p.Line, p.Column)
	}
	severity := "error"
	if p.Warning {
		severity = "warning"
	}
	fmt.Fprintf(&b, ": %s: %s", severity, prose.Printable(p.Message))
	if p.Line > 0 {
		number := strconv.Itoa(p.Line)
		source, caret := excerpt(prose.Printable(p.Source), p.Column-1)
		fmt.Fprintf(&b, "\n  %s | %s\n  %*s | %*s^", number, source, len(number), "", caret, "")
	}
	for _, note := range [][2]string{{"from", p.Flag}, {"in variant", p.Variant}, {"help", p.Help}} {
		if note[1] != "" {
			fmt.Fprintf(&b, "\n  %s: %s", note[0], prose.Printable(note[1]))
		}
	}
	return b.String()
}

// Brief returns the problem without its place, for a report.
func (p Problem) Brief() string {
	if p.Variant != "" {
		return fmt.Sprintf("%s (in %s)", p.Message, p.Variant)
	}
	return p.Message
}

// excerpt cuts a long line down to the part around the caret.
func excerpt(line string, caret int) (string, int) {
	const width = 90
	runes := []rune(line)
	from := max(0, min(caret-width/2, len(runes)-width))
	to := min(len(runes), from+width)
	if from > 0 {
		runes[from] = '…'
	}
	if to < len(runes) {
		runes[to-1] = '…'
	}
	return string(runes[from:to]), caret - from
}

// Problems is the error for bad scenarios. It holds every mistake found.
type Problems []Problem

// Briefs returns each problem without its place. It is never nil.
func (ps Problems) Briefs() []string {
	briefs := make([]string, len(ps))
	for i, p := range ps {
		briefs[i] = p.Brief()
	}
	return briefs
}

// Error returns the problems, with a blank line between them.
func (ps Problems) Error() string {
	const most = 50
	var parts []string
	for _, p := range ps[:min(len(ps), most)] {
		parts = append(parts, p.Error())
	}
	if len(ps) > most {
		parts = append(parts, fmt.Sprintf("and at least %d more", len(ps)-most))
	}
	return strings.Join(parts, "\n\n")
}
