package bisect

import (
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// searchOver runs a search over versions 0, 1, 2… that behave as the letters say:
// c plans only the user's own edit, B replaces a resource as well, and e cannot read the state.
func searchOver(t *testing.T, behaviour string, byHalves bool, locked string) *evidence.Bisection {
	t.Helper()
	var versions []string
	for i := range behaviour {
		versions = append(versions, strconv.Itoa(i))
	}
	s := newSearch(versions, byHalves, locked)
	err := s.run(nil, func(version string) (evidence.Trial, error) {
		position, _ := strconv.Atoi(version)
		run := &evidence.Run{Resources: []*evidence.Resource{{Address: "a.edited", Action: evidence.Update}}}
		switch behaviour[position] {
		case 'e':
			return evidence.Trial{Version: version, Result: evidence.TrialFailed, Reason: "Resource instance managed by newer provider version"}, nil
		case 'B':
			run.Resources = append(run.Resources, &evidence.Resource{Address: "a.hit", Action: evidence.Replace})
		}
		return evidence.Trial{Version: version, Run: run}, nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return s.outcome("example.com/acme/lab")
}

func TestSearch(t *testing.T) {
	const list, halves = false, true
	times := strings.Repeat
	for _, test := range []struct {
		behaviour                              string
		byHalves                               bool
		locked                                 string
		firstBad, cleanAgain, constraint, note string
		mostTrials                             int
	}{
		{"ccc", list, "", "", "", "", "already changes 1", 3},
		{"cBc", list, "", "1", "2", ">= 2", "", 3},
		{"ccBB", list, "", "2", "", "<= 1", "", 4},
		{"cBccB", list, "", "1", "2", ">= 2, <= 3", "", 5},
		{"cBce", list, "", "1", "2", "= 2", "", 4},
		{"ceB", list, "", "2", "", "<= 0", "just before 2", 3},
		{"eecB", list, "", "3", "", "<= 2", "compared with 2", 4},
		{"ee", list, "", "", "", "", "written by a newer version", 2},
		{"cBc", halves, "", "1", "2", ">= 2", "", 3},
		{times("c", 37) + times("B", 63), halves, "", "37", "", "<= 36", "searched by halves", 9},
		{times("c", 10) + "BB" + times("c", 88), halves, "11", "10", "12", ">= 12", "", 15},
		{times("e", 60) + times("c", 20) + times("B", 20), halves, "", "80", "", "<= 79", "compared with 60", 15},
		{times("c", 9) + "eeee" + times("B", 7), halves, "", "13", "", "<= 8", "just before 13", 11},
		{times("c", 100), halves, "", "", "", "", "is missed", 9},
		{times("e", 100), halves, "", "", "", "", "No version could plan", 9},
	} {
		got := searchOver(t, test.behaviour, test.byHalves, test.locked)
		want := []string{test.firstBad, test.cleanAgain, test.constraint}
		if diff := cmp.Diff(want, []string{got.FirstBad, got.CleanAgain, got.Constraint}); diff != "" {
			t.Errorf("%s: %s", test.behaviour, diff)
		}
		if !strings.Contains(strings.Join(got.Notes, " "), test.note) {
			t.Errorf("%s: no note says %q: %q", test.behaviour, test.note, got.Notes)
		}
		if len(got.Trials) > test.mostTrials || len(got.Trials)+len(got.Untried) != len(test.behaviour) || !test.byHalves && got.Untried != nil {
			t.Errorf("%s: %d tried, %d untried", test.behaviour, len(got.Trials), len(got.Untried))
		}
	}
}

func TestWhatIsNewOnAnEditedResource(t *testing.T) {
	type attributes = map[string]value.Value
	old, changed := value.Str("old"), value.Str("new")
	plan := func(action evidence.Action, planned attributes) *evidence.Run {
		states := evidence.States{Prior: value.MapOf(attributes{"a": old, "b": old}), Planned: value.MapOf(planned)}
		return &evidence.Run{Resources: []*evidence.Resource{{Address: "x.y", Action: action, Detail: &evidence.Detail{States: states}}}}
	}
	oldest := plan(evidence.Update, attributes{"a": changed, "b": old})
	for name, test := range map[string]struct {
		run  *evidence.Run
		want int
	}{
		"the same edit":            {plan(evidence.Update, attributes{"a": changed, "b": old}), 0},
		"no change":                {plan(evidence.NoOp, attributes{"a": old, "b": old}), 0},
		"a new computed attribute": {plan(evidence.Update, attributes{"a": changed, "b": old, "c": value.Of(value.Unknown)}), 0},
		"a new default":            {plan(evidence.Update, attributes{"a": changed, "b": old, "c": changed}), 1},
		"one more attribute":       {plan(evidence.Update, attributes{"a": changed, "b": changed}), 1},
		"another configured value": {plan(evidence.Update, attributes{"a": value.Str("now"), "b": old}), 0},
		"another action":           {plan(evidence.Replace, attributes{"a": changed, "b": old}), 1},
	} {
		if got := newChanges(oldest, test.run); len(got) != test.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestAnEditHidesNoChangeBesideItInOneBlock(t *testing.T) {
	settings := func(tier, backup string) value.Value {
		block := value.MapOf(map[string]value.Value{"tier": value.Str(tier), "backup": value.Str(backup)})
		return value.MapOf(map[string]value.Value{"settings": block})
	}
	plan := func(planned value.Value) *evidence.Run {
		states := evidence.States{Prior: settings("small", "daily"), Planned: planned}
		return &evidence.Run{Resources: []*evidence.Resource{{Address: "x.y", Action: evidence.Update, Detail: &evidence.Detail{States: states}}}}
	}
	oldest := plan(settings("large", "daily"))
	if got := newChanges(oldest, plan(settings("large", "DAILY"))); len(got) != 1 {
		t.Errorf("a change beside the edit: got %v", got)
	}
	if got := newChanges(oldest, plan(settings("large", "daily"))); len(got) != 0 {
		t.Errorf("the edit alone: got %v", got)
	}
}

func TestAnotherValueIsNewOnlyForTheSameConfiguration(t *testing.T) {
	plan := func(configured, planned string) *evidence.Run {
		object := func(text string) value.Value { return value.MapOf(map[string]value.Value{"a": value.Str(text)}) }
		states := evidence.States{Prior: object("old"), Config: object(configured), Planned: object(planned)}
		changed := &evidence.Resource{Address: "x.y", Action: evidence.Update, Detail: &evidence.Detail{States: states}}
		return &evidence.Run{Resources: []*evidence.Resource{changed}}
	}
	if got := newChanges(plan("new", "new"), plan("new", "NEW")); len(got) != 1 {
		t.Errorf("the provider's own value: got %v", got)
	}
	if got := newChanges(plan("10:00", "10:00"), plan("10:01", "10:01")); len(got) != 0 {
		t.Errorf("plantimestamp(): got %v", got)
	}
}
