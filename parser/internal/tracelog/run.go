package tracelog

import (
	"slices"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/recording"
	"github.com/tftrace/tftrace/parser/internal/apilog"
	"github.com/tftrace/tftrace/parser/internal/framing"
	"github.com/tftrace/tftrace/parser/internal/planjson"
	"github.com/tftrace/tftrace/parser/internal/plantext"
)

// Run is one command as its lines tell it, and is not changed after Finish. No dump file has been opened yet.
type Run struct {
	evidence.Run
	Objects []*Object
	Calls   []*Call
	// Rejected are the objects for which the apply blamed a provider.
	Rejected []*Rejection
	// API holds the requests and responses that providers logged, or is nil.
	API *apilog.Log
	// Text is the plan as printed, where the stream holds it.
	Text *plantext.Plan
	// Messages is what `plan -json` printed in its place.
	Messages *planjson.Messages
	// JSON is set for a run that is only a plan JSON, and BadJSON for one that cannot be read.
	JSON    *planjson.Plan
	BadJSON error
	// Recording is set for a run of `tftrace plan`.
	Recording *Recording
	// LogPath is the file that held the run, and DumpDir the directory that its lines name.
	LogPath, DumpDir string
	// File counts the logs that were read before the run's own.
	File int
	// DumpsFailed is set when a provider could not write its dump files.
	DumpsFailed bool
	// Level is the finest level of core's own records; Console for a run known only by its plan, as text or JSON.
	Level      framing.Level
	Terragrunt bool
	// Chdir is what -chdir names.
	Chdir string
	// StatePath is the state file that the run locked.
	StatePath string
	// Files says what the run read and wrote.
	Files Files
	// Walked is set once the plan walk began, Failed once it logged an error, and Finished when it ended.
	Walked, Failed, Finished bool
	// StartMissing is set when the log begins within the plan walk.
	StartMissing bool
	// Numbered is set when the unit's name is only a number, and leads to no directory.
	Numbered bool
	// LinesLost is set when lines from anywhere in the run may be missing.
	LinesLost bool
	// Empty is set when core itself said that it plans nothing.
	Empty bool
	// Began is the time of the run's first line.
	Began framing.Millis
	// Remote is set when a backend ran the plan elsewhere.
	Remote bool
	// ActionsFromGraph is set when the actions are only those of the apply graph.
	ActionsFromGraph bool
	// ActionsFromApply is set when a finished apply then showed which of those are changes.
	ActionsFromApply bool
	// BeforeStack is set for an unlabelled run that came before Terragrunt's latest run over several units.
	BeforeStack bool
	// Interleaved is set when several plans wrote into the log at once.
	Interleaved bool

	budget      *budget
	byKey       map[evidence.Key]*Object
	byRequest   map[string]*Call
	needs       map[address.Config]address.Provider
	instances   providerInstances
	invokes     map[address.Config][]address.Config
	launches    []launch
	sdks        providerSDKs
	modifiers   planModifiers
	selected    map[address.Provider]string
	requested   []address.Instance
	skipRefresh bool
	phase       phase
	applyFailed bool
	rejections  rejections
	// test is the acceptance test that started the run, if any did.
	test *acceptanceTest
	// destroyRequested is set by the destroy command and by -destroy.
	destroyRequested bool
	// applyPlugins counts the providers that the apply started, and those that have exited since.
	applyPlugins struct{ started, exited int }
	// started and completed count the operations' own lines, which exceed one only when runs interleave.
	started, completed int
	// consoleErrors describe a failure. They do not prove one: a provider's record may hold such a line.
	consoleErrors []string
}

// phase is the part of a run that its lines now belong to.
type phase uint8

const (
	preparing  phase = iota
	refreshing       // 0.12 and 0.13 refresh in a walk of their own, and log throwaway actions in it
	planning
	checking // the apply graph is built, to look for errors
	applying
)

// Times are those of core's lines about one object, between which its provider calls lie.
type Times struct{ Upgrading, Refreshing, Planning, Decided framing.Millis }

// Object is a resource as the lines tell it.
type Object struct {
	evidence.Resource
	Times

	// locks are the state locks held, and launches the providers started, when the action was logged.
	locks    []string
	launches int
	// inApplyGraph is what the apply graph does to the object.
	inApplyGraph evidence.Action
	// applied is the last step that the apply logged for it.
	applied evidence.Action
	// missingAtPlan and missingAtApply are set when the plan graph, or the apply graph, found no state for it.
	missingAtPlan, missingAtApply bool
	// removed is set when a refresh-only plan took it out of the state.
	removed bool
}

// Call is one provider call.
type Call struct {
	ID           string
	RPC          recording.RPC
	Type         string
	Began, Ended framing.Millis
	Parts        []Part
	// Hints are the attributes that the plugin framework logged as changed.
	Hints []string
	// Provider served the call, and Tag is the address that it is about. Only a recording has them.
	Provider address.Provider
	Tag      address.Instance
	// Settings is a recording's digest of the block of the provider instance that served the call.
	Settings string
}

// Part is one value of a call: a dump file's name, or a recording's bytes.
type Part struct {
	Name recording.Part
	File DumpName
	Data []byte
}

// Plans reports whether the run was asked for a plan, whether or not it got that far.
func (r *Run) Plans() bool {
	printed := r.Text != nil || r.Messages != nil || r.JSON != nil || r.BadJSON != nil
	onlyPrinted := printed && r.Level == framing.Console
	return r.Walked || r.StartMissing || onlyPrinted || r.Command == "plan"
}

// Applies reports whether the run began to apply.
func (r *Run) Applies() bool { return r.phase == applying }

// open reports whether the run may still write lines.
func (r *Run) open() bool { return r.started > r.completed && r.phase != applying }

func (r *Run) object(addr address.Instance, deposed string) *Object {
	key := evidence.Key{Address: addr, Deposed: deposed}
	if object := r.byKey[key]; object != nil {
		return object
	}
	return r.addObject(key)
}

func (r *Run) addObject(key evidence.Key) *Object {
	if r.byKey == nil {
		r.byKey = map[evidence.Key]*Object{}
	}
	object := &Object{Resource: evidence.Resource{Address: key.Address, Deposed: key.Deposed}}
	r.budget.spend(objectCost + len(key.Address) + len(key.Deposed))
	r.byKey[key] = object
	r.Objects = append(r.Objects, object)
	return object
}

// maxErrors bounds the errors that a report repeats.
const maxErrors = 10

func addError(errors []string, text string) []string {
	if len(errors) >= maxErrors || slices.Contains(errors, text) {
		return errors
	}
	return append(errors, text)
}

// InApplyGraph reports whether the apply graph has a node for the object.
func (o *Object) InApplyGraph() bool { return o.inApplyGraph != evidence.Undecided }
