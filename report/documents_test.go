package report

import (
	"strings"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/config"
	"github.com/tftrace/tftrace/internal/diagnose"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/redact"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/report/internal/document"
)

const acme address.Provider = "registry.terraform.io/acme/lab"

// tester is a *testing.T or a *rapid.T.
type tester interface {
	Helper()
	Fatalf(format string, args ...any)
}

func written(t tester, layout Layout, report *document.Report) string {
	t.Helper()
	var out strings.Builder
	if err := layout.writeReport(&out, report); err != nil {
		t.Fatalf("%v", err)
	}
	return out.String()
}

func shown(t tester, layout Layout, objects ...document.States) string {
	t.Helper()
	var out strings.Builder
	if err := layout.writeStates(&out, objects); err != nil {
		t.Fatalf("%v", err)
	}
	return out.String()
}

var (
	asTable    = Layout{Format: Table}
	verbose    = Layout{Format: Table, Verbose: true}
	asMarkdown = Layout{Format: Markdown}
	asComment  = Layout{Format: Comment}
	asJSON     = Layout{Format: JSON}
)

// expect looks for phrases however the lines are wrapped or padded.
func expect(t tester, output string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(strings.Join(strings.Fields(output), " "), phrase) {
			t.Fatalf("no %q in:\n%s", phrase, output)
		}
	}
}

func refuse(t tester, output string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if strings.Contains(strings.Join(strings.Fields(output), " "), phrase) {
			t.Fatalf("%q is in:\n%s", phrase, output)
		}
	}
}

func documentOf(changes ...document.Change) *document.Report {
	return &document.Report{
		Plans: []document.Plan{{Tool: evidence.Tool{Name: "terraform", Version: "1.15.5"}, Command: "plan", Position: 1,
			Total: 1}},
		Evidence:  []evidence.Source{evidence.Log},
		Providers: []document.Provider{{Address: acme, Version: "2.0.0", Locked: "2.0.0", Previous: "1.0.0"}},
		Changes:   changes,
	}
}

func str(text string) redact.Value { return redact.Value{Value: value.Str(text)} }

func masked(why string) value.Value { return value.Value{Kind: value.Masked, Text: why} }

func decoded(json string) value.Value {
	v, _ := value.FromJSON([]byte(json))
	return v
}

func causing(name, prior, planned string) document.Attribute {
	return document.Attribute{Path: value.Attr(name), Causing: true, Stored: str(prior), Prior: str(prior), Config: str(planned),
		Planned: str(planned)}
}

func noise(name string, attributes ...document.Attribute) document.Change {
	return document.Change{
		Address: address.Instance(name), Action: evidence.Update, Provider: acme, ProviderVersion: "2.0.0",
		Verdict: diagnose.Spurious, Proved: true, Cause: "rewritten", Origin: diagnose.ByProvider, Stage: diagnose.AtApply,
		Title: "same value, rewritten", Why: "The apply answered with another format.", Effect: "Applying sends the value again.",
		Next: document.Advice{Text: "Write it as the API does."}, Attributes: attributes,
	}
}

func edit(name string, action evidence.Action, attributes ...document.Attribute) document.Change {
	return document.Change{
		Address: address.Instance(name), Action: action, Provider: acme, ProviderVersion: "2.0.0",
		Verdict: diagnose.Real, Proved: true, Cause: diagnose.ConfigEdit, Origin: diagnose.ByConfig, Title: "edited", Attributes: attributes,
	}
}

func knockOn(name string, action evidence.Action, causes ...address.Instance) document.Change {
	c := edit(name, action)
	c.Verdict, c.Origin, c.CausedBy, c.Title = diagnose.KnockOn, diagnose.ByDependency, causes, "follows"
	return c
}

func many(count int, change func(i int) document.Change) []document.Change {
	changes := make([]document.Change, count)
	for i := range changes {
		changes[i] = change(i)
	}
	return changes
}

// everywhere returns a report and states with the text in every place that a log can reach.
func everywhere(text string) (*document.Report, document.States) {
	name, provider := `lab_thing.a["`+text+`"]`, address.Provider("example.com/x/"+text)
	path := value.Attr("tags").Child(value.Step{Kind: value.Key, Name: text})
	state := value.MapOf(map[string]value.Value{"name": value.Str(text),
		"tags": value.MapOf(map[string]value.Value{text: value.Str(text)})})
	advice := document.Advice{Text: text + " and `" + text + "`", Command: "echo " + text, HCL: "# " + text}
	attribute := causing(text, text+"a", text+"b")
	attribute.Path, attribute.Description = path, text
	attribute.Source = &config.Source{File: text, Line: 1}
	attribute.Config = redact.Value{Value: masked(redact.Hidden), Excerpt: text}
	nested := causing(text, "{}", "[]")
	nested.Within = []document.Attribute{attribute}

	c := noise(name, attribute, nested)
	c.Provider, c.ProviderVersion, c.Unit, c.Config = provider, text, text, state
	c.Title, c.Why, c.Effect, c.Next = text, text+" why", text, advice
	c.CameWith = &diagnose.Upgrade{Of: diagnose.ByProvider, From: text, To: text}
	c.Since, c.Fix = diagnose.SinceUpgrade, &evidence.Fix{Patch: text, Note: text}
	c.TargetPath = []address.Config{address.Config(text)}
	c.Candidates = []document.Candidate{{Call: text, Attributes: []document.Attribute{attribute}}}
	follower, edited := knockOn(text, evidence.Replace, c.Address), edit(text+".b", evidence.Update, attribute)
	follower.Unit, follower.Deposed = text, text

	accepted := noise(text+".known", attribute)
	accepted.Known = true

	report := documentOf(c, follower, edited, accepted)
	report.Base, report.Gone = &document.Base{Ref: text}, []string{text}
	report.StateChanges = []document.StateChange{
		{Kind: evidence.Moved, Address: name, Unit: text, From: text},
		{Kind: evidence.Drifted, Address: name, Attributes: []document.Attribute{attribute}},
	}
	report.Plans[0] = document.Plan{Unit: text, Tool: evidence.Tool{Name: "terraform", Version: text}, Platform: text,
		PreviousVersion: text}
	report.Providers = []document.Provider{{Address: provider, Unit: text, Version: text, Locked: "1" + text, Overridden: true}}
	report.Rejections = []document.Rejection{{
		Kind: evidence.InconsistentResult, Address: c.Address, Unit: text, Provider: provider, ProviderVersion: text,
		Mismatches: []document.Mismatch{{Path: path, Planned: str(text), Returned: str(text + "b"), Description: text}},
		Problems:   []string{text}, Config: state, Fix: text + " fixed",
	}}
	report.Only = text
	report.Warnings, report.Errors = []string{text + " warned"}, []string{text}
	report.Recipes = []document.Advice{advice}
	report.Bisection = &document.Bisection{
		Provider: provider, FirstBad: text, CleanAgain: text, Constraint: text, Untried: []string{text},
		Notes: []string{text + " noted"},
		Trials: []document.Trial{{Version: text, Result: "changes", Changes: []document.Change{c}},
			{Version: "1", Result: "error", Reason: text}},
	}
	return report, document.States{
		Address: c.Address, Unit: text, Action: evidence.Update, Provider: provider, ProviderVersion: text,
		Prior: state, Planned: state, Changed: []value.Path{path}, Notes: []string{text + " noted"}, Recipes: report.Recipes,
	}
}
