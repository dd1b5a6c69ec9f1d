package document

import (
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/diagnose"
	"github.com/tftrace/tftrace/internal/value"
)

// This file sorts a provider's faults into bugs, so that each can be filed, found and closed by itself.

// SDK is the library that a resource type is written with. It is empty where the evidence cannot say.
type SDK string

// The SDKs.
const (
	SDKv2     SDK = "SDKv2"
	Framework SDK = "Plugin framework"
)

// Fault is the result of one causing attribute, which may not be that of its change.
type Fault struct {
	Stage       diagnose.Stage
	Title, Why  string
	ProviderFix diagnose.ProviderFix
}

// Bug is what one provider does wrong at one attribute of one resource type, for one cause.
type Bug struct {
	Provider Provider
	Type     string
	// Attribute is the path as the provider's schema has it, without keys and indexes. It is empty for a whole object.
	Attribute string
	// Findings are never empty. Their changes have only the causing attributes that belong to this bug.
	Findings []Finding
}

type bugKey struct {
	provider                         address.Provider
	version, resourceType, attribute string
	cause                            diagnose.Cause
}

func bugKeyOf(c *Change) bugKey {
	key := bugKey{
		provider: c.Provider, version: c.ProviderVersion, resourceType: c.Address.Config().Type(), cause: c.Cause,
	}
	if len(c.Attributes) > 0 && c.Attributes[0].Causing {
		key.attribute = schemaPath(c.Attributes[0].Path)
	}
	return key
}

// schemaPath ends at a map's key, which is the user's word and not the provider's.
func schemaPath(path value.Path) string {
	var names []string
	for _, step := range path {
		if step.Kind == value.Key {
			break
		}
		if step.Kind == value.Attribute {
			names = append(names, step.Name)
		}
	}
	return strings.Join(names, ".")
}

// Bugs returns a list for each provider at fault. Units that share a bug share its report.
func (o *Outline) Bugs() [][]Bug {
	var parts []*Change
	for _, c := range o.causes.sources {
		if c.MayBeBug() && !c.Known {
			parts = append(parts, o.split(c)...)
		}
	}
	return groups(o.bugsIn(parts), func(b Bug) address.Provider { return b.Provider.Address })
}

// BugsOf returns at least one bug for a change, whoever is at fault.
func (o *Outline) BugsOf(c *Change) []Bug { return o.bugsIn(o.split(c)) }

func (o *Outline) bugsIn(parts []*Change) []Bug {
	var bugs []Bug
	for _, changes := range groups(parts, bugKeyOf) {
		key := bugKeyOf(changes[0])
		provider := o.providerOf(changes[0])
		bugs = append(bugs, Bug{
			Provider: provider, Type: key.resourceType, Attribute: key.attribute, Findings: o.findings(changes),
		})
	}
	return bugs
}

// split returns a change once for each bug that it shows. A causing attribute that is no fault of the provider's stays
// with the first.
func (o *Outline) split(c *Change) []*Change {
	var faults, others []Attribute
	for _, attribute := range causingAttributes(c.Attributes) {
		if attribute.Fault != nil {
			faults = append(faults, attribute)
		} else {
			others = append(others, attribute)
		}
	}
	type attributeKey struct {
		attribute string
		cause     diagnose.Cause
	}
	byBug := groups(faults, func(a Attribute) attributeKey { return attributeKey{schemaPath(a.Path), a.Cause} })
	isOneBug := len(byBug) == 1 && len(others) == 0
	if isOneBug || len(byBug) == 0 {
		return []*Change{c}
	}
	parts := make([]*Change, len(byBug))
	for i, own := range byBug {
		parts[i] = narrowedTo(*c, own)
		o.causes.followers[parts[i]] = o.causes.followers[c]
	}
	parts[0].Attributes = slices.Concat(parts[0].Attributes, others)
	return parts
}

// narrowedTo returns a change as if it had only some of its causing attributes, which share a cause.
func narrowedTo(c Change, own []Attribute) *Change {
	lead := own[0]
	if advised := c.Attributes[0].Path; !advised.Same(lead.Path) && c.Next.Text != "" {
		c.Next.Text = "The same change differs at `" + advised.String() + "` too. For that: " + c.Next.Text
	}
	c.Attributes = own
	c.Verdict = lead.Verdict
	c.Proved = lead.Verdict == diagnose.Spurious
	c.Cause = lead.Cause
	c.Stage = lead.Fault.Stage
	c.Title = lead.Fault.Title
	c.Why = lead.Fault.Why
	c.ProviderFix = lead.Fault.ProviderFix
	return &c
}

// Call names the provider call that made a change's value. It is empty where the evidence cannot say.
func Call(c *Change) string { return callNames[c.Stage] }

// StoredEarlier reports whether this plan's calls only passed a change's values on:
// the stored one as the prior, and the configured one as the planned.
func StoredEarlier(c *Change) bool {
	passedOn := func(a Attribute) bool {
		return surelyEqual(a.Stored.Value, a.Prior.Value) && surelyEqual(a.Config.Value, a.Planned.Value)
	}
	return len(c.Attributes) > 0 && passedOn(c.Attributes[0])
}
