package tree

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2/unstable"
)

// A Locator finds where a value stands in a file. BurntSushi/toml keeps no
// positions, so go-toml's parser goes over the text again when one is needed.
type Locator struct {
	Text  string
	root  *place
	lines []int // the offset at which each line starts
}

// A place is the offset of a key or list entry.
type place struct {
	offset   int
	children map[string]*place
	entries  int // of an array of tables
}

func (s *place) child(step string, offset int) *place {
	if s.children == nil {
		s.children = map[string]*place{}
	}
	if s.children[step] == nil {
		s.children[step] = &place{offset: offset}
	}
	return s.children[step]
}

// Find returns the offset of path, or of as much of it as was written.
func (l *Locator) Find(path []string) int {
	if l.root == nil {
		l.root = index(l.Text)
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

// Position returns the line and column of an offset, from 1, and the line's text.
func (l *Locator) Position(offset int) (line, column int, source string) {
	if l.lines == nil {
		start := 0
		for text := range strings.SplitAfterSeq(l.Text, "\n") {
			l.lines = append(l.lines, start)
			start += len(text)
		}
	}
	offset = min(max(offset, 0), len(l.Text))
	line, _ = slices.BinarySearch(l.lines, offset+1)
	start := l.lines[line-1]
	source, _, _ = strings.Cut(l.Text[start:], "\n")
	return line, utf8.RuneCountInString(l.Text[start:offset]) + 1, strings.TrimRight(source, "\r")
}

func index(text string) *place {
	root := &place{}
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
func (s *place) descend(e *unstable.Node) (end *place, offset int) {
	for key := e.Key(); key.Next(); {
		if s.entries > 0 {
			s = s.children[strconv.Itoa(s.entries)]
		}
		offset = int(key.Node().Raw.Offset)
		s = s.child(string(key.Node().Data), offset)
	}
	return s, offset
}

func (s *place) indexValue(keyValue *unstable.Node) {
	end, _ := s.descend(keyValue)
	end.indexWithin(keyValue.Value())
}

func (s *place) indexWithin(value *unstable.Node) {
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
