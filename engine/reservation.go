package engine

// A Reservation is a set's slots in one zone, and its VMs there.
type Reservation struct {
	Slots int
	// Allocated counts the VMs that are not deallocated, and Associated all of them.
	Allocated, Associated int
}

// Free returns the slots that no VM fills (C1).
func (r Reservation) Free() int { return max(0, r.Slots-r.Allocated) }

// Overallocated reports whether some VMs have no slot.
func (r Reservation) Overallocated() bool { return r.Allocated > r.Slots }

// Billed returns for how many VMs the set takes room and pays (C2, C4).
func (r Reservation) Billed() int { return max(r.Slots, r.Allocated) }

// Quota returns for how many VMs it uses quota (C5).
func (r Reservation) Quota() int { return max(r.Slots, r.Associated) }

// Prepaid returns the slots whose quota no VM uses.
func (r Reservation) Prepaid() int { return r.Quota() - r.Associated }

// Without returns r as it would be if so many allocated VMs had gone.
func (r Reservation) Without(gone int) Reservation {
	return Reservation{r.Slots, r.Allocated - gone, r.Associated - gone}
}
