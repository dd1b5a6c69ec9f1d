package report

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tftrace/tftrace/internal/diagnose"
	"github.com/tftrace/tftrace/internal/diagnose/alike"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/report/internal/document"
)

// fault is a causing attribute that the provider normalised.
func fault(cause diagnose.Cause, path ...value.Step) document.Attribute {
	attribute := causing("", "A", "a")
	attribute.Path, attribute.Verdict, attribute.Cause = path, diagnose.Suspect, cause
	attribute.Fault = &document.Fault{Stage: diagnose.AtRead, Title: string(cause)}
	return attribute
}

func TestEachBugIsAnIssueOfItsOwn(t *testing.T) {
	name, ttl := value.Step{Name: "name"}, value.Step{Name: "ttl"}
	rule := func(index int) document.Attribute {
		return fault("rewritten", value.Step{Name: "rule"}, value.Step{Kind: value.Index, Index: index}, ttl)
	}
	tag := func(key string) document.Attribute {
		return fault("rewritten", value.Step{Name: "tags"}, value.Step{Kind: value.Key, Name: key})
	}
	inOtherUnit := noise("lab_thing.a", rule(0))
	inOtherUnit.Unit = "db"
	otherCause := noise("lab_thing.d", fault("other", name))
	otherCause.Cause, otherCause.Title = "other", "other"

	got := written(t, asMarkdown, documentOf(
		noise("lab_thing.a", rule(0), rule(1)), noise("lab_thing.b", rule(2)), inOtherUnit,
		noise("lab_thing.c", fault("rewritten", name), tag("one"), tag("two")), otherCause, noise("lab_other.a", rule(0)),
	))
	var titles []string
	for line := range strings.Lines(got) {
		if title, isTitle := strings.CutPrefix(line, "## `"); isTitle {
			titles = append(titles, strings.TrimSpace(strings.ReplaceAll(title, "`", "")))
		}
	}
	slices.Sort(titles)
	want := []string{
		"lab_other: unexpected diff on rule.ttl (same value, rewritten)",
		"lab_thing: unexpected diff on name (other)",
		"lab_thing: unexpected diff on name (rewritten)",
		"lab_thing: unexpected diff on rule.ttl (same value, rewritten)",
		"lab_thing: unexpected diff on tags (rewritten)",
	}
	if diff := cmp.Diff(want, titles); diff != "" {
		t.Error(diff)
	}
	expect(t, got, "5 bug reports follow", "`lab_thing.a in unit", "answer to `ReadResource`",
		"answer to `ApplyResourceChange`")
}

func TestAnIssueNamesTheFixForTheSDKThatTheEvidenceShows(t *testing.T) {
	issueOf := func(resource evidence.Resource) string {
		c := noise("lab_thing.a", causing("name", "A", "a"))
		c.ProviderFix = diagnose.Result{Origin: diagnose.ByProvider, Cause: diagnose.Cause(alike.LetterCase)}.ProviderFix()
		c.SDK = sdkOf(&resource)
		return written(t, asMarkdown, documentOf(c))
	}
	expect(t, issueOf(evidence.Resource{}), "DiffSuppressFunc", "semantic equality")

	legacy := issueOf(evidence.Resource{Defaulted: []value.Path{value.Attr("size")}})
	expect(t, legacy, "DiffSuppressFunc")
	refuse(t, legacy, "semantic equality")

	framework := issueOf(evidence.Resource{Detail: &evidence.Detail{LoggedChanges: []string{"name"}}})
	expect(t, framework, "semantic equality")
	refuse(t, framework, "DiffSuppressFunc")
}

func TestAnIssueNamesNoCallThatTheEvidenceDoesNot(t *testing.T) {
	c := noise("lab_thing.a", causing("name", "A", "a"))
	c.Stage = ""
	expect(t, written(t, asMarkdown, documentOf(c)), "look at an earlier `ApplyResourceChange` or `ReadResource`")
	c.Attributes[0].Stored.Value = value.Value{}
	expect(t, written(t, asMarkdown, documentOf(c)), "does not show which call")
}

func TestTheProviderFixFitsTheCallThatMadeTheValue(t *testing.T) {
	for stage, want := range map[diagnose.Stage]string{
		diagnose.AtUpgrade: "`UpgradeState` carry", diagnose.AtRead: "in Read", diagnose.AtPlan: "plan modifier",
	} {
		emptiness := diagnose.Result{Origin: diagnose.ByProvider, Cause: diagnose.Cause(alike.Emptiness), Stage: stage}
		expect(t, emptiness.ProviderFix().Framework, want)
	}
}

func TestEveryCauseThatAsksForABugReportHasAProviderFix(t *testing.T) {
	for cause, rule := range diagnose.Rules {
		providerFix := diagnose.Result{Origin: diagnose.ByProvider, Cause: cause, Stage: diagnose.AtPlan}.ProviderFix()
		if rule.Advice.Report && (providerFix.SDKv2 == "" || providerFix.Framework == "") {
			t.Errorf("%s has the fix %+v", cause, providerFix)
		}
	}
}

func TestTheIssueOfAReproductionHoldsNothingOfTheUsers(t *testing.T) {
	const private = "planted"
	inTags := func(key, prior, planned string) document.Attribute {
		attribute := fault("rewritten", value.Step{Name: "tags"}, value.Step{Kind: value.Key, Name: key})
		attribute.Prior, attribute.Planned = str(prior), str(planned)
		return attribute
	}
	own := noise("module.planted.lab_thing.planted", inTags(private, private, private+" "), fault("other", value.Step{Name: "name"}))
	own.Unit, own.Why, own.Next.Text, own.Config = private, private, private, decoded(`{"name": "planted"}`)
	users := &Report{documentOf(own)}
	reproduction := Reproduction{
		Configuration: `resource "lab_thing" "this" {}`, State: `{"version": 4}`, Notes: []string{"Try `1.0.0` too."},
		Plan: &Report{documentOf(noise("lab_thing.this", inTags("key", "text", "text ")))},
	}
	issueOf := func(reproduction Reproduction) string {
		var out strings.Builder
		if err := users.WriteIssue(&out, string(own.Address), reproduction); err != nil {
			t.Fatal(err)
		}
		skeleton(t, out.String())
		refuse(t, out.String(), private)
		return out.String()
	}
	expect(t, issueOf(reproduction), "`lab_thing`: unexpected diff on `tags`", "another bug: `lab_thing`: unexpected diff on `name`",
		`tags["key"]`, reproduction.Configuration, reproduction.State, "plan -refresh=false", "got the diff", "Try `1.0.0` too.")

	reproduction.Plan, reproduction.State = nil, strings.Repeat("{}\n", 30000)
	unverified := issueOf(reproduction)
	expect(t, unverified, "not verified", "Left out: a code block of 30000 lines")
	refuse(t, unverified, "got the diff")

	if err := users.WriteIssue(&strings.Builder{}, "lab_thing.absent", reproduction); !strings.Contains(fmt.Sprint(err), "no change") {
		t.Errorf("got %v", err)
	}
}
