package azure

import (
	"regexp"

	"github.com/zonesim/zonesim/scenarios/internal/arm"
)

var wantedTypes = regexp.MustCompile(`(?i)^microsoft\.(compute/virtualmachinescalesets|insights/autoscalesettings|` +
	`containerservice/managedclusters(/agentpools)?|standbypool/standbyvirtualmachinepools)$`)

// isWanted picks the resources to read. Of VMs, those are the ones that may be attached to a set.
func isWanted(kind string, written map[string]any) bool {
	return wantedTypes.MatchString(kind) || kind == vmType && value{raw: written}.has("virtualMachineScaleSet")
}

func readTemplate(im *importer, template value) {
	written, _ := template.raw.(map[string]any)
	query := arm.Query{Parameters: im.parameters, Wanted: isWanted, Assume: func(note string) { im.notes.add("Assumed: %s", note) }}
	for _, r := range arm.Resources(written, query) {
		from := &source{im: im, file: template.file, group: r.Group, planned: true}
		v := value{arm.Force(r.Value), r.Path, from}
		switch {
		case !v.mustBeKnown():
		case r.Type == poolType && r.Parent != nil:
			readNodePool(im, v, value{arm.Force(r.Parent), "", from}.get("name").sketch())
		default:
			im.readResource(v, r.Type)
		}
	}
}
