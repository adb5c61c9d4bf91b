package azure

import (
	"regexp"
	"slices"
	"strings"
)

var (
	moduleStep        = regexp.MustCompile(`^module\.([^.\[]+)(\[[^\]]*\])?\.`)
	instanceKey       = regexp.MustCompile(`\[[^\]]*\]$`)
	resourceReference = regexp.MustCompile(`^(data\.)?azurerm_\w+\.[\w-]+(\[[^\]]*\])?`)
)

// A frame is one module on the way down to a resource.
type frame struct {
	prefix       string
	call, config value
	// each is the for_each of the resource, in its own module's frame.
	each value
}

func (f frame) enter(step []string) frame {
	call := f.config.get("module_calls." + step[1])
	return frame{prefix: f.prefix + step[0], call: call, config: call.get("module")}
}

// follow returns the addresses of the resources that an expression refers to, through variables and outputs.
func follow(modules []frame, expression value, depth int) (found []string) {
	const most = 6 // modules on the way
	here := modules[len(modules)-1]
	references := expression.own("references").texts()
	if len(references) > max(4, 16>>depth) {
		return nil // no one of so many can be the answer
	}
	for _, reference := range references {
		variable, isVariable := strings.CutPrefix(reference, "var.")
		switch step := moduleStep.FindStringSubmatch(reference); {
		case depth == most:
		case resourceReference.MatchString(reference):
			found = append(found, here.prefix+resourceReference.FindString(reference))
		case strings.HasPrefix(reference, "local."):
			found = append(found, aLocal)
		case reference == "each.value.id" && here.each.raw != nil:
			found = append(found, follow(modules, here.each, depth+1)...)
		case isVariable && len(modules) > 1:
			found = append(found, follow(modules[:len(modules)-1], here.call.get("expressions."+variable), depth+1)...)
		case step != nil:
			child := here.enter(step)
			found = append(found, follow(append(slices.Clip(modules), child), child.config.get("outputs."+reference[len(step[0]):]+".expression"), depth+1)...)
		}
	}
	return found
}

// aLocal stands for a local value, whose expression a plan leaves out.
const aLocal = "local"

// sketchOfReferences identifies an unknown by the resources whose id it may be, with a line for each.
func sketchOfReferences(addresses []string) string {
	// Terraform lists a resource beside each of its instances that is referred to.
	addresses = slices.DeleteFunc(slices.Clone(addresses), func(address string) bool {
		return slices.ContainsFunc(addresses, func(other string) bool { return strings.HasPrefix(other, address+"[") })
	})
	slices.Sort(addresses)
	addresses = slices.Compact(addresses)
	if len(addresses) == 0 || slices.Equal(addresses, []string{aLocal}) {
		return ""
	}
	return addressMark + strings.Join(addresses, "\n")
}

// resourcesAt returns those of all that a reference in a plan may mean, from a resource whose own index is key.
// A resource that is not planned, as the other arm of a choice may be, is none.
func resourcesAt[T any](all []T, addressOf func(T) string, addresses, key string) (found []T) {
	if addresses == "" {
		return nil
	}
	for address := range strings.SplitSeq(addresses, "\n") {
		if at := slices.IndexFunc(all, func(r T) bool { return addressOf(r) == address || addressOf(r) == address+key }); at >= 0 {
			found = append(found, all[at])
			continue
		}
		for _, r := range all {
			if strings.HasPrefix(addressOf(r), address+"[") {
				found = append(found, r)
			}
		}
	}
	return found
}

// isInDoubt reports whether a link in a plan, which fits so many of all the sets, could refer to more than one thing.
func isInDoubt(l link, fits, all int) bool {
	addresses := strings.Split(l.address, "\n")
	isOther := func(address string) bool { return address != aLocal && !strings.Contains(address, setInAddress) }
	// A local beside two sets is the choice between them. Beside one, it may hold another's id.
	return fits > 1 || len(addresses) > 1 && fits == 0 || slices.ContainsFunc(addresses, isOther) || len(addresses) == 2 && slices.Contains(addresses, aLocal) && all > 1
}
