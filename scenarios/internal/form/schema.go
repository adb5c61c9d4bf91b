package form

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/zonesim/zonesim/scenarios/internal/tree"
)

// JSONSchema returns that of a file of shape s.
func JSONSchema(s *Shape, title string) ([]byte, error) {
	w := schemaWriter{definitions: Object{}}
	root := w.table(s, false)
	root["$schema"], root["title"], root["definitions"] = "http://json-schema.org/draft-07/schema#", title, w.definitions
	return json.MarshalIndent(root, "", "  ")
}

// A schemaWriter defines each table once. Tables come in two forms: whole, and
// partial as overrides give them, where nothing is required and anything may be unset.
type schemaWriter struct{ definitions Object }

func (w *schemaWriter) of(s *Shape, partial bool) Object {
	if target := overriddenBy(s); target != nil {
		return w.of(target, true)
	}
	var forms []Object
	if s.Schema != nil {
		forms = append(forms, s.Schema)
	}
	switch {
	case s.Keys != nil:
		forms = append(forms, w.reference(s, partial && !s.Replaces))
	case s.List:
		forms = append(forms, Object{"type": "array", "items": w.of(s.Each, false)})
		if partial && s.Each.Keys != nil {
			forms = append(forms, Object{"type": "object", "additionalProperties": w.of(s.Each, true)})
		}
	case s.Each != nil:
		forms = append(forms, Object{"type": "object", "additionalProperties": w.of(s.Each, partial && !s.Replaces)})
	}
	if partial {
		forms = append(forms, Object{"const": unset})
	}
	return Object{"anyOf": forms}
}

func (w *schemaWriter) reference(s *Shape, partial bool) Object {
	name := strings.Trim(s.Name[strings.LastIndex(s.Name, " ")+1:], "[]")
	if partial {
		name += "-override"
	}
	if w.definitions[name] == nil {
		w.definitions[name] = Object{}
		w.definitions[name] = w.table(s, partial)
	}
	return Object{"$ref": "#/definitions/" + name}
}

func (w *schemaWriter) table(s *Shape, partial bool) Object {
	properties, needed := Object{}, []string{}
	for _, k := range s.Keys {
		property := w.of(k.shape, partial)
		property["description"], properties[k.Name] = k.Doc, property
		switch k.fallback.(type) {
		case nil, *tree.Table:
		case Required:
			needed = append(needed, k.Name)
		default:
			property["default"] = k.fallback
		}
	}
	t := Object{"type": "object", "properties": properties, "additionalProperties": false}
	if s.Each != nil {
		t["additionalProperties"] = w.of(s.Each, partial)
	}
	if partial || s.Each != nil {
		t["patternProperties"] = Object{`\.`: Object{}} // a dotted path in quotes
	} else if len(needed) > 0 {
		t["required"] = needed
	}
	return t
}

// Markdown lists the keys of some tables, each under its heading.
func Markdown(tables []Named[*Shape]) string {
	var b strings.Builder
	for _, t := range tables {
		fmt.Fprintf(&b, "### %s\n\n| key | value | default | meaning |\n|---|---|---|---|\n", t.Name)
		for _, k := range t.Value.Keys {
			value, fallback := k.shape.Name, ""
			if k.shape.Keys != nil && k.shape.Schema == nil {
				value = "table"
			}
			switch v := k.fallback.(type) {
			case nil, *tree.Table:
			case Required:
				fallback = "required"
			default:
				fallback = fmt.Sprintf("`%#v`", v)
			}
			fmt.Fprintf(&b, "| `%s` | %s | %s | %s |\n", k.Name, value, fallback, k.Doc)
		}
		b.WriteString("\n")
	}
	return b.String()
}
