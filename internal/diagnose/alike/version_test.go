package alike

import (
	"testing"

	"github.com/tftrace/tftrace/internal/value"
)

var _ = given(Version, samples{
	noise: []pair{
		texts("8.0.35", "8.0"), texts("1.27.3-gke.100", "1.27"), texts("6.2.6", "6.x"), texts("7.0.7", "7"),
		texts("v1.2.3", "1.2.3"), texts("1.2.3", "v1.2.3"), under("engine_version", "15.4", "15"),
	},
	real: []pair{
		texts("8.0.35", "8.0.3"), texts("8.0.35", "8.1"), texts("1.27.3", "1.2"), texts("8.0", "8.0.35"),
		texts("1.2.3-rc.1", "1.2.3"), texts("10.0.0.1", "10.0"), under("cpu", "2.5", "2"),
		values(`{"version":2.5}`, `{"version":2}`), texts("v1", "1"),
	},
})

func TestThePathGivesTheName(t *testing.T) {
	path := value.Attr("engine_versions").Child(value.Step{Kind: value.Index})
	if got, _ := CompareAt(path, str("15.4"), str("15")); got.Kind != Version {
		t.Errorf("got %+v", got)
	}
}
