package parser

import (
	"slices"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/parser/internal/framing"
	"github.com/tftrace/tftrace/parser/internal/tracelog"
)

// settled is a run whose changes have been worked out from whatever its log has.
type settled struct {
	*tracelog.Run
	// unreadable says why the changes are not known. It keeps silence from passing for "no changes".
	unreadable error
}

func settle(runs []*tracelog.Run) []settled {
	for _, run := range runs {
		if !run.HasActions() {
			run.Recovered = run.RecoverActions()
		}
		for _, object := range run.Objects {
			// Old versions log the end of a data source, which no plan shows.
			if object.Action == evidence.Delete && object.Address.Config().IsData() {
				object.Action = evidence.NoOp
			}
		}
	}
	var all []settled
	for _, run := range foldTexts(runs) {
		if run.Level != framing.Console {
			run.Add(evidence.Log)
		}
		addText(run)
		addRecording(run)
		all = append(all, settled{run, judgeWholeness(run)})
	}
	return all
}

// judgeWholeness warns of what a plan's list of changes may lack, and fails where there is no list.
func judgeWholeness(run *tracelog.Run) error {
	listed := run.HasActions() || run.Empty || run.Text != nil
	// Before 1.2 core does not say that it plans nothing.
	if !listed && run.Walked && run.Level == framing.Trace && run.Tool.Name == "terraform" && run.Since("0.12") && !run.Since("1.2") {
		listed = !slices.ContainsFunc(run.Objects, unfinished)
	}
	tooOld := run.Since("0.1") && !run.Since("0.12")
	if !listed && (tooOld || !run.Failed && (run.Finished || run.Remote || run.Level < framing.Debug && len(run.Errors) == 0)) {
		return whyUnreadable(run)
	}
	if run.Recovered && !run.Has(evidence.PlanText) {
		warnOfRecovery(run)
	}
	switch {
	case run.Failed || !run.Finished && len(run.Errors) > 0:
		run.Warn("The plan failed, so this is only what it had planned by then.")
	case !run.Finished:
		run.Warn("The log is cut off before the plan ends, so changes may be missing.")
	case run.Headless:
		run.Warn("The start of the log is missing, so changes, providers and versions may be too.")
	case !run.Recovered && !run.Empty && !run.Interleaved && slices.ContainsFunc(run.Objects, unfinished):
		run.Warn("Some resources were planned, but the log has no action for them: lines are missing, or tftrace cannot read this version.")
	default:
		run.Planned = true
	}
	if run.Incomplete = !run.Planned; run.RefreshOnly {
		run.Warn("This is a refresh-only plan, which never changes a resource. Run a normal plan to see what is proposed.")
	}
	return nil
}

func unfinished(object *tracelog.Object) bool {
	return object.Action == evidence.Undecided && (object.Planning != 0 || object.InApplyGraph()) && !object.Address.Config().IsData()
}

func warnOfRecovery(run *tracelog.Run) {
	const guess = "The changes come from the apply graph, in which a create may look like an update, and so may an unchanged resource that has conditions."
	if run.Level == framing.Trace {
		run.Warn("tftrace cannot read this version's action lines. " + guess)
	} else {
		run.Warn("A DEBUG log has no actions, reasons or dump file names. " + guess)
	}
}
