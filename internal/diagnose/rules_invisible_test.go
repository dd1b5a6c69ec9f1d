package diagnose

import (
	"testing"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

func hinted(r *evidence.Resource) { r.Detail.LoggedChanges = []string{"a"} }

var _ = given(sensitivityOnly, cases{
	"equal states":                 {edit(one, one).marked(), "spurious sensitivity-only core: a"},
	"the printed plan is no proof": {edit(one, one).marked().printed(), "suspect sensitivity-only core: a"},
}, cases{
	"a mark beside an edit":            {edit(`"a":"x","b":1`, `"a":"x","b":2`).marked(), "real config-edit config: b"},
	"numbers that float64 would merge": {edit(`"a":9007199254740992`, `"a":9007199254740993`), "real config-edit config: a"},
})

var _ = given(invisibleUpdate, cases{
	"nothing printed": {edit(one, one).printed(), "suspect invisible-update core:"},
}, cases{
	"the provider logs a change": {edit(one, one).printed().with(hinted), "suspect null-vs-empty provider plan: a"},
})

func TestOnlyAMarkThatIsRemovedIsWarnedOf(t *testing.T) {
	unmarked := edit(one, one).with(func(r *evidence.Resource) { r.Detail.PriorMarks = []value.Path{value.Attr("a")} })
	if !unmarked.finding().Unmarks || edit(one, one).marked().finding().Unmarks {
		t.Error("got the opposite")
	}
}
