package diagnose

import (
	"strings"
	"testing"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
)

func TestAnotherResourceThatSetsTheSameValueIsNamed(t *testing.T) {
	long := `"a":"` + strings.Repeat("theirs ", 7) + `"`
	beside := func(found string, other address.Instance, rest string) testPlan {
		const own = `,"bucket":"logs"`
		held := found + rest
		return update(ours+own, found+own, ours+own, ours+own).beside(resource(other, evidence.NoOp, held, held, held, held), "")
	}
	const twoOwners, byHand = "drift two-owners remote: a", "drift changed-outside remote: a"
	elsewhere := beside(theirs, "lab_thing.b", `,"bucket":"logs"`)
	elsewhere.Resources[0].Detail.Settings, elsewhere.Resources[1].Detail.Settings = "north", "south"
	cases{
		"the same id":                 {beside(theirs, "lab_thing.b", `,"bucket":"logs"`), twoOwners},
		"another type, the same id":   {beside(theirs, "lab_part.b", ""), twoOwners},
		"another id, the very value":  {beside(long, "lab_thing.b", `,"bucket":"logs","id":"2"`), twoOwners},
		"a short value by chance":     {beside(theirs, "lab_thing.b", `,"bucket":"logs","id":"2"`), byHand},
		"the value of another object": {beside(long, "lab_thing.b", `,"bucket":"data","id":"2"`), byHand},
		"a constant id":               {beside(theirs, "lab_thing.b", `,"bucket":"data"`), byHand},
		"a namesake elsewhere":        {elsewhere, byHand},
		"a data source":               {beside(theirs, "data.lab_thing.b", `,"bucket":"logs"`), byHand},
	}.check(t)
	if others := beside(theirs, "lab_thing.b", "").finding().Shared.Others; len(others) != 1 || others[0] != "lab_thing.b" {
		t.Errorf("the other owners are %v", others)
	}
}
