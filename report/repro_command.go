package report

import (
	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/diagnose"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// reproCommand returns the command that reproduces a provider's fault, or "" where `repro` would refuse.
func (c composer) reproCommand(f diagnose.Finding) string {
	plannedByProvider := f.Action.Compares() && f.Reason == evidence.NoReason && f.Provider != address.BuiltIn
	hasUnknown := f.Detail != nil && f.Detail.Config.Contains(value.Unknown)
	isLocalBuild := c.run.Providers[f.Provider] != nil && c.run.Providers[f.Provider].Overridden
	if f.Origin != diagnose.ByProvider || !plannedByProvider || hasUnknown || isLocalBuild {
		return ""
	}
	return c.commands.tftrace("repro", shellQuoted(string(c.policy.Address(f.Address))), "--dir bug")
}
