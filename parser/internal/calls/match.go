// Package calls reads the values of provider calls, which carry no address, and matches each call to the resource that
// it is about.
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

// Object is what other evidence says of a resource. It is only read.
type Object struct {
	*evidence.Resource
	tracelog.Times
	// Wanted is set when its states are needed, and ID is its id where a later run shows it.
	Wanted bool
	ID     string
}

// Found is what the calls say of one object.
type Found struct {
	// Candidates are the plan calls that may be the object's. An empty one stands for its having had none.
	Candidates []evidence.Candidate
	// Shared is what all the candidates have in common.
	Shared evidence.States
	// ReplacePaths are those that the provider asked to replace for.
	ReplacePaths []value.Path
	// Tainted is set for a replacement that was never planned in place. A taint has no line of its own.
	Tainted bool
	// LastRead is the refresh of an object whose prior no plan call holds.
	LastRead *Read
	// LoggedChanges are the attributes that the plugin framework logged as changed.
	LoggedChanges []string
	Schema        *value.Schema
	// SchemaVersion, Settings and Private are as in evidence.Detail.
	SchemaVersion *int64
	Settings      string
	Private       []byte
}

// Read is an object before and after a refresh.
type Read struct{ Before, After value.Value }

// Matches is what the calls of one run say.
type Matches struct {
	Found map[*Object]*Found
	// Incomplete is set when the calls of some resource type fit its objects in no way.
	Incomplete bool
}

func (t *Matches) of(object *Object) *Found {
	if t.Found[object] == nil {
		t.Found[object] = &Found{}
	}
	return t.Found[object]
}

// group is the objects and calls of one resource type: a call names its type, so no other can own it.
type group struct {
	run     *tracelog.Run
	objects []*Object
	matches *Matches

	plans, reads, upgrades, hinted timeline
	// timed is set once the plan calls have confirmed the times.
	timed bool
	// logsIgnores is set when this version of core logs each use of ignore_changes.
	logsIgnores bool
}

// Match finds the calls of the wanted objects. It reads no file of a type that is not wanted.
func Match(run *tracelog.Run, loader *Loader, objects []*Object) Matches {
	matches := Matches{Found: map[*Object]*Found{}}
	byType := map[string][]*Object{}
	for _, object := range objects {
		// Data sources are not planned, and the built-in provider runs inside core.
		if config := object.Address.Config(); !config.IsData() && object.Provider != address.BuiltIn {
			byType[config.Type()] = append(byType[config.Type()], object)
		}
	}
	calls := map[string][]*tracelog.Call{}
	for _, c := range run.Calls {
		calls[c.Type] = append(calls[c.Type], c)
	}
	for _, name := range slices.Sorted(maps.Keys(byType)) {
		if !slices.ContainsFunc(byType[name], func(object *Object) bool { return object.Wanted }) {
			continue
		}
		g := &group{run: run, objects: byType[name], matches: &matches}
		g.collect(calls[name], loader)
		g.matchHints()
		g.matchPlans()
		g.matchUnplanned()
		g.matchSchemas(name)
	}
	return matches
}

func (g *group) collect(logged []*tracelog.Call, loader *Loader) {
	byRPC, hinted := map[recording.RPC][]*call{}, []*call(nil)
	for _, c := range logged {
		wrapped := &call{Call: c, loader: loader, schema: g.schemaOf(c.Provider, c.Type)}
		if len(c.Parts) > 0 && loader.Dumps != nil {
			byRPC[c.RPC] = append(byRPC[c.RPC], wrapped)
		}
		if len(c.Hints) > 0 {
			hinted = append(hinted, wrapped)
		}
	}
	g.plans = newTimeline(byRPC[recording.PlanChange])
	g.reads = newTimeline(byRPC[recording.ReadResource])
	g.upgrades = newTimeline(byRPC[recording.UpgradeState])
	g.hinted = newTimeline(hinted)
}

func (g *group) matchSchemas(resourceType string) {
	for _, object := range g.objects {
		if schema := g.schemaOf(object.Provider, resourceType); schema != nil && object.Wanted {
			found := g.matches.of(object)
			found.Schema = schema
			key := tracelog.SchemaKey{Provider: object.Provider, Type: resourceType}
			if version, known := g.run.Recording.SchemaVersions[key]; known {
				found.SchemaVersion = &version
			}
		}
	}
}

// schemaOf returns nil outside a recording.
func (g *group) schemaOf(provider address.Provider, resourceType string) *value.Schema {
	if g.run.Recording == nil {
		return nil
	}
	return g.run.Recording.Schemas[tracelog.SchemaKey{Provider: provider, Type: resourceType}]
}

func planWindow(o *Object) window    { return window{o.Planning, o.Decided} }
func upgradeWindow(o *Object) window { return window{o.Upgrading, readWindow(o).to} }

func readWindow(o *Object) window {
	if o.Planning != 0 && o.Action != evidence.Delete {
		return window{o.Refreshing, o.Planning}
	}
	return window{o.Refreshing, o.Decided}
}

// matchHints gives a change the attribute names that the plugin framework logged, where every call
// that could be the change's names the same ones.
func (g *group) matchHints() {
	changing := slices.DeleteFunc(slices.Clone(g.objects), func(o *Object) bool { return !o.Action.Compares() })
	if len(changing) != len(g.hinted.calls) || !g.withinPairLimit(g.hinted, changing) {
		return
	}
	for _, object := range changing {
		calls := g.hinted.during(planWindow(object))
		names := func(c *call) []string { return slices.Compact(slices.Sorted(slices.Values(c.Hints))) }
		differs := func(c *call) bool { return !slices.Equal(names(c), names(calls[0])) }
		if len(calls) > 0 && !slices.ContainsFunc(calls, differs) {
			g.matches.of(object).LoggedChanges = names(calls[0])
		}
	}
}

// maxPairs bounds the pairs of object and call that are compared when no times narrow them.
const maxPairs = 1_000_000

func (g *group) withinPairLimit(calls timeline, objects []*Object) bool {
	pairs := 0
	for _, object := range objects {
		first, end := calls.span(planWindow(object))
		pairs += end - first
	}
	return pairs <= maxPairs+maxCandidates*len(objects)
}
