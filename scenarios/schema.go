package scenarios

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// Schema returns the JSON Schema of a scenario.
func Schema() ([]byte, error) {
	w := schemaWriter{definitions: object{}}
	root := w.table(documentShape, false)
	root["$schema"], root["title"], root["definitions"] = "http://json-schema.org/draft-07/schema#", "zonesim scenario", w.definitions
	return json.MarshalIndent(root, "", "  ")
}

// A schemaWriter defines each table once. Tables come in two forms: whole, and
// partial as overrides give them, where nothing is required and anything may be unset.
type schemaWriter struct{ definitions object }

func (w *schemaWriter) of(s *shape, partial bool) object {
	if target := overriddenBy(s); target != nil {
		return w.of(target, true)
	}
	var forms []object
	if s.schema != nil {
		forms = append(forms, s.schema)
	}
	switch {
	case s.keys != nil:
		forms = append(forms, w.reference(s, partial && !s.replaces))
	case s.list:
		forms = append(forms, object{"type": "array", "items": w.of(s.each, false)})
		if partial && s.each.keys != nil {
			forms = append(forms, object{"type": "object", "additionalProperties": w.of(s.each, true)})
		}
	case s.each != nil:
		forms = append(forms, object{"type": "object", "additionalProperties": w.of(s.each, partial && !s.replaces)})
	}
	if partial {
		forms = append(forms, object{"const": unset})
	}
	return object{"anyOf": forms}
}

func (w *schemaWriter) reference(s *shape, partial bool) object {
	name := strings.Trim(s.name[strings.LastIndex(s.name, " ")+1:], "[]")
	if partial {
		name += "-override"
	}
	if w.definitions[name] == nil {
		w.definitions[name] = object{}
		w.definitions[name] = w.table(s, partial)
	}
	return object{"$ref": "#/definitions/" + name}
}

func (w *schemaWriter) table(s *shape, partial bool) object {
	properties, needed := object{}, []string{}
	for _, k := range s.keys {
		property := w.of(k.shape, partial)
		property["description"], properties[k.name] = k.doc, property
		switch k.fallback.(type) {
		case nil, *table:
		case required:
			needed = append(needed, k.name)
		default:
			property["default"] = k.fallback
		}
	}
	t := object{"type": "object", "properties": properties, "additionalProperties": false}
	if partial {
		t["patternProperties"] = object{`\.`: object{}} // a dotted path in quotes
	} else if len(needed) > 0 {
		t["required"] = needed
	}
	return t
}

// overridesShape has the keys that a variant may set.
func overridesShape() *shape {
	keys := slices.Concat(setKind.keys, documentShape.keys)
	return &shape{name: "variant", keys: slices.DeleteFunc(keys, func(k keyInfo) bool { return slices.Contains(sharedKeys, k.name) })}
}

// Reference returns the keys of a scenario as Markdown tables.
func Reference() string {
	var b strings.Builder
	for _, t := range []entry[*shape]{
		{"Top level", documentShape}, {"`[zone.NAME]`", zoneKind.shape}, {"A signal: `[demand]`, `capacity`", signalKind.shape},
		{"`[scale_set.NAME]`", setKind.shape}, {"`[scale_set.NAME.autoscale]`", autoscaleKind.shape},
		{"A rule", ruleKind.shape}, {"A profile", profileKind.shape},
		{"`[[event]]`", eventKind.shape}, {"`[failure.NAME]`", failureKind.shape}, {"`[assume]`", assumeKind.shape},
	} {
		fmt.Fprintf(&b, "### %s\n\n| key | value | default | meaning |\n|---|---|---|---|\n", t.name)
		for _, k := range t.value.keys {
			value, fallback := k.shape.name, ""
			if k.shape.keys != nil && k.shape.schema == nil {
				value = "table"
			}
			switch v := k.fallback.(type) {
			case nil, *table:
			case required:
				fallback = "required"
			default:
				fallback = fmt.Sprintf("`%#v`", v)
			}
			fmt.Fprintf(&b, "| `%s` | %s | %s | %s |\n", k.name, value, fallback, k.doc)
		}
		b.WriteString("\n")
	}
	return b.String()
}
