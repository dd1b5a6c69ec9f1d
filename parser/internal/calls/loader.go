package calls

import (
	"cmp"
	"slices"
	"sort"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/recording"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/parser/internal/framing"
	"github.com/tftrace/tftrace/parser/internal/tracelog"
)

// Loader reads the values of calls.
type Loader struct {
	Dumps       *DumpDir
	Overwritten map[tracelog.DumpName]bool
	// Discarded counts the files that were needed and that two requests had named.
	Discarded int
}

// Load returns one value of a call, or an absent one.
func (l *Loader) Load(call *tracelog.Call, name recording.Part) value.Value {
	for _, part := range call.Parts {
		switch {
		case part.Name != name:
		case part.File == "":
			return l.Dumps.Decode(part.Data, name == recording.RawState || name == recording.RequiresReplace)
		case l.Overwritten[part.File]:
			l.Discarded++
		default:
			return l.Dumps.Read(part.File)
		}
	}
	return value.Value{}
}

// Settings returns the provider blocks by provider type. They tell a new default from an edit of the provider's
// configuration.
func Settings(run *tracelog.Run, loader *Loader) map[string][]value.Value {
	settings := map[string][]value.Value{}
	for _, call := range run.Calls {
		if call.RPC == recording.Configure && loader.Dumps != nil {
			settings[call.Type] = append(settings[call.Type], loader.Load(call, recording.Config))
		}
	}
	return settings
}

// Applied returns what an apply sent and was answered, for the given resource types.
func Applied(run *tracelog.Run, loader *Loader, types map[string]bool) []evidence.Applied {
	var applied []evidence.Applied
	for _, call := range run.Calls {
		if call.RPC != recording.ApplyChange || !types[call.Type] || loader.Dumps == nil {
			continue
		}
		config := loader.Load(call, recording.Config)
		applied = append(applied, evidence.Applied{
			Type:     call.Type,
			Config:   config,
			Sent:     loader.Load(call, recording.PlannedState).Or(config),
			Answered: loader.Load(call, recording.NewState),
		})
	}
	return applied
}

// call is a provider call whose values are read when they are first asked for.
type call struct {
	*tracelog.Call
	loader *Loader
	schema *value.Schema
	values map[recording.Part]value.Value
	// callSummary is nil until it is first asked for.
	callSummary *callSummary
}

func (c *call) value(name recording.Part) value.Value {
	v, loaded := c.values[name]
	if !loaded {
		v = c.loader.Load(c.Call, name)
		if c.schema != nil && name != recording.RequiresReplace {
			v = value.Annotate(c.schema, v)
		}
		if c.values == nil {
			c.values = map[recording.Part]value.Value{}
		}
		c.values[name] = v
	}
	return v
}

// id returns the id of the object that the call is about, from whichever of its values survives.
func (c *call) id() string {
	for _, name := range []recording.Part{recording.PriorState, recording.NewState, recording.CurrentState,
		recording.UpgradedState} {
		if id := c.value(name).ID(); id != "" {
			return id
		}
	}
	if c.RPC == recording.PlanChange && !c.value(recording.PriorState).Present() {
		return cmp.Or(c.value(recording.ProposedState).ID(), c.value(recording.PlannedState).ID())
	}
	return ""
}

// timeline holds calls of one kind in the order in which they began.
type timeline struct {
	calls []*call
	// timed is set when every call has a time.
	timed bool
}

func newTimeline(calls []*call) timeline {
	slices.SortStableFunc(calls, func(a, b *call) int { return cmp.Compare(a.Began, b.Began) })
	return timeline{calls, len(calls) > 0 && calls[0].Began != 0}
}

// window is the time between two of core's lines about one object. The zero window is any time.
type window struct{ from, to framing.Millis }

// slack allows for both clocks being cut to milliseconds.
const slack = 1

func (w window) known() bool { return w.from != 0 && w.to >= w.from }

func (w window) holds(c *call) bool {
	return !w.known() || (c.Began >= w.from-slack && c.Ended <= w.to+slack)
}

// span returns the range of the calls that began within the window.
func (t timeline) span(w window) (first, end int) {
	if !t.timed || !w.known() {
		return 0, len(t.calls)
	}
	first = sort.Search(len(t.calls), func(i int) bool { return t.calls[i].Began >= w.from-slack })
	return first, sort.Search(len(t.calls), func(i int) bool { return t.calls[i].Began > w.to+slack })
}

// during returns the calls that may lie within the window.
func (t timeline) during(w window) []*call {
	first, end := t.span(w)
	return slices.DeleteFunc(slices.Clone(t.calls[first:end]), func(c *call) bool { return t.timed && !w.holds(c) })
}
