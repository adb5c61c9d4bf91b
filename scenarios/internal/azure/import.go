// Package azure writes a scenario from what Azure and its tools print: scale
// sets, AKS node pools, instance lists, autoscale settings and VM sizes, as
// REST, the CLI, ARM templates or Terraform give them.
//
// It copies only the settings that it knows, so no secret can reach the output.
// What it drops or approximates it names in a comment, and it never guesses.
package azure

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/jsonc"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/zonesim/zonesim/scenarios/internal/problem"
	"github.com/zonesim/zonesim/scenarios/internal/prose"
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
	sizes     []value
	// templates wait until every parameters file has been read.
	templates  []value
	parameters map[string]value

	notes    notes
	problems problem.Problems
}

// Import returns a commented scenario. It recognises each file by
// its content. If the files are at fault, the error is a [problem.Problems].
func Import(files ...File) ([]byte, error) {
	im := &importer{parameters: map[string]value{}}
	var names []string
	for _, f := range files {
		names = append(names, f.Name)
		im.readFile(f)
	}
	for _, template := range im.templates {
		im.readTemplate(template, im.parameters, 0)
	}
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
	case len(im.sizes) > 0:
		p.Message = "this lists VM sizes, but there is no scale set to apply them to"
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
	decoder := json.NewDecoder(bytes.NewReader(jsonc.ToJSON(data)))
	for err == nil {
		var document any
		if err = decoder.Decode(&document); err != nil {
			break
		}
		if !im.recognise(value{raw: document, source: at.source}) {
			at.fail("import reads az vmss show, az vmss list-instances, az monitor autoscale show, az vm list-skus, az aks nodepool show, terraform show -json and ARM templates",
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
		maps.Copy(im.parameters, parametersOf(v))
	case v.has("timespan") || v.has("timeseries"):
		v.fail(`use it as a signal in a scenario: [demand] with trace = "FILE"`, "this holds metrics, which are a trace and not settings")
	case v.has("error.code"):
		v.fail("correct the request and export again", "this is an error from Azure: %s", v.get("error.code").literal())
	case v.has("value", "data") && !v.has("type"):
		if v.has("nextLink") {
			v.fail("export it with the az CLI, which fetches every page", "this is only the first page of a list")
		}
		return im.recognise(v.get("value", "data"))
	default:
		return im.readResource(v)
	}
	return true
}

// readResource reads one Azure resource, and reports whether it was one.
func (im *importer) readResource(v value) bool {
	kind := strings.ToLower(v.get("type").literal())
	switch {
	case kind == "microsoft.compute/virtualmachinescalesets" || kind == "" && v.has("sku.capacity", "virtualMachineProfile") && !v.has("instanceId"):
		im.readScaleSet(v)
	case strings.HasSuffix(kind, "/agentpools") || v.has("vmSize") && v.has("count"):
		im.readNodePool(v)
	case kind == "microsoft.containerservice/managedclusters":
		for _, pool := range v.get("agentPoolProfiles").list() {
			im.readNodePool(pool)
		}
	case kind == "microsoft.insights/autoscalesettings" || kind == "" && v.has("profiles"):
		im.settings = append(im.settings, linkTo(v, v.get("targetResourceUri")))
	case kind == "microsoft.compute/virtualmachines" && v.has("virtualMachineScaleSet.id"):
		im.instances = append(im.instances, linkTo(v, v.get("virtualMachineScaleSet.id")))
	case kind == "microsoft.compute/virtualmachinescalesets/virtualmachines" || v.has("instanceId"):
		im.instances = append(im.instances, linkTo(v, v.get("id")))
	case kind == "microsoft.standbypool/standbyvirtualmachinepools":
		im.standby = append(im.standby, linkTo(v, v.get("attachedVirtualMachineScaleSetId")))
	case v.has("resourceType") && v.has("locationInfo", "capabilities"):
		im.sizes = append(im.sizes, v)
	default:
		return strings.Contains(kind, "/")
	}
	return true
}

// notes are comments for the scenario, each said once.
type notes []string

func (n *notes) add(format string, args ...any) {
	const most = 200
	if note := fmt.Sprintf(format, args...); len(*n) < most && !slices.Contains(*n, note) {
		*n = append(*n, note)
	}
}

// scrub removes what could be a subscription id, and what could break a line.
func scrub(text string) string {
	return prose.Printable(prose.SubscriptionID.ReplaceAllString(text, "ID"))
}
