package plantext

import (
	"strings"
	"testing"
)

func TestAProblemCountsEachResourceOnce(t *testing.T) {
	plan := draft{Plan: &Plan{}}
	for _, about := range []string{"lab_thing.a", "lab_thing.a", "lab_thing.b", "lab_thing.b"} {
		plan.problem(cutShort, about)
	}
	if got := plan.Problems[0].Warning(); !strings.Contains(got, "lab_thing.a and 1 more") {
		t.Errorf("got %s", got)
	}
}
