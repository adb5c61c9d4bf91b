package tree

import (
	"regexp"
	"strings"

	"github.com/BurntSushi/toml"
)

const maxNesting = 32

var (
	stringsAndComments = regexp.MustCompile(`(?s)` + tomlStrings + `|#[^\n]*`)
	unquotedValue      = regexp.MustCompile(`([\w-]+)\s*=\s*([0-9.]+\s*[A-Za-z%][^#,}"]*|[A-Za-z][^#,}"]*)`)
)

// TooDeep reports nesting that no scenario needs, and on which the TOML
// library takes quadratic time.
func TooDeep(text string) bool {
	if strings.Count(text, "[")+strings.Count(text, "{")+strings.Count(text, ".") <= maxNesting {
		return false
	}
	depth, dots := 0, 0
	for _, c := range []byte(stringsAndComments.ReplaceAllLiteralString(text, "")) {
		switch c {
		case '[', '{':
			depth++
		case ']', '}':
			depth = max(0, depth-1)
		case '.':
			dots++
		case '=', ',', '\n':
			dots = 0
		}
		if depth+dots > maxNesting {
			return true
		}
	}
	return false
}

// SyntaxHelp guesses how to mend a line that TOML refused with a message.
func SyntaxHelp(file, line, message string) string {
	switch {
	case strings.HasPrefix(strings.TrimSpace(file), "{"):
		return "this looks like JSON; end its name in .json, or pass it to zonesim import"
	case strings.ContainsAny(line, "“”‘’"):
		return `replace the curly quotes by straight ones: "`
	case strings.Contains(line, "\u00a0"):
		return "this line has a no-break space, as text copied from a page does; type a plain space instead"
	case strings.HasPrefix(line, "```"):
		return "remove the lines of backticks, which are Markdown"
	case strings.Contains(line, "\r"):
		return "save the file with LF or CRLF line endings"
	case strings.Contains(message, "already"):
		return "a key or [table] can be written only once; a list such as [[event]] takes two brackets"
	case strings.Contains(line, `\`):
		return `write a path with / or in single quotes, as in 'data\load.csv'`
	}
	for _, m := range unquotedValue.FindAllStringSubmatch(stringsAndComments.ReplaceAllLiteralString(line, `""`), -1) {
		switch value := strings.TrimSpace(m[2]); {
		case value == "true" || value == "false":
		case strings.EqualFold(value, "true") || strings.EqualFold(value, "false"):
			return "write " + m[1] + " = " + strings.ToLower(value)
		default:
			return "text, times and percentages go in quotes: " + m[1] + ` = "` + value + `"`
		}
	}
	return `a line is a [table] or key = value, with text in "quotes", plain numbers such as 1000.5, and commas between list entries`
}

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

// FlagValue reads text as TOML, or else as a string, so that 7d needs no quotes.
func FlagValue(text string, at *Origin) *Node {
	if TooDeep(text) {
		return &Node{text, at}
	}
	if parsed, err := Decode("value = "+text, at); err == nil && len(parsed.Keys()) == 1 {
		return parsed.Get("value")
	}
	return &Node{strings.TrimSpace(text), at}
}

// AsFlag returns text that FlagValue reads as n. Text goes without quotes where it needs none.
func (n *Node) AsFlag() string {
	if text, isText := n.Value.(string); isText && FlagValue(text, n.At).Value == text {
		return text
	}
	return n.TOML()
}

// TOML writes n on one line.
func (n *Node) TOML() string {
	var parts []string
	switch v := n.Value.(type) {
	case *Table:
		for _, key := range v.Keys {
			parts = append(parts, toml.Key{key}.String()+" = "+v.Items[key].TOML())
		}
		return "{ " + strings.Join(parts, ", ") + " }"
	case []*Node:
		for _, item := range v {
			parts = append(parts, item.TOML())
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case string:
		return Quote(v)
	}
	return n.Label()
}

// Quote writes text as a TOML string.
func Quote(text string) string {
	quoted, _ := toml.Marshal(text) // any string can be written
	return string(quoted)
}
