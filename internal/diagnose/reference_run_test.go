package diagnose

import (
	"testing"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// afterPlannedCreate is an earlier plan to create the object, of whose apply nothing is known.
func (s testPlan) afterPlannedCreate(config string) testPlan {
	s.Earlier = append(s.Earlier, runOf("2.0.0", resource("lab_thing.a", evidence.Create, "", "", config, config)))
	return s
}

func TestAnEditThatWasAppliedSinceIsNoProof(t *testing.T) {
	cases{
		"the state follows the earlier Config": {edit(one, two).afterPlannedCreate(one), "proved real config-edit config: a"},
		"in the API's format":                  {edit(seconds, `"a":"1h"`).afterPlannedCreate(hours), "proved real config-edit config: a"},
		"the state follows this Config":        {edit(seconds, hours).afterPlannedCreate(`"a":"1h"`), "suspect duration-spelling provider: a"},
		"an argument that was added":           {edit(seconds, hours).afterPlannedCreate(null), "suspect duration-spelling provider: a"},
		"the state follows neither":            {edit(one, two).afterPlannedCreate(`"a":3`), "real config-edit config: a"},
	}.check(t)
}

func TestTheApplyOfANamesakeIsNoReferenceRun(t *testing.T) {
	applied := func(addr address.Instance, config string) testPlan {
		return edit(seconds, hours).afterApplying(config, seconds).earlier(func(then *evidence.Run) {
			then.Resources = []*evidence.Resource{{Address: addr, Provider: provider, Action: evidence.Update, WasApplied: true}}
		})
	}
	moved := func(r *evidence.Run) {
		r.StateChanges = []evidence.StateChange{{Kind: evidence.Moved, From: "lab_thing.b", Resource: evidence.Resource{Address: "lab_thing.a"}}}
	}
	const proved, unproved = "spurious duration-spelling provider apply recurring: a", "suspect duration-spelling provider: a"
	cases{
		"its own":                    {applied("lab_thing.a", hours), proved},
		"its own, before a move":     {applied("lab_thing.b", hours).run(moved), proved},
		"another's, the same Config": {applied("lab_thing.b", hours), unproved},
		"another's, another Config":  {applied("lab_thing.b", `"a":"1440m"`), unproved},
	}.check(t)
}

func TestAnEditDoesNotHideBesideNoise(t *testing.T) {
	const stored, answered = `"a":"86400","b":"x"`, `"a":"24h","b":"x"`
	removed := update(stored, stored, hours+`,"b":null`, hours+`,"b":"?"`).afterApplying(answered, stored)
	const before, after = `"timeouts":{"create":null,"delete":"5m"}`, `"timeouts":{"create":"","delete":"5m"}`
	dynamic := update(before, before, "", after).with(func(r *evidence.Resource) { r.Detail.Arguments = map[string][]address.Config{} })
	for name, s := range map[string]testPlan{"a removed argument that goes unknown": removed, "a dynamic block, which a plan JSON omits": dynamic} {
		if got := s.finding(); got.Proved && got.Verdict.Noise() {
			t.Errorf("%s: %s", name, s.summary())
		}
	}
}

func TestHistoryFollowsAMove(t *testing.T) {
	moved := func(s testPlan, from address.Instance) testPlan {
		return s.then(func(r *evidence.Resource) { r.Address = "lab_thing.b" }).run(func(r *evidence.Run) {
			r.StateChanges = []evidence.StateChange{{Kind: evidence.Moved, From: from, Resource: evidence.Resource{Address: "lab_thing.a"}}}
		})
	}
	cases{
		"an edit":        {moved(edit(one, two).afterCleanPlan("1.0.0", one, one), "lab_thing.b"), "proved real config-edit config: a"},
		"an upgrade":     {moved(edit(one, two).afterCleanPlan("1.0.0", one, two), "lab_thing.b"), "spurious provider-upgrade provider plan: a"},
		"another object": {moved(edit(one, two).afterCleanPlan("1.0.0", one, two), "lab_thing.c"), "real config-edit config: a"},
	}.check(t)
}

// afterPlanning is an earlier plan in which the object was to change too.
func (s testPlan) afterPlanning(prior, config string) testPlan {
	s.Earlier = append(s.Earlier, edit(prior, config).Run)
	return s
}

func TestAnApplyDoesNotHideAnEditSinceALaterPlan(t *testing.T) {
	const minutes = `"a":"1440m"`
	normalised := evidence.Note{Path: value.Attr("a"), Was: value.Str("24h"), Now: value.Str("86400")}
	afterBoth := func(then, now string) testPlan {
		return edit(seconds, now).afterWarnedApply(normalised).afterPlanning(seconds, then)
	}
	const edited, noise = "proved real config-edit config: a", "spurious duration-spelling provider apply recurring: a"
	cases{
		"the plan alone":          {edit(seconds, minutes).afterPlanning(seconds, hours), edited},
		"an apply with no Config": {afterBoth(hours, minutes), edited},
		"an apply of an older state": {
			edit(seconds, minutes).afterApplying(`"a":"1h"`, `"a":"3600"`).afterPlanning(seconds, hours), edited,
		},
		"no edit":                   {afterBoth(hours, hours), noise},
		"an edit that was reverted": {afterBoth(minutes, hours), noise},
	}.check(t)
}
