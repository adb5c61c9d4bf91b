package units

import (
	_ "embed"
	"strings"
	"time"
	_ "time/tzdata" // so that time zones work on machines without a database
)

//go:embed windows_zones.txt
var windowsZones string

// LoadZone returns the time zone with an IANA or Windows name, or nil.
func LoadZone(name string) *time.Location {
	iana := name
	for line := range strings.Lines(windowsZones) {
		if windows, equivalent, _ := strings.Cut(strings.TrimSpace(line), "="); strings.EqualFold(windows, name) {
			iana = equivalent
		}
	}
	loc, err := time.LoadLocation(iana)
	// "Local" would tie the result to the machine.
	if err != nil || name == "" || name == "Local" {
		return nil
	}
	return loc
}
