package scenarios

import (
	"regexp"
	"slices"
	"strings"
)

// SubscriptionID matches what is shaped like one.
var SubscriptionID = regexp.MustCompile(`(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)

// tomlStrings matches TOML's four kinds of string.
const tomlStrings = `"""(?:[^\\]|\\.)*?"{3,5}|'''.*?'{3,5}|"(?:[^"\\\n]|\\.)*"|'[^'\n]*'`

var stringsAndCommentLines = regexp.MustCompile(`(?sm)` + tomlStrings + `|^[ \t]*#[^\n]*\n?|[ \t]*#[^\r\n]*`)

// WithoutComments returns TOML that means the same, without its comments.
func WithoutComments(text string) string {
	return strings.TrimLeft(stringsAndCommentLines.ReplaceAllStringFunc(text, func(token string) string {
		if token[0] == '"' || token[0] == '\'' {
			return token
		}
		return ""
	}), "\r\n")
}

// WithoutComments returns options that mean the same, without any comment in the value of a flag.
func (o Options) WithoutComments() Options {
	o.Set = slices.Clone(o.Set)
	for i, argument := range o.Set {
		// Where the value is no TOML, it is text, and so is a # in it.
		key, value, _ := strings.Cut(argument, "=")
		if flagValue(value, &origin{}).value != strings.TrimSpace(value) {
			o.Set[i] = key + "=" + WithoutComments(value)
		}
	}
	return o
}
