package parser

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/config"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/parser/internal/framing"
	"github.com/tftrace/tftrace/parser/internal/planjson"
	"github.com/tftrace/tftrace/parser/internal/plantext"
	"github.com/tftrace/tftrace/parser/internal/tracelog"
)

// Each reader returns its own facts, and the merge alone joins them. A saved plan counts as a plan JSON.
// The source further left wins:
//
//	action               plan JSON > log's action lines > printed plan or `plan -json` > log's apply graph
//	state changes        plan JSON > printed plan or `plan -json` > log
//	references           log > plan JSON
//	reason               plan JSON > printed plan > log > calls
//	prior, planned       plan JSON > whole calls > printed plan > damaged calls
//	stored, config       calls > plan JSON > state file and configuration
//	marks, replace paths plan JSON > printed plan > calls
//	provider             log > plan JSON > the one in the lock file that the type's name points to
//	version that ran     recording > log
//	locked version       --lock > saved plan > lock file > recording
//
// Where two disagree, by the tests in contradictions.go:
//
//	printed plan and log, on actions          the printed plan is left out, with a warning
//	the same, under Terragrunt                a whole printed plan wins, and the report is incomplete
//	plan JSON and log, on actions             the plan JSON is refused; a recording's counts as damage;
//	                                          one that is given as a file of its own is another run
//	plan JSON and printed plan or a call      the plan JSON is refused where it must be another plan's,
//	                                          and proves nothing (Mismatched) where it may be
//	version that ran and lock file            a warning
//
// A run passes through the functions below in their order, with merge_planjson.go and savedplan.go before the locks,
// and merge_calls.go, merge_state.go and merge_configuration.go after.

// merged is one run with all that has been joined to it so far.
type merged struct {
	evidence.Run
	objects []*object
	// log and text are the readers' own records, and are only read.
	log  *tracelog.Run
	text *plantext.Plan
	// state is the state file that the run read, where that was needed and found.
	state *storedState
	// lock is the lock file within the run's saved plan, or nil.
	lock config.LockFile
	// failed is set when any source says that the plan ended in an error.
	failed bool
	// finished is set when the list of changes reaches its end.
	finished bool
	// miscounted is set when the action lines that came through Terragrunt are not those that the printed plan counts.
	miscounted bool
	// unreadable says why the changes are not known. It keeps silence from passing for "no changes".
	unreadable error
	// contradicted is an object to which the plan JSON gives other values than its provider's call did.
	contradicted address.Instance
	// lacksAppliedState is set for a recorded plan that was applied, without the objects that its apply left.
	lacksAppliedState bool
	// otherState is set when a later plan of the unit is of another state.
	otherState      bool
	cachedInventory inventory
}

// object is a resource, with what only the parser needs to know of it.
type object struct {
	evidence.Resource
	times        tracelog.Times
	inApplyGraph bool
}

// mergeLogs joins what the logs of one unit hold by themselves.
func mergeLogs(logs []*tracelog.Run) []*merged {
	var runs []*merged
	for _, log := range logs {
		runs = append(runs, splitUnrelatedText(fromLog(log))...)
	}
	runs = attachPrintedPlans(runs)
	for _, run := range runs {
		run.addText()
		run.addMessages()
		run.addRecording()
		run.addRecordedApply()
	}
	runs = attachPlanJSON(runs)
	for _, run := range runs {
		run.unreadable = checkCompleteness(run)
	}
	return runs
}

func fromLog(log *tracelog.Run) *merged {
	run := &merged{Run: log.Run, log: log, text: log.Text, failed: log.Failed, finished: log.Finished}
	run.Warnings, run.Errors, run.Providers = slices.Clone(log.Warnings), slices.Clone(log.Errors), nil
	for source, provider := range log.Providers {
		*run.Provider(source) = *provider
	}
	for _, logged := range log.Objects {
		run.objects = append(run.objects, &object{logged.Resource, logged.Times, logged.InApplyGraph()})
	}
	if log.Level != framing.Console {
		run.Add(evidence.Log)
	}
	return run
}

// splitUnrelatedText makes a printed plan a run of its own when the log before it has none of its resources,
// as when a script sets TF_LOG for only one of two plans. The log stays the later of the two.
func splitUnrelatedText(run *merged) []*merged {
	if run.text == nil || !run.text.Whole || len(run.text.Changes) == 0 || !run.hasActions() || run.log.Terragrunt {
		return []*merged{run}
	}
	logged := map[address.Config]bool{}
	for _, object := range run.objects {
		logged[object.Address.Config()] = true
	}
	if slices.ContainsFunc(run.text.Changes, func(r *evidence.Resource) bool { return logged[r.Address.Config()] }) {
		return []*merged{run}
	}
	printed := &tracelog.Run{Text: run.text, LogPath: run.log.LogPath, File: run.log.File}
	printed.Unit, printed.Position, printed.Total = run.Unit, run.Position, run.Total
	run.text = nil
	return []*merged{fromLog(printed), run}
}

