package diagnose

// Upgrade is a change of version: the provider's, or else core's.
type Upgrade struct {
	Of Origin
	// From and To begin with the tools' names where one took the other's place.
	From, To string
}

// upgradeSince returns the change of version between an earlier plan and this one, or nil.
func (c change) upgradeSince(earlier earlierObject) *Upgrade {
	differ := func(from, to string) bool { return from != "" && to != "" && from != to }
	from, to := earlier.run.VersionOf(earlier.Resource), c.VersionOf(c.resource)
	then, now := earlier.run.Tool, c.Tool
	switch {
	case earlier.Provider.Short() != c.resource.Provider.Short():
		// A fork is another provider, and somebody chose it.
		return nil
	case differ(from, to):
		return &Upgrade{Of: ByProvider, From: from, To: to}
	case differ(then.Name, now.Name):
		return &Upgrade{Of: ByCore, From: then.Title() + " " + then.Version, To: now.Title() + " " + now.Version}
	case differ(then.Version, now.Version):
		return &Upgrade{Of: ByCore, From: then.Version, To: now.Version}
	default:
		return nil
	}
}

// lockedUpgrade returns the change of version that --previous-lock shows, or nil.
func (c change) lockedUpgrade() *Upgrade {
	provider, to := c.Providers[c.resource.Provider], c.VersionOf(c.resource)
	if provider == nil || provider.Previous == "" || provider.Previous == to || to == "" {
		return nil
	}
	return &Upgrade{Of: ByProvider, From: provider.Previous, To: to}
}

// cameWith returns the change of version since which a change that may be noise is planned, or nil.
func (c change) cameWith(j Result) *Upgrade {
	if !j.Verdict.Noise() && j.Verdict != Unknown {
		return nil
	}
	if clean, found := c.cleanPlan(); found {
		return c.upgradeSince(clean)
	}
	// Without an earlier plan, an upgrade is blamed only for the causes that are typical of upgrades.
	typicalOfVersions := j.Stage == AtPlan || j.Stage == AtUpgrade || j.Rule().Remedy.Pin
	if len(c.earlierObjects()) == 0 && j.Origin == ByProvider && typicalOfVersions {
		return c.lockedUpgrade()
	}
	return nil
}
