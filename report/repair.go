package report

import (
	"slices"

	"github.com/tftrace/tftrace/internal/diagnose"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/report/internal/document"
)

// This file gives `tftrace fix` the verdicts that it works from, and takes what it made of each change.

// exchange returns nil for a run that is not being fixed, or not yet.
func exchange(repair *evidence.Repair, f diagnose.Finding) *document.Fix {
	if repair == nil {
		return nil
	}
	if repair.Fixes == nil {
		repair.Judged = append(repair.Judged, judgedOf(f))
	}
	if made, isMade := repair.Fixes[f.Key()]; isMade {
		return &document.Fix{Verified: made.Verified, Patch: made.Patch, Note: made.Note}
	}
	return nil
}

var likenesses = map[diagnose.Cause]evidence.Likeness{
	diagnose.NotHonoured:    evidence.OtherValue,
	diagnose.RecurringDrift: evidence.OtherValue,
	diagnose.NotReadBack:    evidence.LostValue,
	diagnose.UpgradeGap:     evidence.LostValue,
	diagnose.ImportGap:      evidence.LostValue,
}

// appliedOnce are the causes that one apply ends.
var appliedOnce = []diagnose.Cause{
	diagnose.SensitivityOnly, diagnose.NewDefault, diagnose.ImportGap, diagnose.ProviderUpgrade, diagnose.CoreUpgrade,
}

func judgedOf(f diagnose.Finding) evidence.Judged {
	judged := evidence.Judged{
		Resource: f.Resource, Verdict: string(f.Verdict), Cause: string(f.Cause),
		Recurring: f.Recurring, CameWithVersion: f.CameWith != nil,
		MarksOnly:     f.Cause == diagnose.SensitivityOnly,
		EndsWithApply: slices.Contains(appliedOnce, f.Cause) && f.Contained() && !f.Recurring,
		EndsWithPin:   f.CameWith != nil || f.Cause == diagnose.UpgradeGap || f.Cause == diagnose.NewDefault,
	}
	judged.CausedBy = append(judged.CausedBy, f.CausedBy...)
	for _, d := range f.Differences {
		if d.Root {
			// An upgrade that made a value up has lost nothing.
			if d.Cause == diagnose.UpgradeGap && d.Config.Unset() {
				judged.EndsWithApply = f.Contained() && !f.Recurring
			}
			judged.Roots = append(judged.Roots, evidence.Root{Path: d.Path, Verdict: string(d.Verdict), Prior: likenesses[d.Cause]})
			judged.CausedBy = append(judged.CausedBy, d.CausedBy...)
		}
	}
	return judged
}
