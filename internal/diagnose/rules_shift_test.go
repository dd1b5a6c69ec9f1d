package diagnose

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
)

// counted is a count list whose values, written with blanks between them, are replaced. Further members may name {i},
// the index.
func counted(before, after, further string) testPlan {
	s, now := testPlan{Run: runOf("2.0.0")}, strings.Fields(after)
	for i, was := range strings.Fields(before) {
		rest := strings.ReplaceAll(further, "{i}", fmt.Sprint(i))
		prior, planned, action := fmt.Sprintf(`"a":%q`, was)+rest, "", evidence.Delete
		if i < len(now) {
			planned, action = fmt.Sprintf(`"a":%q`, now[i])+rest, evidence.Replace
		}
		s.Resources = append(s.Resources, resource(address.Instance(fmt.Sprintf("lab_thing.a[%d]", i)), action, prior, prior, planned, planned))
	}
	return s
}

const shifted, notShifted = "real count-index-shift config: a", "real config-edit config: a"

var _ = given(indexShift, cases{
	"the first element goes":       {counted("a b c", "b c", ""), shifted},
	"one goes and another comes":   {counted("a b c", "b c d", ""), shifted},
	"the first numbered name goes": {counted("web1 web2 web3", "web2 web3", ""), shifted},
	"the first port goes":          {counted("80 443 8080", "443 8080", ""), shifted},
}, cases{
	"other values":                        {counted("a b c", "x y", ""), notShifted},
	"a base is raised":                    {counted("10 11 12", "11 12 13", ""), notShifted},
	"a base is raised, the count cut":     {counted("10 11 12", "11 12", ""), notShifted},
	"a base within a text":                {counted("web1 web2 web3", "web2 web3 web4", ""), notShifted},
	"each object keeps a name of its own": {counted("v1 v2 v3", "v2 v3", `,"name":"n{i}"`), notShifted},
})

func TestAShiftSaysWhatMovesAndWhatIsDestroyed(t *testing.T) {
	if shift := counted("a b c", "b c", "").finding().Shift; fmt.Sprint(*shift) != "{lab_thing.a map[1:0 2:1] [1 2]}" {
		t.Errorf("got %+v", shift)
	}
}
