package clock

import (
	"math/bits"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/sim/internal/branchless"
)

// NoSubject stands for that of a timer that is not there.
const NoSubject = -1

// A wheel holds a BootsEnd timer for each second of the near future. Boots are most of
// all timers, and here each takes a constant time and no branch that is hard to predict.
type wheel struct {
	// subjects holds one more than that of each second's timer, by its lowest bits, or 0.
	subjects [wheelSeconds]int32
	// Each bit of seconds stands for one of those, and each of words for 64.
	seconds [wheelSeconds / 64]uint64
	words   uint64
	// first is the earliest timer, without its subject, or noTimer.
	first Timer
}

const wheelSeconds = 64 * 64

func (w *wheel) reset() {
	for w.words != 0 {
		w.pop()
	}
	w.first = noTimer
}

func (w *wheel) swap(at engine.Seconds, subject int) (old int) {
	slot := uint(at) % wheelSeconds
	old, w.subjects[slot] = int(w.subjects[slot])-1, int32(subject)+1
	w.seconds[slot/64] |= 1 << (slot % 64)
	w.words |= 1 << (slot / 64)
	w.first = min(w.first, newTimer(at, BootsEnd, 0))
	return old
}

func (w *wheel) pop() Timer {
	at := w.first.at()
	slot := uint(at) % wheelSeconds
	t, word := w.first|Timer(w.subjects[slot]-1), slot/64
	w.subjects[slot] = 0
	w.seconds[word] &^= 1 << (slot % 64)
	if later := w.seconds[word] >> (slot % 64); later != 0 {
		w.first = newTimer(at+engine.Seconds(bits.TrailingZeros64(later)), BootsEnd, 0)
		return t
	}
	w.words &^= uint64(branchless.OneIf(w.seconds[word] == 0)) << word
	w.first = noTimer
	if w.words != 0 {
		word = (word + 1 + uint(bits.TrailingZeros64(bits.RotateLeft64(w.words, -int(word+1))))) % 64
		next := 64*word + uint(bits.TrailingZeros64(w.seconds[word]))
		w.first = newTimer(at+engine.Seconds((next-slot)%wheelSeconds), BootsEnd, 0)
	}
	return t
}
