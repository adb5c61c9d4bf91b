// Package azure writes a scenario from what Azure and its tools print: scale
// sets, AKS clusters, reservations, instances, autoscale settings, metrics, VM sizes and quota, as
// REST, the CLI, ARM templates or Terraform give them.
//
// It copies only the settings that it knows, so no secret can reach the output.
// What it drops or approximates it names in a comment, and it never guesses.
package azure

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"strings"

	"github.com/tidwall/jsonc"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/zonesim/zonesim/scenarios/internal/problem"
)

// MaxBytes is the limit on one file.
const MaxBytes = 500_000_000

// A File is JSON to import. Its name is only for messages.
type File struct {
	Name string
	Data []byte
}

// An importer collects what the files hold.
type importer struct {
	sets      []*scaleSet
	settings  []link // autoscale settings
	instances []link
	standby   []link
	clusters  []cluster
	// priorities holds the ConfigMaps of the cluster autoscaler's expander.
	priorities        []value
	reservations      []reservation
	reservationGroups []value
	sizes             map[string][]value // by lower-case name
	usages            []value
	metrics           []*measured
	metricsByKey      map[metricKey]*measured
	// templates wait until every parameters file has been read.
	templates  []value
	parameters map[string]any
	// referred holds the lower-case ids that each kind of link gives.
	referred map[[2]string]bool

	notes    notes
	problems problem.Problems
}

// Import returns a commented scenario. It recognises each file by its content.
func Import(files ...File) ([]byte, problem.Problems) {
	im := &importer{sizes: map[string][]value{}, parameters: map[string]any{}, referred: map[[2]string]bool{}, metricsByKey: map[metricKey]*measured{}}
	var names []string
	for _, f := range files {
		names = append(names, f.Name)
		im.readFile(f)
	}
	for _, template := range im.templates {
		readTemplate(im, template)
	}
	noteUndeclared(im)
	im.connect()
	if len(im.sets) == 0 && im.problems == nil {
		im.problems = append(im.problems, im.nothingToImport(strings.Join(names, ", ")))
	}
	text := writeScenario(im)
	if im.problems != nil {
		return nil, im.problems
	}
	return text, nil
}

func (im *importer) nothingToImport(files string) problem.Problem {
	p := problem.Problem{File: files, Message: "there is no scale set or node pool in this", Help: "export one with az vmss show -g GROUP -n NAME, and import that too"}
	switch {
	case len(im.sizes) > 0 || im.usages != nil:
		p.Message = "this lists VM sizes or quota, but there is no scale set to apply them to"
	case im.reservations != nil:
		p.Message = "this lists capacity reservations, but there is no scale set to use them"
	case im.metrics != nil:
		p.Message, p.Help = "this holds metrics, but not those of a scale set", `to use them as demand, write trace = "FILE" under [demand] in a scenario`
	case len(im.parameters) > 0 && len(im.templates) == 0:
		p.Message, p.Help = "this holds the parameters of a template, but not the template", "import both files in one command"
	case len(im.notes) > 0:
		p.Message += ". " + im.notes[0]
	}
	return p
}

func (im *importer) readFile(f File) {
	at := value{source: &source{im: im, file: f.Name}}
	if len(f.Data) > MaxBytes {
		at.fail("export one resource group, or one scale set", "the file is larger than the limit of 500 MB")
		return
	}
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), f.Data)
	// Templates may have comments, and a pipe may bring several documents.
	decoder := json.NewDecoder(bytes.NewReader(withoutLineBreaks(jsonc.ToJSON(data))))
	for err == nil {
		var document any
		if err = decoder.Decode(&document); err != nil {
			break
		}
		if !im.recognise(value{raw: document, source: at.source}) {
			at.fail("import reads az vmss show, az vmss list-instances, az monitor autoscale show, az monitor metrics list, az vm list-skus, az vm list-usage, az aks show, az capacity reservation list, terraform show -json and ARM templates",
				"this JSON is nothing that zonesim can import")
		}
		if !decoder.More() {
			return
		}
	}
	const export = "export it with --output json; for Bicep, run az bicep build first, and for Terraform, terraform show -json"
	switch syntax, isSyntax := errors.AsType[*json.SyntaxError](err); {
	case isSyntax:
		at.fail(export, "this is not JSON: on line %d, %v", 1+bytes.Count(data[:min(int(syntax.Offset), len(data))], []byte("\n")), err)
	case errors.Is(err, io.EOF):
		at.fail("check that the command that wrote it succeeded", "the file is empty")
	default:
		at.fail("export it again", "the JSON is cut short or damaged: %v", err)
	}
}

