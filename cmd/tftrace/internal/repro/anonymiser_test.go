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
	"github.com/tftrace/tftrace/internal/value/valuetest"
)

var testSchema = &value.Schema{Attributes: map[string]*tfjson.SchemaAttribute{
	"id":     {AttributeType: cty.String, Computed: true},
	"open":   {AttributeType: cty.String, Optional: true},
	"hidden": {AttributeType: cty.String, Optional: true, Sensitive: true},
	"pin":    {AttributeType: cty.Number, Optional: true, Sensitive: true},
	"flag":   {AttributeType: cty.Bool, Optional: true, Sensitive: true},
	"public": {AttributeType: cty.Bool, Optional: true},
	"tags":   {AttributeType: cty.Map(cty.String), Optional: true},
	"env":    {AttributeType: cty.Map(cty.String), Optional: true, Sensitive: true},
}}

func object(entries map[string]value.Value) value.Value {
	return conform(testSchema, value.MapOf(entries))
}

// change is a test case in which one attribute differs.
func change(attribute, prior, config string) testCase {
	return testCase{
		state:  object(map[string]value.Value{attribute: value.Str(prior)}),
		config: object(map[string]value.Value{attribute: value.Str(config)}),
	}
}

// echoed is the diff of a provider that plans what it is given.
func echoed(s testCase) diff {
	return diff{action: evidence.Update, prior: s.state, config: s.config, planned: proposed(testSchema, s.state, s.config)}
}

func anonymiserOf(s testCase) *anonymiser {
	run := &evidence.Run{Resources: []*evidence.Resource{echoed(s).resource(testSchema)}}
	return newAnonymiser(s, redact.New([]*evidence.Run{run}, true).Scope(run.Resources[0]), true, namesIn(testSchema))
}

func keepsSignatureOf(original testCase) diffCheck {
	wanted := echoed(original).signature(testSchema)
	return func(s testCase) (testCase, bool) { return s, echoed(s).signature(testSchema).equal(wanted) }
}

func written(s testCase) string {
	return strings.ToLower(string(storedJSON(s.state)) + string(storedJSON(s.config)) + string(storedJSON(s.private.entries)))
}

func expectGone(t *testing.T, s testCase, words ...string) {
	t.Helper()
	for _, word := range words {
		if strings.Contains(written(s), word) {
			t.Errorf("%q is left in %s", word, written(s))
		}
	}
}

func TestANormalisationSurvivesWithNoneOfItsWords(t *testing.T) {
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
				if got := echoed(original).signature(testSchema).causing[attribute]; !strings.HasPrefix(got, cause) {
					t.Fatalf("the pair is %s", got)
				}
				anonymised, keepsDiff := anonymiserOf(original).anonymise(original, keepsSignatureOf(original))
				if !keepsDiff {
					t.Fatal("the diff was lost")
				}
				expectGone(t, anonymised, "walrus", "heron", "8642", "518520")
			})
		}
	}
}

func TestASecretKeepsNoFormThatTheDiffDoesNotNeed(t *testing.T) {
	original := change("hidden", "p@$$ w0rd!", "an0ther-(one)")
	d := anonymiserOf(original)
	anonymised, _ := d.anonymise(original, keepsSignatureOf(original))
	if got := anonymised.config.Field("hidden").Text + " " + anonymised.state.Field("hidden").Text; got != "dummy-1 dummy-2" {
		t.Errorf("got %q", got)
	}
	if kept := d.listKept(anonymised); kept != nil {
		t.Errorf("stayed: %v", kept)
	}
}

func TestASecretIsReplacedThoughTheDiffNeedsIt(t *testing.T) {
	for _, secret := range []string{"walrus-heron", "!#%&()", "7", `{"a":"!#%&()"}`} {
		original := change("hidden", "other", secret)
		needsIt := func(s testCase) (testCase, bool) {
			return s, strings.Contains(s.config.Field("hidden").Text, strings.Trim(secret, `{}a":`))
		}
		if anonymised, keepsDiff := anonymiserOf(original).anonymise(original, needsIt); keepsDiff && anonymised.config.Field("hidden").Text == secret {
			t.Errorf("%q stayed", secret)
		} else if keepsDiff && len(secret) > 1 {
			t.Errorf("%q stayed in %s", secret, written(anonymised))
		}
	}
}

func TestOnlyTheWordThatIsNeededStaysAndIsListed(t *testing.T) {
	original := change("open", "walrus/Heron/ibis", "gecko")
	needsHeron := func(s testCase) (testCase, bool) { return s, strings.Contains(s.state.Field("open").Text, "/Heron/") }
	d := anonymiserOf(original)
	anonymised, _ := d.anonymise(original, needsHeron)
	expectGone(t, anonymised, "walrus", "ibis", "gecko")
	if got := d.listKept(anonymised); len(got) != 1 || got[0] != (Kept{"open", `"Heron"`}) {
		t.Errorf("stayed: %v", got)
	}
}

func TestKeysNumbersAndPrivateBytesAreAnonymised(t *testing.T) {
	s := testCase{
		state: conform(testSchema, valuetest.FromJSON(t, `{"id": "vpc-0a1b2c3d/東京", "pin": 4711, "tags": {"Walrus": "987654321098"},
			"env": {"HERON_NAME": "name"}, "hidden": "gecko-ibis-77", "open": "{\"url\": \"db://u:tapir-tapir@okapi/\\u5927\\u962a\"}"}`)),
		// The framework's form, of {"etag":"gecko-ibis-77","owner":"lemur"}.
		private: decodePrivate([]byte(`{"meta":"eyJldGFnIjoiZ2Vja28taWJpcy03NyIsIm93bmVyIjoibGVtdXIifQ=="}`)),
	}
	s.config = s.state
	if !strings.Contains(written(s), "lemur") {
		t.Fatalf("the private bytes were not opened: %s", written(s))
	}
	anonymised := anonymiserOf(s).apply(s)
	expectGone(t, anonymised, "0a1b2c3d", "東京", "4711", "walrus", "987654321098", "heron", "_name",
		"gecko", "tapir", "okapi", "5927", "lemur")
	if reopened := decodePrivate(anonymised.private.bytes()); !reopened.inBase64 {
		t.Errorf("the private bytes lost their form: %s", anonymised.private.bytes())
	}
	if decodePrivate([]byte("lemur")).bytes() != nil {
		t.Error("bytes of an unknown form were kept")
	}
}

func TestAnonymisedJSONIsJSONAndDistinctStringsStayDistinct(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		word := rapid.StringMatching(`[a-cA-C0-2é<"\\\n .-]{0,6}`)
		entries := rapid.MapOf(word, rapid.OneOf(word.AsAny(), rapid.Float64().AsAny(), rapid.Int().AsAny())).Draw(t, "entries")
		document, _ := json.Marshal(entries)
		s := change("open", string(document), "")
		anonymised := anonymiserOf(s).apply(s).state.Field("open")
		if content, isJSON := anonymised.Content(); !isJSON || len(content.Keys()) != len(entries) {
			t.Fatalf("%s became %s", document, anonymised.Text)
		}
	})
}

func TestASensitiveBooleanIsAlwaysFalse(t *testing.T) {
	s := testCase{state: conform(testSchema, valuetest.FromJSON(t, `{"flag": true, "public": true}`))}
	s.config = s.state
	anonymised := anonymiserOf(s).apply(s)
	if flag, public := anonymised.config.Field("flag"), anonymised.config.Field("public"); flag.Text != "false" || public.Text != "true" {
		t.Errorf("got %s", written(anonymised))
	}
}
