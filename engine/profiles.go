package engine

import (
	"cmp"
	"slices"
	"time"
)

// A Profile is the bounds and rules by which autoscale works for a time.
type Profile struct {
	Name              string
	Min, Max, Default int
	Rules             []Rule

	// From and To bound a profile with fixed dates.
	From, To time.Time
	// Days and At start a recurring profile, on the wall clock of Location.
	Days     []time.Weekday
	At       Seconds
	Location *time.Location
	// Until, if Ends is set, is the time of day at which the base profile returns.
	Until Seconds
	Ends  bool
}

// A Shift is the moment from which a profile applies.
type Shift struct {
	At      Seconds
	Profile int
}

// Schedule returns which profile applies when, in a run of the given length
// (A3). The first of profiles is the base profile, and the first shift is at 0.
func Schedule(profiles []Profile, start time.Time, length Seconds) []Shift {
	offset := func(t time.Time) Seconds { return Seconds(t.Unix() - start.Unix()) }
	recurring := recurrences(profiles, start, length)
	moments := []Seconds{0}
	for _, r := range recurring {
		moments = append(moments, r.At)
	}
	for _, p := range profiles {
		moments = append(moments, offset(p.From), offset(p.To))
	}
	slices.Sort(moments)

	var shifts []Shift
	latest := 0
	for _, now := range slices.Compact(moments) {
		for ; len(recurring) > 0 && recurring[0].At <= now; recurring = recurring[1:] {
			latest = recurring[0].Profile
		}
		applies := slices.IndexFunc(profiles, func(p Profile) bool { return offset(p.From) <= now && now < offset(p.To) })
		if applies < 0 {
			applies = latest
		}
		if now == 0 || now > 0 && now < length && applies != shifts[len(shifts)-1].Profile {
			shifts = append(shifts, Shift{now, applies})
		}
	}
	return shifts
}

// recurrences lists every start and return to base from two weeks before the
// run to its end. Of those that tie, the winner comes last.
func recurrences(profiles []Profile, start time.Time, length Seconds) []Shift {
	var all []Shift
	for i, p := range profiles {
		if len(p.Days) == 0 {
			continue
		}
		year, month, first := start.In(p.Location).Date()
		moment := func(day time.Time, clock Seconds) Seconds {
			return Seconds(WallClock(day.Add(time.Duration(clock)*time.Second), p.Location).Unix() - start.Unix())
		}
		until := p.Until
		if until <= p.At {
			until += Day
		}
		for n := -14; n <= int(length/Day)+2; n++ {
			day := time.Date(year, month, first+n, 0, 0, 0, 0, time.UTC)
			switch from, to := moment(day, p.At), moment(day, until); {
			case !slices.Contains(p.Days, day.Weekday()):
			case !p.Ends:
				all = append(all, Shift{from, i})
			case from < to: // unless daylight saving skipped all of it
				all = append(all, Shift{from, i}, Shift{to, 0})
			}
		}
	}
	strength := func(s Shift) int { return (len(profiles) - s.Profile) % len(profiles) }
	slices.SortFunc(all, func(a, b Shift) int {
		return cmp.Or(cmp.Compare(a.At, b.At), cmp.Compare(strength(a), strength(b)))
	})
	return all
}

// WallClock returns the moment at which clocks in loc show what reading, a
// time in UTC, shows. A time that daylight saving repeats means its first
// occurrence; one that it skips is moved on by the length of the gap.
func WallClock(reading time.Time, loc *time.Location) time.Time {
	with := func(offset int) (time.Time, int) {
		t := reading.Add(-time.Duration(offset) * time.Second).In(loc)
		_, actual := t.Zone()
		return t, actual
	}
	_, before := with(int(Day))
	early, after := with(before)
	if after == before {
		return early
	}
	if late, actual := with(after); actual == after {
		return late
	}
	return early
}
