package prose

import (
	"strings"
	"testing"
)

func TestWrapSplitsOnlyWordsThatFitNoLine(t *testing.T) {
	lines := Wrap("one  two\nsix abcdefghij k\x1b", 7, 2, func(text string) float64 { return float64(len(text)) })
	if got := strings.Join(lines, "|"); got != "one two|six|abcde|fghij|k" {
		t.Errorf("got %q", got)
	}
}
