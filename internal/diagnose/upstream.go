package diagnose

import (
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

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

const maxWeighed = 50

func (c change) sourcesOf(d *Difference) []address.Config {
	own := c.resource.Address.Config()
	all := c.sources(own)
	if d == nil || c.detail.Arguments == nil {
		return all
	}
	references, isArgument := c.detail.Arguments[d.Path.Top()]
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
	if !isArgument {
		return all
	}
	return slices.Compact(slices.Sorted(slices.Values(named)))
}

func (c change) readsDataSource(d *Difference) bool {
	_, isArgument := c.detail.Arguments[d.Path.Top()]
	return isArgument && len(c.detail.Arguments[d.Path.Top()]) > 0 && slices.ContainsFunc(c.sourcesOf(d), address.Config.IsData)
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
	return c.nearest(slices.DeleteFunc(c.upstream(d), func(r *evidence.Resource) bool {
		settled := r.Action == evidence.Update && r.Detail != nil && r.Detail.Planned.Present() && !r.Detail.Planned.Contains(value.Unknown)
		return settled && !r.Detail.Planned.Contains(value.Masked)
	}), prior)
}

// nearest narrows the resources, since an edge names no instance: to those whose old values the prior holds,
// and then to those with the same keys.
func (c change) nearest(resources []*evidence.Resource, prior value.Value) []address.Instance {
	held := strings.Join(prior.Scalars(), "\x00")
	for _, likely := range []func(*evidence.Resource) bool{
		func(r *evidence.Resource) bool { return losesValueIn(r, held) },
		func(r *evidence.Resource) bool {
			twin := c.twins[twinKey(r.Address.Config(), c.resource.Address)]
			return twin == nil || twin == r
		},
	} {
		if kept := slices.DeleteFunc(slices.Clone(resources), func(r *evidence.Resource) bool { return !likely(r) }); len(kept) > 0 {
			resources = kept
		}
	}
	addresses := make([]address.Instance, len(resources))
	for i, resource := range resources {
		addresses[i] = resource.Address
	}
	slices.SortFunc(addresses, address.Compare)
	return addresses
}

// telling is the length from which a string is unlikely to stand in two resources by chance.
const telling = 6

func losesValueIn(resource *evidence.Resource, held string) bool {
	if resource.Detail == nil || held == "" {
		return false
	}
	return slices.ContainsFunc(value.Diff(resource.Detail.Prior, resource.Detail.Planned), func(d value.Difference) bool {
		return len(d.Before.Text) >= telling && strings.Contains(held, d.Before.Text)
	})
}

// unknownInput judges a value that is unknown before the provider sees it.
func (c change) unknownInput(d *Difference) Judgement {
	certain := d.Config.Contains(value.Unknown) || !d.Config.Present() && d.configured == evidence.Yes && d.Planned.Kind == value.Unknown
	// The plan text withholds a sensitive value even when it is unknown.
	possible := d.configured != evidence.No && !d.Config.Present() && (d.Planned.Contains(value.Unknown) || d.Planned.Kind == value.Masked)
	if !certain && !possible {
		return Judgement{}
	}
	switch upstream := c.unknownSources(d, d.Prior); {
	case len(upstream) > 0:
		return knockOn(UpstreamUnknown, "The value is unknown only because a resource that it refers to changes. It may well come out as it is.", upstream)
	case !certain:
		return Judgement{}
	case c.References == nil:
		return unknown(NoValues, "The configuration gives an unknown value, and without the graph nothing says whether it comes from upstream.")
	default:
		return asked(UnstableInput, "The configuration gives an unknown value although nothing upstream changes, as `timestamp()` and `uuid()` do. The provider only plans what it is given.")
	}
}

// takenFromUpstream judges a string that makes the very change that a resource upstream makes.
func (c change) takenFromUpstream(d *Difference) Judgement {
	if d.Prior.Kind != value.String || d.Planned.Kind != value.String || d.configured == evidence.No || d.refreshed == evidence.Yes {
		return Judgement{}
	}
	upstream := slices.DeleteFunc(c.upstream(d), func(r *evidence.Resource) bool {
		return r.Detail == nil || !slices.ContainsFunc(value.Diff(r.Detail.Prior, r.Detail.Planned), func(source value.Difference) bool {
			from, to := source.Before.Text, source.After.Text
			return source.After.Kind == value.String && from != "" &&
				(from == d.Prior.Text && to == d.Planned.Text || len(from) >= telling && strings.ReplaceAll(d.Prior.Text, from, to) == d.Planned.Text)
		})
	})
	if len(upstream) == 0 {
		return Judgement{}
	}
	return knockOn(UpstreamChange, "It refers to a resource in which the same value changes in the same way.", c.nearest(upstream, d.Prior))
}
