package recorder

import (
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/tftrace/tftrace/internal/value"
)

var providerBlock = &value.Schema{
	Attributes: map[string]*tfjson.SchemaAttribute{
		"region":   {AttributeType: cty.String},
		"address":  {AttributeType: cty.String},
		"pin":      {AttributeType: cty.String, Sensitive: true},
		"password": {AttributeType: cty.String},
		"headers":  {AttributeType: cty.Map(cty.String)},
		"zones":    {AttributeType: cty.Set(cty.String)},
		"order":    {AttributeType: cty.List(cty.String)},
	},
	NestedBlocks: map[string]*tfjson.SchemaBlockType{"default_tags": {
		NestingMode: tfjson.SchemaNestingModeList,
		Block: &value.Schema{
			Attributes: map[string]*tfjson.SchemaAttribute{"tags": {AttributeType: cty.Map(cty.String)}},
		},
	}},
}

func digestOfJSON(t *testing.T, settings string) string {
	t.Helper()
	decoded, ok := value.FromJSON([]byte(settings))
	if !ok {
		t.Fatal("no JSON:", settings)
	}
	return digestOfValue(t, decoded)
}

func digestOfValue(t *testing.T, settings value.Value) string {
	t.Helper()
	encoded, err := value.ToMsgpack(settings)
	if err != nil {
		t.Fatal(err)
	}
	return settingsDigest(providerBlock, encoded, []string{"first-variable", "second-variable"})
}

func TestTheDigestFollowsTheBlockAndNoSecret(t *testing.T) {
	for name, test := range map[string]struct {
		a, b string
		same bool
	}{
		"arguments that a version added": {`{"region":"eu"}`, `{"region":"eu","address":null,"default_tags":[]}`, true},
		"a nested one":                   {`{"default_tags":[{}]}`, `{"default_tags":[{"tags":null}]}`, true},
		"the order of a set":             {`{"zones":["a","b"]}`, `{"zones":["b","a"]}`, true},
		"a sensitive argument":           {`{"pin":"1"}`, `{"pin":"2"}`, true},
		"a secret name":                  {`{"password":"a"}`, `{"password":"b"}`, true},
		"a secret key": {`{"headers":{"Authorization":"a"}}`,
			`{"headers":{"Authorization":"b"}}`, true},
		"a password in a URL":  {`{"address":"https://u:a@h"}`, `{"address":"https://u:b@h"}`, true},
		"a sensitive variable": {`{"region":"first-variable"}`, `{"region":"second-variable"}`, true},
		"an edit":              {`{"region":"eu"}`, `{"region":"us"}`, false},
		"an edit beside a secret": {`{"headers":{"Token":"x","Team":"a"}}`,
			`{"headers":{"Token":"x","Team":"b"}}`, false},
		"an empty string":     {`{"region":null}`, `{"region":""}`, false},
		"another argument":    {`{"region":"eu"}`, `{"address":"eu"}`, false},
		"the order of a list": {`{"order":["a","b"]}`, `{"order":["b","a"]}`, false},
		"an empty block":      {`{"default_tags":[]}`, `{"default_tags":[{}]}`, false},
		"a tag": {`{"default_tags":[{"tags":{"a":"1"}}]}`,
			`{"default_tags":[{"tags":{"a":"2"}}]}`, false},
	} {
		a, b := digestOfJSON(t, test.a), digestOfJSON(t, test.b)
		if a == "" || b == "" || (a == b) != test.same {
			t.Errorf("%s: digests %q and %q, want the same: %v", name, a, b, test.same)
		}
	}
}

func TestWhatCannotBeComparedHasNoDigest(t *testing.T) {
	for name, digest := range map[string]string{
		"an unknown value":    digestOfValue(t, value.MapOf(map[string]value.Value{"region": value.Of(value.Unknown)})),
		"an inherited secret": digestOfJSON(t, `{"default_tags":[{"tags":{"owner":"first-variable"}}]}`),
		"no block":            settingsDigest(providerBlock, nil, nil),
		"no schema":           settingsDigest(nil, []byte{0x80}, nil),
	} {
		if digest != "" {
			t.Errorf("%s has the digest %s", name, digest)
		}
	}
}
