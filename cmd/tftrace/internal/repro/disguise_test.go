package repro

import (
	"encoding/json"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
	"pgregory.net/rapid"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/redact"
	"github.com/tftrace/tftrace/internal/value"
)

var testSchema = &value.Schema{Attributes: map[string]*tfjson.SchemaAttribute{
	"id":     {AttributeType: cty.String, Computed: true},
	"open":   {AttributeType: cty.String, Optional: true},
	"hidden": {AttributeType: cty.String, Optional: true, Sensitive: true},
	"pin":    {AttributeType: cty.Number, Optional: true, Sensitive: true},
	"tags":   {AttributeType: cty.Map(cty.String), Optional: true},
	"env":    {AttributeType: cty.Map(cty.String), Optional: true, Sensitive: true},
}}

func object(entries map[string]value.Value) value.Value {
	return conform(testSchema, value.MapOf(entries))
}

func parsed(t *testing.T, document string) value.Value {
	t.Helper()
	v, ok := value.FromJSON([]byte(document))
	if !ok {
		t.Fatalf("no JSON: %s", document)
	}
	return v
}

// change is a specimen in which one attribute differs.
func change(attribute, prior, config string) specimen {
	return specimen{
		state:  object(map[string]value.Value{attribute: value.Str(prior)}),
		config: object(map[string]value.Value{attribute: value.Str(config)}),
	}
}

// echoed is the diff of a provider that plans what it is given.
func echoed(s specimen) diff {
	return diff{action: evidence.Update, prior: s.state, config: s.config, planned: proposed(testSchema, s.state, s.config)}
}

func disguiseOf(s specimen) *disguise {
	run := echoed(s).run("test_thing", testSchema)
	return newDisguise(s, redact.New([]*evidence.Run{run}, true).Scope(run.Resources[0]), namesIn(testSchema))
}

func keepsShapeOf(original specimen) judge {
	wanted := echoed(original).shape(testSchema)
	return func(s specimen) (specimen, bool) { return s, echoed(s).shape(testSchema).equal(wanted) }
}

func written(s specimen) string {
	return strings.ToLower(string(storedJSON(s.state)) + string(storedJSON(s.config)) + string(storedJSON(s.private.entries)))
}

func expectGone(t *testing.T, s specimen, words ...string) {
	t.Helper()
	for _, word := range words {
		if strings.Contains(written(s), word) {
			t.Errorf("%q is left in %s", word, written(s))
		}
	}
}

func TestARespellingSurvivesWithNoneOfItsWords(t *testing.T) {
	for cause, pair := range map[string][2]string{
		"letter-case":         {"WALRUS-Heron", "walrus-heron"},
		"whitespace":          {"walrus heron", "walrus heron\n"},
		"trailing-dot":        {"walrus.heron.net.", "walrus.heron.net"},
		"json-formatting":     {`{"heron":[518520],"walrus":"a\nheron"}`, `{ "walrus": "a\nheron", "heron": [518520] }`},
		"server-added-fields": {`{"heron":true,"walrus":"x"}`, `{"walrus":"x"}`},
		"yaml-formatting":     {"heron: 8642\nwalrus: heron\n", "{walrus: heron, heron: 8642}"},
		"number-spelling":     {"8642", "8642.0"},
		"duration-spelling":   {"518520", "8642m"},
		"unit-spelling":       {"8849408Mi", "8642Gi"},
	} {
		for _, attribute := range []string{"open", "hidden"} {
			t.Run(cause+" "+attribute, func(t *testing.T) {
				original := change(attribute, pair[0], pair[1])
				if got := echoed(original).shape(testSchema).roots[attribute]; !strings.HasPrefix(got, cause) {
					t.Fatalf("the pair is %s", got)
				}
				fitted, holds := disguiseOf(original).fit(original, keepsShapeOf(original))
				if !holds {
					t.Fatal("the diff was lost")
				}
				expectGone(t, fitted, "walrus", "heron", "8642", "518520")
			})
		}
	}
}

