package diagnose

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

const provider address.Provider = "example.com/acme/lab"

// state reads the members of a JSON object, in which "?" stands for an unknown. "" is a state that is not in the
// evidence.
func state(members string) value.Value {
	if members == "" {
		return value.Value{}
	}
	if !strings.Contains(members, `"id"`) {
		members += `,"id":"object-1"`
	}
	parsed, ok := value.FromJSON([]byte("{" + members + "}"))
	if !ok {
		panic("no JSON: " + members)
	}
	return withUnknowns(parsed)
}

func withUnknowns(v value.Value) value.Value {
	if v.Text == "?" {
		return value.Of(value.Unknown)
	}
	for i, item := range v.Items() {
		v.Items()[i] = withUnknowns(item)
	}
	return v
}

func resource(addr address.Instance, action evidence.Action, stored, prior, config, planned string) *evidence.Resource {
	states := evidence.States{Upgraded: state(stored), Prior: state(prior), Config: state(config), Planned: state(planned), Fidelity: evidence.Exact}
	return &evidence.Resource{
		Address: addr, Provider: provider, NoProviderBlock: true, Action: action, InState: evidence.Yes, Detail: &evidence.Detail{States: states},
	}
}

func runOf(version string, resources ...*evidence.Resource) *evidence.Run {
	run := &evidence.Run{Resources: resources, PlanFinished: true, References: map[address.Config][]address.Config{}, Tool: evidence.Tool{Name: "terraform", Version: "1.15.5"}}
	run.Provider(provider).Ran = version
	return run
}

// testPlan is a plan whose first resource is classified. Each of its methods adds one circumstance.
type testPlan struct {
	*evidence.Run
	options Options
}

func update(stored, prior, config, planned string) testPlan {
	return testPlan{Run: runOf("2.0.0", resource("lab_thing.a", evidence.Update, stored, prior, config, planned))}
}

// edit is an update in which the refresh changes nothing and the provider plans what is configured.
func edit(prior, planned string) testPlan { return update(prior, prior, planned, planned) }

func (s testPlan) with(change func(*evidence.Resource)) testPlan {
	change(s.Resources[0])
	return s
}

func (s testPlan) as(action evidence.Action) testPlan {
	return s.with(func(r *evidence.Resource) { r.Action = action })
}

func (s testPlan) forcedBy(name string) testPlan {
	return s.as(evidence.Replace).with(func(r *evidence.Resource) { r.Detail.ReplacePaths = []value.Path{value.Attr(name)} })
}

func (s testPlan) because(reason evidence.Reason) testPlan {
	return s.as(evidence.Replace).with(func(r *evidence.Resource) { r.Reason = reason })
}

func (s testPlan) printed() testPlan {
	return s.with(func(r *evidence.Resource) {
		r.Detail.Fidelity, r.Detail.Upgraded, r.Detail.Config = evidence.Printed, value.Value{}, value.Value{}
	})
}

// marked makes the attribute a sensitive.
func (s testPlan) marked() testPlan {
	return s.with(func(r *evidence.Resource) { r.Detail.PlannedMarks = []value.Path{value.Attr("a")} })
}

func (s testPlan) afterApply(sent, answered string, clean bool) testPlan {
	earlier := runOf("2.0.0")
	earlier.CleanApply, earlier.ApplyCalls = clean, []evidence.Applied{{Type: "lab_thing", Sent: state(sent), Answered: state(answered)}}
	s.Earlier = append(s.Earlier, earlier)
	return s
}

// afterApplying is an error-free apply whose configuration is in the evidence too.
func (s testPlan) afterApplying(config, answered string) testPlan {
	return s.afterApply(config, answered, true).earlier(func(then *evidence.Run) { then.ApplyCalls[0].Config = state(config) })
}

func (s testPlan) afterCleanPlan(version, prior, config string) testPlan {
	s.Earlier = append(s.Earlier, runOf(version, resource("lab_thing.a", evidence.NoOp, prior, prior, config, prior)))
	return s
}

