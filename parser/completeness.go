package parser

import (
	"fmt"
	"slices"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/parser/internal/framing"
)

// checkCompleteness warns of what a plan's list of changes may lack, and fails where there is no list.
func checkCompleteness(run *merged) error {
	log := run.log
	if log.BadJSON != nil {
		return fmt.Errorf("the plan JSON cannot be read: %w", log.BadJSON)
	}
	if text := run.text; text != nil && text.OldLayout && len(text.Changes) == 0 && !run.hasActions() {
		return errOldLayout
	}
	if !run.listsChanges() && run.shouldListChanges() {
		return whyUnreadable(log)
	}
	if log.ActionsFromGraph && !run.Has(evidence.PlanText) && !run.Has(evidence.PlanStream) &&
		!run.HasWholePlan() {
		warnOfRecovery(run)
	}
	if log.Level == framing.Console {
		warnOfNoLog(run)
	}
	stoppedByError := !run.finished && len(run.Errors) > 0
	logsEveryAction := !log.ActionsFromGraph && !log.Empty && !log.Interleaved
	switch {
	case log.LinesLost:
		run.Warn("Some of Terragrunt's records were written into each other and cannot be read, so changes may be " +
			"missing. Save its output to a file, not through a pipe.")
	case run.Excerpt && !run.failed:
		run.Warn("This is an excerpt of a plan, or a plan that is cut off, so other changes may be missing.")
	case run.failed || stoppedByError:
		run.Warn("The plan failed, so this is only what it had planned by then.")
	case !run.finished:
		run.Warn("The log is cut off before the plan ends, so changes may be missing.")
	case run.miscounted:
		run.Warn("The log's actions are not those that the unit's `Plan:` line counts, so lines were lost and " +
			"changes may be missing.")
	case log.StartMissing:
		run.Warn("The start of the log is missing, so changes, providers and versions may be too.")
	case logsEveryAction && slices.ContainsFunc(run.objects, (*object).unfinished):
		run.Warn("Some resources were planned, but the log has no action for them: " +
			"lines are missing, or tftrace cannot read this version.")
	default:
		run.PlanFinished = true
	}
	run.Incomplete = !run.PlanFinished
	if run.RefreshOnly {
		warnOfRefreshOnly(run)
	}
	return nil
}

// warnOfNoLog says what a plan lacks that came without its log.
func warnOfNoLog(run *merged) {
	switch {
	case run.Has(evidence.SavedPlan):
		run.Warn("The input is only a saved plan, which does not say which of a provider's calls made a value.")
	case run.Has(evidence.PlanJSON):
		run.Warn("The input is only a plan JSON, which does not say which provider version ran, or which of its " +
			"calls made a value.")
	case run.Has(evidence.PlanStream):
		run.Warn("The input is only the output of `plan -json`, which holds no values. " +
			"`show -json` of the saved plan has them.")
	case run.Has(evidence.PlanText):
		run.Warn("The input is only a printed plan, which hides some values and does not say which provider " +
			"version ran.")
	}
}

func warnOfRefreshOnly(run *merged) {
	if run.log.Level == framing.Console && run.Has(evidence.PlanStream) {
		run.Warn("The plan has drift and no change. `plan -json` does not say whether it is a refresh-only plan.")
		return
	}
	run.Warn("This is a refresh-only plan, which never changes a resource. Run a normal plan to see what is proposed.")
	if !run.Has(evidence.PlanText) && !run.HasWholePlan() && !run.Has(evidence.PlanStream) {
		run.Warn("A log alone does not name every object that drifted. Add the printed plan, with `2>&1`.")
	}
}

// listsChanges reports whether something names the plan's changes, or proves that there are none.
func (m *merged) listsChanges() bool {
	log := m.log
	if m.hasActions() || log.Empty || m.text != nil || m.HasWholePlan() || m.Has(evidence.PlanStream) {
		return true
	}
	// Before 1.2 core does not say that it plans nothing.
	logsNothingWhenEmpty := log.Tool.Name == "terraform" && log.Since("0.12") && !log.Since("1.2")
	// A plan that only invokes an action or changes outputs may have no resource to name.
	mayHaveNoAction := logsNothingWhenEmpty || len(m.StateChanges) > 0
	return mayHaveNoAction && log.Walked && log.Level == framing.Trace &&
		!slices.ContainsFunc(m.objects, (*object).unfinished)
}

// shouldListChanges reports whether a log without changes is unreadable, as at INFO level. It is false for a plan that
// failed before its first change.
func (m *merged) shouldListChanges() bool {
	log := m.log
	tooOld := log.Since("0.1") && !log.Since("0.12")
	tooCoarse := log.Level < framing.Debug && len(m.Errors) == 0
	return tooOld || (!m.failed && (m.finished || log.Remote || tooCoarse))
}

func (m *merged) hasActions() bool {
	return slices.ContainsFunc(m.objects, func(o *object) bool { return o.Action != evidence.Undecided })
}

// unfinished reports whether core began to plan the object, and logged no action for it.
func (o *object) unfinished() bool {
	begun := o.times.Planning != 0 || o.inApplyGraph
	return begun && o.Action == evidence.Undecided && !o.Address.Config().IsData() && !o.IsEphemeral()
}

// warnOfPrintedPlan names what the printed plan lacks, or what could not be read in it. logged says whether the log has
// the actions.
func warnOfPrintedPlan(run *merged, logged bool) {
	text := run.text
	if run.log.Level != framing.Console && !logged && !run.miscounted && len(text.Changes) > 0 {
		run.Warn("The log has no action lines, so the changes come from the printed plan. TF_LOG=trace adds the rest.")
	}
	if text.Miscounted {
		run.Warn("The printed plan's summary counts %s, but it lists %s: some of its lines were lost or altered.",
			text.Counted, text.Listed)
	}
	if text.Skipped > 0 {
		run.Warn("The printed values of %d resources are past the limit on size, and were skipped.", text.Skipped)
	}
	for _, problem := range text.Problems {
		run.Warn("%s", problem.Warning())
	}
}

func warnOfRecovery(run *merged) {
	const guess = "The changes come from the apply graph, in which an unchanged resource that has conditions looks " +
		"like an update."
	switch {
	case run.log.ActionsFromApply:
		run.Warn("A DEBUG log has no reasons or dump file names. The changes are those that its apply carried out.")
	case run.log.Level == framing.Trace:
		run.Warn("tftrace cannot read this version's action lines. " + guess)
	default:
		run.Warn("A DEBUG log has no actions, reasons or dump file names. " + guess)
	}
}
