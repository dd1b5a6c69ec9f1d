package report

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tftrace/tftrace/internal/diagnose"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

func TestIgnoreChangesCoversEveryCausingAttribute(t *testing.T) {
	var manyTags []string
	for i := range maxIgnored + 1 {
		manyTags = append(manyTags, fmt.Sprintf(`"k%d":"v"`, i))
	}
	for name, c := range map[string]struct{ prior, planned, want string }{
		"two arguments":               {`{"a":null,"b":null}`, `{"a":1,"b":2}`, "a, b"},
		"two causes":                  {`{"a":null,"b":"x"}`, `{"a":1,"b":"X"}`, "a, b"},
		"two keys":                    {`{"tags":{"k":"v"}}`, `{"tags":{"k":"v","l":"v","m":"v"}}`, `tags["l"], tags["m"]`},
		"fields of what may be a set": {`{"r":[{"a":null,"b":null}]}`, `{"r":[{"a":1,"b":2}]}`, "r"},
		"very many keys":              {`{"tags":{"k":"v"}}`, `{"tags":{"k":"v",` + strings.Join(manyTags, ",") + `}}`, "tags"},
	} {
		got := updateOf(t, Options{Unedited: true}, c.prior, c.prior, c.planned).Findings()[0].NextStep
		if !strings.Contains(got, "ignore_changes = ["+c.want+"] }") {
			t.Errorf("%s: want [%s] in %s", name, c.want, got)
		}
	}
}

func TestALongIgnoreChangesHasAPathOnEachLine(t *testing.T) {
	a, b := strings.Repeat("a", 30), strings.Repeat("b", 30)
	prior, planned := `{"`+a+`":null,"`+b+`":null}`, `{"`+a+`":1,"`+b+`":2}`
	got := updateOf(t, Options{Unedited: true}, prior, prior, planned).Findings()[0].NextStep
	if !strings.Contains(got, "ignore_changes = [\n    "+a+",\n    "+b+",\n  ]\n}") {
		t.Errorf("got %s", got)
	}
}

func TestIgnoreChangesStopsBeforeARedactedKey(t *testing.T) {
	inTags := func(key string) value.Path { return value.Path{{Name: "tags"}, {Kind: value.Key, Name: key}} }
	if got := ignorable(inTags("secret"), inTags("(sensitive)"), diagnose.Finding{Resource: &evidence.Resource{}}); got.String() != "tags" {
		t.Errorf("got %s", got)
	}
}
