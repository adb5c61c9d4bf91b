package arm

import (
	"regexp"
	"strconv"
	"strings"
)

// An expression is a literal, or a function with its arguments. Looking into a
// value is the function "[]".
type expression struct {
	function  string // as written, or empty for a literal
	arguments []*expression
	literal   any
}

const lookInto = "[]"

// token matches text in quotes, a number, a name, or any other character.
var token = regexp.MustCompile(`'(?:[^']|'')*'|-?[0-9]+(?:\.[0-9]+)?\b|[\pL_$][\pL\pN_$]*|\S`)

// A parser holds the tokens that are left. Once it has failed, there are none.
type parser struct {
	tokens []string
	failed bool
}

// parse reads what stands between the brackets of an expression, or returns nil.
func parse(text string) *expression {
	p := &parser{tokens: token.FindAllString(text, -1)}
	if e := p.expression(0); !p.failed && len(p.tokens) == 0 {
		return e
	}
	return nil
}

func (p *parser) fail() { p.tokens, p.failed = nil, true }

func (p *parser) next() string {
	if len(p.tokens) == 0 {
		p.fail()
		return " "
	}
	first := p.tokens[0]
	p.tokens = p.tokens[1:]
	return first
}

// takes moves past a token if it comes next.
func (p *parser) takes(token string) bool {
	return len(p.tokens) > 0 && p.tokens[0] == token && p.next() == token
}

func (p *parser) expect(token string) {
	if !p.takes(token) {
		p.fail()
	}
}

func (p *parser) expression(depth int) *expression {
	if depth > maxDepth {
		p.fail()
	}
	e := p.operand(depth)
	for {
		var key *expression
		switch {
		case p.takes("."):
			key = &expression{literal: p.next()}
		case p.takes("["):
			key = p.expression(depth + 1)
			p.expect("]")
		default:
			return e
		}
		e = &expression{function: lookInto, arguments: []*expression{e, key}}
	}
}

func (p *parser) operand(depth int) *expression {
	first := p.next()
	if len(first) > 1 && first[0] == '\'' {
		return &expression{literal: strings.ReplaceAll(first[1:len(first)-1], "''", "'")}
	}
	if number, err := strconv.ParseFloat(first, 64); err == nil && first[0] <= '9' {
		return &expression{literal: number}
	}
	call := &expression{function: first}
	if p.takes(".") {
		call.function += "." + p.next() // the template's own, in a namespace
	}
	p.expect("(")
	for !p.failed && !p.takes(")") {
		if call.arguments != nil {
			p.expect(",")
		}
		call.arguments = append(call.arguments, p.expression(depth+1))
	}
	return call
}
