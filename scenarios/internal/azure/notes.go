package azure

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/zonesim/zonesim/scenarios/internal/prose"
)

// notes are comments for the scenario, each said once.
type notes []string

func (n *notes) add(format string, args ...any) {
	const most = 200
	if note := fmt.Sprintf(format, args...); len(*n) < most && !slices.Contains(*n, note) {
		*n = append(*n, note)
	}
}

var (
	unknownPart = regexp.MustCompile(`(?i)<(0x)?[0-9a-f]{8,}>`)
	caveat      = regexp.MustCompile(`(?m)^# (?:Dropped|Approximated|Assumed)(?: \(.*?\))?: .*(?:\n#   .*)*`)
)

// scrub removes what could be a subscription id, what could break a line, and the unknown parts of a sketch.
func scrub(text string) string {
	return prose.Printable(unknownPart.ReplaceAllString(prose.SubscriptionID.ReplaceAllString(text, "ID"), "…"))
}

// Caveats returns the comments in a scenario that say what import dropped, approximated or assumed.
func Caveats(scenario string) (all []string) {
	for _, comment := range caveat.FindAllString(scenario, -1) {
		all = append(all, strings.Join(strings.Fields(strings.ReplaceAll(comment[1:], "\n#", " ")), " "))
	}
	return all
}
