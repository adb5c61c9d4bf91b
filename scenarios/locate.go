package scenarios

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2/unstable"
)

// A locator finds where a value stands in a file. BurntSushi/toml keeps no
// positions, so go-toml's parser goes over the text again when one is needed.
type locator struct {
	text  string
	root  *spot
	lines []int // the offset at which each line starts
}

// A spot is the offset of a key or list entry.
type spot struct {
	offset   int
	children map[string]*spot
	entries  int // of an array of tables
}

func (s *spot) child(step string, offset int) *spot {
	if s.children == nil {
		s.children = map[string]*spot{}
	}
	if s.children[step] == nil {
		s.children[step] = &spot{offset: offset}
	}
	return s.children[step]
}

// find returns the offset of path, or of as much of it as was written.
func (l *locator) find(path []string) int {
	if l.root == nil {
		l.root = index(l.text)
	}
	s := l.root
	for _, step := range path {
		if s.children[step] == nil {
			break
		}
		s = s.children[step]
	}
	return s.offset
}

// position returns the line and column of an offset, from 1, and the line's text.
func (l *locator) position(offset int) (line, column int, source string) {
	if l.lines == nil {
		start := 0
		for text := range strings.SplitAfterSeq(l.text, "\n") {
			l.lines = append(l.lines, start)
			start += len(text)
		}
	}
	offset = min(max(offset, 0), len(l.text))
	line, _ = slices.BinarySearch(l.lines, offset+1)
	start := l.lines[line-1]
	source, _, _ = strings.Cut(l.text[start:], "\n")
	return line, utf8.RuneCountInString(l.text[start:offset]) + 1, strings.TrimRight(source, "\r")
}

func index(text string) *spot {
	root := &spot{}
	current := root
	var parser unstable.Parser
	for parser.Reset([]byte(text)); parser.NextExpression(); {
		switch e := parser.Expression(); e.Kind {
		case unstable.KeyValue:
			current.indexValue(e)
		case unstable.ArrayTable:
			list, offset := root.descend(e)
			list.entries++
			current = list.child(strconv.Itoa(list.entries), offset)
		default:
			current, _ = root.descend(e)
		}
	}
	return root
}

// descend follows a dotted key, into the latest entry of each array of tables on the way.
func (s *spot) descend(e *unstable.Node) (end *spot, offset int) {
	for key := e.Key(); key.Next(); {
		if s.entries > 0 {
			s = s.children[strconv.Itoa(s.entries)]
		}
		offset = int(key.Node().Raw.Offset)
		s = s.child(string(key.Node().Data), offset)
	}
	return s, offset
}

func (s *spot) indexValue(keyValue *unstable.Node) {
	end, _ := s.descend(keyValue)
	end.indexWithin(keyValue.Value())
}

func (s *spot) indexWithin(value *unstable.Node) {
	position := 0
	for children := value.Children(); children.Next(); {
		child := children.Node()
		if value.Kind == unstable.InlineTable {
			s.indexValue(child)
			continue
		}
		position++
		s.child(strconv.Itoa(position), max(s.offset, int(child.Raw.Offset))).indexWithin(child)
	}
}