func (s testPlan) earlier(change func(then *evidence.Run)) testPlan {
	change(s.Earlier[0])
	return s
}

// then changes the object as the earlier run saw it.
func (s testPlan) then(change func(*evidence.Resource)) testPlan {
	change(s.Earlier[0].Resources[0])
	return s
}

func (s testPlan) inOneEnvironment() testPlan {
	return s.earlier(func(then *evidence.Run) { then.SameEnvironment = true })
}

func (s testPlan) unedited() testPlan {
	s.options.Unedited = true
	return s
}

// afterWarnedApply is an error-free apply of which only core's warnings are known.
func (s testPlan) afterWarnedApply(notes ...evidence.Note) testPlan {
	applied := bare("lab_thing.a", evidence.Create).with(func(r *evidence.Resource) { r.WasApplied, r.ApplyNotes = true, notes })
	applied.BeganApply, applied.CleanApply = true, true
	s.Earlier = append(s.Earlier, applied.Run)
	return s
}

// withBase adds the plans of a base revision: under its own providers and, if given, under the new ones.
func (s testPlan) withBase(plans ...testPlan) testPlan {
	s.Base = &evidence.Base{Plan: plans[0].Run}
	if len(plans) > 1 {
		s.Base.Upgraded, s.Base.Plan.Provider(provider).Ran = plans[1].Run, "1.0.0"
	}
	for _, plan := range plans {
		s.Earlier, plan.SameEnvironment = append(s.Earlier, plan.Run), true
	}
	return s
}

func clean(state, config string) testPlan {
	return update(state, state, config, state).as(evidence.NoOp)
}

func (s testPlan) run(change func(*evidence.Run)) testPlan {
	change(s.Run)
	return s
}

// beside adds a resource, and the references of a chain such as "lab_thing.a local.x lab_other.b".
func (s testPlan) beside(other *evidence.Resource, chain string) testPlan {
	s.Resources = append(s.Resources, other)
	for vertices := strings.Fields(chain); len(vertices) > 1; vertices = vertices[1:] {
		s.References[address.Config(vertices[0])] = []address.Config{address.Config(vertices[1])}
	}
	return s
}

// bare is a change of which only core's own lines are known.
func bare(addr address.Instance, action evidence.Action) testPlan {
	return testPlan{Run: runOf("2.0.0", &evidence.Resource{Address: addr, Provider: provider, Action: action})}
}

func create(inState evidence.Tristate) testPlan {
	return bare("lab_thing.a", evidence.Create).with(func(r *evidence.Resource) { r.InState = inState })
}

func read(reason evidence.Reason) testPlan {
	return bare("data.lab_info.d", evidence.Read).with(func(r *evidence.Resource) { r.Reason = reason })
}

func (s testPlan) finding() Finding {
	for _, finding := range Run(s.Run, s.options) {
		if finding.Resource == s.Resources[0] {
			return finding
		}
	}
	panic("the first resource does not change")
}

// summary gives "[proved] VERDICT CAUSE [ORIGIN] [STAGE] [recurring] [DEPENDENCY…]: PATH…". What is spurious is proved
// without saying.
func (s testPlan) summary() string {
	f := s.finding()
	word := func(text string, said bool) string { return map[bool]string{true: text}[said] }
	text := fmt.Sprintln(word("proved", f.Proved && f.Verdict != Spurious), f.Verdict, f.Cause, f.Origin, f.Stage,
		word("recurring", f.Recurring), strings.Trim(fmt.Sprint(f.CausedBy), "[]"))
	text = strings.Join(strings.Fields(text), " ") + ":"
	for _, d := range f.Differences {
		if d.Causing {
			text += " " + d.Path.String()
		}
	}
	return text
}

type cases map[string]struct {
	testPlan testPlan
	want     string
}

func (all cases) check(t *testing.T) {
	t.Helper()
	for name, c := range all {
		if got := c.testPlan.summary(); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, c.want)
		}
	}
}
