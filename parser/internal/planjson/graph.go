package planjson

import (
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
)

// This file rebuilds core's graph where no log has it.
//
// The configuration shows no local, dynamic block or replace_triggered_by. But the prior state lists, for each
// object, every resource that it depends on, however far away. One of those that neither a visible reference nor
// another dependency accounts for must be reached in one of the hidden ways.

// Graph is what a plan JSON proves of the references.
type Graph struct {
	// References is as in evidence.Run. It is nil when the JSON has no configuration.
	References map[address.Config][]address.Config
	// Hidden has the resources that may take a value from a changing resource by an edge that References lacks.
	Hidden map[address.Config]bool
}

// maxSteps bounds the work on one graph, which is quadratic at worst. Past it, references count as hidden.
const maxSteps = 20_000_000

type vertices = map[address.Config]bool

type graphBuilder struct {
	configuration
	// dependencies has an entry, which may be empty, for each resource that has an object in the state.
	dependencies map[address.Config]vertices
	reached      map[address.Config]reach
	steps        int
}

// reach is where a resource's visible references end.
type reach struct{ resources, locals []address.Config }

// Graph works out the references.
func (p *Plan) Graph() Graph {
	if p.Source == evidence.SavedPlan || len(p.configuration.arguments) == 0 {
		return Graph{References: p.references}
	}
	b := graphBuilder{configuration: p.configuration, dependencies: map[address.Config]vertices{},
		reached: map[address.Config]reach{}}
	eachStoredObject(p.priorState.Get("values.root_module"), 0, b.readObject)
	changing := vertices{}
	for _, resource := range p.Resources {
		if resource.Action.Changes() {
			changing[resource.Address.Config()] = true
		}
	}
	graph := Graph{References: maps.Clone(b.edges), Hidden: vertices{}}
	users := map[address.Config][]address.Config{}
	for _, resource := range slices.Sorted(maps.Keys(b.arguments)) {
		if b.steps > maxSteps {
			graph.Hidden[resource] = true
			continue
		}
		unexplained := b.unexplained(resource)
		graph.References[resource] = slices.Concat(graph.References[resource], unexplained)
		locals := b.reach(resource).locals
		for _, local := range locals {
			users[local] = append(users[local], resource)
			graph.References[local] = append(graph.References[local], unexplained...)
			b.steps += len(unexplained)
		}
		graph.Hidden[resource] = len(locals) > 0 && b.mayDependOn(resource, changing)
	}
	for from, targets := range graph.References {
		targets = slices.Compact(slices.Sorted(slices.Values(targets)))
		// Whatever a local refers to is a dependency of every resource that uses it.
		graph.References[from] = slices.DeleteFunc(targets, func(target address.Config) bool {
			return !b.allDependOn(users[from], target)
		})
	}
	return graph
}

// readObject takes one object of each resource, since dependencies are the block's. A data source's are not recorded.
func (b *graphBuilder) readObject(object gjson.Result) {
	resource := address.Instance(object.Get("address").Str).Config()
	if b.dependencies[resource] != nil || resource.IsData() {
		return
	}
	b.dependencies[resource] = vertices{}
	for _, dependency := range object.Get("depends_on").ForEach {
		b.dependencies[resource][address.Instance(strings.Clone(dependency.Str)).Config()] = true
	}
}

func (b *graphBuilder) reach(resource address.Config) reach {
	found, known := b.reached[resource]
	if known || len(b.edges[resource]) == 0 {
		return found
	}
	seen := vertices{resource: true}
	for queue := slices.Clone(b.edges[resource]); len(queue) > 0; queue = queue[1:] {
		next := queue[0]
		b.steps++
		switch {
		case seen[next]:
		case b.arguments[next] != nil:
			found.resources = append(found.resources, next)
		case strings.HasPrefix(next.Local(), "local."):
			found.locals = append(found.locals, next)
		default:
			queue = append(queue, b.edges[next]...)
		}
		seen[next] = true
	}
	b.reached[resource] = found
	return found
}

// unexplained returns the dependencies that the resource must refer to itself, though the configuration does not show
// it.
func (b *graphBuilder) unexplained(resource address.Config) []address.Config {
	left := maps.Clone(b.dependencies[resource])
	for _, visible := range b.reach(resource).resources {
		delete(left, visible)
	}
	for dependency := range b.dependencies[resource] {
		if len(left) == 0 {
			break
		}
		further := slices.AppendSeq(slices.Clone(b.reach(dependency).resources), maps.Keys(b.dependencies[dependency]))
		b.steps += len(further)
		for _, indirect := range further {
			delete(left, indirect)
		}
	}
	return slices.Collect(maps.Keys(left))
}

func (b *graphBuilder) mayDependOn(resource address.Config, changing vertices) bool {
	dependencies, inState := b.dependencies[resource]
	if !inState {
		othersChange := len(changing) > 1 || !changing[resource]
		return othersChange
	}
	for dependency := range dependencies {
		if changing[dependency] {
			return true
		}
	}
	return false
}

func (b *graphBuilder) allDependOn(resources []address.Config, target address.Config) bool {
	b.steps += len(resources)
	if len(resources) > 0 && b.steps > 2*maxSteps {
		return false
	}
	return !slices.ContainsFunc(resources, func(resource address.Config) bool {
		dependencies, inState := b.dependencies[resource]
		return inState && !dependencies[target]
	})
}
