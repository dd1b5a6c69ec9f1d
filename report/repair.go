package report

import (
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

var likenesses = map[diagnose.Patch]evidence.Likeness{
	diagnose.WriteAPIValue: evidence.OtherValue,
	diagnose.IgnoreOnly:    evidence.LostValue,
	diagnose.NoPatch:       evidence.LostValue,
}

func judgedOf(f diagnose.Finding) evidence.Judged {
	judged := evidence.Judged{
		Resource: f.Resource, Verdict: string(f.Verdict), Cause: string(f.Cause), CausedBy: f.Dependencies(),
		Recurring: f.Recurring, CameWithVersion: f.CameWith != nil,
		MarksOnly: f.MarksOnly(), EndsWithApply: f.EndsWithApply(), EndsWithPin: f.EndsWithPin(),
	}
	for _, d := range f.Causing() {
		judged.Roots = append(judged.Roots, evidence.Root{Path: d.Path, Verdict: string(d.Verdict), Prior: likenesses[d.Patch()]})
	}
	return judged
}
