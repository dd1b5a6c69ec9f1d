package parser

import (
	"slices"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/parser/internal/framing"
	"github.com/tftrace/tftrace/parser/internal/tracelog"
)

// foldTexts gives a printed plan that stands alone, before or after a log, to that log's run when both have the same changes.
func foldTexts(runs []*tracelog.Run) []*tracelog.Run {
	var folded []*tracelog.Run
	for i, run := range runs {
		neighbours := slices.Concat(folded[max(0, len(folded)-1):], runs[i+1:min(i+2, len(runs))])
		at := slices.IndexFunc(neighbours, func(other *tracelog.Run) bool {
			return run.Level == framing.Console && other.Walked && disagreement(other, run.Text.Changes, true) == ""
		})
		if at < 0 {
			folded = append(folded, run)
		} else if neighbours[at].Text == nil {
			neighbours[at].Text = run.Text
		}
	}
	return folded
}

// addText takes the printed plan's values, and its actions where the log has none of its own.
func addText(run *tracelog.Run) {
	text := run.Text
	if text == nil {
		return
	}
	logged := run.HasActions() && !run.Recovered
	if logged && disagreement(run, text.Changes, text.Whole && len(text.Changes) == 0) != "" {
		run.Text = nil
		run.Warn("The printed plan is left out, because its changes are not the log's.")
		return
	}
	run.Add(evidence.PlanText)
	if !logged {
		run.Finished = text.Whole
		run.Warn("The log has no action lines, so the changes come from the printed plan. TF_LOG=trace adds the rest.")
	}
	for _, object := range adopt(run, text.Changes, !logged && text.Whole) {
		if notes, drifted := text.Drifted[object.Address]; drifted {
			object.RefreshNotes = append(object.RefreshNotes, notes...)
		}
	}
	if text.Miscounted {
		run.Warn("The printed plan lists fewer changes than its summary counts, so some of its lines were lost or altered.")
	}
	if text.Skipped > 0 {
		run.Warn("The printed values of %d resources are past the limit on size, and were skipped.", text.Skipped)
	}
}
