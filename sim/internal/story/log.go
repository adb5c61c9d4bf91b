package story

import (
	"cmp"
	"slices"
	"sort"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios"
	"github.com/zonesim/zonesim/sim/internal/clock"
)

// MaxLog is the most entries that a log takes, which bounds its memory.
const MaxLog = 500_000

// A Log collects entries. A nil Log is off.
type Log struct {
	clock   *clock.Clock
	entries []Entry
	repeats []repeat
	// turn is that of whoever acts on the tick at turnAt.
	turn   int
	turnAt engine.Seconds
	// fullAt is the time of the first entry that did not fit, or Forever.
	fullAt engine.Seconds
}

// A repeat is an entry that comes again so many times.
type repeat struct {
	first Entry
	every engine.Seconds
	times int
}

// Within a second come timers, then each set's turn, with its repeats first, and last what is dated back.
const (
	afterTurns = 2*scenarios.MaxSets + 1
	datedBack  = afterTurns + 1
)

// NewLog returns an empty one, whose entries a clock dates.
func NewLog(c *clock.Clock) *Log { return &Log{clock: c, fullAt: engine.Forever} }

// On reports whether entries are wanted.
func (l *Log) On() bool { return l != nil }

// BeginTurn says whose controllers act on this tick from now on, or with NoSet, that all have.
func (l *Log) BeginTurn(set int) {
	if l == nil {
		return
	}
	l.turn, l.turnAt = 2*set+2, l.clock.Now()
	if set == NoSet {
		l.turn = afterTurns
	}
}

// Add enters what has just happened, and returns the entry.
func (l *Log) Add(set int, fleet []int, what any) Entry {
	e := Entry{At: l.clock.Now(), Set: set, Fleet: fleet, What: what}
	if l.turnAt == e.At {
		e.turn = l.turn
	}
	if len(l.entries) < MaxLog {
		l.entries = append(l.entries, e)
	} else {
		l.fullAt = min(l.fullAt, e.At)
	}
	return e
}

// AddSince enters a stretch of time that has just ended, under its start.
func (l *Log) AddSince(start engine.Seconds, set int, what any) {
	if start < l.fullAt {
		l.entries = append(l.entries, Entry{At: start, Set: set, What: what, turn: datedBack})
	}
}

// Repeat says that an entry of a set's first controller came again so many times.
func (l *Log) Repeat(e Entry, every engine.Seconds, times int) {
	if e.At < l.fullAt && times > 0 {
		e.turn--
		l.repeats = append(l.repeats, repeat{e, every, times})
	}
}

// timesBefore returns how often r comes again before a time.
func (r *repeat) timesBefore(end engine.Seconds) int {
	return min(r.times, int(max(0, end-1-r.first.At)/r.every))
}

// Entries returns all that happened, in order. If that is too much, it ends with a LogFull.
func (l *Log) Entries() []Entry {
	end := engine.Seconds(sort.Search(int(min(l.fullAt, l.clock.Duration)), func(last int) bool {
		n := 0
		for i := range l.repeats {
			n += l.repeats[i].timesBefore(engine.Seconds(last + 1))
		}
		return n > MaxLog
	}))
	all := slices.DeleteFunc(slices.Clone(l.entries), func(e Entry) bool { return e.At >= end })
	for _, r := range l.repeats {
		again := r.first
		for range r.timesBefore(end) {
			again.At += r.every
			all = append(all, again)
		}
	}
	slices.SortStableFunc(all, func(a, b Entry) int { return cmp.Or(cmp.Compare(a.At, b.At), a.turn-b.turn) })
	if end < l.clock.Duration {
		all = append(all, Entry{At: end, Set: NoSet, What: LogFull{}})
	}
	return all
}
