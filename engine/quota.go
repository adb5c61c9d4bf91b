package engine

// quotaNeeded returns the vCPUs that O3 counts for a request, once it has been placed. Reserved
// slots have theirs already (C5), and an instance without a place counts as the smallest size (X4).
func (pl *Placement) quotaNeeded(f *Fleet) int {
	plain, sized := pl.Asked-len(pl.Sizes), 0
	for zone, slots := range f.Prepaid {
		plain -= min(slots, pl.Added[zone])
	}
	for _, size := range pl.Sizes {
		sized += f.Mix.Sizes[size].VCPUs
	}
	return plain*f.VCPUs + sized
}

// quotaNeededIn returns the same for one VM in a zone that has room.
func (f *Fleet) quotaNeededIn(zone int) int {
	switch {
	case f.Mix != nil:
		return f.Mix.Sizes[f.SizeIn(zone)].VCPUs
	case f.Prepaid != nil && f.Prepaid[zone] > 0:
		return 0
	}
	return f.VCPUs
}

// exceedsQuota reports whether a request for so many vCPUs is refused. One for none never is.
func (f *Fleet) exceedsQuota(vcpus int) bool { return vcpus > max(0, f.Quota) }
