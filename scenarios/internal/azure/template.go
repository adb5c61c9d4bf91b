package azure

import (
	"bytes"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/zonesim/zonesim/scenarios/internal/arm"
)

var wantedTypes = regexp.MustCompile(`(?i)^microsoft\.(compute/(virtualmachinescalesets|capacityreservationgroups(/capacityreservations)?)|insights/autoscalesettings|` +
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
		switch parent := (value{arm.Force(r.Parent), "", from}).get("name").sketch(); {
		case !v.mustBeKnown():
		case r.Type == poolType && r.Parent != nil:
			readNodePool(im, v, parent)
		case r.Type == reservationType && r.Parent != nil:
			im.reservations = append(im.reservations, reservation{v, groupKey{name: parent}})
		default:
			im.readResource(v, r.Type)
		}
	}
}

// withoutLineBreaks turns those within the strings of a template, which Azure allows, into spaces.
func withoutLineBreaks(data []byte) []byte {
	if !bytes.Contains(data, []byte(`"contentVersion"`)) {
		return data
	}
	for i, inString := 0, false; i < len(data); i++ {
		switch c := data[i]; {
		case c == '"':
			inString = !inString
		case c == '\\':
			i++
		case inString && (c == '\n' || c == '\r' || c == '\t'):
			data[i] = ' '
		}
	}
	return data
}

func readParameters(file value) {
	for name, parameter := range file.get("parameters").entries() {
		key, given := strings.ToLower(name), parameter.raw
		if earlier, twice := file.im.parameters[key]; twice && !reflect.DeepEqual(earlier, given) {
			given = &arm.Unknown{Why: fmt.Sprintf("needs the parameter %.60s, to which two files give different values", name), Help: "import one parameters file", Sketch: fmt.Sprintf("<%016x>", key)}
		}
		file.im.parameters[key] = given
	}
}

// noteUndeclared names the parameters that are given in vain: if one is misspelt, a default has taken its place.
func noteUndeclared(im *importer) {
	left := maps.Clone(im.parameters)
	for _, template := range im.templates {
		for name := range template.get("parameters").entries() {
			delete(left, strings.ToLower(name))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(left)) {
		im.notes.add("Dropped: the parameter %.60s, which no template declares.", name)
	}
}
