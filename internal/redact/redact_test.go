package redact

import (
	"strings"
	"testing"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

func TestNamesThatSaySecret(t *testing.T) {
	for _, name := range strings.Fields(`password secret_string secret_key password_wo private_key_pem token_value secret_access_key
		credentials private_key_pem_pkcs8 secret_data_wo primary_connection_string client_secret_2 api_keys`) {
		if !isSecretAttribute(name) || !isSecretKey(name) {
			t.Errorf("%s is no secret", name)
		}
	}
	for _, name := range strings.Fields("token_bound_cidrs token_no_default_policy_set password_reset_url") {
		if isSecretAttribute(name) || !isSecretKey(name) {
			t.Errorf("%s must be secret as a key alone", name)
		}
	}
	for _, name := range strings.Fields("key value partition_key secret_id password_wo_version token_ttl") {
		if isSecretAttribute(name) || isSecretKey(name) {
			t.Errorf("%s is secret", name)
		}
	}
}

func TestSecretPatterns(t *testing.T) {
	for _, shape := range []string{
		"postgres://app:#@db:5432/shop", "redis://:#@cache", "https://ann@corp:#@host/a", "app:#@tcp(db:3306)/shop",
		"app:#@db.example.com/shop", "Server=db;Password=#", "host=db password=#", "Authorization: #", "Cookie: #", "a -var=b=#",
	} {
		for _, password := range []string{"plain", "with/slash", "with@at", "1/2:3@4/5"} {
			got := Knowing(nil).Message(strings.ReplaceAll(shape, "#", password))
			if want := strings.ReplaceAll(shape, "#", Placeholder); got != want {
				t.Errorf("with %s: got %s, want %s", password, got, want)
			}
		}
	}
	for _, text := range []string{
		"user:ann@example.com", "git@example.com:acme/lab.git", "ssh://git@example.com/lab", "https://example.com/a:b@c",
		"user:ann@example.com/roles/viewer", "group:ops@example.com/logs",
		"registry:5000/app@sha256:0a1b", "arn:aws:secretsmanager:eu:1:secret:db", `{"a":"http://b:80","c":"d@e"}`, `{"secrets":[]}`,
	} {
		if got := Knowing(nil).Message(text); got != text {
			t.Errorf("%s became %s", text, got)
		}
	}
}

func TestAddressesStayDistinct(t *testing.T) {
	policy := Knowing(nil)
	for _, test := range [][2]address.Instance{
		{`a.b["db://u:one@h"]`, `a.b["db://u:(sensitive)@h"]`},
		{`a.b["db://u:two@h"]`, `a.b["db://u:(sensitive 2)@h"]`},
		{`module.m["db://u:one@h"].c.d[0]`, `module.m["db://u:(sensitive)@h"].c.d[0]`},
		{`a.b["plain"]`, `a.b["plain"]`},
	} {
		if got := policy.Address(test[0]); got != test[1] {
			t.Errorf("got %s, want %s", got, test[1])
		}
	}
}

func TestAnExcerptIsAFewCharacters(t *testing.T) {
	for _, test := range []struct{ text, other, want string }{
		{"example.com.", "example.com", "…."},
		{"example.com", "example.com.", "…"},
		{"TCP", "tcp", "TCP"},
		{"Key=abc; End", "key=abc; end", "K…"},
		{"AxyB", "axyb", "A…"},
		{" abcdefgh\n", "abcdefgh", " …"},
		{"abcdefgh", " abcdefgh\n", "…"},
		{"DEADBEEF", "deadbeef", ""},
		{`{"a":"one","b":"two"}`, `{"b":"two","a":"one"}`, ""},
	} {
		if got := excerpt([]rune(test.text), []rune(test.other)); got != test.want {
			t.Errorf("%q against %q: got %q, want %q", test.text, test.other, got, test.want)
		}
	}
}

func TestWriteOnlyValuesAreKnownWithoutASchema(t *testing.T) {
	for name, test := range map[string]struct {
		config, prior, planned string
		redacted               bool
	}{
		"update":             {`{"a":"x"}`, `{"a":null}`, `{"a":null}`, true},
		"create":             {`{"a":"x"}`, `null`, `{"a":null}`, true},
		"in a block":         {`{"b":[{"a":"x"}]}`, `{"b":[]}`, `{"b":[{"a":null}]}`, true},
		"answer lost":        {`{"a":"x"}`, `{"a":null}`, ``, true},
		"named so":           {`{"a_wo":"x"}`, ``, ``, true},
		"newly set":          {`{"a":"x"}`, `{"a":null}`, `{"a":"x"}`, false},
		"a set out of order": {`{"b":[{"a":"x"},{"a":null}]}`, `null`, `{"b":[{"a":null},{"a":"x"}]}`, false},
	} {
		state := func(text string) value.Value {
			v, _ := value.FromJSON([]byte(text))
			return v
		}
		states := evidence.States{Config: state(test.config), Prior: state(test.prior), Planned: state(test.planned)}
		scope := New(nil, true).Scope(&evidence.Resource{Detail: &evidence.Detail{States: states}})
		if got := scope.Value(nil, states.Config).Contains(value.Masked); got != test.redacted {
			t.Errorf("%s: redacted is %v", name, got)
		}
	}
}

func TestAShortSecretIsRedactedInAnAddress(t *testing.T) {
	policy := Knowing([]string{"x7", "ab12", "name"})
	for addr, want := range map[address.Instance]address.Instance{
		`a.b["x7"]`:      `a.b["(sensitive)"]`,
		`a.b["db-ab12"]`: `a.b["db-(sensitive)"]`,
		`a.b["name/db"]`: `a.b["(sensitive)/db"]`,
		`a.b["slab123"]`: `a.b["slab123"]`,
		`a.name[0]`:      `a.name[0]`,
	} {
		if got := policy.Address(addr); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		if got := policy.Message("See " + string(addr)); got != "See "+string(want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	policy = Knowing([]string{"ab12", "name"})
	if got := policy.Name("ab12") + " " + policy.Name("name"); got != "(sensitive) name" {
		t.Errorf("as keys: %s", got)
	}
}

func TestSecretsInTheEnvironment(t *testing.T) {
	env := []string{"PGPASSWORD=swordfish", "PWD=" + t.TempDir(), "TOKEN_TTL=12345678", "REGION=eu-north-1"}
	if got := strings.Join(InEnvironment(env), " "); got != "swordfish" {
		t.Errorf("got %q", got)
	}
}
