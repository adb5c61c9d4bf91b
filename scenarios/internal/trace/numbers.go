package trace

import (
	"regexp"
	"strconv"
	"strings"
)

var (
	numberPattern = regexp.MustCompile(`^[-+]?[0-9.,]*[0-9][0-9.,]*([eE][-+]?[0-9]+)?$`)
	// groupedPatterns match thousands separators in their proper places, by decimal mark.
	groupedPatterns = map[byte]*regexp.Regexp{
		'.': regexp.MustCompile(`^[-+]?[0-9]{1,3}(,[0-9]{2,3})*,[0-9]{3}(\.[0-9]*)?$`),
		',': regexp.MustCompile(`^[-+]?[0-9]{1,3}(\.[0-9]{3})+(,[0-9]*)?$`),
	}
	padding = strings.NewReplacer(" ", "", "\u00a0", "", "\u202f", "", "'", "", "’", "", "%", "", "−", "-")
)

// bare strips a number of spaces, apostrophes and a percent sign.
func bare(cell string) string {
	for i := range len(cell) {
		if cell[i] < ',' || cell[i] > '9' {
			return padding.Replace(cell)
		}
	}
	return cell
}

func looksNumeric(cell string) bool { return numberPattern.MatchString(bare(cell)) }

func isGap(cell string) bool {
	switch strings.ToLower(cell) {
	case "", "-", "--", "–", "nan", "na", "n/a", "#n/a", "null", "none":
		return true
	}
	return false
}

// readValues fills in the value and line of each row's point.
func readValues(rows []row, points []point, decimal byte, comma rune) (err error) {
	if decimal == 0 {
		if decimal, err = decimalMark(rows, comma); err != nil {
			return err
		}
	}
	thousands := string('.' + ',' - decimal)
	for i, r := range rows {
		text := bare(r.value)
		if strings.Contains(text, thousands) && groupedPatterns[decimal].MatchString(text) {
			text = strings.ReplaceAll(text, thousands, "")
		}
		value, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
		if err != nil || strings.Contains(text, thousands) || text[len(text)-1] > '9' {
			return errorAt(r.line, "write a plain number, or leave the cell empty for a gap",
				"%.40q is not a number with %q as its decimal mark", r.value, decimal)
		}
		points[i].value, points[i].line = value, r.line
	}
	return nil
}

// decimalMark finds a value that can be read in only one way.
func decimalMark(rows []row, comma rune) (byte, error) {
	var unsure *row
	for i := range rows {
		text := bare(rows[i].value)
		at := strings.LastIndexAny(text, ".,")
		if at < 0 {
			continue
		}
		mark := text[at]
		other := '.' + ',' - mark
		switch {
		case strings.IndexByte(text, mark) < at:
			return other, nil
		case text[0] == '0' || !groupedPatterns[other].MatchString(text):
			return mark, nil
		case unsure == nil && (mark == ',' || comma == ';'):
			// 1.234 needs no explaining, except where semicolons hint at decimal commas.
			unsure = &rows[i]
		}
	}
	if unsure != nil {
		return 0, errorAt(unsure.line, `add decimal = "point" or decimal = "comma" beside trace, to say which is the decimal mark`,
			"%q could have a decimal mark or a thousands separator", unsure.value)
	}
	return '.', nil
}
