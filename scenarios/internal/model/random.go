package model

import "reflect"

// A drawer is a part of a variant that may draw random numbers.
type drawer interface{ draws() bool }

func (t RandomTime) draws() bool { return t.Law != Constant }
func (s Signal) draws() bool     { return s.Noise > 0 }
func (e Event) draws() bool      { return e.AtRandom }

func (s Spot) draws() bool     { return s.Evictions > 0 && s.Evictions < 1 }
func (v *Variant) draws() bool { return v.HasPools() && !v.Cluster.OrderedTies }

func (f Failure) draws() bool {
	return f.MTBF > 0 || f.Pick == AnyZone && f.Zones.Len() > 1 || f.Kind.Traits().ShareIsChance && f.Share > 0 && f.Share < 1
}

// Random reports whether two runs of v can differ. It searches all of v for
// drawers, so that a signal or a random time in a new place cannot be missed.
func (v *Variant) Random() bool { return hasDrawer(reflect.ValueOf(v).Elem()) }

var modelPackage = reflect.TypeFor[Variant]().PkgPath()

func hasDrawer(v reflect.Value) bool {
	switch kind := v.Kind(); {
	case kind == reflect.Pointer && !v.IsNil():
		return hasDrawer(v.Elem())
	case kind == reflect.Slice && v.Type().Elem().Kind() >= reflect.Array:
		for i := range v.Len() {
			if hasDrawer(v.Index(i)) {
				return true
			}
		}
	case kind == reflect.Struct && v.Type().PkgPath() == modelPackage:
		if part, ok := v.Addr().Interface().(drawer); ok && part.draws() {
			return true
		}
		for i := range v.NumField() {
			if hasDrawer(v.Field(i)) {
				return true
			}
		}
	}
	return false
}
