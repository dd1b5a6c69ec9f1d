package diagnose

import (
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// This file finds the changing resources that a value may come from.

// maxConsidered bounds the instances of one resource that are considered for a change.
const maxConsidered = 50

// dependencies lists the changing resources that the resource refers to, through one argument where the plan JSON names
// them.
func (c change) dependencies(d *Difference) []*evidence.Resource {
	var found []*evidence.Resource
	for _, source := range c.sourcesOf(d) {
		instances := c.changing[source]
		// Among very many instances, the one with the same keys is the only likely one.
		sameKeys := c.byKeys[keyedName(source, c.resource.Address)]
		if len(instances) > maxConsidered && sameKeys != nil {
			instances = []*evidence.Resource{sameKeys}
		}
		for _, resource := range instances[:min(len(instances), maxConsidered)] {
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

// dependenciesAreKnown reports whether the evidence has every reference from the resource to another change.
func (c change) dependenciesAreKnown() bool {
	onlyChange := len(c.changing) <= 1 && !c.Excerpt && !c.Incomplete
	return onlyChange || (c.References != nil && !c.resource.HiddenReferences)
}

// namedTriggers returns the instances that, by core's own line, set off a replacement.
func (g graph) namedTriggers(replaced *evidence.Resource) []*evidence.Resource {
	if replaced.Trigger == "" {
		return nil
	}
	sameKeys := g.byKeys[keyedName(replaced.Trigger.Config(), replaced.Trigger)]
	if sameKeys != nil && sameKeys.Address == replaced.Trigger {
		return []*evidence.Resource{sameKeys}
	}
	return slices.DeleteFunc(slices.Clone(g.changing[replaced.Trigger.Config()]), func(r *evidence.Resource) bool {
		return !r.Address.Within(replaced.Trigger)
	})
}

// inSameModuleInstance reports false for two instances of one module with different keys, which cannot refer to each
// other.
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

// unknownSources names the changing dependencies that can make a value unknown.
func (c change) unknownSources(d *Difference, prior value.Value) []address.Instance {
	allKnown := func(r *evidence.Resource) bool { return c.plannedChangesOf(r).allKnown }
	return c.nearest(slices.DeleteFunc(c.dependencies(d), allKnown), prior)
}

// nearest narrows the resources, since an edge names no instance: to those whose old values the prior holds,
// and then to those with the same keys.
func (c change) nearest(resources []*evidence.Resource, prior value.Value) []address.Instance {
	narrow := func(likely func(*evidence.Resource) bool) {
		kept := slices.DeleteFunc(slices.Clone(resources), func(r *evidence.Resource) bool { return !likely(r) })
		if len(kept) > 0 {
			resources = kept
		}
	}
	if len(resources) > 1 {
		held := strings.Join(prior.Scalars(), "\x00")
		narrow(func(r *evidence.Resource) bool { return c.plannedChangesOf(r).changesValueIn(held) })
		narrow(func(r *evidence.Resource) bool {
			sameKeys := c.byKeys[keyedName(r.Address.Config(), c.resource.Address)]
			return sameKeys == nil || sameKeys == r
		})
	}
	addresses := make([]address.Instance, len(resources))
	for i, resource := range resources {
		addresses[i] = resource.Address
	}
	slices.SortFunc(addresses, address.Compare)
	return addresses
}

// changedValues are the values of a resource that change, and so may change in those that refer to it.
type changedValues struct {
	// allKnown is set when the plan leaves none of its values unknown.
	allKnown bool
	// rewrites holds each string that becomes another. distinctive holds the changes whose old value is long enough to
	// be looked for inside other strings, as a bucket name is inside an ARN.
	rewrites    map[rewrite]bool
	distinctive []value.Difference
}

type rewrite struct{ from, to string }

const (
	// minDistinctiveLen is the length from which a string is unlikely to stand in two resources by chance.
	minDistinctiveLen = 6
	// maxDistinctive bounds the values that are looked for inside each of a dependant's strings.
	maxDistinctive = 100
)

func (g graph) plannedChangesOf(resource *evidence.Resource) changedValues {
	changed, known := g.plannedChanges[resource]
	if known || resource.Detail == nil {
		return changed
	}
	planned := resource.Detail.Planned
	changed.allKnown = resource.Action == evidence.Update && planned.Present() && !planned.Contains(value.Unknown) &&
		!planned.Contains(value.Masked)
	changed.add(resource.Detail.Prior, planned)
	if !planned.Present() {
		suggested := g.statesFromDirectory(resource)
		changed.add(suggested.Prior, suggested.Planned)
	}
	g.plannedChanges[resource] = changed
	return changed
}

// refreshChangesOf returns what the refresh changed in a resource's instances, whether or not they have a planned
// change.
func (g graph) refreshChangesOf(source address.Config) changedValues {
	changed, known := g.refreshChanges[source]
	if !known {
		for _, resource := range g.refreshed[source] {
			changed.add(resource.Detail.Upgraded, resource.Detail.Prior)
		}
		g.refreshChanges[source] = changed
	}
	return changed
}

func (o *changedValues) add(before, after value.Value) {
	if o.rewrites == nil {
		o.rewrites = map[rewrite]bool{}
	}
	for _, d := range value.Diff(before, after) {
		if d.After.Kind == value.String && d.Before.Text != "" {
			o.rewrites[rewrite{d.Before.Text, d.After.Text}] = true
		}
		if len(d.Before.Text) >= minDistinctiveLen && len(o.distinctive) < maxDistinctive {
			o.distinctive = append(o.distinctive, d)
		}
	}
}

func (o changedValues) changesValueIn(held string) bool {
	return slices.ContainsFunc(o.distinctive, func(d value.Difference) bool {
		return strings.Contains(held, d.Before.Text)
	})
}

// transforms reports whether one of the resource's changes would turn the one string into the other.
func (o changedValues) transforms(from, to string) bool {
	return o.rewrites[rewrite{from, to}] || slices.ContainsFunc(o.distinctive, func(d value.Difference) bool {
		return d.After.Kind == value.String && strings.ReplaceAll(from, d.Before.Text, d.After.Text) == to
	})
}
