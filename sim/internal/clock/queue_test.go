package clock

import (
	"container/heap"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/zonesim/zonesim/engine"
)

func TestQueueYieldsTimersInOrder(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 2))
	var q queue
	var sorted []Timer
	q.reset()
	for step := range 20_000 {
		if growing := step/2000%2 == 0; len(sorted) == 0 || (dice.IntN(3) > 0) == growing {
			next := newTimer(engine.Seconds(dice.IntN(50)), Phase(dice.IntN(7)), dice.IntN(4))
			at, _ := slices.BinarySearch(sorted, next)
			sorted = slices.Insert(sorted, at, next)
			q.push(next)
			continue
		}
		if first, got := q.first(), q.pop(); got != sorted[0] || first != got {
			t.Fatalf("step %d: first %x and popped %x, want %x", step, first, got, sorted[0])
		}
		if sorted = sorted[1:]; len(sorted) == 0 && q.first() != noTimer {
			t.Fatalf("step %d: an empty queue has a first timer", step)
		}
	}
}

type standardHeap []Timer

func (h standardHeap) Len() int           { return len(h) }
func (h standardHeap) Less(i, j int) bool { return h[i] < h[j] }
func (h standardHeap) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *standardHeap) Push(t any)        { *h = append(*h, t.(Timer)) }

func (h *standardHeap) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}

// BenchmarkQueue pops a timer and pushes a later one, with so many pending.
func BenchmarkQueue(b *testing.B) {
	dice, delays := rand.New(rand.NewPCG(1, 2)), make([]Timer, 1<<16)
	for i := range delays {
		delays[i] = Timer(dice.ExpFloat64() * 1e9)
	}
	for _, pending := range []int{100, 1000, 100_000} {
		b.Run(fmt.Sprint("zonesim/", pending), func(b *testing.B) {
			var q queue
			q.reset()
			for i := range pending {
				q.push(delays[uint16(i)])
			}
			for i := 0; b.Loop(); i++ {
				q.push(q.pop() + delays[uint16(i)])
			}
		})
		b.Run(fmt.Sprint("container-heap/", pending), func(b *testing.B) {
			var h standardHeap
			for i := range pending {
				heap.Push(&h, delays[uint16(i)])
			}
			for i := 0; b.Loop(); i++ {
				heap.Push(&h, heap.Pop(&h).(Timer)+delays[uint16(i)])
			}
		})
	}
}

func TestBootsComeInOrderAmongOtherTimersAndNoneIsLost(t *testing.T) {
	var c Clock
	source := rand.New(rand.NewPCG(1, 2))
	for range 2 { // the second run finds the wheel in use
		c.Reset(NewFrame(engine.Forever>>14, 60))
		due := map[int]engine.Seconds{}
		carried, last := map[int]int{}, Timer(0)
		for subject := range 20_000 {
			at := c.Now() + 1 + engine.Seconds(source.IntN([]int{3, 100, wheelSeconds + 70}[subject/500%3]))
			due[subject], carried[subject] = at, NoSubject
			if subject%7 == 0 {
				c.Schedule(at, Phase(source.IntN(int(lastPhase))), subject)
			} else {
				carried[subject] = c.ScheduleBoots(at, subject)
			}
			for len(due) > subject%40 {
				c.MoveTo(c.Next())
				timer := c.Pop()
				if timer>>subjectBits < last>>subjectBits {
					t.Fatalf("%x comes after %x", timer, last)
				}
				last = timer
				for s := timer.Subject(); s != NoSubject; s = carried[s] {
					if due[s] != c.Now() {
						t.Fatalf("subject %d is due at %d, and comes at %d", s, due[s], c.Now())
					}
					delete(due, s)
				}
			}
		}
	}
}
