package recorder

import (
	"strings"
	"testing"
)

func TestWhichPlansAreOnlyHistory(t *testing.T) {
	for name, test := range map[string]struct {
		entries []Entry
		// want has each plan's unit, in the order of the joined recording.
		want string
	}{
		"the same again": {[]Entry{{Out: "a"}, {}}, ","},
		"other inputs":   {[]Entry{{Inputs: "db"}, {Inputs: "web"}, {Inputs: "db"}}, ",,.#2"},
		"another state": {[]Entry{{Location: "a", State: "prod", Clean: true},
			{Location: "a", State: "dev"}}, "a,a#2"},
		"two plan files":          {[]Entry{{Out: "a"}, {Out: "b"}}, ",.#2"},
		"after a clean plan":      {[]Entry{{Inputs: "old", Clean: true}, {Inputs: "new"}}, ","},
		"another place":           {[]Entry{{Location: "b"}, {Location: "a"}}, "a,b"},
		"after an unrecorded one": {[]Entry{{Problem: "no init"}, {}}, ""},
	} {
		recorded, missing := recordedPlans(test.entries)
		var units []string
		for _, entry := range recorded {
			units = append(units, entry.unit)
		}
		if got := strings.Join(units, ","); got != test.want || missing != nil {
			t.Errorf("%s: got %q, %v", name, got, missing)
		}
	}
}

func TestAnUnrecordedPlanIsNotHiddenByAnother(t *testing.T) {
	for name, entries := range map[string][]Entry{
		"an earlier one":        {{}, {Problem: "no init"}},
		"one with other inputs": {{Inputs: "db", Problem: "no init"}, {Inputs: "web"}},
	} {
		if _, missing := recordedPlans(entries); missing == nil {
			t.Errorf("%s hides it", name)
		}
	}
	if unseenPlans([]Entry{{}}, []string{"/opt/terraform"}) == nil {
		t.Error("a recorded plan hides one that went past the shims")
	}
}

func TestOnlyAPlanWithNothingToReportIsClean(t *testing.T) {
	for plan, want := range map[string]bool{
		`{}`: true,
		`{"resource_changes": [{"change": {"actions": ["no-op"]}}]}`:                            true,
		`{"resource_changes": [{"change": {"actions": ["update"]}}]}`:                           false,
		`{"resource_changes": [{"previous_address": "a.b", "change": {"actions": ["no-op"]}}]}`: false,
		`{"resource_drift": [{}]}`: false,
	} {
		if isClean([]byte(plan)) != want {
			t.Errorf("%s is clean: %v", plan, !want)
		}
	}
}
