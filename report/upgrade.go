package report

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/config"
	"github.com/tftrace/tftrace/internal/diagnose"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/text"
	"github.com/tftrace/tftrace/report/internal/document"
)

// addUpgrade takes all of a run's findings, whatever --provider leaves out: an upgrade reaches other
// providers' objects.
func (c composer) addUpgrade(upgrade *document.Upgrade, findings []diagnose.Finding) {
	base := c.run.Base
	upgrade.Partial = upgrade.Partial || base == nil || c.run.Targeted || c.run.RefreshOnly
	if base == nil {
		return
	}
	moved := false
	for _, source := range slices.Sorted(maps.Keys(c.run.Providers)) {
		now, then := c.run.Providers[source], base.Plan.Providers[source]
		if then == nil || then.Version() == now.Version() {
			continue
		}
		moved = true
		label := source.Type() + " " + text.Join(" → ", then.Version(), now.Version())
		if !slices.Contains(upgrade.Versions, label) {
			upgrade.Versions = append(upgrade.Versions, label)
		}
	}
	if !moved {
		return
	}
	for _, f := range findings {
		name := func(path string) string {
			object := text.Join(".", string(c.policy.Address(f.Address)), path)
			// A backtick in a key would end the inline code.
			code := "`" + strings.ReplaceAll(object, "`", "'") + "`"
			return document.InUnit(code, c.policy.Name(cmp.Or(f.Unit, c.run.Unit)))
		}
		effect := f.UpgradeEffect
		addAffected(&upgrade.Destroyed, effect.Destroys, name(""))
		if len(effect.Paths) == 0 {
			addAffected(&upgrade.Changed, effect.ChangesConfigured, name(""))
			continue
		}
		var names []string
		scope := c.policy.Scope(f.Resource)
		for _, path := range effect.Paths {
			names = append(names, name(scope.Path(path).String()))
		}
		// The paths within one secret are one path.
		addAffected(&upgrade.Changed, effect.ChangesConfigured, slices.Compact(names)...)
	}
}

func addAffected(affected *document.Affected, holds evidence.Tristate, names ...string) {
	switch holds {
	case evidence.Yes:
		affected.Surely = append(affected.Surely, names...)
	case evidence.Unknown:
		affected.Perhaps = append(affected.Perhaps, names...)
	}
}

// addDeprecations lists each warning once, with all its places.
func (c composer) addDeprecations(report *document.Report) {
	for _, warning := range c.run.Deprecations {
		summary, detail := c.policy.Deprecation(warning.Summary), c.policy.Deprecation(warning.Detail)
		at := slices.IndexFunc(report.Deprecations, func(d document.Deprecation) bool {
			return d.Summary == summary && d.Detail == detail
		})
		if at < 0 {
			at = len(report.Deprecations)
			report.Deprecations = append(report.Deprecations, document.Deprecation{Summary: summary, Detail: detail})
		}
		if warning.File != "" {
			place := config.Source{File: c.policy.Name(warning.File), Line: warning.Line}.String()
			listed := &report.Deprecations[at]
			listed.Places = append(listed.Places, document.InUnit(place, c.policy.Name(c.run.Unit)))
		}
	}
}

// addVersions says which versions a change is known to have, and not to have, come with.
func (c composer) addVersions(change *document.Change, f diagnose.Finding) {
	change.PlannedUnder = f.PlannedUnder
	// Only bisect plans the very same files with another version.
	change.Bisected = slices.ContainsFunc(c.run.Earlier, func(run *evidence.Run) bool { return run.SameConfiguration })
	if f.PlannedUnder == "" {
		return
	}
	for i := range change.Attributes {
		change.Attributes[i].PlannedUnder = ""
	}
	if f.Since == "" {
		change.Notes = append(change.Notes, "It was there already under "+f.PlannedUnder+", before the upgrade.")
	}
}
