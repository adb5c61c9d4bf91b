package scenarios

import (
	"github.com/zonesim/zonesim/engine"
	"github.com/zonesim/zonesim/scenarios/internal/designs"
	"github.com/zonesim/zonesim/scenarios/internal/keys"
	"github.com/zonesim/zonesim/scenarios/internal/model"
	"github.com/zonesim/zonesim/scenarios/internal/problem"
	"github.com/zonesim/zonesim/scenarios/internal/prose"
)

// The parts of a scenario, which internal/model describes.
//
//nolint:revive // each is documented where it is declared
type (
	Variant       = model.Variant
	Build         = model.Build
	Signal        = model.Signal
	Service       = model.Service
	Point         = model.Point
	Set           = model.Set
	Config        = model.Config
	VMSize        = model.VMSize
	Spot          = model.Spot
	Product       = model.Product
	Trigger       = model.Trigger
	Event         = model.Event
	Verb          = model.Verb
	Failure       = model.Failure
	FailureKind   = model.FailureKind
	FailureTraits = model.FailureTraits
	RandomTime    = model.RandomTime
	Expectation   = model.Expectation
	Switch        = keys.Switch
	Problem       = problem.Problem
	Problems      = problem.Problems
)

// The verbs of events.
const (
	ScaleTo    = model.ScaleTo
	ScaleBy    = model.ScaleBy
	Delete     = model.Delete
	Stop       = model.Stop
	Deallocate = model.Deallocate
	Start      = model.Start
	Fail       = model.Fail
	Protect    = model.Protect
	Unprotect  = model.Unprotect
	Attach     = model.Attach
	Update     = model.Update
	Upgrade    = model.Upgrade
	DeleteSet  = model.DeleteSet
)

// The kinds of failure, how they pick their zones, and the lack of one.
const (
	ZoneOutage  = model.ZoneOutage
	Stockout    = model.Stockout
	BadImage    = model.BadImage
	VMFailure   = model.VMFailure
	EveryZone   = model.EveryZone
	AnyZone     = model.AnyZone
	FullestZone = model.FullestZone
	NoFailure   = model.NoFailure
)

// The service that [demand] describes, and the lack of one.
const (
	DefaultService = model.DefaultService
	NoService      = model.NoService
)

// The laws of random times.
const (
	Constant    = model.Constant
	Uniform     = model.Uniform
	Exponential = model.Exponential
	LogNormal   = model.LogNormal
)

// Limits on a scenario.
const (
	MaxSets      = model.MaxSets
	MaxInstances = model.MaxInstances
	MaxRuns      = model.MaxRuns
	MaxDuration  = model.MaxDuration
)

var (
	// FailureKinds describes every kind of failure.
	FailureKinds = model.FailureKinds
	// Switches lists the keys of [assume].
	Switches = keys.Switches
	// Designs lists the variants that Options.Compare may put in place of the file's own.
	Designs = designs.Names
	// SubscriptionID matches what is shaped like one.
	SubscriptionID = prose.SubscriptionID
)

// IsChoice reports whether a swept key, with one of its values, is something
// that the user decides. Every other key describes the world.
func IsChoice(key string, value any) bool { return keys.IsChoice(key, value) }

// Schema returns the JSON Schema of a scenario.
func Schema() ([]byte, error) { return keys.Schema() }

// Reference returns the keys of a scenario as Markdown tables.
func Reference() string { return keys.Reference() }

// FormatRule writes a rule's condition and its action as a scenario would.
func FormatRule(rule *engine.Rule) (condition, scale string) { return keys.FormatRule(rule) }

// EvenShare returns what the i-th of some parts gets of n.
func EvenShare(n, parts, i int) int { return designs.EvenShare(n, parts, i) }

// BuildOf sums up what a design consists of.
func BuildOf(v *Variant) Build { return model.BuildOf(v) }

// ProductsOf returns each size and kind of VM that a variant may have, in order.
func ProductsOf(v *Variant) []Product { return model.ProductsOf(v) }
