package diagnose

import (
	"strings"
	"testing"

	"github.com/tftrace/tftrace/internal/evidence"
)

// afterApplyOf adds a recorded plan whose apply succeeded, and left its first resource in this state.
func (s testPlan) afterApplyOf(plan testPlan, left string) testPlan {
	plan.BeganApply, plan.CleanApply = true, true
	plan.Resources[0].WasApplied, plan.Resources[0].Detail.Left = true, state(left)
	s.Earlier = append(s.Earlier, plan.Run)
	return s
}

func TestARecordedApplyRulesAnEditOut(t *testing.T) {
	const other = `,"b":1`
	cases{
		"a normalisation": {
			edit(seconds, hours).afterApplyOf(edit(one, hours), seconds), "spurious duration-spelling provider apply recurring: a",
		},
		"a value that is not kept": {
			edit(one, two).afterApplyOf(edit(one, two), one), "suspect write-not-honoured provider apply recurring: a",
		},
		"an edit since": {
			edit(seconds, hours).afterApplyOf(edit(one, seconds), seconds), "proved real config-edit config: a",
		},
		"an unseen apply took it back": {edit(one, two).afterApplyOf(edit(one, two), two), "real config-edit config: a"},
		"an unseen apply changed another attribute": {
			edit(one+other, two+other).afterApplyOf(edit(one, two), one), "real config-edit config: a",
		},
		"drift that came back": {
			update(two, one, two, two).afterApplyOf(update(two, one, two, two), two),
			"suspect recurring-drift provider read recurring: a",
		},
	}.check(t)
}

func TestAFailedApplyIsMentionedAndProvesNothing(t *testing.T) {
	after := func(failed testPlan) Finding {
		plan := edit(one, two)
		plan.Earlier = []*evidence.Run{failed.Run}
		return plan.finding()
	}
	for want, f := range map[string]Finding{
		"failed on this resource": after(edit(one, two).with(func(r *evidence.Resource) { r.FailedToApply = true })),
		"too, and failed":         after(edit(one, two).run(func(r *evidence.Run) { r.ApplyFailed = true })),
	} {
		if !strings.Contains(f.FailedApply, want) || f.Verdict != Real {
			t.Errorf("got %s and %q, want real and %q", f.Verdict, f.FailedApply, want)
		}
	}
	if f := after(clean(one, one).run(func(r *evidence.Run) { r.ApplyFailed = true })); f.FailedApply != "" {
		t.Errorf("an apply that left the resource alone: %q", f.FailedApply)
	}
}
