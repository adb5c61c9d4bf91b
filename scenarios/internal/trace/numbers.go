package trace

import (
	"cmp"
	"math"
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

// withUnit matches a number that Grafana and the like have dressed, as in "1.02 K req/s" or "3k".
var withUnit = regexp.MustCompile(`^([-+]?[0-9](?:[0-9.,'’]| [0-9])*)(?:\s*(Ki|Mi|Gi|Mil|Mio|Bil|[kKMG])(?:$|\s+(.*)|([Bb]|[bqro]ps|\pL+/\pL+)$)|\s+(\pL[\pL/. ]*)$|(\pL*/\pL+|[bqro]ps)$)`)

var magnitudes = map[string]float64{"": 1, "k": 1e3, "K": 1e3, "M": 1e6, "Mil": 1e6, "Mio": 1e6, "G": 1e9, "Bil": 1e9, "Ki": 1 << 10, "Mi": 1 << 20, "Gi": 1 << 30}

// undress splits a cell into its bare digits, the factor on them, and their unit.
func undress(cell string) (digits string, factor float64, unit string) {
	if cell == "" || cell[len(cell)-1] <= '9' {
		return bare(cell), 1, ""
	}
	if parts := withUnit.FindStringSubmatch(oddSpaces.Replace(cell)); parts != nil {
		return bare(parts[1]), magnitudes[parts[2]], strings.Join(parts[3:], "")
	}
	return bare(cell), 1, ""
}

// oneNumber matches a number in any dress, such as $40 or 40 (est). It may not be read, but it must not be passed over for another column's.
var oneNumber = regexp.MustCompile(`^[^\pL0-9/]{0,2}[0-9][0-9.,]*(?:[^0-9x][^0-9]*)?$`)

// dotted matches an address or a version.
var dotted = regexp.MustCompile(`\.[0-9]{1,2}\.|\..*\.[0-9]{1,2}$`)

func looksNumeric(cell string) bool {
	digits, _, _ := undress(cell)
	return (numberPattern.MatchString(digits) || oneNumber.MatchString(cell)) && !dotted.MatchString(cell)
}

func isGap(cell string) bool {
	switch strings.ToLower(cell) {
	case "", "-", "--", "–", "nan", "na", "n/a", "#n/a", "null", "none", "undefined", "no data":
		return true
	}
	return false
}

// readValues fills in the value and line of each row's point. Likely is the
// decimal mark that the rest of the file suggests.
func readValues(rows []row, points []point, decimal byte, likely hint) (err error) {
	if decimal == 0 {
		if decimal, err = decimalMark(rows, likely); err != nil {
			return err
		}
	}
	thousands := string('.' + ',' - decimal)
	var first *row
	var firstUnit string
	for i, r := range rows {
		points[i].value, points[i].line = math.NaN(), r.line
		if isGap(r.value) {
			continue
		}
		text, factor, unit := undress(r.value)
		if strings.Contains(text, thousands) && groupedPatterns[decimal].MatchString(text) {
			text = strings.ReplaceAll(text, thousands, "")
		}
		value, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
		if err != nil || strings.Contains(text, thousands) || text[len(text)-1] > '9' {
			return errorAt(r.line, "write a plain number, or leave the cell empty for a gap",
				"%.40q is not a number with %q as its decimal mark", r.value, decimal)
		}
		// A word that only some values have, as in 980 and 1.2 thousand, is a magnitude that is not known.
		switch {
		case value == 0:
		case first == nil:
			first, firstUnit = &rows[i], unit
		case unit != firstUnit:
			return errorAt(r.line, "export the values unformatted", "%.40q is in another unit than the %.40q above", r.value, first.value)
		}
		points[i].value = value * factor
	}
	return nil
}

// A hint is what a file's separators and timestamps suggest of its decimal mark.
type hint uint8

const (
	noHint hint = iota
	perhapsComma
	surelyPoint
)

var twelveHours = regexp.MustCompile(`[0-9]\PL?[AP]M$`)

func hintOf(comma rune, stamp string) hint {
	switch {
	case comma == ',' && twelveHours.MatchString(stamp):
		return surelyPoint
	case comma == ';' || comma == '\t' || dottedDate.MatchString(stamp):
		return perhapsComma
	}
	return noHint
}

// decimalMark finds a value that can be read in only one way, or else weighs those such as 1.020.
func decimalMark(rows []row, likely hint) (byte, error) {
	var unsure *row
	var mark byte
	var whole, hundreds, padded bool // 98; 980; 1.020
	for i := range rows {
		text, factor, _ := undress(rows[i].value)
		at := strings.LastIndexAny(text, ".,")
		if at < 0 {
			if text != "" && '0' < text[0] && text[0] <= '9' {
				whole, hundreds = true, hundreds || len(text) == 3
			}
			continue
		}
		mark = text[at]
		other := '.' + ',' - mark
		switch {
		case strings.IndexByte(text, mark) < at:
			return other, nil
		case text[0] == '0' || factor > 1 || !groupedPatterns[other].MatchString(text):
			return mark, nil
		}
		unsure, padded = cmp.Or(unsure, &rows[i]), padded || strings.HasSuffix(text, "0")
	}
	switch {
	case unsure == nil || likely == surelyPoint:
		return '.', nil
	case hundreds && padded: // whatever pads decimals with zeros would have padded 980 too
		return '.' + ',' - mark, nil
	case mark == '.' && likely == noHint && !whole:
		return mark, nil
	}
	return 0, errorAt(unsure.line, `add decimal = "point" or decimal = "comma" beside trace, to say which is the decimal mark`,
		"%q could have a decimal mark or a thousands separator", unsure.value)
}
