package diagnose

import (
	"slices"
	"testing"

	"github.com/tftrace/tftrace/internal/evidence"
)

func TestANewCauseTakesOneRuleAndAllowsNoPatch(t *testing.T) {
	rule := Rule{
		Cause: "off-by-one", Title: "counted from zero", FalsePositive: "an edit",
		Advice:         Advice{Text: "Write `{path}` as it is stored."},
		ProviderFix:    ProviderFix{SDKv2: "add one.", Framework: "add one."},
		matchAttribute: func(change, *Difference) Result { return suspect("", "It is one less.") },
	}
	rules := otherRules
	otherRules, Rules[rule.Cause] = slices.Concat([]Rule{rule}, rules), rule
	t.Cleanup(func() { otherRules = rules; delete(Rules, rule.Cause) })

	f := edit(one, two).finding()
	if f.Title() != rule.Title || f.Advice().Text != rule.Advice.Text || f.ProviderFix() != rule.ProviderFix {
		t.Errorf("the finding does not draw on its rule: %q, %+v, %+v", f.Title(), f.Advice(), f.ProviderFix())
	}
	if f.Differences[0].Patch() != NoPatch || f.Patchable() || f.EndsWithApply() || f.EndsWithPin() {
		t.Error("a rule without a Remedy promises one")
	}
}

func TestWhatAPatchMayWrite(t *testing.T) {
	for name, c := range map[string]struct {
		plan testPlan
		want Patch
	}{
		"a normalised value":         {edit(seconds, hours), WriteEquivalent},
		"a value that the API keeps": {edit(one, two).unedited(), WriteAPIValue},
		"a value not read back":      {update(ours, null, ours, ours), IgnoreOnly},
		"an edit":                    {edit(one, two), NoPatch},
		"drift":                      {update(ours, theirs, ours, ours), NoPatch},
		"a sensitivity mark":         {edit(one, one).marked(), NoPatch},
	} {
		if got := c.plan.finding().Differences[0].Patch(); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}

func TestOneApplyIsNoRemedyWhereItDestroys(t *testing.T) {
	if !gainsADefault().finding().EndsWithApply() {
		t.Error("one apply does not end a new default")
	}
	if f := gainsADefault().forcedBy("a").finding(); f.Action != evidence.Replace || f.EndsWithApply() {
		t.Error("a replacement is offered as the remedy")
	}
}
