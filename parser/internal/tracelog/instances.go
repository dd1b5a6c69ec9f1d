package tracelog

import (
	"strings"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/text"
)

// providerInstance is one configuration of a provider, as core names it: module.m.provider["h/n/a"].west.
type providerInstance string

// providerInstances says which of a run's provider instances have a block, and which resources they serve.
type providerInstances struct {
	servedBy map[address.Config]providerInstance
	hasBlock map[providerInstance]bool
	// anyHasBlock has an entry for each provider of which an instance was configured.
	anyHasBlock map[address.Provider]bool
}

func (p *providerInstances) serves(resource address.Config, instance string) {
	if p.servedBy == nil {
		p.servedBy = map[address.Config]providerInstance{}
	}
	if p.servedBy[resource] == "" {
		p.servedBy[resource] = providerInstance(strings.Clone(instance))
	}
}

// providerBlock reads where core takes a provider's settings from.
func (s *stream) providerBlock(r record) {
	name, origin, _ := strings.Cut(r.rest(), ": ")
	_, quoted, _ := strings.Cut(name, "provider[")
	source, _, named := text.CutQuoted(quoted)
	if !named {
		return
	}
	p, instance := &s.current().instances, providerInstance(name)
	if p.hasBlock == nil {
		p.hasBlock, p.anyHasBlock = map[providerInstance]bool{}, map[address.Provider]bool{}
	}
	if _, seen := p.hasBlock[instance]; !seen {
		s.budget.spend(2*entryCost + len(r.head))
	}
	hasBlock := origin != "no configuration at all"
	p.hasBlock[instance] = p.hasBlock[instance] || hasBlock
	p.anyHasBlock[address.Provider(source)] = p.anyHasBlock[address.Provider(source)] || hasBlock
}

// lacksBlock reports whether the resource's provider instance is known to have no settings.
func (p *providerInstances) lacksBlock(resource address.Config, provider address.Provider) bool {
	if hasBlock, logged := p.hasBlock[p.servedBy[resource]]; logged {
		return !hasBlock
	}
	// A module names the instance that it inherits by an address of its own, so it may be any.
	hasBlock, logged := p.anyHasBlock[provider]
	return logged && !hasBlock
}
