package recorder

import (
	"testing"

	"github.com/tftrace/tftrace/internal/value"
)

func TestPastTheBudgetOnlyACallThatLooksLikeAnotherIsTagged(t *testing.T) {
	tagger := newTagger(tagBudget)
	for i, test := range []struct {
		id, config string
		want       bool
	}{{"a", "1", true}, {"b", "1", false}, {"c", "2", false}, {"b", "1", false}, {"b", "2", true}} {
		call := planCall{
			prior: value.MapOf(map[string]value.Value{"id": value.Str(test.id)}), config: []byte(test.config),
		}
		if tagger.wants(resourceType{}, call) != test.want {
			t.Errorf("call %d is tagged: %v", i, !test.want)
		}
	}
}
