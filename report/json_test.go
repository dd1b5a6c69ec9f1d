package report

import (
	"bytes"
	"encoding/json"
	"strings"
	"sync"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/tidwall/gjson"

	"github.com/tftrace/tftrace/internal/redact"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/report/internal/document"
)

var reportSchema = sync.OnceValue(func() *jsonschema.Schema {
	return jsonschema.NewCompiler().MustCompile("../docs/report.schema.json")
})

func checkSchema(t tester, output string) {
	t.Helper()
	instance, err := jsonschema.UnmarshalJSON(strings.NewReader(output))
	if err == nil {
		err = reportSchema().Validate(instance)
	}
	if err != nil {
		t.Fatalf("%v", err)
	}
}

func TestFullAndEmptyDocumentsFitTheSchema(t *testing.T) {
	report, states := everywhere("text")
	checkSchema(t, written(t, asJSON, report))
	checkSchema(t, written(t, asJSON, documentOf()))
	checkSchema(t, shown(t, asJSON, states, document.States{}))
}

func TestEachKindOfValue(t *testing.T) {
	of := func(v value.Value) redact.Value { return redact.Value{Value: v} }
	partial := value.MapOf(map[string]value.Value{"a": value.Str("b"), "gone": value.Of(value.Missing)})
	partial.Partial = true
	for want, v := range map[string]redact.Value{
		`{"kind":"absent"}`:                                 {},
		`{"kind":"known","value":null}`:                     of(value.Of(value.Null)),
		`{"kind":"known","value":null,"missing":true}`:      of(value.Of(value.Missing)),
		`{"kind":"known","value":""}`:                       str(""),
		`{"kind":"known","value":9007199254740993}`:         of(decoded("9007199254740993")),
		`{"kind":"known","value":{"a":"b"},"partial":true}`: of(partial),
		`{"kind":"known","value":"[1]"}`:                    of(value.DocumentOf(decoded("[1]"))),
		`{"kind":"unknown"}`:                                of(value.Of(value.Unknown)),
		`{"kind":"unknown","text":"[(known after apply)]"}`: of(value.ListOf(value.Of(value.Unknown))),
		`{"kind":"hidden"}`:                                 of(masked(redact.Hidden)),
		`{"kind":"hidden","sensitive":true}`:                of(masked(redact.Sensitive)),
		`{"kind":"hidden","text":"[(hidden), (known after apply)]"}`: of(value.ListOf(masked(redact.Hidden),
			value.Of(value.Unknown))),
		`{"kind":"hidden","text":"\"…A…\""}`: {Value: masked(redact.Hidden), Excerpt: "…A…"},
	} {
		output := written(t, asJSON, documentOf(noise("lab_thing.a", document.Attribute{Path: value.Attr("a"), Prior: v})))
		checkSchema(t, output)
		var got bytes.Buffer
		err := json.Compact(&got, []byte(gjson.Get(output, "changes.0.attributes.0.prior").Raw))
		if err != nil || got.String() != want {
			t.Errorf("got %s, %v; want %s", &got, err, want)
		}
	}
}

func TestNextStepAndSharedCalls(t *testing.T) {
	a, b := noise("lab_thing.a[0]"), noise("lab_thing.a[1]")
	a.Next = document.Advice{Text: "Do this.", Command: "run it", HCL: "moved {}"}
	a.Candidates = []document.Candidate{{Call: "1", Attributes: []document.Attribute{causing("ttl", "60", "1m")}}}
	b.Next, b.Candidates = a.Next, a.Candidates
	output := written(t, asJSON, documentOf(a, b))
	for path, want := range map[string]string{
		"changes.0.next_step": "Do this.\nrun it\nmoved {}", "changes.1.candidates.0": "1", "candidates.#": "1",
	} {
		if got := gjson.Get(output, path).String(); got != want {
			t.Errorf("%s = %q, want %q", path, got, want)
		}
	}
	if got := written(t, asTable, documentOf(a, b)); strings.Count(got, `"1m"`) != 1 {
		t.Errorf("the call is not shown once:\n%s", got)
	}
}
