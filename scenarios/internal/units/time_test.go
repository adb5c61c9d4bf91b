package units

import (
	"strings"
	"testing"
	"time"

	"github.com/zonesim/zonesim/engine"
)

func TestTimesAreReadInEverySpelling(t *testing.T) {
	for text, want := range map[string]engine.Seconds{
		"90s": 90, "10m": 600, "1.5h": 5400, "3d 9h": 291_600, "2w": 1_209_600, "PT10M": 600, "P1DT1H": 90_000, "0": 0, "2 hours": 7200, "1h30m": 5400,
	} {
		got, err := ParseTime(text)
		if err != nil || got != want {
			t.Errorf("%s = %v, %v; want %v", text, got, err, want)
		}
		if again, _ := ParseTime(FormatTime(want)); again != want {
			t.Errorf("%v is written as %s", want, FormatTime(want))
		}
	}
	for _, text := range []string{"", "10", "-5m", "1ms", "0.2s", "P1M", "PT", "5 parsecs", "1e99h", "99999y"} {
		if got, err := ParseTime(text); err == nil {
			t.Errorf("%q was read as %v", text, got)
		}
	}
}

func TestEveryWindowsTimeZoneLoads(t *testing.T) {
	for line := range strings.Lines(windowsZones) {
		if _, iana, _ := strings.Cut(strings.TrimSpace(line), "="); line[0] != '#' {
			if _, err := time.LoadLocation(iana); err != nil {
				t.Error(err)
			}
		}
	}
}
