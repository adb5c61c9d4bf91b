package fleet

// A list links some of a fleet's VMs, from oldest to newest.
type list struct {
	// end holds the last VM in each direction.
	end [2]Place
	// These are scratch space.
	cursor Place
	batch
}

// append makes v, which is in a place among vms, the newest.
func (l *list) append(vms []VM, v *VM, at Place) {
	last := l.end[newer]
	v.next[older], v.next[newer], l.end[newer] = last, NoPlace, at
	if last == NoPlace {
		l.end[older] = at
	} else {
		vms[last].next[newer] = at
	}
}

// cut takes v out.
func (l *list) cut(vms []VM, v *VM) {
	before, after := v.next[older], v.next[newer]
	if before == NoPlace {
		l.end[older] = after
	} else {
		vms[before].next[newer] = after
	}
	if after == NoPlace {
		l.end[newer] = before
	} else {
		vms[after].next[older] = before
	}
}
