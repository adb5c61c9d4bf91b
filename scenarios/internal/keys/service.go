package keys

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zonesim/zonesim/scenarios/internal/form"
	"github.com/zonesim/zonesim/scenarios/internal/model"
	"github.com/zonesim/zonesim/scenarios/internal/spelling"
	"github.com/zonesim/zonesim/scenarios/internal/tree"
	"github.com/zonesim/zonesim/scenarios/internal/vet"
)

var serviceKind = form.TableOf[model.Service]("a service", nil,
	form.Field("demand", signalKind, form.Required("demand = { level = 1000 }"), "The load, shared by the sets that name the service.",
		func(s *model.Service, v *model.Signal) { s.Demand = v }),
)

var servicesKind = form.NamedOf(serviceKind, model.MaxSets, "[service.jobs]")

// addServices puts the named services beside that of [demand].
func addServices(d *Document, named []form.Named[model.Service]) {
	for _, s := range named {
		d.Services = append(d.Services, model.Service{Name: s.Name, Demand: s.Value.Demand})
	}
	slices.SortStableFunc(d.Services, func(a, b model.Service) int { return strings.Compare(a.Name, b.Name) })
}

// serviceNamed returns the position of a service, or NoService.
func (d *Document) serviceNamed(name string) int {
	i, found := slices.BinarySearchFunc(d.Services, name, func(s model.Service, name string) int { return strings.Compare(s.Name, name) })
	if !found {
		return model.NoService
	}
	return i
}

// findService is serviceNamed for a name that the user wrote at n.
func findService(r *form.Reader, name string, n *tree.Node) int {
	i := docOf(r).serviceNamed(name)
	if i != model.NoService {
		return i
	}
	var names []string
	for _, s := range docOf(r).Services {
		names = append(names, s.Name)
	}
	help := fmt.Sprintf("declare it with [service.%.40s] and a demand", name)
	if names != nil {
		help = spelling.OneOf(name, names)
	}
	r.Fail(n, help, "there is no service %.60q", name)
	return i
}

// joinService gives the set in table n its service.
func joinService(r *form.Reader, n *tree.Node, s *setDraft) {
	name := n.Get("service")
	if name == nil {
		s.Service = docOf(r).serviceNamed(model.DefaultService)
	} else {
		s.Service = findService(r, name.Label(), name)
	}
	switch {
	case name != nil && s.lacksServes():
		r.Fail(name, addServes, "a set with a service needs serves")
	case name != nil || s.Service != model.NoService || !slices.ContainsFunc(s.Autoscale, hasRules):
	case docOf(r).Services == nil:
		r.Fail(n.Near("autoscale", "rules"), helpToFindDemand(r), "autoscale rules need [demand] to react to")
	default:
		r.Fail(n.Near("autoscale", "rules"), helpToFindDemand(r), "autoscale rules need a demand to react to")
	}
}

// helpToFindDemand is for a set that needs a service and has none.
func helpToFindDemand(r *form.Reader) string {
	if services := docOf(r).Services; services != nil {
		return fmt.Sprintf("add service = %q, or another service's name", services[0].Name)
	}
	return "add a [demand] table, such as level = 1000, and serves = 100 to the set"
}

const addServes = "add to the set the demand that one VM carries at full load, such as serves = 100"

func checkServices(r *form.Reader) {
	d := docOf(r)
	if twice := d.root.Get("service").Get(model.DefaultService); twice != nil && d.root.Get("demand") != nil {
		r.Fail(twice, "keep one of them, or give this service another name", "[demand] is the service called default")
		return
	}
	served := map[int]bool{}
	for _, set := range d.Sets {
		served[set.Service] = served[set.Service] || slices.ContainsFunc(set.Configs, func(c *model.Config) bool {
			return c.AnySize(func(size model.VMSize) bool { return size.Serves > 0 })
		})
	}
	for i, s := range d.Services {
		switch {
		case served[i]:
		case s.Name != model.DefaultService:
			r.Fail(vet.DemandOf(d.root, s.Name), fmt.Sprintf("add service = %q and serves = 100 to a scale set", s.Name), "no scale set serves %.60s", s.Name)
		case len(d.Services) > 1:
			r.Fail(vet.DemandOf(d.root, s.Name), "[demand] is for the sets that name no service; for those that do, write service.NAME.demand", "no scale set serves the demand")
		default:
			r.Fail(vet.DemandOf(d.root, s.Name), addServes, "no scale set serves the demand")
		}
	}
}
