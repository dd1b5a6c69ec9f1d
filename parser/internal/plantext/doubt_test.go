package plantext

import (
	"strings"
	"testing"
)

func TestADoubtCountsEachResourceOnce(t *testing.T) {
	plan := draft{Plan: &Plan{}}
	for _, about := range []string{"lab_thing.a", "lab_thing.a", "lab_thing.b", "lab_thing.b"} {
		plan.doubt(cutShort, about)
	}
	if got := plan.Doubts[0].Warning(); !strings.Contains(got, "lab_thing.a and 1 more") {
		t.Errorf("got %s", got)
	}
}
