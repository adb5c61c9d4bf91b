package narrate

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/report/internal/phrase"
	"github.com/zonesim/zonesim/sim/study"
)

// FoldCalm replaces each stretch of routine lines in a long log by one that sums it up.
// What is near a failure, a refusal or a shortfall stays.
func FoldCalm(e *study.Explanation, lines []LogLine) (folded []LogLine) {
	const longLog, shortestFold = 150, 4
	if len(lines) <= longLog {
		return lines
	}
	kept := troubled(e, lines)
	for i := 0; i < len(lines); {
		end := i
		for end < len(lines) && !kept[end] {
			end++
		}
		if end-i >= shortestFold {
			folded = append(folded, calmStretch(lines[i:end]))
		} else {
			end = max(end, i+1)
			folded = append(folded, lines[i:end]...)
		}
		i = end
	}
	return folded
}

// troubled marks the lines that tell of trouble, those during a shortfall, and the repeats of either.
func troubled(e *study.Explanation, lines []LogLine) []bool {
	const leadUp = 15 * engine.Minute
	kept := make([]bool, len(lines))
	for _, service := range e.Timeline.Services {
		for _, s := range service.Shortfalls {
			first, _ := slices.BinarySearchFunc(lines, s.Span[0]-leadUp, func(l LogLine, at engine.Seconds) int { return cmp.Compare(l.At, at) })
			for i := first; i < len(lines) && lines[i].At <= s.Span[1]; i++ {
				kept[i] = true
			}
		}
	}
	for i, l := range lines {
		kept[i] = kept[i] || l.At == 0 || l.Missing != nil || routine[l.Kind] == "" && l.Kind != "repeat"
	}
	for i, l := range lines {
		if l.Kind == "repeat" && slices.Contains(kept[i-l.Lines:i+1], true) {
			copy(kept[i-l.Lines:], slices.Repeat([]bool{true}, l.Lines+1))
		}
	}
	return kept
}

// routine names the kinds of line that a healthy set has every day.
var routine = map[string]string{
	"scale-out": "scale-out", "scale-in": "scale-in", "autoscale": "idle decision", "move": "balancer step", "wait": "balancer wait",
	"repair": "repair", "vm-failure": "failed VM", "node-removal": "node removal", "eviction": "eviction",
}

func calmStretch(lines []LogLine) LogLine {
	last := lines[len(lines)-1]
	line, counts := LogLine{At: lines[0].At, Kind: "calm", Until: max(last.At, last.Until)}, map[string]int{}
	for i, l := range lines {
		counts[routine[l.Kind]]++
		for _, repeated := range lines[i-l.Lines : i] {
			counts[routine[repeated.Kind]] += l.Repeats
		}
		if l.Fleet != nil {
			line.Set, line.Fleet = l.Set, l.Fleet
		}
	}
	var parts []string
	for _, thing := range slices.Sorted(maps.Keys(counts)) {
		if thing != "" {
			parts = append(parts, phrase.Count(counts[thing], thing))
		}
	}
	line.Text = fmt.Sprintf("… calm until %s, with %s", ClockText(line.Until), phrase.List(parts))
	return line
}
