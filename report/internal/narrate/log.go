package narrate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/report/internal/phrase"
	"github.com/zonesim/zonesim/sim"
	"github.com/zonesim/zonesim/sim/study"
)

// A LogLine is one line of an explanation.
type LogLine struct {
	At   engine.Seconds `json:"at"`
	Set  string         `json:"scale_set,omitempty"`
	Kind string         `json:"kind"`
	Text string         `json:"text"`
	// Fleet is the set's count in each zone afterwards, and then its regional VMs.
	Fleet []int `json:"fleet,omitempty"`
	// Asked, Placed and Missing are the arithmetic of a scale-out.
	Asked   int            `json:"asked,omitempty"`
	Placed  []int          `json:"placed,omitempty"`
	Missing map[string]int `json:"missing,omitempty"`
	// Repeats is how often the Lines before this one came again, up to Until.
	Repeats int            `json:"repeats,omitempty"`
	Lines   int            `json:"lines,omitempty"`
	Until   engine.Seconds `json:"until,omitempty"`

	// gist is the same for lines that differ only in a reading.
	gist string
}

// ClockText writes a time since the start.
func ClockText(t engine.Seconds) string {
	return fmt.Sprintf("%dd %02d:%02d:%02d", t/engine.Day, t%engine.Day/engine.Hour, t%engine.Hour/engine.Minute, t%engine.Minute)
}

func countsText(counts []int) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(counts), "[]"), " ", "/")
}

// FleetText writes zone counts that are followed by the regional VMs.
func FleetText(fleet []int) string {
	zones := len(fleet) - 1
	if fleet[zones] == 0 {
		return countsText(fleet[:zones])
	}
	return fmt.Sprintf("%s and %d regional", countsText(fleet[:zones]), fleet[zones])
}

// LogOf words the entries and the shortfalls in a window, ends included. It joins a decision of autoscale to its operation, and folds repeats.
func LogOf(e *study.Explanation, window sim.Span) []LogLine {
	lines := []LogLine{}
	n := narrator{e.Variant}
	for i := 0; i < len(e.Log); i++ {
		line := n.line(e.Log[i])
		if d, ok := e.Log[i].What.(sim.Decided); ok && i+1 < len(e.Log) && !d.Deferred && d.Action.To != d.Held {
			if next := n.line(e.Log[i+1]); next.Kind == "scale-out" || next.Kind == "scale-in" {
				_, operation, _ := strings.Cut(next.Text, ": ")
				next.Text, next.gist = line.Text+": "+operation, line.gist+next.gist
				line, i = next, i+1
			}
		}
		if line.At <= window[1] && (line.At >= window[0] || line.Kind == "limit") {
			lines = append(lines, line)
		}
	}
	lines = append(lines, shortfalls(e, window)...)
	slices.SortStableFunc(lines, func(a, b LogLine) int { return cmp.Compare(a.At, b.At) })
	return fold(lines)
}

// shortfalls has a line for each that reaches into a window, at its start.
func shortfalls(e *study.Explanation, window sim.Span) (lines []LogLine) {
	for _, service := range e.Timeline.Services {
		subject := "the fleet"
		if len(e.Timeline.Services) > 1 {
			subject = phrase.Service(service.Name)
		}
		for _, s := range service.Shortfalls {
			if s.Span[0] <= window[1] && s.Span[1] >= window[0] {
				text := fmt.Sprintf("%s falls up to %s, until %s", subject, phrase.Short(s.Depth, s.Overloaded.Hours()), ClockText(s.Span[1]))
				lines = append(lines, LogLine{At: s.Span[0], Kind: "shortfall", Text: text, Until: s.Span[1], gist: text})
			}
		}
	}
	return lines
}

// fold replaces all but the first of three or more turns of a short cycle of lines by one line.
func fold(lines []LogLine) []LogLine {
	const longestCycle = 4
	folded := lines[:0:0]
	for len(lines) > 0 {
		cycle, turns := 1, 1
		for length := 1; length <= longestCycle && turns == 1; length++ {
			same := length
			for same < len(lines) && lines[same].gist == lines[same-length].gist {
				same++
			}
			if same/length >= 3 {
				cycle, turns = length, same/length
			}
		}
		folded = append(folded, lines[:cycle]...)
		if turns > 1 {
			folded = append(folded, repeatOf(lines[cycle:cycle*turns], cycle))
		}
		lines = lines[cycle*turns:]
	}
	return folded
}

func repeatOf(rest []LogLine, cycle int) LogLine {
	line := LogLine{At: rest[0].At, Kind: "repeat", Repeats: len(rest) / cycle, Lines: cycle, Until: rest[len(rest)-1].At}
	what := "the same"
	if cycle > 1 {
		what = fmt.Sprintf("the last %d lines", cycle)
	}
	line.Text = fmt.Sprintf("… and %s %s more, until %s", what, phrase.Count(line.Repeats, "time"), ClockText(line.Until))
	for _, repeated := range rest {
		if repeated.Fleet != nil {
			line.Set, line.Fleet = repeated.Set, repeated.Fleet
		}
	}
	return line
}
