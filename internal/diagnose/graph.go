package diagnose

import (
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
)

// graph indexes the references between a run's resources.
type graph struct {
	references map[address.Config][]address.Config
	targets    []address.Instance
	isResource map[address.Config]bool
	// changing holds the instances whose values are about to change, and byKeys holds them by keyedName.
	changing map[address.Config][]*evidence.Resource
	byKeys   map[string]*evidence.Resource
	// dependants holds the instances with known values that refer to each resource.
	dependants map[address.Config][]*evidence.Resource
	// reachedFrom leads from each vertex back towards a -target.
	reachedFrom    map[address.Config]address.Config
	sourceCache    map[address.Config][]address.Config
	plannedChanges map[*evidence.Resource]changedValues
	scalars        map[*evidence.Resource]map[string]bool
	// refreshed holds the instances whose state before the refresh is known, and refreshChanges what the refresh made
	// of them.
	refreshed      map[address.Config][]*evidence.Resource
	refreshChanges map[address.Config]changedValues
	// tolerated holds the differences between the state and the configuration that unchanged objects have too.
	tolerated map[tolerance]bool
}

func newGraph(run *evidence.Run) graph {
	g := graph{
		references: run.References, targets: run.Targets, isResource: map[address.Config]bool{},
		changing: map[address.Config][]*evidence.Resource{}, byKeys: map[string]*evidence.Resource{},
		dependants: map[address.Config][]*evidence.Resource{}, sourceCache: map[address.Config][]address.Config{},
		plannedChanges: map[*evidence.Resource]changedValues{}, scalars: map[*evidence.Resource]map[string]bool{},
		refreshed: map[address.Config][]*evidence.Resource{}, refreshChanges: map[address.Config]changedValues{},
		tolerated: findTolerances(run),
	}
	for _, resource := range run.Resources {
		config := resource.Address.Config()
		g.isResource[config] = true
		if resource.Detail != nil && resource.Detail.Upgraded.Present() {
			g.refreshed[config] = append(g.refreshed[config], resource)
		}
		if resource.Action.Changes() && resource.Action != evidence.Delete && resource.Action != evidence.Forget {
			g.changing[config] = append(g.changing[config], resource)
			g.byKeys[keyedName(config, resource.Address)] = resource
		}
	}
	for _, targets := range run.References {
		for _, target := range targets {
			g.isResource[target] = g.isResource[target] || target.IsData()
		}
	}
	for _, resource := range run.Resources {
		for _, source := range g.sources(resource.Address.Config()) {
			if resource.Detail != nil && len(g.dependants[source]) < maxConsidered {
				g.dependants[source] = append(g.dependants[source], resource)
			}
		}
	}
	g.reachedFrom = g.reachFromTargets()
	return g
}

// keyedName names the instance of a resource that has the keys of another address: for aws_eip.a and aws_instance.b[2],
// it names aws_eip.a[2].
func keyedName(config address.Config, like address.Instance) string {
	var keys strings.Builder
	like.MapKeys(func(key string) string { keys.WriteString(key); return "" })
	return string(config) + keys.String()
}

// sources lists the nearest resources that a vertex refers to, through locals, variables and outputs.
func (g graph) sources(vertex address.Config) []address.Config {
	if found, cached := g.sourceCache[vertex]; cached {
		return found
	}
	var found []address.Config
	seen := map[address.Config]bool{vertex: true}
	for queue := slices.Clone(g.references[vertex]); len(queue) > 0; queue = queue[1:] {
		if next := queue[0]; !seen[next] && g.isResource[next] {
			found = append(found, next)
		} else if !seen[next] {
			queue = append(queue, g.references[next]...)
		}
		seen[queue[0]] = true
	}
	g.sourceCache[vertex] = found
	return found
}

func (g graph) reachFromTargets() map[address.Config]address.Config {
	from := map[address.Config]address.Config{}
	var queue []address.Config
	for vertex := range g.references {
		if slices.ContainsFunc(g.targets, func(target address.Instance) bool {
			return address.Instance(vertex).Within(address.Instance(target.Config()))
		}) {
			from[vertex], queue = "", append(queue, vertex)
		}
	}
	for slices.Sort(queue); len(queue) > 0; queue = queue[1:] {
		for _, next := range g.references[queue[0]] {
			if _, reached := from[next]; !reached {
				from[next], queue = queue[0], append(queue, next)
			}
		}
	}
	return from
}

// pathFromTargets returns the references that drag a change outside the targets into the plan.
func (g graph) pathFromTargets(addr address.Instance) []address.Config {
	if g.reachedFrom[addr.Config()] == "" || slices.ContainsFunc(g.targets, addr.Within) {
		return nil
	}
	var path []address.Config
	for vertex := addr.Config(); vertex != ""; vertex = g.reachedFrom[vertex] {
		path = append(path, vertex)
	}
	slices.Reverse(path)
	return path
}
