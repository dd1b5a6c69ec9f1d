package main

import (
	"math/rand/v2"
	"path/filepath"
	"strings"
)

// An act is what a round does to one resource.
type act string

const (
	edit              act = "edit"
	drift             act = "drift"
	editAndDrift      act = "edit and drift"
	deletion          act = "object deleted"
	driftUndone       act = "drift undone"
	revert            act = "applied unlogged, then reverted"
	otherState        act = "other state"
	providerBlockEdit act = "provider block edited"
	environmentChange act = "environment changed"
)

// A scenario is what a round does to the whole project. Edits and drift come on top of it in every round.
type scenario struct {
	core             core
	upgradeProviders bool
	// unloggedApply is revert, otherState or nothing: an apply between the two plans, of which tftrace sees no log.
	unloggedApply     act
	editProviderBlock bool
	changeEnvironment bool
	evidence          evidence
}

// scenarios are the rounds of a project. The dice decide the evidence where it is left out, and all of an empty one.
var scenarios = []scenario{
	{core: oldTerraform, upgradeProviders: true, evidence: recordings},
	{core: oldTerraform, upgradeProviders: true, evidence: traces, editProviderBlock: true},
	{core: oldTerraform, upgradeProviders: true, evidence: recordings, editProviderBlock: true, changeEnvironment: true},
	{core: oldTerraform, upgradeProviders: true, unloggedApply: revert},
	{core: oldTerraform, upgradeProviders: true, unloggedApply: otherState},
	{core: oldTerraform},
	{core: newTerraform},
	{core: openTofu},
	{},
	{},
}

func (s scenario) completed(dice *rand.Rand) scenario {
	if s.core == "" {
		s = scenario{
			core:              pick(dice, []core{oldTerraform, newTerraform, openTofu}),
			upgradeProviders:  dice.IntN(3) > 0,
			unloggedApply:     pick(dice, []act{"", "", revert, otherState}),
			editProviderBlock: dice.IntN(2) == 0,
			changeEnvironment: dice.IntN(2) == 0,
		}
	}
	if s.evidence == "" {
		s.evidence = pick(dice, []evidence{recordings, recordings, traces})
	}
	return s
}

// provesNoise reports whether the known noise must come out spurious: nothing but the providers' versions differs for
// it, and both plans are recorded. Trace logs will not do, because random 3.1.0 writes no dump files.
func (s scenario) provesNoise() bool {
	return s.upgradeProviders && s.core == oldTerraform && s.unloggedApply == "" && s.evidence == recordings
}

func (s scenario) String() string {
	parts := []string{string(s.evidence)}
	if s.core != oldTerraform {
		parts = append(parts, "on to "+filepath.Dir(filepath.Dir(string(s.core))))
	}
	if s.upgradeProviders {
		parts = append(parts, "providers upgraded")
	}
	if s.unloggedApply != "" {
		parts = append(parts, string(s.unloggedApply))
	}
	if s.editProviderBlock {
		parts = append(parts, string(providerBlockEdit))
	}
	if s.changeEnvironment {
		parts = append(parts, string(environmentChange))
	}
	return strings.Join(parts, ", ")
}

// actOn chooses what to do to a subject. Some are left alone, so that a change has noisy siblings to be mistaken for.
func (s scenario) actOn(dice *rand.Rand, target subject) (chosen act, isTouched bool) {
	if dice.IntN(8) == 0 {
		return "", false
	}
	if target.followedDrift != "" {
		return driftUndone, true
	}
	if s.unloggedApply != "" && dice.IntN(3) > 0 {
		return s.unloggedApply, true
	}
	if target.remoteKind() == "" {
		return edit, true
	}
	if dice.IntN(40) == 0 {
		return deletion, true
	}
	return pick(dice, []act{edit, edit, edit, drift, drift, drift, editAndDrift}), true
}
