package arm

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

// template has one wanted resource, whose value is an expression.
const template = `{
	"parameters": {
		"tiers": {"type": "object", "defaultValue": {"Small": {"count": 2}, "large": {"count": 9}}},
		"given": {"type": "int", "defaultValue": 1}, "required": {"type": "string"}, "optional": {"type": "int", "nullable": true},
		"secret": {"type": "secureString", "defaultValue": "hunter2"},
		"typedSecret": {"$ref": "#/definitions/key", "defaultValue": "hunter2"}, "typedOptional": {"$ref": "#/definitions/maybe"},
		"external": {"type": "int", "defaultValue": 1}
	},
	"definitions": {"key": {"type": "securestring"}, "maybe": {"type": "array", "nullable": true}},
	"variables": {
		"loop": "[variables('loop')]",
		"copy": [{"name": "squares", "count": 3, "input": "[mul(copyIndex('squares', 1), copyIndex('squares', 1))]"}]
	},
	"functions": [{"namespace": "my", "members": {"twice": {"parameters": [{"name": "n"}], "output": {"value": "[mul(2, parameters('n'))]"}}}}],
	"resources": [
		{"type": "Microsoft.Resources/deployments", "name": "m", "properties": {
			"expressionEvaluationOptions": {"scope": "inner"}, "parameters": {"given": {"value": "[add(parameters('given'), 1)]"}},
			"template": {"parameters": {"given": {"type": "int"}}, "outputs": {"next": {"value": "[parameters('given')]"},
				"names": {"copy": {"count": 2, "input": "[concat(deployment().name, copyIndex(1))]"}}}}}},
		{"type": "a.b/c", "value": %s}
	]
}`

func resourcesOf(text string) (found []Resource, assumed []string) {
	var parsed map[string]any
	if err := json.Unmarshal([]byte(text), &parsed); err != nil {
		return nil, nil
	}
	found = Resources(parsed, Query{
		Parameters: map[string]any{"GIVEN": map[string]any{"value": 5.0}, "external": map[string]any{"expression": "[later()]"}},
		Wanted:     func(kind string, _ map[string]any) bool { return strings.HasPrefix(kind, "a.b/c") },
		Assume:     func(note string) { assumed = append(assumed, note) },
	})
	for i := range found {
		found[i].Value = new(budget).whole(member(found[i].Value, "value"))
	}
	return found, assumed
}

func valueOf(expression string) (v any, assumed []string) {
	quoted, _ := json.Marshal("[" + expression + "]")
	found, assumed := resourcesOf(fmt.Sprintf(template, quoted))
	return found[0].Value, assumed
}

