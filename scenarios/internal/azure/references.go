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
}

func (f frame) enter(step []string) frame {
	call := f.config.get("module_calls." + step[1])
	return frame{f.prefix + step[0], call, call.get("module")}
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
		case isVariable && len(modules) > 1:
			found = append(found, follow(modules[:len(modules)-1], here.call.get("expressions."+variable), depth+1)...)
		case step != nil:
			child := here.enter(step)
			found = append(found, follow(append(slices.Clip(modules), child), child.config.get("outputs."+reference[len(step[0]):]+".expression"), depth+1)...)
		}
	}
	return found
}

// sketchOfReferences identifies an unknown that can be the id of only one resource.
func sketchOfReferences(addresses []string) string {
	// Terraform lists a resource beside each of its instances that is referred to.
	addresses = slices.DeleteFunc(slices.Clone(addresses), func(address string) bool {
		return slices.ContainsFunc(addresses, func(other string) bool { return strings.HasPrefix(other, address+"[") })
	})
	slices.Sort(addresses)
	if len(slices.Compact(addresses)) != 1 {
		return ""
	}
	return addressMark + addresses[0]
}
