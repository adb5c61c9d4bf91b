package scenarios

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// azureNames maps what Azure, its CLI or Terraform call a setting, squashed,
// to the line that says it here.
var azureNames = map[string]string{
	"zonebalance":                     `balance = "strict"`,
	"strict":                          `balance = "strict"`,
	"zoneplacementpolicy":             `zones = "auto"`,
	"placement":                       `zones = "auto"`,
	"availabilityzones":               `zones = ["1", "2", "3"]`,
	"automaticzonerebalancingpolicy":  `rebalance = true`,
	"automaticzonebalance":            `rebalance = true`,
	"enableautomaticzonebalancing":    `rebalance = true`,
	"maxinstancepercentperzonepolicy": `max_instance_percent = 50`,
	"maxinstancepercentperzone":       `max_instance_percent = 50`,
	"automaticrepairspolicy":          `repairs = true`,
	"automaticinstancerepair":         `repairs = true`,
	"graceperiod":                     `repair_grace = "30m"`,
	"scaleinpolicy":                   `scale_in = "oldest"`,
	"capacity":                        `instances = 10`,
	"instancecount":                   `instances = 10`,
	"count":                           `instances = 10`,
	"sku":                             `size = "Standard_D2s_v5"`,
	"vmsize":                          `size = "Standard_D2s_v5"`,
	"minimum":                         `min = 2`,
	"mincount":                        `min = 2`,
	"maximum":                         `max = 10`,
	"maxcount":                        `max = 10`,
	"metrictrigger":                   `condition = "cpu > 75 avg 10m"`,
	"scaleaction":                     `scale = "out 1"`,
	"recurrence":                      `days = ["Sat", "Sun"]`,
	"fixeddate":                       `from = 2024-01-01`,
	"duration":                        `lasts = "4h"`,
	"vmss":                            `scale_set.web.zones = "auto"`,
}

// suggestKey returns help for a key that s lacks, and the key probably meant.
func suggestKey(name string, value *node, s *shape) (help, meant string) {
	if line, ok := azureNames[squash(name)]; ok {
		meant = line[:strings.IndexAny(line, " .")]
		if value.value == false {
			line = strings.NewReplacer(`"strict"`, `"best-effort"`, "true", "false").Replace(line)
		}
		if s.child(meant) != nil {
			return "here that is written " + line, meant
		}
	}
	if home := homeOf(name); home != "" && !slices.Contains(s.keyNames(), name+"s") && name != "zones" {
		return fmt.Sprintf("%s belongs %s", name, home), name
	}
	return oneOf(name, s.keyNames()), closest(name, s.keyNames())
}

// homes lists the tables whose keys users tend to put under the wrong header.
// It is filled by init, since the tables' readers refer to it.
var homes []entry[*shape]

func init() {
	homes = []entry[*shape]{
		{"at the top of the file, above the first [table]", documentShape},
		{"under [scale_set.NAME]", setKind.shape},
		{"under [scale_set.NAME.autoscale]", autoscaleKind.shape},
		{"under [assume]", assumeKind.shape},
	}
}

func homeOf(name string) string {
	for _, home := range homes {
		if home.value.child(name) != nil {
			return home.name
		}
	}
	return ""
}

// oneOf returns help for a name that is not among choices.
func oneOf(name string, choices []string) string {
	switch guess := closest(name, choices); {
	case guess != "":
		return fmt.Sprintf("did you mean %q?", guess)
	case len(choices) == 0:
		return "the scenario has none; add one"
	}
	return "choose from: " + strings.Join(choices[:min(len(choices), 40)], ", ")
}

// closest returns the choice that name is most likely a misspelling of, or "".
func closest(name string, choices []string) string {
	const longest = 80
	if name = squash(name); len(name) > longest {
		return ""
	}
	best, limit := "", min((len(name)+2)/3, len(name)-1)+1
	for _, choice := range choices {
		if len(choice) > longest {
			continue
		}
		distance := levenshtein.ComputeDistance(name, squash(choice))
		if len(name) > 3 && strings.HasPrefix(squash(choice), name) {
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

// fold gives the one spelling of a word: lower case, with hyphens.
func fold(word string) string { return toHyphens.Replace(strings.ToLower(strings.TrimSpace(word))) }

func squash(word string) string { return noSeparator.Replace(strings.ToLower(word)) }