func TestExpressions(t *testing.T) {
	for expression, want := range map[string]string{
		"parameters('given')":                `5`,
		"parameters('TIERS').small['COUNT']": `2`,
		"parameters('optional')":             `null`,
		"variables('squares')":               `[1,4,9]`,
		"my.twice(4)":                        `8`,
		"reference('m').outputs.next.value":  `6`,
		"reference(resourceId('Microsoft.Resources/deployments', 'm'), '2022').outputs.next.value": `6`,
		"if(true(), 'it''s', div(1, 0))":                                                                  `"it's"`,
		"or(equals(parameters('required'), 'a'), true())":                                                 `true`,
		"createObject('a', utcNow(), 'b', 2).b":                                                           `2`,
		"length(createArray(utcNow(), 1))":                                                                `2`,
		"coalesce(null(), tryGet(createObject(), 'a'), 3)":                                                `3`,
		"createArray(add(5, 3), sub(7, 3), div(-8, 3), mod(7, 3), int('4'), min(3, 1), max(range(2, 3)))": `[8,4,-2,1,4,1,4]`,
		"createArray(less(1, 2), greater('A', 'a'), lessOrEquals(2, 2), greaterOrEquals(1, 2), equals('a', 'A'), not(bool(1)), and(bool('true'), true()))": `[true,true,true,false,false,false,true]`,
		"format('{0}-{1:D3}{{}}', 'a', 7)": `"a-007{}"`,
		"concat('z', 1, toUpper('x'), padLeft(7, 3, '0'), substring('abcd', 1, 2), trim(' t '), string(true()))":                                    `"z1X007bctTrue"`,
		"split(replace('a,b;c', 'c', 'd'), createArray(',', ';'))":                                                                                  `["a","b","d"]`,
		"createArray(indexOf('abcB', 'B'), lastIndexOf('abcB', 'b'), indexOf(range(4, 3), 6), indexOf('a', 'z'))":                                   `[1,3,2,-1]`,
		"createArray(contains('abc', 'B'), contains(parameters('tiers'), 'SMALL'), contains(range(1, 2), 2), empty(null()), startsWith('Ab', 'a'))": `[false,true,true,true,true]`,
		"createArray(first('xy'), last(range(1, 3)), take(range(1, 3), 2), skip('abc', 9), first(createArray()))":                                   `["x",3,[1,2],"",null]`,
		"union(range(1, 2), range(2, 2))":                                                          `[1,2,3]`,
		"union(parameters('tiers'), json('{\"small\": {\"size\": 1}}')).Small":                     `{"count":2,"size":1}`,
		"shallowMerge(createArray(parameters('tiers'), json('{\"small\": {\"size\": 1}}'))).small": `{"size":1}`,
		"intersection(range(1, 3), range(2, 5))":                                                   `[2,3]`,
		"join(flatten(createArray(objectKeys(parameters('tiers')), array('x'))), '+')":             `"large+Small+x"`,
		"map(filter(range(1, 4), lambda('n', equals(mod(lambdaVariables('n'), 2), 0))), lambda('n', 'i', add(lambdaVariables('n'), lambdaVariables('i'))))": `[2,5]`,
		"reduce(items(parameters('tiers')), 0, lambda('sum', 't', add(lambdaVariables('sum'), lambdaVariables('t').value.count)))":                          `11`,
		"sort(range(1, 3), lambda('a', 'b', greater(lambdaVariables('a'), lambdaVariables('b'))))":                                                          `[3,2,1]`,
		"toObject(range(1, 2), lambda('n', string(lambdaVariables('n'))), lambda('n', mul(10, lambdaVariables('n'))))":                                      `{"1":10,"2":20}`,
		"groupBy(createArray('ab', 'ac', 'b'), lambda('s', first(lambdaVariables('s'))))":                                                                   `{"a":["ab","ac"],"b":["b"]}`,
		"reference('m', '2022', 'Full').properties.outputs.names.value":                                                                                     `["m1","m2"]`,
		"format('{0:00} {1:D2} {2:D3} {3}', 4, -4, 'x', 0)":                                                                                                 `"04 -04 x 0"`,
		`json('[''1'', "it''s"]')`:              `["1","it's"]`,
		"distinct(createArray('2', '1', '2'))":  `["2","1"]`,
		"parameters('typedOptional')":           `null`,
		"base64ToJson(base64('[1]'))":           `[1]`,
		"resourceId('rg', 'a.b/c/d', 'x', 'y')": `"/resourceGroups/rg/providers/a.b/c/x/d/y"`,
	} {
		v, assumed := valueOf(expression)
		if got, _ := json.Marshal(v); string(got) != want || assumed != nil {
			t.Errorf("%s is %s, want %s; assumed %q", expression, got, want, assumed)
		}
	}
}

