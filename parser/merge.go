package parser

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/configuration"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/parser/internal/calls"
	"github.com/tftrace/tftrace/parser/internal/framing"
	"github.com/tftrace/tftrace/parser/internal/planjson"
	"github.com/tftrace/tftrace/parser/internal/plantext"
	"github.com/tftrace/tftrace/parser/internal/tracelog"
)

// Each reader returns its own facts, and this file alone joins them. The source further left wins:
//
//	action               plan JSON > log's action lines > printed plan or `plan -json` > log's apply graph
//	state changes        plan JSON > printed plan or `plan -json` > log
//	references           log > plan JSON
//	reason               plan JSON > printed plan > log > calls
//	prior, planned       plan JSON > whole calls > printed plan > damaged calls
//	stored, config       calls > plan JSON
//	marks, replace paths plan JSON > printed plan > calls
//	provider             log > plan JSON > the one in the lock file that the type's name points to
//	version that ran     recording > log
//	locked version       lock file > recording
//
// Where two disagree, by the tests in contradictions.go:
//
//	printed plan and log, on actions          the printed plan is left out, with a warning
//	the same, under Terragrunt                a whole printed plan wins, and the report is incomplete
//	plan JSON and log, on actions             the plan JSON is refused; a recording's counts as damage;
//	                                          one that is given as a file of its own is another run
//	plan JSON and printed plan or a call      the plan JSON is refused where it must be another plan's,
//	                                          and proves nothing (Disputed) where it may be
//	version that ran and lock file            a warning
//
// The functions below stand in the order in which a run passes through them.

