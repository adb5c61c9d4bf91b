package arm

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"
)

// text returns a value with nothing put off as string() does.
func text(v any) string {
	switch v := v.(type) {
	case nil, *Unknown, *lambda:
		return ""
	case string:
		return v
	case bool:
		return map[bool]string{true: "True", false: "False"}[v]
	}
	written, _ := json.Marshal(v) // what JSON cannot hold is no text
	return string(written)
}

var placeholder = regexp.MustCompile(`\{\{|\}\}|\{([0-9]+)(?::[Dd]([0-9]{1,2})|:(0{1,20}))?\}|\{`)

var texts = map[string]function{
	"string":         {1, everything, func(_ context, arguments []any) any { return text(arguments[0]) }},
	"tolower":        sketching(unary(func(s string) any { return strings.ToLower(s) })),
	"toupper":        sketching(unary(func(s string) any { return strings.ToUpper(s) })),
	"trim":           unary(func(s string) any { return strings.TrimSpace(s) }),
	"startswith":     binary(func(s, start string) any { return strings.HasPrefix(strings.ToLower(s), strings.ToLower(start)) }),
	"endswith":       binary(func(s, end string) any { return strings.HasSuffix(strings.ToLower(s), strings.ToLower(end)) }),
	"base64":         unary(func(s string) any { return base64.StdEncoding.EncodeToString([]byte(s)) }),
	"base64tostring": unary(fromBase64),
	"base64tojson":   unary(func(s string) any { return fromJSON(text(fromBase64(s))) }),
	"json":           unary(fromJSON),
	"format":         {1, sketches, format},
	"replace":        {3, surfaces, replace},
	"split":          {2, everything, split},
	"join":           {2, everything, join},
	"padleft":        {2, surfaces, padLeft},
	"substring":      {2, surfaces, substring},
}

func sketching(f function) function { return function{f.least, sketches, f.apply} }

func fromBase64(encoded string) any {
	if plain, err := base64.StdEncoding.DecodeString(encoded); err == nil {
		return string(plain)
	}
	return misfit
}

var quoted = regexp.MustCompile(`"(?:\\.|[^"\\])*"|'[^']*'`)

// fromJSON also takes text in single quotes, as Azure does.
func fromJSON(written string) (v any) {
	written = quoted.ReplaceAllStringFunc(written, func(s string) string {
		if s[0] == '"' {
			return s
		}
		return `"` + strings.ReplaceAll(s[1:len(s)-1], `"`, `\"`) + `"`
	})
	if json.Unmarshal([]byte(written), &v) != nil {
		return misfit
	}
	return v
}

func format(c context, arguments []any) any {
	var failure any
	formatted := placeholder.ReplaceAllStringFunc(text(arguments[0]), func(found string) string {
		parts := placeholder.FindStringSubmatch(found)
		position, err := strconv.Atoi(parts[1])
		if found == "{{" || found == "}}" {
			return found[:1]
		} else if err != nil || position >= len(arguments)-1 {
			failure = &Unknown{Why: "has a format that zonesim does not read", Help: exportInstead}
			return ""
		}
		value := c.whole(arguments[position+1])
		if isUnknown(value) {
			failure = value
		}
		width, _ := strconv.Atoi(parts[2])
		if n, isNumber := arguments[position+1].(float64); isNumber && n == math.Trunc(n) {
			return fmt.Sprintf("%.*d", max(1, width, len(parts[3])), int64(n))
		} else if !c.spend(len(text(value))) {
			failure = tooLarge
			return ""
		}
		return text(value)
	})
	if failure != nil {
		return failure
	}
	return formatted
}

func replace(c context, arguments []any) any {
	s, ok := allOf[string](arguments)
	if !ok || s[1] == "" {
		return misfit
	} else if !c.spend(strings.Count(s[0], s[1]) * len(s[2])) {
		return tooLarge
	}
	return strings.ReplaceAll(s[0], s[1], s[2])
}

func split(c context, arguments []any) any {
	var delimiters []string
	for _, delimiter := range asArray(arguments[1]) {
		if text(delimiter) != "" {
			delimiters = append(delimiters, text(delimiter), "\x00")
		}
	}
	parts := strings.Split(strings.NewReplacer(delimiters...).Replace(text(arguments[0])), "\x00")
	return c.each(len(parts), func(i int) any { return parts[i] })
}

func join(c context, arguments []any) any {
	var parts []string
	for _, item := range asArray(arguments[0]) {
		parts = append(parts, text(item))
	}
	if !c.spend(len(parts) * len(text(arguments[1]))) {
		return tooLarge
	}
	return strings.Join(parts, text(arguments[1]))
}

func padLeft(_ context, arguments []any) any {
	s, filler := text(arguments[0]), text(append(arguments, " ")[2])
	width, ok := arguments[1].(float64)
	if !ok || width > maxRange || utf8.RuneCountInString(filler) != 1 {
		return misfit
	}
	return strings.Repeat(filler, max(0, int(max(0, width))-utf8.RuneCountInString(s))) + s
}

func substring(_ context, arguments []any) any {
	letters := []rune(text(arguments[0]))
	n, ok := allOf[float64](arguments[1:])
	if !ok {
		return misfit
	}
	from, length := n[0], append(n, float64(len(letters))-n[0])[1]
	if from < 0 || length < 0 || from+length > float64(len(letters)) {
		return misfit
	}
	return string(letters[int(from):][:int(length)])
}
