package engine

// A RepairAction is what a repair does to a VM (R4).
type RepairAction uint8

// The actions. Restart and Reimage both boot the same VM again.
const (
	Replace RepairAction = iota
	Restart
	Reimage
)

// Repairs is a scale set's policy for automatic repairs.
type Repairs struct {
	Enabled bool
	// Grace is how long a VM is left alone after it boots: 10 to 90 minutes.
	Grace  Seconds
	Action RepairAction
}

// A RepairCandidate is what the repair rules see of a VM.
type RepairCandidate struct {
	Unhealthy  bool // active and done booting, but not healthy
	KnockedOut bool
	InOutage   bool // its zone is
	Protected  bool
	Moving     bool // either end of a move, or an extra VM of an upgrade
	SinceBoot  Seconds
}

// Due returns how long until a VM is due for repair: 0 if it is now, and
// Forever if waiting alone will not make it so (R2).
func (r *Repairs) Due(a *Assumptions, vm *RepairCandidate) Seconds {
	switch {
	case vm.Protected || vm.Moving:
		return Forever
	case vm.InOutage && (!a.OutageRepairs || r.Action != Replace):
		return Forever
	case vm.KnockedOut:
		return 0
	case vm.Unhealthy:
		return max(0, r.Grace-vm.SinceBoot)
	}
	return Forever
}

// RepairLimit returns how many VMs may be under repair at once: 5% of the
// set, and at least one (R3).
func RepairLimit(count int) int { return max(1, count/20) }
