package repro

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tftrace/tftrace/internal/value"
)

// This file finds a test case, still with the user's own values, for which the provider plans the user's diff.

// fromEvidence is the test case that the evidence gives: the configuration and the refreshed state.
func (j *job) fromEvidence() testCase {
	s := testCase{
		config:  withWriteOnly(j.schema, settable(j.schema, conform(j.schema, j.Detail.Config)), hasVersionArgument),
		state:   conform(j.schema, j.Detail.Prior),
		private: decodePrivate(j.Detail.Private),
		marks:   j.markChange(j.schema),
	}
	if j.current != nil {
		s.schemaVersion = j.current.schemaVersion
	} else if j.Detail.SchemaVersion != nil {
		s.schemaVersion = *j.Detail.SchemaVersion
	}
	return s
}

func (j *job) usersDiff() diff {
	return diff{
		action: j.Action, replacePaths: j.Detail.ReplacePaths,
		config: j.fromEvidence().config, prior: conform(j.schema, j.Detail.Prior),
		planned: conform(j.schema, j.Detail.Planned), inPlace: conform(j.schema, j.Detail.InPlace),
	}
}

// start tries each candidate, and notes the signature that every later test case must keep.
func (j *job) start(ctx context.Context) (testCase, error) {
	users := j.usersDiff()
	// Dump files may lack parts of a replacement, and then the provider's answer is compared without them.
	asInEvidence := func(d diff) signature {
		if !users.inPlace.Present() {
			d.inPlace = value.Value{}
		}
		if users.replacePaths == nil {
			d.replacePaths = nil
		}
		return j.signatureOf(d)
	}
	var firstErr error
	for _, candidate := range j.candidates(ctx) {
		s, d, err := j.try(ctx, candidate, asInEvidence)
		if err == nil {
			j.wanted = j.signatureOf(d)
			j.olderIsClean = j.older != nil && j.isCleanInOlder(ctx, s)
			return s, nil
		}
		if errors.Is(err, errCallsAPI) {
			return testCase{}, err
		}
		firstErr = cmp.Or(firstErr, err)
	}
	return testCase{}, firstErr
}

// candidates puts first the test case that shows the maintainer most.
func (j *job) candidates(ctx context.Context) []testCase {
	refreshed := j.fromEvidence()
	states := []testCase{refreshed}
	// Only the state as it was stored shows what an upgrader does to it, and only that can the older version read.
	if j.olderVersion != "" || j.SchemaUpgraded || j.finding.Stage == "upgrade" {
		if stored, found := j.asStored(ctx, refreshed); found {
			states = []testCase{stored, refreshed}
		}
	}
	candidates := slices.Clone(states)
	for _, s := range states {
		// A recording holds no write-only value, and the provider may insist on one.
		all := withWriteOnly(j.schema, s.config, func(string, value.Value) bool { return true })
		if !value.Equal(all, s.config) {
			candidates = append(candidates, s.withConfig(all))
		}
		// ignore_changes copies values from the state into the configuration, where they may conflict.
		if len(j.Ignored) > 0 {
			candidates = append(candidates, s.without(j.schema, pathsOf(j.Ignored)))
		}
		if j.current.settingsSchema.NestedBlocks["default_tags"] != nil {
			candidates = append(candidates, j.withInheritedTags(s)...)
		}
	}
	return candidates
}

func (s testCase) withConfig(config value.Value) testCase {
	s.config = config
	return s
}

func pathsOf(names []string) []value.Path {
	paths := make([]value.Path, len(names))
	for i, name := range names {
		paths[i] = value.Attr(name)
	}
	return paths
}

// withInheritedTags recovers the default tags from tags_all: those that the resource lacks, or else all, since it may
// repeat one.
func (j *job) withInheritedTags(s testCase) []testCase {
	all := j.Detail.Planned.Field("tags_all")
	if all.Kind != value.Map || all.Contains(value.Unknown) {
		all = j.Detail.Prior.Field("tags_all")
	}
	all.Form = value.Dictionary
	inherited, repeated := s, s
	inherited.defaultTags, repeated.defaultTags = all, all
	for _, key := range s.config.Field("tags").Keys() {
		inherited.defaultTags = inherited.defaultTags.SetField(key, value.Of(value.Missing))
	}
	return []testCase{inherited, repeated}
}

// asStored gives the test case the state from before the upgrade. No evidence holds its schema version,
// so that is the one, the older provider's first, from which the provider upgrades it as it did in the user's plan.
func (j *job) asStored(ctx context.Context, s testCase) (testCase, bool) {
	stored := j.storedState()
	if stored.Kind != value.Map || holdsDynamic(s.state) {
		return s, false
	}
	s.state = value.Annotate(j.schema, stored)
	var versions []int64
	if j.older != nil {
		s.state = value.Annotate(j.older.schema, s.state)
		versions = append(versions, j.older.schemaVersion)
	}
	newest := j.current.schemaVersion
	if j.SchemaUpgraded {
		newest--
	}
	for version := newest; version >= 0; version-- {
		versions = append(versions, version)
	}
	for _, s.schemaVersion = range versions {
		d, err := j.current.plan(ctx, j.settings, s)
		if err == nil && sameEmptyAttributes(d.prior, conform(j.schema, j.Detail.Upgraded.Or(j.Detail.Prior))) {
			return s, true
		}
	}
	return s, false
}

// sameEmptyAttributes reports whether two objects leave the same attributes empty. Their values may differ, as a
// salted hash does.
func sameEmptyAttributes(a, b value.Value) bool {
	return slices.EqualFunc(a.Items(), b.Items(), func(x, y value.Value) bool { return x.Zero() == y.Zero() })
}

func holdsDynamic(v value.Value) bool {
	return v.Type() != "" || slices.ContainsFunc(v.Items(), holdsDynamic)
}

// settable empties what only the provider may set, which ignore_changes puts into the configuration.
func settable(schema *value.Schema, config value.Value) value.Value {
	visit := func(_ value.Path, attribute *tfjson.SchemaAttribute, v value.Value) value.Value {
		if !attribute.Required && !attribute.Optional {
			return null
		}
		return v
	}
	return value.VisitAttributes(schema, config, visit)
}

// withWriteOnly gives a placeholder to each unset write-only argument that is required, or that isWanted picks within
// its object.
func withWriteOnly(
	schema *value.Schema, config value.Value, isWanted func(name string, object value.Value) bool,
) value.Value {
	visit := func(path value.Path, attribute *tfjson.SchemaAttribute, v value.Value) value.Value {
		name, object := path[len(path)-1].Name, config.At(path[:len(path)-1])
		isUnset := attribute.WriteOnly && v.Kind == value.Null && attribute.AttributeNestedType == nil
		switch {
		case !isUnset || (!attribute.Required && !isWanted(name, object)):
			return v
		case strings.Contains(name, "json"):
			return value.Str("{}")
		default:
			return minimalValue(attribute.AttributeType)
		}
	}
	return value.VisitAttributes(schema, config, visit)
}

// hasVersionArgument knows a write-only argument by the version that providers ask for beside it.
func hasVersionArgument(name string, object value.Value) bool {
	return !object.Field(name + "_version").Unset()
}