func TestWhatCannotBeKnownIsRefusedByName(t *testing.T) {
	for expression, want := range map[string]string{
		"length(parameters('required'))":  "parameter required",
		"parameters('secret')":            "parameter secret",
		"concat('a', uniqueString('b'))":  "uniqueString()",
		"if(reference('other').up, 1, 2)": "reference()",
		"resourceGroup().tags.zones":      "resourceGroup().tags",
		"parameters('typedSecret')":       "parameter typedSecret",
		"parameters('external')":          "parameter external",
		"variables('loop')":               "depends on itself",
		"parameters('tiers').medium":      "medium",
		"div(1, 0)":                       "div()",
		"copyIndex()":                     "outside its loop",
		"add(1,":                          "no expression",
		strings.Repeat("not(", 999) + "true()" + strings.Repeat(")", 999):                                            "no expression",
		"reduce(range(0, 99), 'a', lambda('s', 'n', concat(lambdaVariables('s'), lambdaVariables('s'))))":            "limit",
		"string(reduce(range(0, 99), 1, lambda('s', 'n', createArray(lambdaVariables('s'), lambdaVariables('s')))))": "limit",
	} {
		v, _ := valueOf(expression)
		if u, ok := v.(*Unknown); !ok || !strings.Contains(u.Why, want) {
			t.Errorf("%.80s is %.200v, want a refusal that names %s", expression, v, want)
		}
	}
}

func TestZonesAndTheLocationAreAssumedOnlyWhereTheyDecide(t *testing.T) {
	for expression, want := range map[string]string{
		"pickZones('a.b', 'c', resourceGroup().location, 2, 1)": "[2 3] 1",
		"startsWith(resourceGroup().location, 'east')":          "true 1",
		"length(createArray(resourceGroup().location))":         "1 0",
	} {
		if v, assumed := valueOf(expression); fmt.Sprint(v, " ", len(assumed)) != want {
			t.Errorf("%s is %v, with %q assumed; want %s", expression, v, assumed, want)
		}
	}
}

func TestEqualUnknownsHaveOneSketch(t *testing.T) {
	const name = "toLower(format('{0}-{1}', 'WEB', if(reference('other').up, uniqueString(resourceGroup().id, '%s'), 'z')))"
	v, _ := valueOf(fmt.Sprintf("resourceId('a.b/c', "+name+", concat('', "+name+"), "+name+")", "x", "x", "y"))
	one, _ := valueOf(fmt.Sprintf(name, "x"))
	other, _ := valueOf(fmt.Sprintf(name, "y"))
	if id := sketchOf(v); id != "/providers/a.b/c/"+sketchOf(one) || !strings.HasPrefix(sketchOf(one), "web-") || sketchOf(one) == sketchOf(other) {
		t.Errorf("the id is %s, and the names %s and %s", id, sketchOf(one), sketchOf(other))
	}
}

func TestLoopsConditionsAndNesting(t *testing.T) {
	found, _ := resourcesOf(`{"resources": [
		{"type": "x.y/z", "condition": "[utcNow()]"},
		{"type": "a.b/c", "copy": {"name": "outer", "count": 3}, "condition": "[not(equals(copyIndex(), 1))]",
			"value": {"copy": [{"name": "n", "count": 2, "input": "[add(mul(10, copyIndex()), copyIndex('n'))]"}]},
			"resources": [{"type": "d", "value": "[[kept]"}]},
		{"type": "a.b/c", "copy": {"name": "many", "count": 801}}
	]}`)
	var got []string
	for _, r := range found {
		got = append(got, fmt.Sprintf("%s %.52v", r.Type, fmt.Sprint(r.Value)))
	}
	const want = "a.b/c map[n:[0 1]], a.b/c/d [kept], a.b/c map[n:[20 21]], a.b/c/d [kept], a.b/c &{cannot be worked out: the count of the loop many i"
	if strings.Join(got, ", ") != want {
		t.Errorf("got %q", got)
	}
}

func FuzzExpression(f *testing.F) {
	for name := range functions {
		f.Add(name + "(variables('squares'), lambda('x', 'y', less(lambdaVariables('x'), 2)), parameters('tiers'))")
		f.Add(name + "('a,b', 1, 2)")
	}
	f.Fuzz(func(t *testing.T, expression string) {
		v, _ := valueOf(expression)
		if u, unknown := v.(*Unknown); unknown && u.Why == "" {
			t.Error("it is unknown without a reason")
		}
	})
}
