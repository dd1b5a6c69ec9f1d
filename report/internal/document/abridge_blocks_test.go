package document

import (
	"testing"

	"github.com/tftrace/tftrace/internal/value"
)

func TestALongSetOfBlocksShowsWhatDiffers(t *testing.T) {
	const same = `"hidden":false,"mutable":true,"name":"email","required":true`
	for name, c := range map[string]struct{ prior, planned, want string }{
		"the last field": {
			`[{` + same + `,"type":"text"}]`, `[{"mutable":true,"name":"email","required":true,"type":"date"},{}]`,
			`[{type = "text", …}] → [{type = "date", …}, {}]`,
		},
		"another block": {
			`[{` + same + `}]`, `[{"port":80}]`, `[{hidden = false, mutable = true, name = "email", required … → [{port = 80}]`,
		},
	} {
		var d Difference
		d.Prior.Value, _ = value.FromJSON([]byte(c.prior))
		d.Planned.Value, _ = value.FromJSON([]byte(c.planned))
		if got := d.Transition(60); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}
