package bisect

import (
	"strings"
	"testing"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

func TestTheVersionThatEndsAChange(t *testing.T) {
	times := strings.Repeat
	for _, test := range []struct {
		behaviour  string
		byHalves   bool
		constraint string
	}{
		{"Bcc", false, ">= 1"},
		{"BcB", false, "= 1"},
		{"BccB", false, ">= 1, <= 2"},
		{"BB", false, ""},
		{times("B", 37) + times("c", 63), true, ">= 37"},
		{times("B", 9) + "ee" + times("c", 9), true, ">= 11"},
	} {
		got := searchOver(t, test.behaviour, test.byHalves, "")
		if got.FirstBad != "" || got.Constraint != test.constraint {
			t.Errorf("%s: got the first bad version %q, and %q", test.behaviour, got.FirstBad, got.Constraint)
		}
		for _, trial := range got.Trials {
			if _, ends := trial.Ended[evidence.Key{Address: "a.edited"}]; ends {
				t.Errorf("%s: %s ends an edit that it plans", test.behaviour, trial.Version)
			}
		}
	}
}

func TestNoiseEndsBesideAnEditThatStays(t *testing.T) {
	old, changed := value.Str("old"), value.Str("new")
	plan := func(noise, id value.Value) *evidence.Run {
		states := evidence.States{
			Prior:   value.MapOf(map[string]value.Value{"edited": old, "noise": old, "id": old}),
			Planned: value.MapOf(map[string]value.Value{"edited": changed, "noise": noise, "id": id}),
		}
		updated := &evidence.Resource{Address: "x.y", Action: evidence.Update, Detail: &evidence.Detail{States: states}}
		return &evidence.Run{Resources: []*evidence.Resource{updated}}
	}
	oldest := plan(changed, value.Of(value.Unknown))
	if got := endedChanges(oldest, plan(old, old))[evidence.Key{Address: "x.y"}]; len(got) != 1 || got[0].Top() != "noise" {
		t.Errorf("got %v", got)
	}
	if got := endedChanges(oldest, plan(changed, old)); len(got) != 0 {
		t.Errorf("an id that only followed: got %v", got)
	}
}

func TestAListSaysThatItMayHaveSkippedTheVersion(t *testing.T) {
	if notes := searchOver(t, "cB", false, "").Notes; !strings.Contains(strings.Join(notes, " "), "between 0 and 1") {
		t.Errorf("got %q", notes)
	}
	if !areConsecutive("3.4.1", "3.4.2") || areConsecutive("3.4.1", "3.5.0") {
		t.Error("only the next patch release is sure to be the next")
	}
}