func TestASecretKeepsNoFormThatTheDiffDoesNotNeed(t *testing.T) {
	original := change("hidden", "p@$$ w0rd!", "an0ther-(one)")
	d := disguiseOf(original)
	fitted, _ := d.fit(original, keepsShapeOf(original))
	if got := fitted.config.Field("hidden").Text + " " + fitted.state.Field("hidden").Text; got != "dummy-1 dummy-2" {
		t.Errorf("got %q", got)
	}
	if stayed := d.stayed(fitted); stayed != nil {
		t.Errorf("stayed: %v", stayed)
	}
}

func TestASecretIsReplacedThoughTheDiffNeedsIt(t *testing.T) {
	for _, secret := range []string{"walrus-heron", "!#%&()", "7", `{"a":"!#%&()"}`} {
		original := change("hidden", "other", secret)
		needsIt := func(s specimen) (specimen, bool) {
			return s, strings.Contains(s.config.Field("hidden").Text, strings.Trim(secret, `{}a":`))
		}
		if fitted, holds := disguiseOf(original).fit(original, needsIt); holds && fitted.config.Field("hidden").Text == secret {
			t.Errorf("%q stayed", secret)
		} else if holds && len(secret) > 1 {
			t.Errorf("%q stayed in %s", secret, written(fitted))
		}
	}
}

func TestOnlyTheWordThatIsNeededStaysAndIsListed(t *testing.T) {
	original := change("open", "walrus/Heron/ibis", "gecko")
	needsHeron := func(s specimen) (specimen, bool) { return s, strings.Contains(s.state.Field("open").Text, "/Heron/") }
	d := disguiseOf(original)
	fitted, _ := d.fit(original, needsHeron)
	expectGone(t, fitted, "walrus", "ibis", "gecko")
	if got := d.stayed(fitted); len(got) != 1 || got[0] != (Stayed{"open", `"Heron"`}) {
		t.Errorf("stayed: %v", got)
	}
}

func TestKeysNumbersAndPrivateBytesAreDisguised(t *testing.T) {
	s := specimen{
		state: conform(testSchema, parsed(t, `{"id": "vpc-0a1b2c3d/東京", "pin": 4711, "tags": {"Walrus": "987654321098"},
			"env": {"HERON_NAME": "name"}, "hidden": "gecko-ibis-77", "open": "{\"url\": \"db://u:tapir-tapir@okapi/\\u5927\\u962a\"}"}`)),
		// The framework's form, of {"etag":"gecko-ibis-77","owner":"lemur"}.
		private: openPrivate([]byte(`{"meta":"eyJldGFnIjoiZ2Vja28taWJpcy03NyIsIm93bmVyIjoibGVtdXIifQ=="}`)),
	}
	s.config = s.state
	if !strings.Contains(written(s), "lemur") {
		t.Fatalf("the private bytes were not opened: %s", written(s))
	}
	disguised := disguiseOf(s).apply(s)
	expectGone(t, disguised, "0a1b2c3d", "東京", "4711", "walrus", "987654321098", "heron", "_name",
		"gecko", "tapir", "okapi", "5927", "lemur")
	if reopened := openPrivate(disguised.private.bytes()); !reopened.inBase64 {
		t.Errorf("the private bytes lost their form: %s", disguised.private.bytes())
	}
	if openPrivate([]byte("lemur")).bytes() != nil {
		t.Error("bytes of an unknown form were kept")
	}
}

func TestDisguisedJSONIsJSONAndDistinctStringsStayDistinct(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		word := rapid.StringMatching(`[a-cA-C0-2é<"\\\n .-]{0,6}`)
		entries := rapid.MapOf(word, rapid.OneOf(word.AsAny(), rapid.Float64().AsAny(), rapid.Int().AsAny())).Draw(t, "entries")
		document, _ := json.Marshal(entries)
		s := change("open", string(document), "")
		disguised := disguiseOf(s).apply(s).state.Field("open")
		if content, isJSON := disguised.Content(); !isJSON || len(content.Keys) != len(entries) {
			t.Fatalf("%s became %s", document, disguised.Text)
		}
	})
}
