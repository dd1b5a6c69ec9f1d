// Package calls reads the values of provider calls, which carry no address, and ties each call to the resource that it is about.
//
// It never guesses. A call goes to a resource only when times, values and elimination leave no other;
// otherwise the resource gets all the calls that remain, as candidates.
package calls

import (
	"maps"
	"slices"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/recording"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/parser/internal/tracelog"
)

// Wanted holds the objects whose states are needed, each with its id where a later run shows it.
type Wanted map[*tracelog.Object]string

// group is the objects and calls of one resource type: a call names its type, so no other can own it.
type group struct {
	run     *tracelog.Run
	wanted  Wanted
	objects []*tracelog.Object
	schema  *value.Schema

	plans, reads, upgrades, hinted timeline
	// timed is set once the plan calls have borne out the times.
	timed bool
	// logsIgnores is set when this version of core logs each use of ignore_changes.
	logsIgnores bool
}

// Tie fills in the wanted objects from the run's calls. It reads no file of a type that is not wanted.
func Tie(run *tracelog.Run, loader *Loader, wanted Wanted) {
	groups := map[string]*group{}
	for object := range wanted {
		if config := object.Address.Config(); !config.IsData() && groups[config.Type()] == nil {
			groups[config.Type()] = &group{run: run, wanted: wanted}
		}
	}
	for _, object := range run.Objects {
		if config := object.Address.Config(); groups[config.Type()] != nil && !config.IsData() && object.Provider != address.BuiltIn {
			groups[config.Type()].objects = append(groups[config.Type()].objects, object)
		}
	}
	calls := map[string][]*tracelog.Call{}
	for _, c := range run.Calls {
		calls[c.Type] = append(calls[c.Type], c)
	}
	for _, name := range slices.Sorted(maps.Keys(groups)) {
		g := groups[name]
		if run.Recording != nil {
			g.schema = run.Recording.Schemas[name]
		}
		g.collect(calls[name], loader)
		g.tieHints()
		g.tiePlans()
		g.tieUnplanned()
		g.applySchema()
	}
}

func (g *group) collect(logged []*tracelog.Call, loader *Loader) {
	byRPC, hinted := map[recording.RPC][]*call{}, []*call(nil)
	for _, c := range logged {
		wrapped := &call{Call: c, loader: loader, schema: g.schema}
		if len(c.Parts) > 0 && loader.Folder != nil {
			byRPC[c.RPC] = append(byRPC[c.RPC], wrapped)
		}
		if len(c.Hints) > 0 {
			hinted = append(hinted, wrapped)
		}
	}
	g.plans, g.hinted = newTimeline(byRPC[recording.PlanChange]), newTimeline(hinted)
	g.reads, g.upgrades = newTimeline(byRPC[recording.ReadResource]), newTimeline(byRPC[recording.UpgradeState])
}

func (g *group) wants(object *tracelog.Object) bool {
	_, wanted := g.wanted[object]
	return wanted
}

// applySchema gives the plan JSON's values the forms that the calls' values already have.
func (g *group) applySchema() {
	for _, object := range g.objects {
		if g.schema == nil || !g.wants(object) {
			continue
		}
		detail := object.Details()
		detail.Schema = g.schema
		for _, state := range detail.Stages() {
			*state = value.Annotate(g.schema, *state)
		}
	}
}

func planWindow(o *tracelog.Object) window    { return window{o.Planning, o.Decided} }
func upgradeWindow(o *tracelog.Object) window { return window{o.Upgrading, readWindow(o).to} }

func readWindow(o *tracelog.Object) window {
	if o.Planning != 0 && o.Action != evidence.Delete {
		return window{o.Refreshing, o.Planning}
	}
	return window{o.Refreshing, o.Decided}
}

// tieHints gives a change the attribute names that the plugin framework logged, where every call
// that could be the change's names the same ones.
func (g *group) tieHints() {
	changing := slices.DeleteFunc(slices.Clone(g.objects), func(o *tracelog.Object) bool { return !o.Action.Compares() })
	if len(changing) != len(g.hinted.calls) || !g.affordable(g.hinted, changing) {
		return
	}
	for _, object := range changing {
		calls := g.hinted.during(planWindow(object))
		names := func(c *call) []string { return slices.Compact(slices.Sorted(slices.Values(c.Hints))) }
		if len(calls) > 0 && !slices.ContainsFunc(calls, func(c *call) bool { return !slices.Equal(names(c), names(calls[0])) }) {
			object.Details().Hinted = names(calls[0])
		}
	}
}

// maxPairs bounds the pairs of object and call that are weighed when no times narrow them.
const maxPairs = 1_000_000

func (g *group) affordable(calls timeline, objects []*tracelog.Object) bool {
	pairs := 0
	for _, object := range objects {
		first, end := calls.span(planWindow(object))
		pairs += end - first
	}
	return pairs <= maxPairs+200*len(objects)
}
