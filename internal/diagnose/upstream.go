package diagnose

import (
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// This file finds the changing resources that a value may come from.

// maxWeighed bounds the instances of one resource that are considered for a change.
const maxWeighed = 50

// upstream lists the changing resources that the resource refers to, through one argument where the plan JSON names them.
func (c change) upstream(d *Difference) []*evidence.Resource {
	var found []*evidence.Resource
	for _, source := range c.sourcesOf(d) {
		instances := c.changing[source]
		// Among very many instances, the one with the same keys is the only one worth weighing.
		if twin := c.twins[twinKey(source, c.resource.Address)]; len(instances) > maxWeighed && twin != nil {
			instances = []*evidence.Resource{twin}
		}
		for _, resource := range instances[:min(len(instances), maxWeighed)] {
			if resource.Unit == c.resource.Unit && inSameModuleInstance(resource.Address, c.resource.Address) {
				found = append(found, resource)
			}
		}
	}
	return found
}

func (c change) sourcesOf(d *Difference) []address.Config {
	all := c.sources(c.resource.Address.Config())
	if d == nil {
		return all
	}
	references, isArgument := c.detail.Arguments[d.Path.Top()]
	if !isArgument {
		return all
	}
	var named []address.Config
	for _, reference := range references {
		switch local := reference.Local(); {
		case c.isResource[reference]:
			named = append(named, reference)
		case local == "" || strings.HasPrefix(local, "each.") || strings.HasPrefix(local, "count."):
			// A whole module, or an iterator, may stand for anything that the resource refers to.
			return all
		default:
			named = append(named, c.sources(reference)...)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(named)))
}

// upstreamIsKnown reports whether every change that the resource may draw on would be found.
func (c change) upstreamIsKnown() bool {
	onlyChange := len(c.changing) <= 1 && !c.Excerpt && !c.Incomplete
	return onlyChange || (c.References != nil && !c.resource.HiddenReferences)
}

// namedTriggers returns the instances that, by core's own line, set off a replacement.
func (g graph) namedTriggers(replaced *evidence.Resource) []*evidence.Resource {
	if replaced.Trigger == "" {
		return nil
	}
	if twin := g.twins[twinKey(replaced.Trigger.Config(), replaced.Trigger)]; twin != nil && twin.Address == replaced.Trigger {
		return []*evidence.Resource{twin}
	}
	return slices.DeleteFunc(slices.Clone(g.changing[replaced.Trigger.Config()]), func(r *evidence.Resource) bool {
		return !r.Address.Within(replaced.Trigger)
	})
}

// inSameModuleInstance reports false for two instances of one module with different keys, which cannot refer to each other.
func inSameModuleInstance(a, b address.Instance) bool {
	moduleA, moduleB := a.Config().Module(), b.Config().Module()
	if moduleA == "" || moduleA != moduleB {
		return true
	}
	module := func(addr address.Instance) string {
		return string(addr[:max(0, strings.LastIndex(string(addr), "."+addr.Config().Local()))])
	}
	return module(a) == module(b)
}

// unknownSources names the upstream changes that can make a value unknown.
func (c change) unknownSources(d *Difference, prior value.Value) []address.Instance {
	return c.nearest(slices.DeleteFunc(c.upstream(d), func(r *evidence.Resource) bool { return c.outflowOf(r).allKnown }), prior)
}

// nearest narrows the resources, since an edge names no instance: to those whose old values the prior holds,
// and then to those with the same keys.
func (c change) nearest(resources []*evidence.Resource, prior value.Value) []address.Instance {
	narrow := func(likely func(*evidence.Resource) bool) {
		if kept := slices.DeleteFunc(slices.Clone(resources), func(r *evidence.Resource) bool { return !likely(r) }); len(kept) > 0 {
			resources = kept
		}
	}
	if len(resources) > 1 {
		held := strings.Join(prior.Scalars(), "\x00")
		narrow(func(r *evidence.Resource) bool { return c.outflowOf(r).losesValueIn(held) })
		narrow(func(r *evidence.Resource) bool {
			twin := c.twins[twinKey(r.Address.Config(), c.resource.Address)]
			return twin == nil || twin == r
		})
	}
	addresses := make([]address.Instance, len(resources))
	for i, resource := range resources {
		addresses[i] = resource.Address
	}
	slices.SortFunc(addresses, address.Compare)
	return addresses
}

// outflow is what a changing resource passes on to those that refer to it.
type outflow struct {
	// allKnown is set when the plan leaves none of its values unknown.
	allKnown bool
	// rewrites holds each string that becomes another, and telling those of its changing values that could stand within a longer string.
	rewrites map[rewrite]bool
	telling  []value.Difference
}

type rewrite struct{ from, to string }

const (
	// tellingLength is the length from which a string is unlikely to stand in two resources by chance.
	tellingLength = 6
	// maxTelling bounds the values that are looked for within each string downstream.
	maxTelling = 100
)

func (g graph) outflowOf(resource *evidence.Resource) outflow {
	flow, known := g.outflows[resource]
	if known || resource.Detail == nil {
		return flow
	}
	planned := resource.Detail.Planned
	flow.allKnown = resource.Action == evidence.Update && planned.Present() && !planned.Contains(value.Unknown) && !planned.Contains(value.Masked)
	flow.add(resource.Detail.Prior, planned)
	g.outflows[resource] = flow
	return flow
}

// refreshFlowOf is what the refresh of a resource's instances passes on, whether or not they change.
func (g graph) refreshFlowOf(source address.Config) outflow {
	flow, known := g.refreshFlows[source]
	if !known {
		for _, resource := range g.refreshed[source] {
			flow.add(resource.Detail.Upgraded, resource.Detail.Prior)
		}
		g.refreshFlows[source] = flow
	}
	return flow
}

func (o *outflow) add(before, after value.Value) {
	if o.rewrites == nil {
		o.rewrites = map[rewrite]bool{}
	}
	for _, d := range value.Diff(before, after) {
		if d.After.Kind == value.String && d.Before.Text != "" {
			o.rewrites[rewrite{d.Before.Text, d.After.Text}] = true
		}
		if len(d.Before.Text) >= tellingLength && len(o.telling) < maxTelling {
			o.telling = append(o.telling, d)
		}
	}
}

func (o outflow) losesValueIn(held string) bool {
	return slices.ContainsFunc(o.telling, func(d value.Difference) bool { return strings.Contains(held, d.Before.Text) })
}

// turns reports whether one of the resource's changes would turn the one string into the other.
func (o outflow) turns(from, to string) bool {
	return o.rewrites[rewrite{from, to}] || slices.ContainsFunc(o.telling, func(d value.Difference) bool {
		return d.After.Kind == value.String && strings.ReplaceAll(from, d.Before.Text, d.After.Text) == to
	})
}
