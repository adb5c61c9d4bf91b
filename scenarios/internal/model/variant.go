package model

import (
	"slices"
	"time"

	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios/internal/trace"
)

// A Variant is one world to simulate.
type Variant struct {
	// Name is Base with the sweep combination, if there is one.
	Name, Base string
	// Combination numbers the sweep combination, and Swept holds its values.
	Combination int
	Swept       map[string]any
	// Overrides is the variant's table on one line, and Summary the description in it.
	Overrides, Summary string
	// IsToday is set if the variant has one of compare's designs, and that changes nothing.
	IsToday bool

	Duration, Tick engine.Seconds
	Start          time.Time // in the scenario's time zone
	Quota          int       // vCPUs, or engine.Unlimited
	Zones          []Zone    // in name order, as are Services, Sets and Failures
	Services       []Service
	Sets           []Set
	Failures       []Failure
	Events         []Event
	Cluster        engine.Cluster // matters only to sets that are pools
	Assume         engine.Assumptions
	Expect         []Expectation
}

// A Zone is an availability zone, with one pool of hardware for all VM sizes
// or one for each size that it offers.
type Zone struct {
	Name  string
	Pools []Pool
	// SpotCapacity is the hardware for Spot VMs of all those sizes, or nil for unlimited (K1).
	SpotCapacity *Signal
}

// A Pool is hardware in one zone.
type Pool struct {
	Size     string  // empty for any size
	Capacity *Signal // nil for unlimited
}

// PoolFor returns the index of the pool that holds VMs of a size, or -1.
func (z *Zone) PoolFor(size string) int {
	return slices.IndexFunc(z.Pools, func(p Pool) bool { return p.Size == "" || p.Size == size })
}

// A Service is a demand, which the sets that name it carry (A1).
type Service struct {
	Name   string
	Demand *Signal
}

const (
	// DefaultService is the name of the one that [demand] describes.
	DefaultService = "default"
	// NoService is the Service of a set that meets no demand.
	NoService = -1
)

// A Signal is a quantity over time: a base, shaped by the day, the week and noise.
type Signal struct {
	// Points is the base, unless there is a Trace. Each point holds until the
	// next, or with Ramp is joined to it by a line.
	Points []Point
	Ramp   bool
	Trace  *trace.Series
	Scale  float64
	Repeat bool

	DailySwing, Weekend, Noise float64
	PeakAt, NoiseLasts         engine.Seconds

	// AtMost, unless nil, caps the value.
	AtMost *float64
	// Placeholder is set if the signal is made up.
	Placeholder bool
}

// A Point is a value from a time on.
type Point struct {
	At    engine.Seconds
	Value float64
}

// A Set is a scale set.
type Set struct {
	Name string
	// Request is the scale-out at time 0, unless the set starts from Existing:
	// a count for each zone, then that of the regional VMs.
	Request  int
	Existing []int
	Service  int // an index into Services, or NoService
	// Observed, unless nil, is the count that the real set had.
	Observed *Signal
	// Configs holds the set's settings at time 0, then all that updates can lead to.
	Configs []*Config
}

// A Config is a scale set's settings at one time.
type Config struct {
	Policy  engine.Policy
	Repairs engine.Repairs
	Retry   engine.Seconds // 0 for never
	Boot    RandomTime
	// VMSize is that of new VMs, or with a Mix only what its entries default to.
	VMSize
	Mix         []VMSize
	MixStrategy engine.MixStrategy
	// Reserved holds the slots in each zone, or is nil if there are none (C1).
	Reserved []int
	Spot     Spot
	Nodes    engine.Nodes
	Upgrade  engine.UpgradePolicy
	// Autoscale holds the base profile and then the others; nil without autoscale.
	Autoscale []engine.Profile
	// Updated maps the index of an update event to that of the Config it leads to.
	Updated map[int]int
}

// A VMSize is what a VM takes and gives.
type VMSize struct {
	Size   string // may be empty
	VCPUs  int
	Price  float64
	Priced bool // Price was given, if only as 0
	Serves float64
}

// Spot makes a set one of Spot VMs, if it is Enabled.
type Spot struct {
	Enabled bool
	// Evictions is the chance that a VM goes within an hour, and Placeholder is set if that is made up.
	Evictions   float64
	Placeholder bool
	// Deletes is set if an evicted VM is deleted, and not deallocated.
	Deletes bool
	// Discount is the share of the price that a Spot VM saves.
	Discount float64
	engine.PriorityMix
}

// A Trigger says when an event or a failure happens.
type Trigger struct {
	// At is counted from time 0, or from each start of the failure After.
	At    RandomTime
	After int // an index into Failures, or NoFailure
}

// NoFailure is the After of a Trigger that waits for no failure.
const NoFailure = -1

// An Event is a scripted operation on a scale set.
type Event struct {
	Name string
	// Position is its place in the list as written, whatever overrides unset.
	Position string
	Trigger
	Every engine.Seconds // 0 for once
	Set   int
	Zone  int // or engine.NoZone
	Verb  Verb
	// N is the verb's number: instances, or the seconds of an Upgrade.
	N int
	// AtRandom has a verb draw its VMs, instead of taking the oldest.
	AtRandom bool
	// EditsAutoscale is set on an Update that names autoscale (A5).
	EditsAutoscale bool
}

// A Verb is what an event does.
type Verb string

// The verbs.
const (
	ScaleTo    Verb = "scale_to"
	ScaleBy    Verb = "scale_by"
	Delete     Verb = "delete"
	Stop       Verb = "stop"
	Deallocate Verb = "deallocate"
	Start      Verb = "start"
	Fail       Verb = "fail"
	Protect    Verb = "protect"
	Unprotect  Verb = "unprotect"
	Attach     Verb = "attach"
	Update     Verb = "update"
	Upgrade    Verb = "upgrade"
	DeleteSet  Verb = "delete_set"
)

// A RandomTime is a time, fixed or drawn.
type RandomTime struct {
	Law Law
	// A and B are the ends of a Uniform time and the median and 95th percentile
	// of a LogNormal one. A alone is a Constant, or an Exponential's mean.
	A, B engine.Seconds
}

// A Law is the distribution of a RandomTime.
type Law uint8

// The laws.
const (
	Constant Law = iota
	Uniform
	Exponential
	LogNormal
)
