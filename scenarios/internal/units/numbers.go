package units

import (
	"math"
	"strconv"
	"strings"
)

// ParseNumber reads a finite number.
func ParseNumber(text string) (float64, bool) {
	v, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	return v, err == nil && !math.IsNaN(v) && !math.IsInf(v, 0)
}

// ParsePercent reads "40%" as 0.4. Shifting the exponent gives the very number
// that 0.4 does, where dividing by 100 might not.
func ParsePercent(value any) (float64, bool) {
	text, _ := value.(string)
	digits, ok := strings.CutSuffix(strings.TrimSpace(text), "%")
	if !ok {
		return 0, false
	}
	return ParseNumber(strings.TrimSpace(digits) + "e-2")
}