// attachPrintedPlans gives a printed plan that stands alone, before or after a log, to that log's run when both have
// the same changes.
func attachPrintedPlans(runs []*merged) []*merged {
	var attached []*merged
	for i, run := range runs {
		standsAlone := run.log.Level == framing.Console && run.text != nil
		neighbours := slices.Concat(attached[max(0, len(attached)-1):], runs[i+1:min(i+2, len(runs))])
		at := slices.IndexFunc(neighbours, func(other *merged) bool {
			return standsAlone && other.log.Walked && actionMismatch(other, run.text.Changes, true) == ""
		})
		if at < 0 {
			attached = append(attached, run)
		} else if neighbours[at].text == nil {
			neighbours[at].text = run.text
		}
	}
	return attached
}

// addText takes the printed plan's values, and its actions where the log has none of its own.
func (m *merged) addText() {
	text := m.text
	if text == nil {
		return
	}
	logged := m.hasActions() && !m.log.ActionsFromGraph
	// Terragrunt rewrites the log, and may have damaged any line of it.
	m.miscounted = logged && m.log.Terragrunt && countMismatch(m, text)
	if m.miscounted && text.Whole {
		logged = false
	}
	saysNoChanges := text.Whole && len(text.Changes) == 0
	if logged && actionMismatch(m, text.Changes, saysNoChanges) != "" {
		m.text = nil
		m.Warn("The printed plan is left out, because its changes are not the log's.")
		return
	}
	m.Add(evidence.PlanText)
	if !logged {
		m.finished = text.Whole
		m.Excerpt = m.log.Level == framing.Console && !text.Whole
	}
	for _, object := range m.adopt(text.Changes, !logged && text.Whole) {
		object.RefreshNotes = slices.Concat(object.RefreshNotes, text.Drifted[object.Address])
	}
	m.RefreshOnly = m.RefreshOnly || text.RefreshOnly
	m.Targeted = m.Targeted || text.Targeted
	m.addStateChanges(text.StateChanges)
	// An excerpt may hold nothing but drift.
	if m.Excerpt && len(text.Changes) == 0 {
		m.StateChanges, m.Drift = text.StateChanges, nil
	}
	warnOfPrintedPlan(m, logged)
}

// addMessages takes what `plan -json` printed. It has actions and no values, so a log that has its own gains only the
// state changes.
func (m *merged) addMessages() {
	messages := m.log.Messages
	if messages == nil {
		return
	}
	logged := m.hasActions() && !m.log.ActionsFromGraph
	// A deposed object has no key in a message.
	current := slices.DeleteFunc(slices.Clone(messages.Changes), func(r *evidence.Resource) bool {
		return r.Action == evidence.Delete || r.Action == evidence.Forget
	})
	if logged && actionMismatch(m, current, false) != "" {
		m.Warn("The output of `plan -json` is left out, because its changes are not the log's.")
		return
	}
	m.Add(evidence.PlanStream)
	m.Targeted = m.Targeted || messages.Targeted
	if !logged {
		m.finished = messages.Ended && !messages.Miscounted
		m.takeStreamedChanges(messages)
	}
	if len(messages.Errors) > 0 {
		m.failed = true
		m.Errors = slices.Clone(messages.Errors)
	}
	if len(messages.ApplyErrors) > 0 {
		m.Warn(tracelog.ApplyFailed)
	}
	for _, warning := range messages.Warnings {
		m.Warn("%s", warning)
	}
	m.addStateChanges(messages.StateChanges)
}

func (m *merged) takeStreamedChanges(messages *planjson.Messages) {
	drifted := map[evidence.Key]bool{}
	for _, change := range messages.StateChanges {
		drifted[change.Key()] = drifted[change.Key()] || change.Kind == evidence.Drifted
	}
	for _, object := range m.adopt(messages.Changes, m.finished) {
		// Every object that vanished is listed, and before any change is.
		if object.Action == evidence.Create && m.log.Since("0.15.4") {
			object.InState = evidence.TristateOf(drifted[object.Key()])
		} else if drifted[object.Key()] {
			object.RefreshNotes = slices.Concat(object.RefreshNotes, []evidence.Note{{}})
		}
	}
	if m.log.Level != framing.Console {
		return
	}
	m.BeganApply = messages.Applies
	// The messages do not name the mode. Drift without any change is all that a refresh-only plan has to show.
	hasDrift := slices.Contains(slices.Collect(maps.Values(drifted)), true)
	m.RefreshOnly = m.finished && len(messages.Changes) == 0 && hasDrift
}

