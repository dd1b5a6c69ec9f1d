package report

import (
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/report/internal/diagnose"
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

func judgedOf(f diagnose.Finding) evidence.Judged {
	judged := evidence.Judged{
		Resource: f.Resource, Verdict: string(f.Verdict), Cause: string(f.Cause),
		Recurring: f.Recurring, CameWithVersion: f.CameWith != nil,
	}
	judged.CausedBy = append(judged.CausedBy, f.CausedBy...)
	for _, d := range f.Differences {
		if d.Root {
			judged.Roots = append(judged.Roots, evidence.Root{Path: d.Path, Verdict: string(d.Verdict), Cause: string(d.Cause)})
			judged.CausedBy = append(judged.CausedBy, d.CausedBy...)
		}
	}
	return judged
}
