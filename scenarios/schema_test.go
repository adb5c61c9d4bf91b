package scenarios

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/zonesim/zonesim/scenarios/internal/keys"
	"github.com/zonesim/zonesim/scenarios/internal/tree"
)

func TestTheSchemaAcceptsWhatLoadsAndCatchesMistakes(t *testing.T) {
	asJSON := func(data []byte, err error) any {
		t.Helper()
		value, parseErr := jsonschema.UnmarshalJSON(bytes.NewReader(data))
		if err != nil || parseErr != nil {
			t.Fatal(err, parseErr)
		}
		return value
	}
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("zonesim.json", asJSON(keys.Schema())); err != nil {
		t.Fatal(err)
	}
	schema := compiler.MustCompile("zonesim.json")
	validate := func(text string) error {
		root, err := tree.Decode(text, &tree.Origin{})
		if err != nil {
			t.Fatal(err)
		}
		return schema.Validate(asJSON(json.Marshal(root.Plain())))
	}
	good := []string{base}
	for _, name := range ExampleNames() {
		text, _ := ExampleText(name)
		good = append(good, string(text))
	}
	for _, text := range good {
		if err := validate(text); err != nil {
			t.Error(err)
		}
	}
	for from, to := range map[string]string{"serves": "serve", `"auto"`: `"automatic"`, `duration = "1d"`: "", "min = 2": "min = -2", `at = "9h"`: "at = 9"} {
		if validate(strings.Replace(base, from, to, 1)) == nil {
			t.Errorf("the schema accepts %q for %q", to, from)
		}
	}
}
