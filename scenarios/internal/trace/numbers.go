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
var withUnit = regexp.MustCompile(`^([-+]?[0-9][0-9.,]*)(?:\s*(Ki|Mi|Gi|Mil|Bil|[kKMG])(?:$|\s+(.*)|([Bb]|rps|ops|\pL+/\pL+)$)|\s+(\pL[\pL/ ]*)$|(\pL*/\pL+)$)`)

var magnitudes = map[string]float64{"": 1, "k": 1e3, "K": 1e3, "M": 1e6, "Mil": 1e6, "G": 1e9, "Bil": 1e9, "Ki": 1 << 10, "Mi": 1 << 20, "Gi": 1 << 30}

// undress splits a cell into its bare digits, the factor on them, and their unit.
func undress(cell string) (digits string, factor float64, unit string) {
	if cell == "" || cell[len(cell)-1] <= '9' {
		return bare(cell), 1, ""
	}
	if parts := withUnit.FindStringSubmatch(oddSpaces.Replace(cell)); parts != nil {
		return parts[1], magnitudes[parts[2]], strings.Join(parts[3:], "")
	}
	return bare(cell), 1, ""
}

func looksNumeric(cell string) bool {
	digits, _, _ := undress(cell)
	return numberPattern.MatchString(digits)
}

func isGap(cell string) bool {
	switch strings.ToLower(cell) {
	case "", "-", "--", "–", "nan", "na", "n/a", "#n/a", "null", "none", "undefined", "no data":
		return true
	}
	return false
}

// readValues fills in the value and line of each row's point. If the file
// hints at a language that writes decimal commas, 1.234 is not taken for granted.
func readValues(rows []row, points []point, decimal byte, hintsAtCommas bool) (err error) {
	if decimal == 0 {
		if decimal, err = decimalMark(rows, hintsAtCommas); err != nil {
			return err
		}
	}
	thousands, firstUnit := string('.'+','-decimal), ""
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
		firstUnit = cmp.Or(firstUnit, unit)
		if unit != "" && unit != firstUnit {
			return errorAt(r.line, "export the values unformatted", "%.40q is in another unit than the %.20s above", r.value, firstUnit)
		}
		points[i].value = value * factor
	}
	return nil
}

// decimalMark finds a value that can be read in only one way, or else weighs those such as 1.020.
func decimalMark(rows []row, hintsAtCommas bool) (byte, error) {
	var unsure *row
	var mark byte
	var hundreds, small, padded bool // 980; 1.021; 1.020
	for i := range rows {
		text, factor, _ := undress(rows[i].value)
		at := strings.LastIndexAny(text, ".,")
		if at < 0 {
			hundreds = hundreds || len(text) == 3 && text[0] <= '9'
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
		unsure, small, padded = cmp.Or(unsure, &rows[i]), small || at == 1, padded || strings.HasSuffix(text, "0")
	}
	switch {
	case unsure == nil:
		return '.', nil
	case hundreds && small && padded: // whatever pads decimals with zeros would have padded 980 too
		return '.' + ',' - mark, nil
	case mark == '.' && !hintsAtCommas && (!hundreds || !small):
		return mark, nil
	}
	return 0, errorAt(unsure.line, `add decimal = "point" or decimal = "comma" beside trace, to say which is the decimal mark`,
		"%q could have a decimal mark or a thousands separator", unsure.value)
}
