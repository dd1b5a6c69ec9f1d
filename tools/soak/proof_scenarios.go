package main

import (
	"math/rand/v2"
	"strings"
)

// A mutationKind says how a resource is changed: in its configuration, in the API or in the state.
type mutationKind string

const (
	edit              mutationKind = "edit"
	drift             mutationKind = "drift"
	editAndDrift      mutationKind = "edit and drift"
	deletion          mutationKind = "object deleted"
	driftUndone       mutationKind = "drift undone"
	revert            mutationKind = "applied unlogged, then reverted"
	otherState        mutationKind = "other state"
	providerBlockEdit mutationKind = "provider block edited"
	environmentChange mutationKind = "environment changed"
)

// A scenario is what a round does to the whole project. Edits and drift come on top of it in every round.
type scenario struct {
	core             core
	upgradeProviders bool
	// unloggedApply is revert, otherState or nothing: an apply between the two plans, of which tftrace sees no log.
	unloggedApply     mutationKind
	editProviderBlock bool
	changeEnvironment bool
	evidence          evidence
}

// scenarios are the rounds of a project. Missing evidence, and all of an empty scenario, is chosen at random.
var scenarios = []scenario{
	{core: oldTerraform, upgradeProviders: true, evidence: recordings},
	{core: oldTerraform, upgradeProviders: true, evidence: traces, editProviderBlock: true},
	{
		core: oldTerraform, upgradeProviders: true, evidence: recordings,
		editProviderBlock: true, changeEnvironment: true,
	},
	{core: oldTerraform, upgradeProviders: true, unloggedApply: revert},
	{core: oldTerraform, upgradeProviders: true, unloggedApply: otherState},
	{core: oldTerraform},
	{core: newTerraform},
	{core: openTofu},
	{},
	{},
}

func (s scenario) completed(rng *rand.Rand) scenario {
	if s.core == "" {
		s = scenario{
			core:              pick(rng, cores),
			upgradeProviders:  rng.IntN(3) > 0,
			unloggedApply:     pick(rng, []mutationKind{"", "", revert, otherState}),
			editProviderBlock: rng.IntN(2) == 0,
			changeEnvironment: rng.IntN(2) == 0,
		}
	}
	if s.evidence == "" {
		s.evidence = pick(rng, []evidence{recordings, recordings, traces})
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
		parts = append(parts, "on to "+s.core.release())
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

// chooseKind chooses how to change a resource. Some are left alone, as noise that a change can be mistaken for.
func (s scenario) chooseKind(rng *rand.Rand, target testResource) (chosen mutationKind, isTouched bool) {
	if rng.IntN(8) == 0 {
		return "", false
	}
	if target.followedDrift != "" {
		return driftUndone, true
	}
	if s.unloggedApply != "" && rng.IntN(3) > 0 {
		return s.unloggedApply, true
	}
	if target.remoteKind() == "" {
		return edit, true
	}
	if rng.IntN(40) == 0 {
		return deletion, true
	}
	return pick(rng, []mutationKind{edit, edit, edit, drift, drift, drift, editAndDrift}), true
}