const damagedRecording = "Some of the recording is damaged, and was left out."

// addRecording takes what `tftrace plan` stored beside the calls.
func (m *merged) addRecording() {
	stored := m.log.Recording
	if stored == nil {
		return
	}
	m.Add(evidence.Recording)
	m.Platform, m.Deprecations = stored.Platform, stored.Deprecations
	for _, recorded := range stored.Providers {
		if provider := m.Providers[recorded.Address]; provider != nil {
			provider.Ran = cmp.Or(recorded.Ran, provider.Ran)
			provider.Locked = recorded.Locked
			provider.Schema = stored.ProviderSchemas[recorded.Address]
			// Core takes the recorder's own proxy for an override.
			provider.Overridden = provider.Overridden && recorded.Ran == ""
		}
	}
	if len(stored.Failures) > 0 {
		m.Errors = slices.Clone(stored.Failures)
	}
	m.Warnings = append(m.Warnings, stored.Notices...)
	m.finished = m.finished && stored.Ended
	damaged := stored.Damaged
	if len(stored.Plan) > 0 && stored.Ended {
		parsed, err := planjson.Parse(stored.Plan)
		if err == nil && actionMismatch(m, parsed.Resources, true) == "" {
			// The recorder keeps no output's value, so the log alone says which outputs change.
			outputs := slices.DeleteFunc(slices.Clone(m.StateChanges), func(c evidence.StateChange) bool {
				return !isOutput(c)
			})
			m.addPlanJSON(parsed, nil)
			m.StateChanges = append(slices.DeleteFunc(m.StateChanges, isOutput), outputs...)
			m.addSchemasToDrift()
		} else {
			damaged = true
		}
	}
	if damaged {
		m.Warn(damagedRecording)
	}
}

func isOutput(change evidence.StateChange) bool { return change.Kind == evidence.OutputChanged }

// addLocks takes the versions of the lock file and of the one before it. Either may be nil.
func (m *merged) addLocks(current, previous config.LockFile) {
	if current != nil {
		m.Add(evidence.LockFile)
		for _, object := range m.objects {
			if object.Provider != "" || !object.Action.Changes() {
				continue
			}
			if source := impliedProvider(current, object.Address); source != "" {
				object.Provider = m.Provider(source).Address
			}
		}
	}
	if previous != nil {
		m.Add(evidence.PreviousLock)
	}
	for _, source := range slices.Sorted(maps.Keys(m.Providers)) {
		provider := m.Providers[source]
		provider.Previous = lockedVersion(previous, source)
		if current != nil {
			provider.Locked = lockedVersion(current, source)
		}
		shouldBeLocked := current != nil && source != address.BuiltIn && m.Tool.Since("0.14")
		switch {
		case provider.Overridden && m.InAcceptanceTest:
			// That is the provider under test.
		case provider.Overridden:
			m.Warn("%s is overridden, so the locked version is not what ran.", source.Short())
		case provider.Several:
			m.Warn("Several versions of %s ran, and the log does not always say which planned what.", source.Short())
		case provider.Ran != "" && provider.Locked != "" && provider.Ran != provider.Locked:
			m.Warn("%s %s ran, but the lock file has %s.", source.Short(), provider.Ran, provider.Locked)
		case shouldBeLocked && provider.Locked == "":
			m.Warn("The lock file has no entry for %s, so it may be empty, or another configuration's.", source.Short())
		}
	}
}

// evidence drops what only the parser needs.
func (m *merged) evidence() *evidence.Run {
	run := m.Run
	// At TRACE core logs a line for every object that it finds in the state.
	namesAllStored := m.log.Level == framing.Trace && !m.log.StartMissing && !m.log.LinesLost && !m.log.Interleaved &&
		!m.log.ActionsFromGraph
	for _, object := range m.objects {
		object.WasApplied = run.CleanApply && (object.Action.Changes() || len(object.ApplyNotes) > 0)
		if object.InState == evidence.Unknown && namesAllStored {
			object.InState = evidence.No
		}
		if object.Action != evidence.Undecided || len(object.ApplyNotes) > 0 || object.ApplyRejected {
			run.Resources = append(run.Resources, &object.Resource)
		}
	}
	return &run
}
