package repro

import (
	"context"
	"errors"
	"io"
	"net"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/tftrace/tftrace/internal/value"
)

func testSandbox(t *testing.T) *sandbox {
	s, err := openSandbox()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.close)
	return s
}

func TestSandboxPassesOnNoCredential(t *testing.T) {
	for _, name := range []string{"AWS_SECRET_ACCESS_KEY", "VAULT_ADDR", "HOME", "HTTPS_PROXY", "NO_PROXY", "TF_CLI_ARGS"} {
		t.Setenv(name, "the-users")
	}
	s := testSandbox(t)
	env := strings.Join(s.env(), "\n")
	if strings.Contains(env, "the-users") || !strings.Contains(env, "HTTPS_PROXY=http://"+s.address()) {
		t.Errorf("the environment is:\n%s", env)
	}
}

func TestSandboxTellsAFailedRequestFromAnyOtherFailure(t *testing.T) {
	s, failure := testSandbox(t), errors.New("failed")
	dialThen := func(result error) func(context.Context) error {
		return func(context.Context) error {
			connection, err := net.Dial("tcp", s.address())
			if err != nil {
				t.Fatal(err)
			}
			defer connection.Close()
			_, _ = io.ReadAll(connection)
			return result
		}
	}
	if err := s.watch(t.Context(), dialThen(failure)); !errors.Is(err, errCallsAPI) {
		t.Errorf("after a request: %v", err)
	}
	if err := s.watch(t.Context(), dialThen(nil)); err != nil {
		t.Errorf("after a request that the provider got over: %v", err)
	}
	if err := s.watch(t.Context(), func(context.Context) error { return failure }); errors.Is(err, errCallsAPI) || err == nil {
		t.Errorf("with no request: %v", err)
	}
}

func TestSettingsOfAnUnknownProvider(t *testing.T) {
	text := &tfjson.SchemaAttribute{AttributeType: cty.String, Optional: true}
	flag := &tfjson.SchemaAttribute{AttributeType: cty.Bool, Optional: true}
	schema := &value.Schema{Attributes: map[string]*tfjson.SchemaAttribute{
		"endpoint": text, "token": text, "ca_file": text, "skip_login": flag, "skip_tls_verify": flag,
		"tenant": {AttributeType: cty.String, Required: true},
	}}
	var got []string
	for _, settings := range settingsFor("example.com/a/b", "b_thing", schema, "127.0.0.1:40000") {
		got = append(got, string(storedJSON(settings)))
	}
	const common = `{"endpoint":"http://127.0.0.1:40000","skip_login":true,"tenant":"dummy"`
	if want := common + "} " + common + `,"token":"dummy"}`; strings.Join(got, " ") != want {
		t.Errorf("got %s", got)
	}
}
