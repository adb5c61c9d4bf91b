package keys

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zonesim/zonesim/scenarios/internal/form"
	"github.com/zonesim/zonesim/scenarios/internal/spelling"
	"github.com/zonesim/zonesim/scenarios/internal/tree"
)

// azureNames maps what Azure, its CLI or Terraform call a setting, squashed,
// to the line that says it here.
var azureNames = map[string]string{
	"zonebalance":                        `balance = "strict"`,
	"strict":                             `balance = "strict"`,
	"zoneplacementpolicy":                `zones = "auto"`,
	"placement":                          `zones = "auto"`,
	"availabilityzones":                  `zones = ["1", "2", "3"]`,
	"automaticzonerebalancingpolicy":     `rebalance = true`,
	"automaticzonebalance":               `rebalance = true`,
	"enableautomaticzonebalancing":       `rebalance = true`,
	"maxinstancepercentperzonepolicy":    `max_instance_percent = 50`,
	"maxinstancepercentperzone":          `max_instance_percent = 50`,
	"automaticrepairspolicy":             `repairs = true`,
	"automaticinstancerepair":            `repairs = true`,
	"graceperiod":                        `repair_grace = "30m"`,
	"scaleinpolicy":                      `scale_in = "oldest"`,
	"capacity":                           `instances = 10`,
	"instancecount":                      `instances = 10`,
	"count":                              `instances = 10`,
	"sku":                                `size = "Standard_D2s_v5"`,
	"vmsize":                             `size = "Standard_D2s_v5"`,
	"minimum":                            `min = 2`,
	"mincount":                           `min = 2`,
	"maximum":                            `max = 10`,
	"maxcount":                           `max = 10`,
	"metrictrigger":                      `condition = "cpu > 75 avg 10m"`,
	"scaleaction":                        `scale = "out 1"`,
	"recurrence":                         `days = ["Sat", "Sun"]`,
	"fixeddate":                          `from = 2024-01-01`,
	"duration":                           `lasts = "4h"`,
	"capacityreservation":                `reserved = 10`,
	"capacityreservationgroup":           `reserved = 10`,
	"skuprofile":                         `mix = [{ size = "Standard_D2s_v5" }, { size = "Standard_D2as_v5" }]`,
	"instancemix":                        `mix = [{ size = "Standard_D2s_v5" }, { size = "Standard_D2as_v5" }]`,
	"allocationstrategy":                 `mix_strategy = "lowest-price"`,
	"priority":                           `spot = { evictions = "5%" }`,
	"evictionpolicy":                     `on_eviction = "delete"`,
	"evictionrate":                       `evictions = "5%"`,
	"baseregularprioritycount":           `regular_base = 10`,
	"regularprioritypercentageabovebase": `regular_share = "50%"`,
	"maxsurge":                           `upgrade_surge = "33%"`,
	"maxbatchinstancepercent":            `upgrade_batch = "20%"`,
	"enableautoscaling":                  `nodes = { min = 3, max = 30 }`,
	"autoscalerprofile":                  `cluster_autoscaler.expander = "random"`,
	"balancesimilarnodegroups":           `balance_similar = true`,
	"scaledownutilizationthreshold":      `utilization = "50%"`,
	"scaledownunneededtime":              `unneeded = "10m"`,
	"scaledownunreadytime":               `unready = "20m"`,
	"scaledowndelayafteradd":             `delay_after_add = "10m"`,
	"vmss":                               `scale_set.web.zones = "auto"`,
}

// suggestKey returns help for a key that s lacks, and the key probably meant.
func suggestKey(name string, value *tree.Node, s *form.Shape) (help, meant string) {
	if line, ok := azureNames[spelling.Squash(name)]; ok {
		meant = line[:strings.IndexAny(line, " .")]
		if value.Value == false {
			line = strings.NewReplacer(`"strict"`, `"best-effort"`, "true", "false").Replace(line)
		}
		if s.Child(meant) != nil {
			return "here that is written " + line, meant
		}
	}
	if home := homeOf(name); home != "" && !slices.Contains(s.KeyNames(), name+"s") && name != "zones" {
		return fmt.Sprintf("%s belongs %s", name, home), name
	}
	return spelling.OneOf(name, s.KeyNames()), spelling.Closest(name, s.KeyNames())
}

// homes lists the tables whose keys users tend to put under the wrong header.
// It is filled by init, since the tables' readers refer to it.
var homes []form.Named[*form.Shape]

func init() {
	updateShape.Target = func() *form.Shape { return setKind.Shape }
	variantsShape.Each.Target = overridesShape
	homes = []form.Named[*form.Shape]{
		{Name: "at the top of the file, above the first [table]", Value: DocumentShape},
		{Name: "under [scale_set.NAME]", Value: setKind.Shape},
		{Name: "under [scale_set.NAME.autoscale]", Value: autoscaleKind.Shape},
		{Name: "under [scale_set.NAME.spot]", Value: spotKind.Shape},
		{Name: "under [cluster_autoscaler]", Value: clusterKind.Shape},
		{Name: "under [assume]", Value: assumeKind.Shape},
	}
}

func homeOf(name string) string {
	for _, home := range homes {
		if home.Value.Child(name) != nil {
			return home.Name
		}
	}
	return ""
}