// recognise reads a document or one of its items, and reports whether it was of a known kind.
func (im *importer) recognise(v value) bool {
	if _, isList := v.raw.([]any); isList {
		known := len(v.list()) == 0
		for _, item := range v.list() {
			known = im.recognise(item) || known
		}
		return known
	}
	switch schema := strings.ToLower(v.get("$schema").literal()); {
	case v.has("terraform_version") && v.has("resources"):
		v.fail("run terraform show -json and import what it prints", "this is a raw Terraform state file")
	case v.has("format_version"):
		readTerraform(v)
	case v.has("resources") && (schema != "" || v.has("contentVersion") || !v.has("type")):
		im.templates = append(im.templates, v)
	case strings.Contains(schema, "parameters") || v.has("parameters") && !v.has("type"):
		readParameters(v)
	case v.has("timespan", "timeseries", "data.resultType") || isMetricsList(v.get("value")):
		im.readMetrics(v)
	case v.get("kind").literal() == "ConfigMap" && v.has("data.priorities"):
		im.priorities = append(im.priorities, v.get("data.priorities"))
	case v.has("error.code"):
		v.fail("correct the request and export again", "this is an error from Azure: %s", v.get("error.code").literal())
	case v.get("value", "data").raw != nil && !v.has("type"):
		if v.has("nextLink", "skipToken", "$skipToken", "continuationToken") || v.get("totalRecords").whole() > len(v.get("value", "data").list()) ||
			v.own("@odata.nextLink").isSet() || v.own("odata.nextLink").isSet() || v.get("resultTruncated").isTrue() {
			v.fail("export it with the az CLI, which fetches every page", "this is only one page of a list")
		}
		return im.recognise(v.get("value", "data"))
	default:
		return im.readResource(v, strings.ToLower(v.get("type", "resourceType").literal()))
	}
	return true
}

const (
	vmType   = "microsoft.compute/virtualmachines"
	poolType = "microsoft.containerservice/managedclusters/agentpools"

	reservationGroupType = "microsoft.compute/capacityreservationgroups"
	reservationType      = reservationGroupType + "/capacityreservations"
)

// readResource reads one Azure resource, whose type may be empty, and reports whether it was one.
func (im *importer) readResource(v value, kind string) bool {
	switch {
	case wantedTypes.MatchString(kind) && v.has("changedTime") && !v.has("properties"):
		v.fail("export it with az vmss show, az aks show or az monitor autoscale show", "az resource list leaves out the settings of %.60s", v.get("name").literal())
	case kind == reservationType || kind == "" && v.has("reservationId"):
		im.reservations = append(im.reservations, reservation{v, groupOf(v)})
	case kind == reservationGroupType:
		im.reservationGroups = append(im.reservationGroups, v)
	case kind == "microsoft.compute/virtualmachinescalesets" || kind == "" && v.has("sku.capacity", "virtualMachineProfile") && !v.has("instanceId"):
		im.readScaleSet(v)
	case kind == poolType || v.has("vmSize") && v.has("count", "minCount"):
		readNodePool(im, v, clusterOf(v))
	case kind == "microsoft.containerservice/managedclusters":
		readCluster(v)
	case kind == "microsoft.insights/autoscalesettings" || kind == "" && v.has("profiles"):
		im.settings = append(im.settings, linkTo(v, v.get("targetResourceUri")))
	case kind == vmType && v.has("virtualMachineScaleSet.id"):
		im.instances = append(im.instances, linkTo(v, v.get("virtualMachineScaleSet.id")))
	case kind == "microsoft.compute/virtualmachinescalesets/virtualmachines" || v.has("instanceId"):
		im.instances = append(im.instances, linkTo(v, v.get("id")))
	case kind == "microsoft.standbypool/standbyvirtualmachinepools":
		im.standby = append(im.standby, linkTo(v, v.get("attachedVirtualMachineScaleSetId")))
	case v.has("resourceType") && v.has("locationInfo", "capabilities"):
		name := strings.ToLower(v.get("name").literal())
		im.sizes[name] = append(im.sizes[name], v)
	case v.has("limit") && v.has("currentValue"):
		im.usages = append(im.usages, v)
	default:
		return strings.Contains(kind, "/")
	}
	return true
}
