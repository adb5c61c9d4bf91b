package engine

import (
	"testing"
	"time"
	_ "time/tzdata"
)

var monday = time.Date(2024, time.January, 1, 0, 0, 0, 0, time.UTC)

func weekly(day time.Weekday, at Seconds) Profile {
	return Profile{Days: []time.Weekday{day}, At: at, Location: time.UTC}
}

func TestARecurringProfileLastsUntilAnotherStarts(t *testing.T) {
	profiles := []Profile{{}, weekly(time.Monday, 4*Hour), weekly(time.Saturday, 0)}
	same(t, "shifts", []Shift{{0, 2}, {4 * Hour, 1}, {5 * Day, 2}}, Schedule(profiles, monday, Week))
}

func TestFixedDatesComeBeforeRecurringProfiles(t *testing.T) {
	event := Profile{From: monday.Add(24 * time.Hour), To: monday.Add(48 * time.Hour)}
	same(t, "shifts", []Shift{{0, 1}, {Day, 2}, {2 * Day, 1}}, Schedule([]Profile{{}, weekly(time.Monday, 0), event}, monday, Week))
}

func TestUntilReturnsToTheBaseProfileUnlessAnotherStarts(t *testing.T) {
	night, day := weekly(time.Monday, 22*Hour), weekly(time.Tuesday, 6*Hour)
	night.Until, night.Ends, day.Until, day.Ends = 6*Hour, true, 18*Hour, true
	same(t, "shifts", []Shift{{0, 0}, {22 * Hour, 1}, {30 * Hour, 2}, {42 * Hour, 0}}, Schedule([]Profile{{}, night, day}, monday, Week))
}

func TestProfilesFollowDaylightSaving(t *testing.T) {
	berlin, err := time.LoadLocation("Europe/Berlin")
	if err != nil {
		t.Fatal(err)
	}
	noon := weekly(time.Sunday, 12*Hour)
	noon.Location, noon.Until, noon.Ends = berlin, 13*Hour, true
	shifts := Schedule([]Profile{{}, noon}, time.Date(2024, time.March, 24, 0, 0, 0, 0, time.UTC), 8*Day)
	same(t, "starts", []Seconds{11 * Hour, Week + 10*Hour}, []Seconds{shifts[1].At, shifts[3].At})

	skipped := noon
	skipped.At, skipped.Until = 2*Hour, 3*Hour
	same(t, "in the hour that is skipped", []Shift{{0, 0}}, Schedule([]Profile{{}, skipped}, time.Date(2024, time.March, 30, 0, 0, 0, 0, time.UTC), 3*Day))

	for reading, want := range map[string]string{"2024-03-31 02:30": "01:30", "2024-10-27 02:30": "00:30", "2024-10-27 03:30": "02:30"} {
		clock, _ := time.Parse("2006-01-02 15:04", reading)
		same(t, reading, want, WallClock(clock, berlin).UTC().Format("15:04"))
	}
}