// merged is one run with all that has been joined to it so far.
type merged struct {
	evidence.Run
	objects []*object
	// log and text are the readers' own records, and are only read.
	log  *tracelog.Run
	text *plantext.Plan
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
		runs = append(runs, fromLog(log))
	}
	runs = foldTexts(runs)
	for _, run := range runs {
		run.addText()
		run.addMessages()
		run.addRecording()
	}
	runs = foldJSON(runs)
	for _, run := range runs {
		run.unreadable = judgeWholeness(run)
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

// foldTexts gives a printed plan that stands alone, before or after a log, to that log's run when both have the same changes.
func foldTexts(runs []*merged) []*merged {
	var folded []*merged
	for i, run := range runs {
		standsAlone := run.log.Level == framing.Console && run.text != nil
		neighbours := slices.Concat(folded[max(0, len(folded)-1):], runs[i+1:min(i+2, len(runs))])
		at := slices.IndexFunc(neighbours, func(other *merged) bool {
			return standsAlone && other.log.Walked && otherActions(other, run.text.Changes, true) == ""
		})
		if at < 0 {
			folded = append(folded, run)
		} else if neighbours[at].text == nil {
			neighbours[at].text = run.text
		}
	}
	return folded
}

// addText takes the printed plan's values, and its actions where the log has none of its own.
func (m *merged) addText() {
	text := m.text
	if text == nil {
		return
	}
	logged := m.hasActions() && !m.log.Recovered
	// Terragrunt rewrites the log, and may have damaged any line of it.
	m.miscounted = logged && m.log.Terragrunt && otherCount(m, text)
	if m.miscounted && text.Whole {
		logged = false
	}
	saysNoChanges := text.Whole && len(text.Changes) == 0
	if logged && otherActions(m, text.Changes, saysNoChanges) != "" {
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
	m.addStateChanges(text.StateChanges)
	// An excerpt may hold nothing but drift.
	if m.Excerpt && len(text.Changes) == 0 {
		m.StateChanges = text.StateChanges
	}
	warnOfText(m, logged)
}

// addMessages takes what `plan -json` printed. It has actions and no values, so a log that has its own gains only the state changes.
func (m *merged) addMessages() {
	messages := m.log.Messages
	if messages == nil {
		return
	}
	logged := m.hasActions() && !m.log.Recovered
	// A deposed object has no key in a message.
	current := slices.DeleteFunc(slices.Clone(messages.Changes), func(r *evidence.Resource) bool {
		return r.Action == evidence.Delete || r.Action == evidence.Forget
	})
	if logged && otherActions(m, current, false) != "" {
		m.Warn("The output of `plan -json` is left out, because its changes are not the log's.")
		return
	}
	m.Add(evidence.PlanStream)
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
			object.InState = evidence.FactOf(drifted[object.Key()])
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
	m.Platform = stored.Platform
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
		if err == nil && otherActions(m, parsed.Resources, true) == "" {
			// The recorder keeps no output's value, so the log alone says which outputs change.
			outputs := slices.DeleteFunc(slices.Clone(m.StateChanges), func(c evidence.StateChange) bool { return !isOutput(c) })
			m.addPlanJSON(parsed, nil)
			m.StateChanges = append(slices.DeleteFunc(m.StateChanges, isOutput), outputs...)
		} else {
			damaged = true
		}
	}
	if damaged {
		m.Warn(damagedRecording)
	}
}

func isOutput(change evidence.StateChange) bool { return change.Kind == evidence.OutputChanged }

// foldJSON gives a plan JSON to the run before or after it when both are of one plan. Any other is a run of its own.
func foldJSON(runs []*merged) []*merged {
	var folded []*merged
	for i, run := range runs {
		parsed := run.log.JSON
		if parsed == nil {
			folded = append(folded, run)
			continue
		}
		neighbours := slices.Concat(folded[max(0, len(folded)-1):], runs[i+1:min(i+2, len(runs))])
		at := slices.IndexFunc(neighbours, func(other *merged) bool { return samePlan(other, parsed) })
		if at < 0 {
			run.addLonePlanJSON(parsed)
			folded = append(folded, run)
		} else {
			neighbours[at].addPlanJSON(parsed, doubted(neighbours[at], parsed))
		}
	}
	return folded
}

// addLonePlanJSON makes a run of a plan JSON, with what a log would otherwise have told.
func (m *merged) addLonePlanJSON(parsed *planjson.Plan) {
	m.finished = true
	m.Variables = parsed.Variables
	m.addPlanJSON(parsed, nil)
}

// addNamedPlanJSON takes a plan JSON that has the run's actions. It returns the sign that it is another plan's all the same.
func (m *merged) addNamedPlanJSON(parsed *planjson.Plan) (sign string) {
	if addr := printedOtherwise(m, parsed.Resources); addr != "" {
		return fmt.Sprintf("its values for %s are not those of the printed plan", addr.Config())
	}
	m.addPlanJSON(parsed, doubted(m, parsed))
	return ""
}

func (m *merged) addPlanJSON(parsed *planjson.Plan, disputed map[evidence.Key]bool) {
	m.Add(evidence.PlanJSON)
	m.Secrets = slices.Concat(m.Secrets, parsed.Secrets)
	m.LocalModules = parsed.LocalModules
	// Since 0.15.4 the JSON lists every object that the refresh changed, so the others were stored as they are.
	listsDrift := m.log.Since("0.15.4") || parsed.Tool.Since("0.15.4")
	var graph planjson.Graph
	if m.References == nil {
		graph = parsed.Graph()
		m.References = graph.References
	}
	for _, object := range m.adopt(parsed.Resources, true) {
		detail := object.Detail
		detail.Disputed = disputed[object.Key()]
		object.HiddenReferences = graph.Hidden[object.Address.Config()]
		switch {
		case !listsDrift || object.Imported:
		case object.Action == evidence.Create:
			object.InState = cmp.Or(object.InState, evidence.No)
		default:
			detail.Upgraded = detail.Upgraded.Or(detail.Prior)
		}
	}
	m.Tool = cmp.Or(m.Tool, parsed.Tool)
	m.failed = m.failed || parsed.Errored
	m.RefreshOnly = m.RefreshOnly || parsed.RefreshOnly
	m.Destroy = m.Destroy || parsed.Destroy
	for _, warning := range parsed.Warnings {
		m.Warn("%s", warning)
	}
	m.StateChanges = nil
	m.addStateChanges(parsed.StateChanges)
}

// addStateChanges takes a source's list in place of a poorer source's. Its drift also tells which objects vanished.
func (m *merged) addStateChanges(list []evidence.StateChange) {
	if len(list) == 0 {
		return
	}
	m.StateChanges = nil
	vanished := map[evidence.Key]bool{}
	for _, change := range list {
		if change.Vanished() {
			vanished[change.Key()] = true
		}
		change.Provider = cmp.Or(m.log.ProviderOf(change.Address), change.Provider)
		if change.Provider != "" {
			m.Provider(change.Provider)
		}
		// A normal plan shows what drift leads to, as changes.
		if change.Kind != evidence.Drifted || m.RefreshOnly {
			m.StateChanges = append(m.StateChanges, change)
		}
	}
	for _, object := range m.objects {
		if vanished[object.Key()] {
			object.InState = evidence.Yes
		}
	}
}

// adopt takes a list's actions, reasons and values, and returns the objects that it names.
// A whole list also overrules the changes that it does not have.
func (m *merged) adopt(list []*evidence.Resource, whole bool) []*object {
	byKey := make(map[evidence.Key]*object, len(list))
	for _, object := range m.objects {
		byKey[object.Key()] = object
		if whole && object.Action.Changes() {
			object.Action = evidence.NoOp
		}
	}
	var named []*object
	for _, listed := range list {
		if dropsDataSource(listed) {
			continue
		}
		own := byKey[listed.Key()]
		if own == nil {
			own = &object{Resource: evidence.Resource{Address: listed.Address, Deposed: listed.Deposed}}
			own.Provider = m.log.ProviderOf(listed.Address)
			byKey[listed.Key()] = own
			m.objects = append(m.objects, own)
		}
		own.adopt(listed)
		if own.Provider != "" {
			m.Provider(own.Provider)
		}
		named = append(named, own)
	}
	return named
}

func (o *object) adopt(listed *evidence.Resource) {
	o.Action = listed.Action
	o.CreateFirst = o.CreateFirst || listed.CreateFirst
	o.Forgets = o.Forgets || listed.Forgets
	o.Imported = o.Imported || listed.Imported
	o.Reason = cmp.Or(listed.Reason, o.Reason)
	o.InState = cmp.Or(listed.InState, o.InState)
	o.Provider = cmp.Or(o.Provider, listed.Provider)
	if len(listed.Invokes) > 0 {
		o.Invokes = listed.Invokes
	}
	o.Detail = nil
	if listed.Detail != nil {
		*o.Details() = *listed.Detail
	}
}

// addLocks takes the versions of the lock file and of the one before it. Either may be nil.
func (m *merged) addLocks(current, previous configuration.LockFile) {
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

// addCalls takes what the providers' calls say of one object.
func (m *merged) addCalls(object *object, found *calls.Found) {
	if len(found.Hinted) > 0 {
		object.Details().Hinted = found.Hinted
	}
	if found.Tainted {
		object.Reason = evidence.Tainted
	}
	if len(found.Candidates) > 0 {
		m.weighCalls(object, found.Candidates)
		takeStates(object.Details(), found)
	}
	if read := found.LastRead; read != nil {
		detail := object.Details()
		detail.Upgraded, detail.Prior = read.Before, read.After
		if object.Action != evidence.Replace {
			detail.Planned = value.Of(value.Null)
		}
	}
	if found.Schema != nil {
		// The plan JSON's values get the forms that the calls' values already have.
		detail := object.Details()
		detail.Schema, detail.SchemaVersion = found.Schema, found.SchemaVersion
		detail.Settings, detail.Private = found.Settings, found.Private
		for _, state := range detail.Stages() {
			*state = value.Annotate(found.Schema, *state)
		}
	}
}

// weighCalls lets the calls that may be an object's contradict the plan JSON's values, dispute them, or confirm them.
func (m *merged) weighCalls(object *object, candidates []evidence.Candidate) {
	detail := object.Details()
	if detail.Rendered {
		return
	}
	agrees := func(call evidence.Candidate) bool { return !callContradicts(call.States, detail.Planned) }
	if detail.Planned.Present() && !slices.ContainsFunc(candidates, agrees) {
		m.contradicted = cmp.Or(m.contradicted, object.Address)
	}
	// A recording's plan JSON is its own for certain.
	if !detail.Prior.Present() || m.log.Recording != nil {
		return
	}
	confirms := func(call evidence.Candidate) bool { return bearsOut(call.States, detail.States) }
	oneWholeCall := len(candidates) == 1 && candidates[0].Prior.Present() && candidates[0].Planned.Present()
	if !slices.ContainsFunc(candidates, confirms) {
		detail.Disputed = true
	} else if oneWholeCall {
		detail.Disputed = false
	}
}

// takeStates keeps the plan JSON's values, which are the address's for certain, and prefers a call's to the printed plan's.
func takeStates(detail *evidence.Detail, found *calls.Found) {
	if len(detail.ReplacePaths) == 0 {
		detail.ReplacePaths = found.ReplacePaths
	}
	states := found.Shared
	whole := states.Prior.Present() && states.Planned.Present()
	fromJSON := detail.Prior.Present() && !detail.Rendered
	switch {
	case fromJSON:
		states.Prior, states.Planned = detail.Prior, detail.Planned
		states.Patched = false
		states.Disputed = detail.Disputed
		states.Upgraded = states.Upgraded.Or(detail.Upgraded)
	case detail.Rendered && (!whole || states.Patched):
		return
	case len(found.Candidates) > 1 && (!whole || !states.Config.Present()):
		detail.Candidates = found.Candidates
	}
	detail.States = states
}

// evidence drops what only the parser needs.
func (m *merged) evidence() *evidence.Run {
	run := m.Run
	// At TRACE core logs a line for every object that it finds in the state.
	namesAllStored := m.log.Level == framing.Trace && !m.log.Headless && !m.log.Lossy && !m.log.Interleaved && !m.log.Recovered
	for _, object := range m.objects {
		object.WasApplied = run.CleanApply && (object.Action.Changes() || len(object.ApplyNotes) > 0)
		if object.InState == evidence.Unsure && namesAllStored {
			object.InState = evidence.No
		}
		if object.Action != evidence.Undecided || len(object.ApplyNotes) > 0 || object.ApplyRejected {
			run.Resources = append(run.Resources, &object.Resource)
		}
	}
	return &run
}
